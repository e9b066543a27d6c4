package annotator

import (
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
)

// A mention's two ends are each chosen among the words within reach of its
// anchor. A candidate's features are its distance, and for each side whether
// the tree would end the phrase there, and whether it is under the head.
const (
	reach        = 40
	spanFeatures = 2*buckets + 8
)

// An edges value collects the candidate ends of mentions.
type edges struct {
	anchors []int
	pairs   *nn.Pairs
}

// add returns the choices of a mention's first and last word. Each counts
// outwards from the anchor.
func (e *edges) add(s *parse.Sentence, first, anchor int, blind bool) (choices [2]nn.Choice) {
	phrase, head := s.NounPhrase(anchor), s.HeadOfAnchor(anchor)
	for side, step := range [2]int{-1, 1} {
		choices[side].Start = e.pairs.Len()
		for i := anchor; i >= max(0, anchor-reach) && i < min(len(s.Words), anchor+reach); i += step {
			distance := side*buckets + bucket((i-anchor)*step)
			if blind {
				e.pairs.Add(len(e.anchors), first+i, distance)
			} else {
				ends := i == [2]int{phrase.Start, phrase.End - 1}[side]
				e.pairs.Add(len(e.anchors), first+i, distance, 2*buckets+4*side+2*bit(ends)+bit(s.Under(i, head)))
			}
			choices[side].N++
		}
	}
	e.anchors = append(e.anchors, first+anchor)
	return choices
}

func (m *Model) learnSpans(b *batch) {
	e := edges{pairs: b.pairs()}
	var choices []nn.Choice
	for n, s := range b.sentences {
		if b.layers[n]&parse.MentionSpans == 0 {
			continue
		}
		for _, mention := range s.Mentions {
			anchor := s.AnchorOf(mention.Span)
			both := e.add(s, b.first[n], anchor, b.g.Rand().IntN(100) < 35)
			for side, right := range [2]int{anchor - mention.Start, mention.End - 1 - anchor} {
				if right < both[side].N {
					both[side].Right = []int{right}
					choices = append(choices, both[side])
				}
			}
		}
	}
	if len(choices) > 0 {
		b.learn(m.spans.apply(b.g, b.pick(e.anchors), b.words, e.pairs), choices, 0.7)
	}
}

// anchors reports whether a word has a kind, or joins nouns. GUM marks a pair
// only if the text speaks of it again, which one sentence cannot show.
func anchors(s *parse.Sentence, i int) bool {
	if head := s.HeadOfAnchor(i); head != i && strings.EqualFold(s.Words[i].Text, "and") {
		nominal := func(j int) bool {
			return s.Words[j].Tags[parse.UPOS] == "PROPN" || s.Words[j].Tags[parse.Kind] == "person"
		}
		if nominal(head) && nominal(s.Words[i].Head) && s.Words[head].Relation() != "compound" {
			return true
		}
	}
	return s.Words[i].Tags[parse.Kind] != parse.None
}

// findMentions lists a mention for each anchor.
func (m *Model) findMentions(b *batch) {
	e := edges{pairs: b.pairs()}
	var choices [][2]nn.Choice
	for n, s := range b.sentences {
		for i := range s.Words {
			if anchors(s, i) {
				s.Mentions = append(s.Mentions, parse.Mention{Anchor: i})
				choices = append(choices, e.add(s, b.first[n], i, false))
			}
		}
	}
	if len(choices) == 0 {
		return
	}
	scores := b.g.Read(m.spans.apply(b.g, b.pick(e.anchors), b.words, e.pairs)).Data
	best := func(c nn.Choice) int { return argmax(scores[c.Start:][:c.N]) }
	for _, s := range b.sentences {
		for i := range s.Mentions {
			mention := &s.Mentions[i]
			mention.Span = parse.Span{Start: mention.Anchor - best(choices[0][0]), End: mention.Anchor + best(choices[0][1]) + 1}
			// The first part of a coordination is its head, and must not be cut off.
			mention.Start = min(mention.Start, s.HeadOfAnchor(mention.Anchor))
			mention.End = max(mention.End, s.HeadOfAnchor(mention.Anchor)+1)
			choices = choices[1:]
		}
	}
}
