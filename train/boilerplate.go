package train

import (
	"hash/fnv"
	"iter"

	"ensue/schemas"
)

// A Corpus yields documents, and then any error.
type Corpus = iter.Seq2[*schemas.Events, error]

// A boilerplate counts how often each sentence, and each formula, has been
// seen. A formula is a long run of events, which press releases and the
// articles that bots write repeat with other names and numbers.
type boilerplate map[uint64]int

const (
	// mostCopies is how often a sentence or a formula is learnt from.
	mostCopies = 2
	// leastFormula is the fewest events that make a formula.
	leastFormula = 4
)

// clean returns a corpus whose documents have been validated and stripped. It ends at the first error.
func (b boilerplate) clean(docs Corpus) Corpus {
	return func(yield func(*schemas.Events, error) bool) {
		for d, err := range docs {
			if err == nil {
				err = d.Validate()
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(b.strip(d), nil) {
				return
			}
		}
	}
}

// strip returns a document without the sentences that have been seen too often.
// The document must be valid, and is not changed.
func (b boilerplate) strip(d *schemas.Events) *schemas.Events {
	out := *d
	out.Sentences, out.Events, out.Links = nil, nil, nil
	// moved has the new index of each event.
	const dropped = -1
	moved := make([]int, len(d.Events))
	end := 0
	for n, sentence := range d.Sentences {
		start := end
		for end < len(d.Events) && d.Events[end].Sentence == n {
			moved[end] = dropped
			end++
		}
		events := d.Events[start:end]
		if b.see(sentence, events) > mostCopies {
			continue
		}
		for i, e := range events {
			moved[start+i] = len(out.Events)
			e.Sentence = len(out.Sentences)
			out.Events = append(out.Events, e)
		}
		out.Sentences = append(out.Sentences, sentence)
	}
	if len(out.Sentences) == len(d.Sentences) {
		return d
	}
	for _, l := range d.Links {
		l.Cause, l.Effect = moved[l.Cause], moved[l.Effect]
		if l.Cause != dropped && l.Effect != dropped {
			out.Links = append(out.Links, l)
		}
	}
	return &out
}

// see counts a sentence with its events, and returns how often the sentence or its formula has now been seen.
func (b boilerplate) see(sentence schemas.Gist, events []schemas.Event) int {
	hash := fnv.New64()
	for i := range events {
		hash.Write([]byte(events[i].Unit))
	}
	if len(events) < leastFormula {
		hash.Write([]byte(sentence.Hash))
	}
	key := hash.Sum64()
	b[key]++
	return b[key]
}
