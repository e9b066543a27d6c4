// Package eval scores a model of events and a knowledge base, on ensue's own
// tasks and on those of the papers, each beside its baselines.
package eval

import (
	"cmp"
	"context"
	"math"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"ensue/abstract"
	"ensue/infer"
	"ensue/internal/model/bundled"
	"ensue/internal/model/ensemble"
	"ensue/internal/model/knowsemlm"
	"ensue/internal/nn/device"
	"ensue/mine"
	"ensue/preprocess"
	"ensue/schemas"
)

// A Judge scores some models with one knowledge base. It is safe for concurrent use.
type Judge struct {
	// Model is the KnowSemLM to score, or else the bundled one, whose counts give the baselines.
	*knowsemlm.Model
	Scored ensemble.Models
	// Progress, if set, is told how many of a task's questions are done.
	Progress func(done, all int)

	knowledge *mine.Knowledge
	annotator func() (*preprocess.Annotator, error)
	predictor func() (*infer.Predictor, error)
	queues    ensemble.Queues
	workers   int
}

// Open returns the judge of some models, on a device. Names and kinds are as in ensemble.Open.
func Open(where, names string, k *mine.Knowledge, annotator func() (*preprocess.Annotator, error), kinds ...string) (j *Judge, err error) {
	j = &Judge{knowledge: k, annotator: annotator, workers: device.Callers(where)}
	j.predictor = sync.OnceValues(func() (*infer.Predictor, error) { return infer.OpenOn(where, cmp.Or(names, strings.Join(kinds, ","))) })
	if j.Scored, err = ensemble.Open(names, kinds...); err != nil {
		return nil, err
	}
	if j.Model = j.Scored.KnowSemLM; j.Model == nil {
		if j.Model, err = bundled.Open(knowsemlm.Kind, "", knowsemlm.Open); err != nil {
			return nil, err
		}
	}
	j.queues, err = j.Scored.On(where)
	return j, err
}

// read returns the events of each of some texts.
func (j *Judge) read(texts ...string) ([]*schemas.Events, error) {
	docs := make([]*schemas.Document, len(texts))
	for i, text := range texts {
		docs[i] = &schemas.Document{Header: schemas.Header{ID: "question"}, Text: text}
	}
	return j.readAll(docs...)
}

func (j *Judge) readAll(docs ...*schemas.Document) ([]*schemas.Events, error) {
	annotator, err := j.annotator()
	if err != nil {
		return nil, err
	}
	annotations, err := annotator.AnnotateAll(docs)
	out := make([]*schemas.Events, len(annotations))
	for i := 0; i < len(out) && err == nil; i++ {
		out[i], err = abstract.Events(annotations[i])
	}
	return out, err
}

// story returns the sentences of a document that come before one, with their rules.
func (j *Judge) story(d *schemas.Events, hi int) (*knowsemlm.Story, error) {
	advice, err := j.knowledge.Consult(d)
	if err != nil {
		return nil, err
	}
	return j.Read(d, max(0, hi-knowsemlm.MostSentences), hi, advice.Effects, advice.Causes), nil
}

// look returns some outlooks of a story, filled in.
func (j *Judge) look(s *knowsemlm.Story, outlooks ...knowsemlm.Outlook) []knowsemlm.Outlook {
	j.queues.Stories.Do(&knowsemlm.Request{Story: s, Outlooks: outlooks})
	return outlooks
}

// lift returns the log of how much likelier than usual an outlook finds a predicate.
func (j *Judge) lift(o *knowsemlm.Outlook, predicate string) float64 {
	return math.Log(j.Chance(o, predicate) / j.Chance(nil, predicate))
}

// each does work for n questions on all cores.
func (j *Judge) each(ctx context.Context, n int, work func(i int) error) error {
	group, stop := errgroup.WithContext(ctx)
	group.SetLimit(j.workers)
	var done atomic.Int64
	for i := 0; i < n && stop.Err() == nil; i++ {
		group.Go(func() error {
			if j.Progress != nil {
				defer func() { j.Progress(int(done.Add(1)), n) }()
			}
			return work(i)
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// sum adds up the sheets of n questions.
func (j *Judge) sum(ctx context.Context, n int, score func(s *Sheet, i int) error) (total Sheet, err error) {
	sheets := make([]Sheet, n)
	err = j.each(ctx, n, func(i int) error { return score(&sheets[i], i) })
	for _, s := range sheets {
		total.Add(s)
	}
	return total, err
}

// mean returns that of a score over some events, or zero if there are none.
func mean(events []schemas.Event, score func(e *schemas.Event) float64) (sum float64) {
	for i := range events {
		sum += score(&events[i]) / float64(len(events))
	}
	return sum
}

// baselines counts the choices that chance, frequency and counting make among the events of some answers.
func (j *Judge) baselines(s *Sheet, given []schemas.Event, answers [][]schemas.Event, right int) {
	context := j.Counts.Context()
	for _, e := range given {
		context.Add(e.Lemma)
	}
	frequency, counting := make([]float64, len(answers)), make([]float64, len(answers))
	for i, events := range answers {
		frequency[i] = mean(events, func(e *schemas.Event) float64 { return j.Chance(nil, e.Predicate) })
		counting[i] = mean(events, func(e *schemas.Event) float64 { return math.Log(context.Lift(e.Lemma)) })
	}
	s.put(Chance, accuracy, 1/float64(len(answers)), 1)
	s.choose(Frequency, accuracy, frequency, right)
	s.choose(Counting, accuracy, counting, right)
}

const accuracy = "accuracy"
