package cli

import (
	"context"
	"iter"

	"ensue/internal/engine"
	"ensue/schemas"
)

const corpusNote = `An input holds documents, or the output of "ensue events --json", which saves reading
them again. With no input, --data or --brokers names a pipeline whose events are read.`

// stream yields the events of some inputs, or else of a pipeline that the user named, and then any error.
func (a *app) stream(ctx context.Context, annotator string, inputs []string) iter.Seq2[*schemas.Events, error] {
	return func(yield func(*schemas.Events, error) bool) {
		stopped := false
		err := a.readCorpus(ctx, annotator, inputs, func(d *schemas.Events) error {
			if yield(d, nil) {
				return nil
			}
			stopped = true
			return context.Canceled
		})
		if err != nil && !stopped {
			yield(nil, err)
		}
	}
}

// corpus returns all the events that stream would yield.
func (a *app) corpus(ctx context.Context, annotator string, inputs []string) ([]*schemas.Events, error) {
	var docs []*schemas.Events
	for d, err := range a.stream(ctx, annotator, inputs) {
		if err != nil {
			return nil, err
		}
		docs = append(docs, d)
	}
	return docs, nil
}

// readCorpus gives emit the events of each document, and stops at the first error that emit returns.
func (a *app) readCorpus(
	ctx context.Context, annotator string, inputs []string, emit func(*schemas.Events) error,
) error {
	if len(inputs) > 0 || !a.namesPipeline() {
		unchanged := func(d *schemas.Events) (*schemas.Events, error) { return d, nil }
		return eachEvents(ctx, a, annotator, inputs, unchanged, emit)
	}
	return a.readExisting(ctx, func(p *engine.Pipeline) error {
		const noLimit = 0
		docs, err := p.Archive().Latest(ctx, noLimit)
		if err != nil {
			return err
		}
		for _, d := range docs {
			if err := emit(d); err != nil {
				return err
			}
		}
		return nil
	})
}
