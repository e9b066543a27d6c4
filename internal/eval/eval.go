// Package eval scores the models and the knowledge base, on ensue's own tasks and on the papers' tasks, each beside
// its baselines.
//
// Ensue's own tasks see a model of events only through its predictions, so they score any kind of model. A paper's
// tasks need that paper's network. They are in papers.go and in the files that are named after the network.
//
// Every random choice has a fixed seed, and sheets are added in the order of the input, so a score does not depend
// on the number of cores. Nothing that serves imports this package.
package eval

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"ensue/abstract"
	"ensue/infer"
	"ensue/internal/model"
	"ensue/internal/nn/device"
	"ensue/mine"
	"ensue/preprocess"
	"ensue/schemas"
)

// A Judge scores some models with one knowledge base. It is safe for concurrent use.
type Judge struct {
	// Progress, if set, is told how many of a task's questions are done.
	Progress func(done, all int)

	papers
	models    model.Set
	baseline  *model.Baseline
	knowledge *mine.Knowledge
	// annotator and predictor are opened on first use, since some tasks need neither.
	annotator func() (*preprocess.Annotator, error)
	predictor func() (*infer.Predictor, error)
	workers   int
}

// Open returns the judge of some models, on a device. Names and kinds are as in model.Open.
func Open(
	where, names string, k *mine.Knowledge, annotator func() (*preprocess.Annotator, error), kinds ...string,
) (*Judge, error) {
	j := &Judge{knowledge: k, annotator: annotator, workers: device.Callers(where)}
	j.predictor = sync.OnceValues(func() (*infer.Predictor, error) {
		return infer.OpenOn(where, cmp.Or(names, strings.Join(kinds, ",")))
	})
	var err error
	j.models, err = model.Open(names, kinds...)
	if err != nil {
		return nil, err
	}
	j.baseline, err = j.models.Baseline()
	if err != nil {
		return nil, err
	}
	j.papers, err = startPapers(where, j.models)
	if err != nil {
		return nil, err
	}
	return j, nil
}

// Name returns the name of the models that are scored.
func (j *Judge) Name() string { return j.models.Name() }

// readTexts returns the events of each of some texts.
func (j *Judge) readTexts(texts ...string) ([]*schemas.Events, error) {
	docs := make([]*schemas.Document, len(texts))
	for i, text := range texts {
		docs[i] = &schemas.Document{Header: schemas.Header{ID: "question"}, Text: text}
	}
	return j.readDocuments(docs...)
}

func (j *Judge) readDocuments(docs ...*schemas.Document) ([]*schemas.Events, error) {
	annotator, err := j.annotator()
	if err != nil {
		return nil, err
	}
	annotations, err := annotator.AnnotateAll(docs)
	if err != nil {
		return nil, err
	}
	events := make([]*schemas.Events, len(annotations))
	for i, a := range annotations {
		events[i], err = abstract.Events(a)
		if err != nil {
			return nil, err
		}
	}
	return events, nil
}

func (j *Judge) predict(d *schemas.Events, top int) (*schemas.Prediction, error) {
	p, err := j.predictor()
	if err != nil {
		return nil, err
	}
	return p.Predict(d, j.knowledge, infer.Options{Top: top})
}

// each does work for n questions on all cores. It stops at the first error.
func (j *Judge) each(ctx context.Context, n int, work func(i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(j.workers)
	var done atomic.Int64
	for i := range n {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			err := work(i)
			if j.Progress != nil {
				j.Progress(int(done.Add(1)), n)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// sum scores n questions, each on a sheet of its own, and adds up the sheets in order.
func (j *Judge) sum(ctx context.Context, n int, score func(s *Sheet, i int) error) (Sheet, error) {
	sheets := make([]Sheet, n)
	if err := j.each(ctx, n, func(i int) error { return score(&sheets[i], i) }); err != nil {
		return Sheet{}, err
	}
	var total Sheet
	for _, s := range sheets {
		total.Add(s)
	}
	return total, nil
}

// meanScore returns the mean of a score over some events, or zero if there are none.
func meanScore(events []schemas.Event, score func(e *schemas.Event) float64) float64 {
	mean := 0.0
	for i := range events {
		mean += score(&events[i]) / float64(len(events))
	}
	return mean
}

func eventsOf(docs []*schemas.Events) [][]schemas.Event {
	var events [][]schemas.Event
	for _, d := range docs {
		events = append(events, d.Events)
	}
	return events
}
