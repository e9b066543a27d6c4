// Package infer predicts what a story tells next and what it left out, from
// its events, a model and a knowledge base.
package infer

import (
	"cmp"
	"math"
	"slices"

	"ensue/internal/device"
	"ensue/internal/lexicon"
	"ensue/internal/model/bundled"
	"ensue/internal/model/knowsemlm"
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

// A Predictor is safe for concurrent use. On the processor each call runs on
// one core, and on a GPU the calls that overlap are batched together.
type Predictor struct {
	model *knowsemlm.Model
	queue *device.Queue[*knowsemlm.Request]
}

// Open loads the model in a file, or the bundled one if path is empty, to run on the processor.
func Open(path string) (*Predictor, error) { return OpenOn(device.CPU, path) }

// OpenOn is like Open, but runs on "cpu", "cuda", or "auto", which is a GPU if one works.
func OpenOn(where, path string) (*Predictor, error) {
	m, err := bundled.Open(knowsemlm.Kind, path, knowsemlm.Open)
	if err != nil {
		return nil, err
	}
	queue, err := device.NewQueue(where, m.Network())
	if err != nil {
		return nil, err
	}
	return &Predictor{m, queue}, nil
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
	all, err := p.PredictAll([]*schemas.Events{d}, k, o)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// PredictAll gives each document the result of Predict, but is faster on a GPU.
// It fails at once if any of them is malformed.
func (p *Predictor) PredictAll(docs []*schemas.Events, k *mine.Knowledge, o Options) ([]*schemas.Prediction, error) {
	all := make([]*schemas.Prediction, len(docs))
	var requests []*knowsemlm.Request
	var owners []int
	for i, d := range docs {
		advice, err := k.Consult(d)
		if err != nil {
			return nil, err
		}
		all[i] = &schemas.Prediction{
			Header: d.Header, Title: d.Title, URL: d.URL, Model: p.Name(), Knowledge: advice.Version,
			Next: []schemas.Expectation{}, Missing: []schemas.Omission{},
		}
		if d.Deleted {
			continue
		}
		if len(d.Events) == 0 {
			all[i].Note = "The text tells of no event, so there is too little to go on."
			continue
		}
		r := &knowsemlm.Request{Top: cmp.Or(max(o.Top, 0), 10)}
		if !o.All {
			r.Barred = lexicon.Stale(d)
		}
		r.Story = p.model.Read(d, max(0, len(d.Sentences)-knowsemlm.MostSentences), len(d.Sentences), advice.Effects, advice.Causes)
		requests, owners = append(requests, r), append(owners, i)
	}
	p.queue.Do(requests...)
	for n, i := range owners {
		p.describe(all[i], docs[i], requests[n], o)
	}
	return all, nil
}

// describe puts the answer to a request into words.
func (p *Predictor) describe(out *schemas.Prediction, d *schemas.Events, r *knowsemlm.Request, o Options) {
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
}

func (p *Predictor) expect(guess knowsemlm.Guess, cast *phrase.Cast, o Options) schemas.Expectation {
	text, pattern := p.model.Phrases.Say(guess.Predicate, cast, o.NamePeople)
	e := schemas.Expectation{Lemma: guess.Lemma, Text: text, Probability: math.Round(guess.Chance*1e6) / 1e6, Because: []schemas.Reason{}}
	for _, b := range guess.Backing[:min(len(guess.Backing), mostReasons)] {
		if b.Share >= leastShare {
			e.Because = append(e.Because, schemas.Reason{
				Text: mine.Gloss(b.Rule), Cause: b.Rule.Cause.String(), Effect: b.Rule.Effect.String(),
				Source: b.Rule.Source, Support: b.Rule.Support, Via: b.Rule.Via, Event: b.Event,
			})
		}
	}
	e.FES = pattern.String()
	return e
}
