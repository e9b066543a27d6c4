package preprocess

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/schemas"
)

// entities lists the chains of mentions, and the names that are in none.
func (r *reading) entities() []schemas.Entity {
	type chain struct {
		schemas.Entity
		rank  int
		votes map[string]int
	}
	var chains []*chain
	byID := map[int]*chain{}
	for n, s := range r.sentences {
		names := s.Names()
		for _, m := range s.Mentions {
			words, kind, rank := title(s, names, m)
			if m.Entity == 0 && kind == "" {
				continue
			}
			c := byID[m.Entity]
			if c == nil || m.Entity == 0 {
				c = &chain{Entity: schemas.Entity{ID: len(chains) + 1, Type: "ARG"}, votes: map[string]int{}}
				chains, byID[m.Entity] = append(chains, c), c
			}
			c.Mentions = append(c.Mentions, r.mention(n, m.Span, s.HeadOfAnchor(m.Anchor)))
			if span := r.span(n, words); rank > c.rank {
				c.Name, c.rank = strings.Join(strings.Fields(r.text[span.Start:span.End]), " "), rank
			}
			if kind != "" {
				if c.votes[kind]++; c.votes[kind] > c.votes[c.Type] {
					c.Type = kind
				}
			}
		}
	}
	out := make([]schemas.Entity, len(chains))
	for i, c := range chains {
		slices.SortStableFunc(c.Mentions, func(a, b schemas.Mention) int { return a.Start - b.Start })
		out[i] = c.Entity
	}
	return out
}

// title returns the words by which a mention calls its entity, their type if
// they are a name, and a rank: a full name beats a short one, a noun, and a pronoun.
func title(s *parse.Sentence, names []parse.ProperName, m parse.Mention) (words parse.Span, kind string, rank int) {
	head := s.HeadOfAnchor(m.Anchor)
	name, named := parse.NameAt(names, head)
	switch {
	case head != m.Anchor:
		return parse.Span{Start: min(m.Start, head), End: m.End}, name.Type, 3
	case s.Words[head].Tags[parse.UPOS] == "PRON":
		return parse.Span{Start: head, End: head + 1}, "", 1
	case named && s.HeadOf(name.Span) == head:
		return name.Span, name.Type, 3 + min(name.End-name.Start, 2)
	}
	return s.Core(head), "", 2
}
