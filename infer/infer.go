// Package infer predicts what a story tells next and what it left out, from its events, the models and a knowledge
// base.
//
// It asks the models through one interface and puts their answers into words, so it knows no model by name. It never
// changes a document. On the processor, a document's prediction does not depend on the others in its batch.
package infer

import (
	"cmp"
	"fmt"

	"ensue/internal/lang/lexicon"
	"ensue/internal/model"
	"ensue/mine"
	"ensue/schemas"
)

const (
	// DefaultTop is the length of a list of predictions, unless another length is asked for.
	DefaultTop = 10
	// MostRollout is the longest rollout. Each step reads the story again.
	MostRollout = 50
)

// Options say what to list.
type Options struct {
	// Top is the length of each list. Zero is DefaultTop.
	Top int
	// All also lists events that the text already has, and events as common as "say".
	All bool
	// NamePeople allows a person's name in a predicted crime, arrest or death.
	NamePeople bool
	// Rollout is how many events to unfold after the text, up to MostRollout.
	Rollout int
	// Candidates are events to rank.
	Candidates []Candidate
}

// Check reports an option that is out of range.
func (o Options) Check() error {
	if o.Rollout < 0 || o.Rollout > MostRollout {
		return fmt.Errorf("a rollout has from 0 to %d steps", MostRollout)
	}
	for _, c := range o.Candidates {
		if len(c.Events) == 0 {
			const cure = `write a whole sentence, such as "Police arrested the captain."`
			return fmt.Errorf("the candidate %q tells of no event; %s", c.Text, cure)
		}
	}
	return nil
}

func (o Options) top() int { return cmp.Or(max(o.Top, 0), DefaultTop) }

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
	predictions := make([]*schemas.Prediction, len(docs))
	var asked []*schemas.Prediction
	var questions []*model.Question
	for i, d := range docs {
		advice, err := k.Consult(d)
		if err != nil {
			return nil, err
		}
		predictions[i] = p.emptyPrediction(d, advice.Version)
		switch {
		case d.Deleted:
		case d.Skipped != "":
			predictions[i].Note = "The text was set aside: " + d.Skipped + "."
		case len(d.Events) == 0:
			predictions[i].Note = "The text tells of no event, so there is too little to go on."
		default:
			asked = append(asked, predictions[i])
			questions = append(questions, fullQuestion(d, advice, o))
		}
	}
	for i, answer := range p.runner.Answer(questions) {
		if err := p.complete(asked[i], questions[i].Document, answer, k, o); err != nil {
			return nil, err
		}
	}
	return predictions, nil
}

func (p *Predictor) emptyPrediction(d *schemas.Events, knowledgeVersion string) *schemas.Prediction {
	return &schemas.Prediction{
		Header:    d.Header,
		Title:     d.Title,
		URL:       d.URL,
		Published: d.Published,
		Story:     d.Story,
		Situation: d.Situation,
		Entities:  entityNames(d),
		Model:     p.name,
		Knowledge: knowledgeVersion,
		Next:      []schemas.Expectation{},
		Missing:   []schemas.Omission{},
		Scenarios: []schemas.Scenario{},
		Observed:  []schemas.Observation{},
	}
}

// fullQuestion asks for all that a prediction lists.
func fullQuestion(d *schemas.Events, advice mine.Advice, o Options) *model.Question {
	return &model.Question{
		Document: d,
		Effects:  advice.Effects,
		Causes:   advice.Causes,
		Top:      o.top(),
		Stale:    lexicon.Stale(d),
		All:      o.All,
		WantRate: len(o.Candidates) > 0,
	}
}

// nextQuestion asks only for the next events that are not stale.
func nextQuestion(d *schemas.Events, advice mine.Advice, stale map[string]bool, top int) *model.Question {
	return &model.Question{
		Document: d,
		Effects:  advice.Effects,
		Causes:   advice.Causes,
		Top:      top,
		Stale:    stale,
		OnlyNext: true,
	}
}

// complete fills in a document's prediction from the models' answer.
func (p *Predictor) complete(
	out *schemas.Prediction, d *schemas.Events, answer *model.Answer, k *mine.Knowledge, o Options,
) (err error) {
	if answer.Unread {
		out.Note = `The text has only events as common as "say", so there is too little to go on.`
	}
	w := p.newWording(d, answer, o)
	out.Next = w.next()
	out.Missing = append(out.Missing, w.missing()...)
	out.Scenarios = append(out.Scenarios, w.scenarios()...)
	out.Observed = append(out.Observed, w.observed()...)
	out.Candidates = rankCandidates(o.Candidates, answer)
	out.Rollout, err = p.rollout(d, k, o)
	return err
}

// entityNames lists the names in the slots of a document's events, each once.
func entityNames(d *schemas.Events) []string {
	var names []string
	seen := map[string]bool{"": true}
	for _, e := range d.Events {
		for _, s := range []schemas.Slot{e.Subject, e.Object, e.Modifier} {
			if s.Type != "ARG" && !seen[s.Name] {
				seen[s.Name] = true
				names = append(names, s.Name)
			}
		}
	}
	return names
}
