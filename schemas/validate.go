package schemas

import (
	"fmt"
	"slices"
)

var nameTypes = []string{"PER", "LOC", "ORG", "MISC"}

// Validate reports the first token, tree or span that does not fit the text.
func (a *Annotation) Validate() error {
	tokens, err := a.checkSentences()
	if err != nil {
		return err
	}
	for _, n := range a.Names {
		if err := tokens.checkName(n); err != nil {
			return err
		}
	}
	for _, p := range a.Predicates {
		if err := tokens.checkPredicate(p); err != nil {
			return err
		}
	}
	for _, e := range a.Entities {
		for _, m := range e.Mentions {
			if err := tokens.checkMention("mention", m); err != nil {
				return err
			}
		}
	}
	return nil
}

// tokenBounds maps each offset at which a token starts, or ends, to the number of the token's sentence.
// Sentences are numbered from 1, so 0 means that no token starts or ends at an offset.
type tokenBounds struct{ starts, ends map[int]int }

// checkSentences checks the tokens and the tree of each sentence, and returns where the tokens are.
func (a *Annotation) checkSentences() (tokenBounds, error) {
	bounds := tokenBounds{starts: map[int]int{}, ends: map[int]int{}}
	lastEnd := 0
	for i, s := range a.Sentences {
		number := i + 1
		if len(s.Tokens) == 0 {
			return bounds, fmt.Errorf("sentence %d has no tokens", number)
		}
		for _, t := range s.Tokens {
			if t.Start < lastEnd || t.End <= t.Start || t.End > len(a.Text) {
				return bounds, fmt.Errorf("the token from %d to %d is empty, out of order or past the text's %d bytes",
					t.Start, t.End, len(a.Text))
			}
			if written := a.Text[t.Start:t.End]; t.Text != "" && t.Text != written {
				return bounds, fmt.Errorf("the token %.40q is not bytes %d to %d of the text, which are %.40q; "+
					"count bytes of UTF-8, not characters", t.Text, t.Start, t.End, written)
			}
			bounds.starts[t.Start] = number
			bounds.ends[t.End] = number
			lastEnd = t.End
		}
		if !s.Tokens.makeTree() {
			return bounds, fmt.Errorf("the heads of sentence %d make no tree; "+
				"count its tokens from 1, and give the root 0", number)
		}
	}
	return bounds, nil
}

// checkMention checks that a phrase is made of whole tokens of one sentence. The error calls the phrase what.
func (b tokenBounds) checkMention(what string, m Mention) error {
	sentence := b.starts[m.Start]
	if m.End <= m.Start || sentence == 0 || b.ends[m.End] != sentence {
		return fmt.Errorf("the %s from %d to %d is not a run of whole tokens in one sentence", what, m.Start, m.End)
	}
	if m.HeadStart == 0 {
		return nil
	}
	if m.HeadStart < m.Start || m.HeadStart >= m.End || b.starts[m.HeadStart] == 0 {
		return fmt.Errorf("the %s from %d to %d has no token at its head_start, %d", what, m.Start, m.End, m.HeadStart)
	}
	return nil
}

func (b tokenBounds) checkName(n Name) error {
	if err := b.checkMention("name", Mention{Span: n.Span}); err != nil {
		return err
	}
	if !slices.Contains(nameTypes, n.Type) {
		return fmt.Errorf("the name from %d to %d has the type %.40q; use PER, LOC, ORG or MISC",
			n.Start, n.End, n.Type)
	}
	return nil
}

func (b tokenBounds) checkPredicate(p Predicate) error {
	if err := b.checkMention("predicate", Mention{Span: p.Span}); err != nil {
		return err
	}
	for _, arg := range p.Arguments {
		if err := b.checkMention("argument", arg.Mention); err != nil {
			return err
		}
		if b.starts[arg.Start] != b.starts[p.Start] {
			return fmt.Errorf("the argument from %d to %d is not in the sentence of its predicate", arg.Start, arg.End)
		}
	}
	return nil
}

// makeTree reports whether following the heads from any token leads to a root, with no cycle.
func (ts Tokens) makeTree() bool {
	// Tokens are numbered from 1 here, as Head numbers them. For each token, reachedFrom has the
	// first token whose walk passed it. An earlier walk is known to lead to a root, so a later walk stops there.
	reachedFrom := make([]int, 1+len(ts))
	for start := 1; start <= len(ts); start++ {
		for at := start; at != 0; at = ts[at-1].Head {
			if at < 0 || at > len(ts) || reachedFrom[at] == start {
				return false
			}
			if reachedFrom[at] != 0 {
				break
			}
			reachedFrom[at] = start
		}
	}
	return true
}
