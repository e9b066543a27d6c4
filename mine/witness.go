package mine

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ensue/schemas"
)

// The indexes of a pair's details. The cause's four parts come first, and then the effect's four,
// so a part of either side is at sidePart(way, part). Base files store the parts in this order.
const (
	subjectPart = iota
	objectPart
	sentimentPart
	framePart
	sideParts
	connectivePart = 2 * sideParts
	sharedPart     = connectivePart + 1
	parts          = sharedPart + 1
)

// sidePart returns the index of a part of the cause if way is forward, and else of that part of the effect.
func sidePart(way, part int) int { return way*sideParts + part }

// details is what a pair says besides its predicates and its sentence. Each part is an id in a glossary,
// not a string, so that the garbage collector need not look at a million pairs.
type details [parts]uint16

// A glossary numbers the words that details are made of.
type glossary struct {
	words []string
	ids   map[string]uint16
}

// noWord is the id of the empty string.
const noWord = 0

func newGlossary() glossary {
	return glossary{words: []string{noWord: ""}, ids: map[string]uint16{"": noWord}}
}

// id returns the id of a word, and adds the word if it is new. Once the glossary is full, a new word is noWord.
func (g *glossary) id(word string) uint16 {
	if id, ok := g.ids[word]; ok {
		return id
	}
	if len(g.words) > math.MaxUint16 {
		return noWord
	}
	id := uint16(len(g.words))
	g.ids[word] = id
	g.words = append(g.words, word)
	return id
}

// detailsOf returns the details of a pair. Its shared slots make one word, with a digit for each index into shares.
func (g *glossary) detailsOf(p schemas.Pair) (d details) {
	digits := make([]byte, 0, len(shares))
	for i, s := range shares {
		if slices.Contains(p.Shared, s) {
			digits = append(digits, byte('0'+i))
		}
	}
	words := [parts]string{
		p.Cause.Subject, p.Cause.Object, p.Cause.Sentiment, p.CauseFrame,
		p.Effect.Subject, p.Effect.Object, p.Effect.Sentiment, p.EffectFrame,
		p.Connective, string(digits),
	}
	for part, word := range words {
		d[part] = g.id(word)
	}
	return d
}

// A witness is a sentence that speaks for an edge. A sentence that was read with different
// details in different documents has a witness for each set of details.
type witness struct {
	sentence uint32
	// copies counts the documents that hold the witness.
	copies  int32
	details details
}

// inBase is the count of copies that a witness from the base starts with. No number of documents comes near it.
const inBase = 1 << 30

func (w witness) fromBase() bool { return w.copies >= inBase }

// compare orders witnesses by sentence and then by details. It compares words and not
// ids, since ids depend on which document came first.
func (g *glossary) compare(a, b witness) int {
	if a.sentence != b.sentence {
		return cmp.Compare(a.sentence, b.sentence)
	}
	return slices.CompareFunc(a.details[:], b.details[:], func(x, y uint16) int {
		return strings.Compare(g.words[x], g.words[y])
	})
}

// distinct returns the first witness of each sentence that is not left out. The witnesses must be sorted.
func distinct(witnesses []witness, without map[uint32]bool) (out []witness) {
	for i, w := range witnesses {
		first := i == 0 || witnesses[i-1].sentence != w.sentence
		if first && !without[w.sentence] {
			out = append(out, w)
		}
	}
	return out
}
