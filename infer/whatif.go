package infer

import (
	"slices"

	"ensue/internal/model/knowsemlm"
	"ensue/internal/model/shem"
	"ensue/mine"
	"ensue/schemas"
)

// A Candidate is a text that might come next, and its events.
type Candidate struct {
	Text   string
	Events []schemas.Event
}

// weigh scores a candidate by its least likely event, since all of them must happen.
func (p *Predictor) weigh(c Candidate, r *reading) schemas.Expectation {
	out := schemas.Expectation{Text: c.Text, Because: []schemas.Reason{}}
	for i, e := range c.Events {
		if chance := round(knowsemlm.InSentence(p.rate(r, &e))); i == 0 || chance < out.Probability {
			out.FES, out.Lemma, out.Probability = e.FES, e.Lemma, chance
		}
	}
	return out
}

// rate returns the expected number of events like one, in the next sentence.
func (p *Predictor) rate(r *reading, e *schemas.Event) float64 {
	lm, m := p.models.KnowSemLM, p.models.SHEM
	switch {
	case lm == nil && r.forecast == nil:
		return 0
	case lm == nil:
		return r.forecast.Rate(m.Blend.Alone, shem.Next, e.Lemma, r.forecast.Chance(shem.Next, e.Lemma))
	}
	rate := lm.PerSentence * lm.Chance(&r.last().Outlooks[0], e.Predicate)
	if r.forecast == nil {
		return rate
	}
	return r.forecast.Rate(m.Blend.Paired, shem.Next, e.Lemma, rate)
}

// rollout adds the likeliest event to a document as a sentence of its own, again and again.
func (p *Predictor) rollout(original *schemas.Events, k *mine.Knowledge, o Options) (steps []schemas.Expectation, err error) {
	d := *original
	d.Events, d.Sentences = slices.Clip(d.Events), slices.Clip(d.Sentences)
	for range o.Rollout {
		advice, err := k.Consult(&d)
		if err != nil {
			return nil, err
		}
		// With repeats allowed, every step would be "say".
		r := p.ask(&d, advice, Options{Top: 1})
		r.onlyNext()
		if p.answer(r); len(r.lists[shem.Next]) == 0 {
			break
		}
		step, event := p.wording(r, o).expectation(r.lists[shem.Next][0])
		event.Sentence = len(d.Sentences)
		gist := schemas.Gist{Words: []string{event.Lemma, event.Subject.Word, event.Object.Word}}
		steps, d.Events, d.Sentences = append(steps, step), append(d.Events, event), append(d.Sentences, gist)
	}
	return steps, nil
}
