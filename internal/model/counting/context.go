package counting

import "ensue/internal/lang/lexicon"

// A Context is the counting baseline for the events that have been added to it.
type Context struct {
	Table
	ids map[string]int
	// with sums, for each lemma of the table, its co-occurrence with the context's lemmas. allWith is its total.
	with    []float64
	allWith float64
	// repeats counts the context's events by lemma. allRepeats is its total.
	repeats    map[string]float64
	allRepeats float64
	// documents sums the documents of all the table's lemmas.
	documents float64
}

// Context returns a context with no events.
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
	// These weigh co-occurrence and repeats in the mixture. Frequency has the rest.
	const together, again = 0.1, 0.15
	if lemma == "" || lexicon.Stop(lemma) || c.allRepeats == 0 || c.documents == 0 {
		return 1
	}
	// A lemma that the table lacks counts as its rarest.
	usual := float64(c.Lemmas[len(c.Lemmas)-1].Documents)
	likely := again * c.repeats[lemma] / c.allRepeats
	if id, ok := c.ids[lemma]; ok {
		usual = float64(c.Lemmas[id].Documents)
		likely += together * c.with[id] / max(c.allWith, 1e-9)
	}
	return 1 - together - again + likely*c.documents/max(usual, 1)
}
