// Package infer predicts what a story tells next and what it left out, from
// its events, a model and a knowledge base.
package infer

import (
	"cmp"
	"math"
	"slices"

	"ensue/internal/lexicon"
	"ensue/internal/model/bundled"
	"ensue/internal/model/knowsemlm"
	"ensue/internal/nn"
	"ensue/internal/phrase"
	"ensue/mine"
	"ensue/schemas"
)

// Options say what to list.
type Options struct {
	// Top is the length of each list. Zero is ten.
	Top int
	// All lists events that the text already has, and those as common as "say".
	All bool
	// NamePeople allows a person's name in a predicted crime, arrest or death.
	NamePeople bool
}

// A Predictor is safe for concurrent use. Each call runs on one core.
type Predictor struct {
	model  *knowsemlm.Model
	graphs nn.Graphs
}

// Open loads the model in a file, or the bundled one if path is empty.
func Open(path string) (*Predictor, error) {
	m, err := bundled.Open(knowsemlm.Kind, path, knowsemlm.Open)
	if err != nil {
		return nil, err
	}
	return &Predictor{model: m}, nil
}

// Name is the model's name, as its predictions give it.
func (p *Predictor) Name() string { return p.model.Name }

const (
	mostReasons = 3
	// leastShare is the part of a probability that a rule must give to be a reason.
	leastShare = 0.05
)

// Predict returns the prediction for a document. It fails if the record is malformed.
func (p *Predictor) Predict(d *schemas.Events, k *mine.Knowledge, o Options) (*schemas.Prediction, error) {
	advice, err := k.Consult(d)
	if err != nil {
		return nil, err
	}
	out := &schemas.Prediction{
		Header: d.Header, Title: d.Title, URL: d.URL, Model: p.Name(), Knowledge: advice.Version,
		Next: []schemas.Expectation{}, Missing: []schemas.Omission{},
	}
	if d.Deleted {
		return out, nil
	}
	if len(d.Events) == 0 {
		out.Note = "The text tells of no event, so there is too little to go on."
		return out, nil
	}
	r := &knowsemlm.Request{Top: cmp.Or(max(o.Top, 0), 10)}
	if !o.All {
		r.Barred = lexicon.Stale(d)
	}
	r.Story = p.model.Read(d, max(0, len(d.Sentences)-knowsemlm.MostSentences), len(d.Sentences), advice.Effects, advice.Causes)
	p.graphs.With(func(g *nn.Graph) { p.model.Predict(g, r) })

	cast := phrase.NewCast(d)
	for _, guess := range r.Next {
		out.Next = append(out.Next, p.expect(guess, cast, o))
	}
	for _, guess := range r.Missing {
		after, _ := slices.BinarySearchFunc(d.Events, guess.Sentence, func(e schemas.Event, n int) int { return e.Sentence - n })
		omission := schemas.Omission{After: after - 1, Offset: d.Sentences[guess.Sentence].Start, Expectation: p.expect(guess, cast, o)}
		// "Said" is everywhere, so another event of its sentence marks the place better.
		for _, e := range d.Events[after:] {
			if omission.Before == "" || e.Sentence == d.Events[after].Sentence && !lexicon.Stop(e.Lemma) {
				omission.Before = e.Text
			}
			if !lexicon.Stop(e.Lemma) {
				break
			}
		}
		out.Missing = append(out.Missing, omission)
	}
	return out, nil
}

func (p *Predictor) expect(guess knowsemlm.Guess, cast *phrase.Cast, o Options) schemas.Expectation {
	text, pattern := p.model.Phrases.Say(guess.Predicate, cast, o.NamePeople)
	e := schemas.Expectation{Lemma: guess.Lemma, Text: text, Probability: math.Round(guess.Chance*1e6) / 1e6, Because: []schemas.Reason{}}
	for _, b := range guess.Backing[:min(len(guess.Backing), mostReasons)] {
		if b.Share >= leastShare {
			e.Because = append(e.Because, schemas.Reason{
				Text: mine.Gloss(b.Rule), Cause: b.Rule.Cause.String(), Effect: b.Rule.Effect.String(),
				Support: b.Rule.Support, Via: b.Rule.Via, Event: b.Event,
			})
		}
	}
	e.FES = pattern.String()
	return e
}
