package preprocess

import (
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// A chain is an entity whose mentions are being collected.
type chain struct {
	schemas.Entity
	// rank is the rank of the title that gave the entity its Name.
	rank int
	// votes counts the mentions that give the entity each type.
	votes map[string]int
}

// vote counts a mention's type, and gives the entity the type that leads.
func (c *chain) vote(nameType string) {
	c.votes[nameType]++
	if c.votes[nameType] > c.votes[c.Type] {
		c.Type = nameType
	}
}

// entities lists the chains of mentions, and as entities of their own the names that are in no chain.
func (p *parsedText) entities() []schemas.Entity {
	var chains []*chain
	byEntity := map[int]*chain{}
	for n, s := range p.sentences {
		names := s.Names()
		for _, m := range s.Mentions {
			t := titleOf(s, names, m)
			alone := m.Entity == 0
			if alone && t.nameType == "" {
				continue
			}
			c := byEntity[m.Entity]
			if c == nil || alone {
				c = &chain{Entity: schemas.Entity{ID: len(chains) + 1, Type: "ARG"}, votes: map[string]int{}}
				chains = append(chains, c)
				byEntity[m.Entity] = c
			}
			c.Mentions = append(c.Mentions, p.mention(n, m.Span, s.HeadOfAnchor(m.Anchor)))
			if t.rank > c.rank {
				c.Name = text.OneLine(text.Phrase(p.text, p.tokens[n][t.words.Start:t.words.End]))
				c.rank = t.rank
			}
			if t.nameType != "" {
				c.vote(t.nameType)
			}
		}
	}
	entities := make([]schemas.Entity, len(chains))
	for i, c := range chains {
		slices.SortStableFunc(c.Mentions, func(a, b schemas.Mention) int { return a.Start - b.Start })
		entities[i] = c.Entity
	}
	return entities
}

// A title is the words by which a mention calls its entity.
type title struct {
	words parse.Span
	// nameType is empty unless the words are a proper name.
	nameType string
	rank     int
}

// The ranks of titles. An entity takes its name from its first title of the highest rank.
const (
	pronounRank = iota + 1
	nounRank
	groupRank
	shortNameRank
	fullNameRank
)

func titleOf(s *parse.Sentence, names []parse.ProperName, m parse.Mention) title {
	head := s.HeadOfAnchor(m.Anchor)
	name, named := parse.NameAt(names, head)
	switch {
	case head != m.Anchor:
		return title{words: parse.Span{Start: min(m.Start, head), End: m.End}, nameType: name.Type, rank: groupRank}
	case s.Words[head].Tags[parse.UPOS] == "PRON":
		return title{words: parse.Span{Start: head, End: head + 1}, rank: pronounRank}
	case !named || s.HeadOf(name.Span) != head:
		return title{words: s.Core(head), rank: nounRank}
	case name.End-name.Start == 1:
		return title{words: name.Span, nameType: name.Type, rank: shortNameRank}
	}
	return title{words: name.Span, nameType: name.Type, rank: fullNameRank}
}
