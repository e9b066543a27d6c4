package infer

import (
	"cmp"
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/internal/model"
	"ensue/mine"
	"ensue/schemas"
)

// A Candidate is a text that might come next, and its events.
type Candidate struct {
	Text   string
	Events []schemas.Event
}

// rankCandidates returns the candidates with their probabilities, likeliest first.
func rankCandidates(candidates []Candidate, answer *model.Answer) []schemas.Expectation {
	var ranked []schemas.Expectation
	for _, c := range candidates {
		ranked = append(ranked, weigh(c, answer))
	}
	slices.SortStableFunc(ranked, func(a, b schemas.Expectation) int {
		return cmp.Compare(b.Probability, a.Probability)
	})
	return ranked
}

// weigh scores a candidate by its least likely event, since all of its events must happen.
func weigh(c Candidate, answer *model.Answer) schemas.Expectation {
	out := schemas.Expectation{Text: c.Text, Because: []schemas.Reason{}}
	for i, e := range c.Events {
		chance := 0.0
		if answer.Rate != nil {
			chance = round(model.InSentence(answer.Rate(&e)))
		}
		if i == 0 || chance < out.Probability {
			out.FES = e.FES
			out.Lemma = e.Lemma
			out.Probability = chance
		}
	}
	return out
}

// rollout adds the likeliest event to a copy of a document as a sentence of its own, again and again.
func (p *Predictor) rollout(original *schemas.Events, k *mine.Knowledge, o Options) ([]schemas.Expectation, error) {
	d := *original
	d.Events = slices.Clip(d.Events)
	d.Sentences = slices.Clip(d.Sentences)
	var steps []schemas.Expectation
	for range o.Rollout {
		advice, err := k.Consult(&d)
		if err != nil {
			return nil, err
		}
		// Stale lemmas are left out whatever the options say, or every step would be "say".
		q := nextQuestion(&d, advice, lexicon.Stale(&d), 1)
		answer := p.runner.Answer([]*model.Question{q})[0]
		guesses := answer.Guesses[model.Next]
		if len(guesses) == 0 {
			break
		}
		step, event := p.newWording(&d, answer, o).expectation(guesses[0])
		steps = append(steps, step)

		event.Sentence = len(d.Sentences)
		words := []string{event.Lemma, event.Subject.Word, event.Object.Word}
		d.Events = append(d.Events, event)
		d.Sentences = append(d.Sentences, schemas.Gist{Words: words})
	}
	return steps, nil
}
