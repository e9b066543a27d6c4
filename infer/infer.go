// Package infer predicts what a story tells next and what it left out, from
// its events, a model and a knowledge base.
package infer

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"ensue/internal/device"
	"ensue/internal/lexicon"
	"ensue/internal/model/bundled"
	"ensue/internal/model/knowsemlm"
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
	// Rollout is how many events to unfold after the text, up to MostRollout.
	Rollout int
	// Candidates are events to rank.
	Candidates []Candidate
}

// MostRollout is the longest rollout. Each step reads the story again.
const MostRollout = 50

// Check reports an option that is out of range.
func (o Options) Check() error {
	if o.Rollout < 0 || o.Rollout > MostRollout {
		return fmt.Errorf("a rollout has from 0 to %d steps", MostRollout)
	}
	for _, c := range o.Candidates {
		if len(c.Events) == 0 {
			return fmt.Errorf(`the candidate %q tells of no event; write a whole sentence, such as "Police arrested the captain."`, c.Text)
		}
	}
	return nil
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
	if err := o.Check(); err != nil {
		return nil, err
	}
	all, requests := make([]*schemas.Prediction, len(docs)), make([][]*knowsemlm.Request, len(docs))
	for i, d := range docs {
		advice, err := k.Consult(d)
		if err != nil {
			return nil, err
		}
		all[i] = &schemas.Prediction{
			Header: d.Header, Title: d.Title, URL: d.URL, Model: p.Name(), Knowledge: advice.Version,
			Next: []schemas.Expectation{}, Missing: []schemas.Omission{}, Observed: []schemas.Observation{},
		}
		switch {
		case d.Deleted:
		case len(d.Events) == 0:
			all[i].Note = "The text tells of no event, so there is too little to go on."
		default:
			requests[i] = p.requests(d, advice, o)
		}
	}
	p.queue.Do(slices.Concat(requests...)...)
	for i, d := range docs {
		if requests[i] == nil {
			continue
		}
		p.describe(all[i], d, requests[i], o)
		var err error
		if all[i].Rollout, err = p.rollout(d, k, o); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// requests cuts a document into stories. The last gives the lists, and any before it only surprise.
func (p *Predictor) requests(d *schemas.Events, advice mine.Advice, o Options) (requests []*knowsemlm.Request) {
	for hi := len(d.Sentences); hi > 0; hi -= knowsemlm.MostSentences {
		requests = slices.Insert(requests, 0, &knowsemlm.Request{Story: p.read(d, hi, advice), Surprise: true})
	}
	last := requests[len(requests)-1]
	if last.Top, last.Gaps = cmp.Or(max(o.Top, 0), 10), true; !o.All {
		last.Barred = lexicon.Stale(d)
	}
	if len(o.Candidates) > 0 {
		last.Outlooks = []knowsemlm.Outlook{{Token: last.Story.Len() - 1, Sentence: true}}
	}
	return requests
}

// read returns the story that ends before a sentence.
func (p *Predictor) read(d *schemas.Events, hi int, advice mine.Advice) *knowsemlm.Story {
	return p.model.Read(d, max(0, hi-knowsemlm.MostSentences), hi, advice.Effects, advice.Causes)
}

// describe puts the answers to a document's requests into words.
func (p *Predictor) describe(out *schemas.Prediction, d *schemas.Events, requests []*knowsemlm.Request, o Options) {
	w, last := p.wording(d, o), requests[len(requests)-1]
	for _, guess := range last.Next {
		e, _ := w.expectation(guess)
		out.Next = append(out.Next, e)
	}
	for _, guess := range last.Missing {
		out.Missing = append(out.Missing, w.omission(guess))
	}
	for _, r := range requests {
		for _, bits := range r.Bits {
			e := &d.Events[len(out.Observed)]
			out.Observed = append(out.Observed, schemas.Observation{Lemma: e.Lemma, Span: e.Span, Text: e.Text, Surprise: math.Round(bits*100) / 100})
		}
	}
	for _, c := range o.Candidates {
		out.Candidates = append(out.Candidates, p.weigh(c, &last.Outlooks[0]))
	}
	slices.SortStableFunc(out.Candidates, func(a, b schemas.Expectation) int { return cmp.Compare(b.Probability, a.Probability) })
}
