package abstract

import "iter"

// A sentenceEvents has the happenings of one sentence. It is never empty.
type sentenceEvents []happening

// bySentence yields the happenings of each sentence that has any.
func bySentence(happenings []happening) iter.Seq[sentenceEvents] {
	return func(yield func(sentenceEvents) bool) {
		for len(happenings) > 0 {
			n := 1
			for n < len(happenings) && happenings[n].sentence == happenings[0].sentence {
				n++
			}
			if !yield(happenings[:n]) {
				return
			}
			happenings = happenings[n:]
		}
	}
}

func (e sentenceEvents) sentence() *sentence { return e[0].sentence }

// at returns the happening whose last predicate is a word, or nil.
func (e sentenceEvents) at(word int) *happening {
	for i := range e {
		if e[i].word == word {
			return &e[i]
		}
	}
	return nil
}

// above returns the happening of a word, or else of the nearest word above it, or nil.
func (e sentenceEvents) above(word int) *happening {
	for ; word >= 0; word = e.sentence().Words[word].Head {
		if h := e.at(word); h != nil {
			return h
		}
	}
	return nil
}
