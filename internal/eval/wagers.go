package eval

import (
	"math"

	"ensue/internal/lang/lexicon"
	"ensue/internal/model/shem"
	"ensue/internal/nn"
	"ensue/schemas"
)

// Wagers returns what a blend is fitted on: the shortlists of the judge's KnowSemLM
// and of a SHEM, for a document that is cut in up to n places for each list.
func (j *Judge) Wagers(m *shem.Model, d *schemas.Document, n int) (w shem.Wagers, err error) {
	g := nn.NewGraph(nn.CPU{})
	for list, c := range [...]Cut{shem.Next: Next, shem.Missing: Missing} {
		riddles, err := c.riddles(d, n, j.readAll)
		if err != nil {
			return w, err
		}
		for _, r := range riddles {
			f := m.Forecast(r.given, lexicon.Stale(r.given), false)
			if f == nil {
				continue
			}
			m.Predict(g, &shem.Request{Forecast: f})
			p, err := j.predict(r.given, shem.Shortlist)
			if err != nil {
				return w, err
			}
			for _, e := range c.list(p) {
				if rate := -math.Log1p(-e.Probability); rate > 0 {
					w.Paired[list] = append(w.Paired[list], shem.Wager{Clues: f.Clues(list, e.Lemma, rate), Won: r.want[e.Lemma] != nil})
				}
			}
			for _, lemma := range f.Best(list, shem.Shortlist, 0) {
				w.Alone[list] = append(w.Alone[list], shem.Wager{Clues: f.Clues(list, lemma, f.Chance(list, lemma)), Won: r.want[lemma] != nil})
			}
		}
	}
	return w, nil
}
