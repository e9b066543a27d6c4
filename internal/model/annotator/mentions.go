package annotator

import (
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
)

// reach is how far from its anchor each end of a mention is looked for.
const reach = 40

// The sides of a mention.
const (
	leftSide = iota
	rightSide
	sides
)

// The features of a candidate end, on each side, are its distance from the anchor and two bits from the tree:
// whether the tree would end the phrase there, and whether the word is under the head.
const (
	treeHints = 1 << 2

	atTreeHints  = sides * buckets
	spanFeatures = atTreeHints + sides*treeHints
)

// An edges value collects the candidate ends of mentions.
type edges struct {
	// anchors has the row of each mention's anchor.
	anchors []int
	pairs   *nn.Pairs
}

// add returns the choices of a mention's first and last word. Each choice counts outwards from the anchor.
// First is the row of the sentence's first word. If blind is set, the features from the tree are left out.
func (e *edges) add(s *parse.Sentence, first, anchor int, blind bool) [sides]nn.Choice {
	head := s.HeadOfAnchor(anchor)
	phrase := s.NounPhrase(anchor)
	treeEnds := [sides]int{leftSide: phrase.Start, rightSide: phrase.End - 1}
	near := parse.Span{Start: max(0, anchor-reach), End: min(len(s.Words), anchor+reach)}
	mention := len(e.anchors)
	var choices [sides]nn.Choice
	for side, step := range [sides]int{leftSide: -1, rightSide: 1} {
		choices[side].Start = e.pairs.Len()
		for i := anchor; near.Contains(i); i += step {
			distance := side*buckets + bucket((i-anchor)*step)
			if blind {
				e.pairs.Add(mention, first+i, distance)
			} else {
				hints := 2*bit(i == treeEnds[side]) + bit(s.Under(i, head))
				e.pairs.Add(mention, first+i, distance, atTreeHints+side*treeHints+hints)
			}
			choices[side].N++
		}
	}
	e.anchors = append(e.anchors, first+anchor)
	return choices
}

func (m *Model) scoreEdges(b *batch, e *edges) nn.Value {
	return m.spans.apply(b.g, b.pick(e.anchors), b.words, e.pairs)
}

func (m *Model) learnSpans(b *batch) {
	const weight = 0.7
	e := edges{pairs: b.pairs()}
	var choices []nn.Choice
	for n, s := range b.sentences {
		if b.layers[n]&parse.MentionSpans == 0 {
			continue
		}
		for _, mention := range s.Mentions {
			anchor := s.AnchorOf(mention.Span)
			gold := [sides]int{leftSide: anchor - mention.Start, rightSide: mention.End - 1 - anchor}
			for side, choice := range e.add(s, b.first[n], anchor, b.withholdsTree()) {
				if withinReach := gold[side] < choice.N; withinReach {
					choice.Right = []int{gold[side]}
					choices = append(choices, choice)
				}
			}
		}
	}
	if len(choices) > 0 {
		b.learn(m.scoreEdges(b, &e), choices, weight)
	}
}

// isAnchor reports whether a word stands for a mention.
func isAnchor(s *parse.Sentence, i int) bool {
	return s.Words[i].Tags[parse.Kind] != parse.None || joinsNames(s, i)
}

// joinsNames reports whether word i is an "and" between names or people. The tagger cannot be relied on to find these:
// the GUM corpus marks such a pair only if the text speaks of it again, which one sentence cannot show.
func joinsNames(s *parse.Sentence, i int) bool {
	head := s.HeadOfAnchor(i)
	if head == i || !strings.EqualFold(s.Words[i].Text, "and") {
		return false
	}
	nameOrPerson := func(w *parse.Word) bool { return w.Tags[parse.UPOS] == "PROPN" || w.Tags[parse.Kind] == "person" }
	firstPart := &s.Words[head]
	secondPart := &s.Words[s.Words[i].Head]
	return nameOrPerson(firstPart) && nameOrPerson(secondPart) && firstPart.Relation() != "compound"
}

// findMentions lists a mention for each anchor.
func (m *Model) findMentions(b *batch) {
	e := edges{pairs: b.pairs()}
	var choices [][sides]nn.Choice
	for n, s := range b.sentences {
		for i := range s.Words {
			if isAnchor(s, i) {
				s.Mentions = append(s.Mentions, parse.Mention{Anchor: i})
				choices = append(choices, e.add(s, b.first[n], i, false))
			}
		}
	}
	if len(choices) == 0 {
		return
	}
	scores := b.g.Read(m.scoreEdges(b, &e)).Data
	best := func(c nn.Choice) int { return argmax(scores[c.Start:][:c.N]) }
	for _, s := range b.sentences {
		for i := range s.Mentions {
			ends := choices[0]
			choices = choices[1:]
			anchor := s.Mentions[i].Anchor
			first := anchor - best(ends[leftSide])
			last := anchor + best(ends[rightSide])
			// The first part of a coordination is its head, and must not be cut off.
			head := s.HeadOfAnchor(anchor)
			s.Mentions[i].Span = parse.Span{Start: min(first, head), End: max(last, head) + 1}
		}
	}
}
