package annotator

import (
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
)

// window is how many mentions back an antecedent may lie, unless it shares a word.
const window = 50

// antecedents lists the mentions of a text, and finds each one's candidates.
type antecedents struct {
	profiles []profile
	// byWord holds the mentions with a word in their core, in order.
	byWord     map[string][]int
	candidates []int
}

// add appends a mention, and returns its candidates: itself, which stands for
// none, and then earlier mentions. The list lasts until the next call.
func (a *antecedents) add(p profile) []int {
	i := len(a.profiles)
	a.profiles = append(a.profiles, p)
	candidates := a.candidates[:0]
	defer func() { a.candidates = candidates }()
	for j := i; j >= max(0, i-window); j-- {
		candidates = append(candidates, j)
	}
	if p.form <= formPronoun {
		return candidates
	}
	if a.byWord == nil {
		a.byWord = map[string][]int{}
	}
	for _, word := range p.core {
		same := a.byWord[word]
		for _, j := range same[max(0, len(same)-4):] {
			if !slices.Contains(candidates, j) {
				candidates = append(candidates, j)
			}
		}
		a.byWord[word] = append(same, i)
	}
	return candidates
}

// pair adds mention i with each candidate, given the row of a mention.
func (a *antecedents) pair(pairs *nn.Pairs, i int, candidates []int, rowOf func(mention int) int) {
	p, row := &a.profiles[i], rowOf(i)
	var passed rivals
	for _, j := range candidates {
		if j == i {
			pairs.Add(row, rowOf(j), atAlone+p.form)
			continue
		}
		features := p.features(&a.profiles[j], i-j, &passed)
		pairs.Add(row, rowOf(j), features[:]...)
	}
}

func (m *Model) learnCoref(b *batch, examples []Example) {
	var pairs nn.Pairs
	var rows []int
	var choices []nn.Choice
	next := 0
	for _, e := range examples {
		from := next
		next += len(e.Sentences)
		if e.Layers&(parse.Coreference|parse.Pronoun) == 0 {
			continue
		}
		seen := map[int]bool{}
		for _, s := range e.Before {
			for _, mention := range s.Mentions {
				seen[mention.Entity] = true
			}
		}
		var a antecedents
		var entities []int
		base := len(rows)
		for n := from; n < next; n++ {
			for _, mention := range goldMentions(b.sentences[n]) {
				i, p := len(entities), profileOf(b.sentences[n], n, mention.Anchor)
				candidates := a.add(p)
				rows, entities = append(rows, b.first[n]+mention.Anchor), append(entities, mention.Entity)
				c := nn.Choice{Start: pairs.Len(), N: len(candidates)}
				for k, j := range candidates {
					if j != i && mention.Entity != 0 && entities[j] == mention.Entity {
						c.Right = append(c.Right, k)
					}
				}
				// A mention whose antecedent is out of sight teaches nothing.
				if len(c.Right) == 0 && !seen[mention.Entity] && e.Layers&parse.Pronoun == 0 {
					c.Right = []int{0}
				}
				seen[mention.Entity] = mention.Entity != 0
				if len(c.Right) > 0 && (e.Layers&parse.Pronoun == 0 || p.form <= formPronoun) {
					a.pair(&pairs, i, candidates, func(j int) int { return base + j })
					choices = append(choices, c)
				}
			}
		}
	}
	if len(choices) > 0 {
		mentions := b.pick(rows)
		b.learn(m.coref.apply(b.g, mentions, mentions, &pairs), choices, 2)
	}
}

// goldMentions returns the mentions of a gold sentence in the order of their
// anchors, with those that corefer with nothing.
func goldMentions(s *parse.Sentence) []parse.Mention {
	entities := make([]int, len(s.Words))
	for _, m := range slices.Backward(s.Mentions) {
		entities[s.AnchorOf(m.Span)] = m.Entity
	}
	var out []parse.Mention
	for i, entity := range entities {
		if entity != 0 || anchors(s, i) {
			out = append(out, parse.Mention{Anchor: i, Entity: entity})
		}
	}
	return out
}
