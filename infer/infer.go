// Package infer predicts what a story tells next and what it left out, from
// its events, the models and a knowledge base.
package infer

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"ensue/internal/model/bundled"
	"ensue/internal/model/counting"
	"ensue/internal/model/ensemble"
	"ensue/internal/model/shem"
	"ensue/internal/nn/device"
	"ensue/mine"
	"ensue/schemas"
)

// DefaultTop is the length of a list of predictions, unless another length is asked for.
const DefaultTop = 10

// Options say what to list.
type Options struct {
	// Top is the length of each list. Zero is DefaultTop.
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
	models ensemble.Models
	queues ensemble.Queues
	// counts gives the baseline of a story's forecast.
	counts counting.Table
}

// Open loads models to run on the processor. Empty names are the bundled pair.
// "knowsemlm", "shem" or a file is one model alone, and two of those with a comma between are a pair.
func Open(names string) (*Predictor, error) { return OpenOn(device.CPU, names) }

// OpenOn is like Open, but runs on "cpu", "cuda", or "auto", which is a GPU if one works.
// The two of a pair may also be given apart.
func OpenOn(where string, names ...string) (*Predictor, error) {
	open := func() (ensemble.Models, error) { return ensemble.OpenEach(names) }
	if len(names) == 1 {
		open = func() (ensemble.Models, error) { return ensemble.Open(names[0]) }
	}
	m, err := open()
	if err != nil {
		return nil, err
	}
	queues, err := m.On(where)
	if err != nil {
		return nil, err
	}
	if m.KnowSemLM != nil {
		return &Predictor{m, queues, m.KnowSemLM.Counts}, nil
	}
	v, err := bundled.Vocabulary()
	return &Predictor{m, queues, v.Counts}, err
}

// Name is that of the models, as their predictions give it.
func (p *Predictor) Name() string { return p.models.Name() }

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
	all := make([]*schemas.Prediction, len(docs))
	var readings []*reading
	var outs []*schemas.Prediction
	for i, d := range docs {
		advice, err := k.Consult(d)
		if err != nil {
			return nil, err
		}
		all[i] = &schemas.Prediction{
			Header: d.Header, Title: d.Title, URL: d.URL, Published: d.Published, Story: d.Story, Entities: names(d), Model: p.Name(), Knowledge: advice.Version,
			Next: []schemas.Expectation{}, Missing: []schemas.Omission{}, Scenarios: []schemas.Scenario{}, Observed: []schemas.Observation{},
		}
		switch {
		case d.Deleted:
		case d.Skipped != "":
			all[i].Note = "The text was set aside: " + d.Skipped + "."
		case len(d.Events) == 0:
			all[i].Note = "The text tells of no event, so there is too little to go on."
		default:
			readings, outs = append(readings, p.ask(d, advice, o)), append(outs, all[i])
		}
	}
	p.answer(readings...)
	for i, r := range readings {
		if p.describe(outs[i], r, o); r.forecast == nil && r.requests == nil {
			outs[i].Note = `The text has only events as common as "say", so there is too little to go on.`
		}
		var err error
		if outs[i].Rollout, err = p.rollout(r.Events, k, o); err != nil {
			return nil, err
		}
	}
	return all, p.forecast(docs, all, k, o)
}

// describe puts a reading into words.
func (p *Predictor) describe(out *schemas.Prediction, r *reading, o Options) {
	w := p.wording(r, o)
	out.Next = w.expectations(r.lists[shem.Next])
	for _, guess := range r.lists[shem.Missing] {
		out.Missing = append(out.Missing, w.omission(guess))
	}
	out.Scenarios = append(out.Scenarios, w.scenarios()...)
	for _, request := range r.requests {
		for _, bits := range request.Bits {
			e := &r.Events.Events[len(out.Observed)]
			out.Observed = append(out.Observed, schemas.Observation{Lemma: e.Lemma, Span: e.Span, Text: e.Text, Surprise: math.Round(bits*100) / 100})
		}
	}
	for _, c := range o.Candidates {
		out.Candidates = append(out.Candidates, p.weigh(c, r))
	}
	slices.SortStableFunc(out.Candidates, func(a, b schemas.Expectation) int { return cmp.Compare(b.Probability, a.Probability) })
}
