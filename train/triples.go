package train

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"ensue/internal/model/similar"
	"ensue/schemas"
)

const (
	// partnerReach is how many events before or after an event its partner may be.
	partnerReach = 4
	// decoderWords is how many words the decoder knows.
	decoderWords = 4000
)

// A tripleCorpus has the events that have a subject, a predicate and an object, and pairs
// of those events that were told together.
type tripleCorpus struct {
	examples []similar.Example
	pairs    []partners
	// words has the words that the decoder knows, commonest first. Their ids count from 1.
	words []string
	// counts says how often the word with each id was seen. The id 0 stands for all the other words.
	counts []float32
}

// partners has the indexes of two examples that were told together.
type partners struct{ event, partner int }

// A triple is an event in dictionary forms, with its frame.
type triple struct {
	words similar.Event
	frame string
}

func readTriples(news Corpus, r *rand.Rand) (*tripleCorpus, error) {
	c := new(tripleCorpus)
	filter := boilerplate{}
	var triples []triple
	for d, err := range filter.clean(news) {
		if err != nil {
			return nil, err
		}
		first := len(triples)
		for i := range d.Events {
			e := &d.Events[i]
			words := similar.Of(e)
			if !isFullClause(e, words) {
				continue
			}
			triples = append(triples, triple{words: words, frame: e.Frame})
			// People type a verb in any tense, so half of the examples show the verb as it was written.
			oneWord := e.Text != "" && !strings.ContainsFunc(e.Text, unicode.IsSpace)
			if oneWord && r.IntN(2) == 0 {
				words[similar.Predicate] = e.Text
			}
			c.examples = append(c.examples, similar.Example{Event: words})
		}
		c.pair(triples, first, r)
	}
	c.number(triples)
	return c, nil
}

// isFullClause reports whether an event has all three words, and is put as a verb other than "say".
func isFullClause(e *schemas.Event, words similar.Event) bool {
	isVerb := e.Form != "noun" && e.Form != "adjective"
	return isVerb && e.Lemma != "say" && !slices.Contains(words[:], "")
}

// pair draws a partner for each triple of the latest document, which starts at the index first.
// A partner that shared a word with the triple would teach the model only to match words.
func (c *tripleCorpus) pair(triples []triple, first int, r *rand.Rand) {
	for i := first; i < len(triples); i++ {
		shared := func(word string) bool { return slices.Contains(triples[i].words[:], word) }
		var candidates []int
		for j := max(first, i-partnerReach); j < min(len(triples), i+partnerReach+1); j++ {
			if !slices.ContainsFunc(triples[j].words[:], shared) {
				candidates = append(candidates, j)
			}
		}
		if len(candidates) > 0 {
			c.pairs = append(c.pairs, partners{event: i, partner: candidates[r.IntN(len(candidates))]})
		}
	}
}

// number chooses the words and the frames that the model is to know, and gives each example their ids.
func (c *tripleCorpus) number(triples []triple) {
	words, frames := counts{}, counts{}
	for _, t := range triples {
		frames[t.frame]++
		for i, w := range t.words {
			// A word counts once for an event, even if it fills two of the event's slots.
			if !slices.Contains(t.words[:i], w) {
				words[w]++
			}
		}
	}
	ranked := words.atLeast(1)
	c.words = upTo(decoderWords, ranked)
	// The count of the other words starts at one, so that it is never zero.
	others := float32(1)
	for _, w := range ranked[len(c.words):] {
		others += float32(words[w])
	}
	c.counts = []float32{others}
	for _, w := range c.words {
		c.counts = append(c.counts, float32(words[w]))
	}

	wordIDs := idsFromOne(c.words)
	frameIDs := idsFromOne(upTo(commonFrames-1, frames.atLeast(1)))
	for i, t := range triples {
		c.examples[i].Frame = frameIDs[t.frame]
		for slot, w := range t.words {
			c.examples[i].Words[slot] = wordIDs[w]
		}
	}
}

// idsFromOne numbers some labels from 1, which leaves 0 for any other label.
func idsFromOne(labels []string) map[string]int {
	ids := map[string]int{}
	for i, label := range labels {
		ids[label] = i + 1
	}
	return ids
}

// batch returns the examples of some pairs: first all the events, and then their partners in the same order.
func (c *tripleCorpus) batch(pairs []int) []similar.Example {
	examples := make([]similar.Example, 2*len(pairs))
	for i, index := range pairs {
		examples[i] = c.examples[c.pairs[index].event]
		examples[len(pairs)+i] = c.examples[c.pairs[index].partner]
	}
	return examples
}
