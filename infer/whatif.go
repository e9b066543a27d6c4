package infer

import (
	"slices"

	"ensue/internal/lexicon"
	"ensue/internal/model/knowsemlm"
	"ensue/mine"
	"ensue/schemas"
)

// A Candidate is a text that might come next, and its events.
type Candidate struct {
	Text   string
	Events []schemas.Event
}

// weigh scores a candidate by its least likely event, since all of them must happen.
func (p *Predictor) weigh(c Candidate, o *knowsemlm.Outlook) schemas.Expectation {
	out := schemas.Expectation{Text: c.Text, Because: []schemas.Reason{}}
	for i, e := range c.Events {
		if chance := round(p.model.InSentence(p.model.Chance(o, e.Predicate))); i == 0 || chance < out.Probability {
			out.FES, out.Lemma, out.Probability = e.FES, e.Lemma, chance
		}
	}
	return out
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
		r := &knowsemlm.Request{Story: p.read(&d, len(d.Sentences), advice), Top: 1, Barred: lexicon.Stale(&d)}
		if p.queue.Do(r); len(r.Next) == 0 {
			break
		}
		step, event := p.wording(&d, o).expectation(r.Next[0])
		event.Sentence = len(d.Sentences)
		gist := schemas.Gist{Words: []string{event.Lemma, event.Subject.Word, event.Object.Word}}
		steps, d.Events, d.Sentences = append(steps, step), append(d.Events, event), append(d.Sentences, gist)
	}
	return steps, nil
}
