package schemas

import (
	"fmt"
	"slices"
)

// Validate reports a token, a tree or a span that does not fit the text.
func (a *Annotation) Validate() error {
	// starts and ends hold the sentence of the token with each offset, from 1.
	starts, ends, at := map[int]int{}, map[int]int{}, 0
	for n, s := range a.Sentences {
		if len(s.Tokens) == 0 {
			return fmt.Errorf("sentence %d has no tokens", n+1)
		}
		for _, t := range s.Tokens {
			if t.Start < at || t.End <= t.Start || t.End > len(a.Text) {
				return fmt.Errorf("the token from %d to %d is empty, out of order or past the text's %d bytes", t.Start, t.End, len(a.Text))
			}
			if t.Text != "" && t.Text != a.Text[t.Start:t.End] {
				return fmt.Errorf("the token %.40q is not bytes %d to %d of the text, which are %.40q; count bytes of UTF-8, not characters", t.Text, t.Start, t.End, a.Text[t.Start:t.End])
			}
			at, starts[t.Start], ends[t.End] = t.End, n+1, n+1
		}
		if !s.Tokens.makeTree() {
			return fmt.Errorf("the heads of sentence %d make no tree; count its tokens from 1, and give the root 0", n+1)
		}
	}
	var err error
	check := func(what string, m Mention) (sentence int) {
		switch sentence = starts[m.Start]; {
		case err != nil:
		case m.End <= m.Start || sentence == 0 || ends[m.End] != sentence:
			err = fmt.Errorf("the %s from %d to %d is not a run of whole tokens in one sentence", what, m.Start, m.End)
		case m.HeadStart != 0 && (m.HeadStart < m.Start || m.HeadStart >= m.End || starts[m.HeadStart] == 0):
			err = fmt.Errorf("the %s from %d to %d has no token at its head_start, %d", what, m.Start, m.End, m.HeadStart)
		}
		return sentence
	}
	for _, n := range a.Names {
		if check("name", Mention{Span: n.Span}); err == nil && !slices.Contains(nameTypes, n.Type) {
			err = fmt.Errorf("the name from %d to %d has the type %.40q; use PER, LOC, ORG or MISC", n.Start, n.End, n.Type)
		}
	}
	for _, p := range a.Predicates {
		sentence := check("predicate", Mention{Span: p.Span})
		for _, arg := range p.Arguments {
			if check("argument", arg.Mention) != sentence && err == nil {
				err = fmt.Errorf("the argument from %d to %d is not in the sentence of its predicate", arg.Start, arg.End)
			}
		}
	}
	for _, e := range a.Entities {
		for _, m := range e.Mentions {
			check("mention", m)
		}
	}
	return err
}

var nameTypes = []string{"PER", "LOC", "ORG", "MISC"}

func (ts Tokens) makeTree() bool {
	// walk holds the first token whose walk to the root passed each one, from 1.
	walk := make([]int, len(ts))
	for i := range ts {
		at := i + 1
		for ; at > 0 && at <= len(ts) && walk[at-1] == 0; at = ts[at-1].Head {
			walk[at-1] = i + 1
		}
		if at < 0 || at > len(ts) || at > 0 && walk[at-1] == i+1 {
			return false
		}
	}
	return true
}
