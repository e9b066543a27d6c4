package mine

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ensue/schemas"
)

// The parts of a reading. The first four are those of the cause, and the next four those of the effect.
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

// A reading is a pair without its predicates and sentence. Each part indexes a
// glossary, so that the garbage collector need not look at a million of them.
type reading [parts]uint16

type glossary struct {
	words []string
	ids   map[string]uint16
}

// id returns that of a word, or that of the empty one once the glossary is full.
func (g *glossary) id(word string) uint16 {
	id, ok := g.ids[word]
	if !ok && len(g.words) <= math.MaxUint16 {
		id = uint16(len(g.words))
		g.ids[word], g.words = id, append(g.words, word)
	}
	return id
}

func (g *glossary) read(p schemas.Pair) (r reading) {
	shared := make([]byte, 0, len(shares))
	for i, s := range shares {
		if slices.Contains(p.Shared, s) {
			shared = append(shared, byte('0'+i))
		}
	}
	for i, word := range [parts]string{
		p.Cause.Subject, p.Cause.Object, p.Cause.Sentiment, p.CauseFrame,
		p.Effect.Subject, p.Effect.Object, p.Effect.Sentiment, p.EffectFrame, p.Connective, string(shared),
	} {
		r[i] = g.id(word)
	}
	return r
}

// A witness is one reading of a sentence, and how many documents hold it.
type witness struct {
	sentence uint32
	copies   int32
	reading
}

// inBase is the copies of a witness that the base holds.
const inBase = 1 << 30

// compare orders witnesses by their words, since ids depend on what came first.
func (g *glossary) compare(a, b witness) int {
	if a.sentence != b.sentence {
		return cmp.Compare(a.sentence, b.sentence)
	}
	return slices.CompareFunc(a.reading[:], b.reading[:], func(x, y uint16) int { return strings.Compare(g.words[x], g.words[y]) })
}

// distinct returns one of some sorted witnesses for each sentence that is not left out.
func distinct(witnesses []witness, without map[uint32]bool) (out []witness) {
	for i, w := range witnesses {
		if !without[w.sentence] && (i == 0 || witnesses[i-1].sentence != w.sentence) {
			out = append(out, w)
		}
	}
	return out
}
