package counting

import "ensue/internal/lang/lexicon"

// A Context is the counting baseline for the events that have been added to it.
type Context struct {
	Table
	ids map[string]int
	// with sums the co-occurrence of each lemma with the context's, and repeats counts those.
	with    []float64
	repeats map[string]float64
	// These are the sums of the two, and of the table's documents.
	allWith, allRepeats, documents float64
}

// Context returns one with no events.
func (t Table) Context() *Context {
	c := &Context{Table: t, ids: t.ids(), with: make([]float64, len(t.Lemmas)), repeats: map[string]float64{}}
	for _, l := range t.Lemmas {
		c.documents += float64(l.Documents)
	}
	return c
}

// Add adds an event.
func (c *Context) Add(lemma string) {
	if lexicon.Stop(lemma) {
		return
	}
	c.repeats[lemma]++
	c.allRepeats++
	if id, ok := c.ids[lemma]; ok && c.repeats[lemma] == 1 {
		l := c.Lemmas[id]
		for i, other := range l.With {
			share := float64(l.Shared[i]) / float64(l.Documents)
			c.with[other] += share
			c.allWith += share
		}
	}
}

// Lift returns how many times likelier than usual the context makes a lemma,
// by a mixture of frequency, co-occurrence and repeats.
func (c *Context) Lift(lemma string) float64 {
	const together, again = 0.1, 0.15
	if lemma == "" || lexicon.Stop(lemma) || c.allRepeats == 0 || c.documents == 0 {
		return 1
	}
	usual, likely := float64(c.Lemmas[len(c.Lemmas)-1].Documents), again*c.repeats[lemma]/c.allRepeats
	if id, ok := c.ids[lemma]; ok {
		usual, likely = float64(c.Lemmas[id].Documents), likely+together*c.with[id]/max(c.allWith, 1e-9)
	}
	return 1 - together - again + likely*c.documents/max(usual, 1)
}
