package infer

import (
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/internal/model/shem"
	"ensue/mine"
	"ensue/schemas"
)

// forecast adds that of its story to the prediction of each document that has a thread.
func (p *Predictor) forecast(docs []*schemas.Events, out []*schemas.Prediction, k *mine.Knowledge, o Options) error {
	var readings []*reading
	var finish []func()
	for i, d := range docs {
		if d.Thread == nil || d.Deleted || d.DuplicateOf != "" || len(d.Events) == 0 {
			continue
		}
		story, stale := d, lexicon.Stale(d)
		for _, lemma := range d.Thread.Told {
			stale[lemma] = true
		}
		if len(d.Thread.Events) > 0 {
			story = &schemas.Events{Header: d.Header, Title: d.Title, Events: d.Thread.Events, Sentences: d.Thread.Sentences}
		} else if len(d.Thread.Told) == 0 && !o.All {
			out[i].Forecast = p.beside(d.Thread, slices.Clone(out[i].Next), stale)
			continue
		}
		advice, err := k.Consult(story)
		if err != nil {
			return err
		}
		r := p.askAbout(story, advice, stale, Options{Top: o.Top})
		r.onlyNext()
		readings, finish = append(readings, r), append(finish, func() {
			out[i].Forecast = p.beside(d.Thread, p.wording(r, o).expectations(r.lists[shem.Next]), stale)
		})
	}
	p.answer(readings...)
	for _, f := range finish {
		f()
	}
	return nil
}

// beside returns a forecast with its baseline.
func (p *Predictor) beside(t *schemas.Thread, next []schemas.Expectation, stale map[string]bool) *schemas.Forecast {
	// That something does not happen is never asserted, so it could not come true.
	next = slices.DeleteFunc(next, func(e schemas.Expectation) bool { return strings.HasSuffix(e.Predicate, lexicon.Not) })
	f := &schemas.Forecast{Joined: t.Joined, Next: next, Baseline: []string{}}
	for _, l := range p.counts.Lemmas {
		if len(f.Baseline) == len(next) {
			break
		} else if !stale[l.Name] {
			f.Baseline = append(f.Baseline, l.Name)
		}
	}
	return f
}
