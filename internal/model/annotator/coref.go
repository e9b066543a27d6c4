package annotator

import (
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
)

const (
	// window is how many mentions back an antecedent may lie, unless it shares a word.
	window = 50
	// recallsPerWord is how many of the latest mentions that share a word are candidates, however far back they lie.
	recallsPerWord = 4
)

// antecedents lists the mentions of a text, and finds the candidates for each mention's antecedent.
type antecedents struct {
	profiles []profile
	// byWord holds, for each word, the mentions that have it in their core, in order. It leaves out pronouns.
	byWord map[string][]int
	// candidates is the result of the last call of add, whose memory is reused.
	candidates []int
}

// add appends a mention, and returns its candidates: itself, which stands for
// none, and then earlier mentions. The list lasts until the next call.
func (a *antecedents) add(p profile) []int {
	i := len(a.profiles)
	a.profiles = append(a.profiles, p)
	a.candidates = a.candidates[:0]
	for j := i; j >= max(0, i-window); j-- {
		a.candidates = append(a.candidates, j)
	}
	if p.isPronoun() {
		return a.candidates
	}
	if a.byWord == nil {
		a.byWord = map[string][]int{}
	}
	for _, word := range p.core {
		same := a.byWord[word]
		for _, j := range same[max(0, len(same)-recallsPerWord):] {
			if !slices.Contains(a.candidates, j) {
				a.candidates = append(a.candidates, j)
			}
		}
		a.byWord[word] = append(same, i)
	}
	return a.candidates
}

// pair adds a pair of mention i and each of its candidates. RowOf gives the row of a mention.
func (a *antecedents) pair(pairs *nn.Pairs, i int, candidates []int, rowOf func(mention int) int) {
	p := &a.profiles[i]
	row := rowOf(i)
	var between rivals
	for _, j := range candidates {
		if j == i {
			pairs.Add(row, row, atAlone+p.form)
			continue
		}
		earlier := &a.profiles[j]
		features := p.features(earlier, i-j, between)
		pairs.Add(row, rowOf(j), features[:]...)
		between.pass(earlier)
	}
}

// A corefLesson collects what the gold mentions of a batch teach.
type corefLesson struct {
	// rows has the row of each mention's anchor in the batch. The pairs index this list.
	rows    []int
	pairs   nn.Pairs
	choices []nn.Choice
}

func (m *Model) learnCoref(b *batch, examples []Example) {
	const weight = 2
	var lesson corefLesson
	first := 0
	for _, e := range examples {
		if e.Layers&(parse.Coreference|parse.Pronoun) != 0 {
			lesson.add(b, e, first)
		}
		first += len(e.Sentences)
	}
	if len(lesson.choices) > 0 {
		mentions := b.pick(lesson.rows)
		b.learn(m.coref.apply(b.g, mentions, mentions, &lesson.pairs), lesson.choices, weight)
	}
}

// add adds the mentions of an example, whose sentences start at an index of the batch.
func (l *corefLesson) add(b *batch, e Example, first int) {
	// Such a corpus says what one pronoun refers to, and nothing of any other mention.
	onlyPronoun := e.Layers&parse.Pronoun != 0
	seen := entitiesIn(e.Before)
	base := len(l.rows)
	rowOf := func(mention int) int { return base + mention }
	var a antecedents
	var entities []int
	for n := first; n < first+len(e.Sentences); n++ {
		for _, mention := range goldMentions(b.sentences[n]) {
			i := len(entities)
			p := profileOf(b.sentences[n], n, mention.Anchor)
			candidates := a.add(p)
			l.rows = append(l.rows, b.first[n]+mention.Anchor)
			entities = append(entities, mention.Entity)

			// The first mention of an entity should choose itself.
			// A mention whose antecedent is out of sight teaches nothing.
			right := rightCandidates(candidates, entities)
			if len(right) == 0 && !seen[mention.Entity] && !onlyPronoun {
				right = []int{0}
			}
			seen[mention.Entity] = mention.Entity != 0
			if len(right) == 0 || onlyPronoun && !p.isPronoun() {
				continue
			}
			l.choices = append(l.choices, nn.Choice{Start: l.pairs.Len(), N: len(candidates), Right: right})
			a.pair(&l.pairs, i, candidates, rowOf)
		}
	}
}

// entitiesIn returns the entities that some gold sentences mention.
func entitiesIn(sentences []*parse.Sentence) map[int]bool {
	entities := map[int]bool{}
	for _, s := range sentences {
		for _, mention := range s.Mentions {
			entities[mention.Entity] = true
		}
	}
	return entities
}

// rightCandidates returns the positions of the candidates that corefer with the first, given each mention's entity.
func rightCandidates(candidates, entities []int) []int {
	entity := entities[candidates[0]]
	if entity == 0 {
		return nil
	}
	var right []int
	for k := 1; k < len(candidates); k++ {
		if entities[candidates[k]] == entity {
			right = append(right, k)
		}
	}
	return right
}

// goldMentions returns the mentions of a gold sentence in the order of their
// anchors. It adds the mentions that corefer with nothing, which a corpus may not list.
func goldMentions(s *parse.Sentence) []parse.Mention {
	entities := make([]int, len(s.Words))
	for _, m := range slices.Backward(s.Mentions) {
		entities[s.AnchorOf(m.Span)] = m.Entity
	}
	var out []parse.Mention
	for i, entity := range entities {
		if entity != 0 || isAnchor(s, i) {
			out = append(out, parse.Mention{Anchor: i, Entity: entity})
		}
	}
	return out
}
