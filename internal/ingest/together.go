package ingest

import (
	"context"
	"errors"
	"iter"
	"sync/atomic"

	"ensue/internal/ingest/input"
)

// sendTogether gives the records of all the inputs to one call of send, which can then put them in order.
// The states of the feeds are saved only after that call, since no record is safe before it returns.
func (r *Reader) sendTogether(ctx context.Context, send Send) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	merged := make(chan input.Record)
	running := r.newRun(func(records iter.Seq[input.Record]) error {
		for record := range records {
			select {
			case merged <- record:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	// Nothing waits for this goroutine unless the records have ended, since a pipe may block it for ever.
	var readErr error
	go func() {
		defer close(merged)
		readErr = running.readInputs(ctx)
	}()

	var ended atomic.Bool
	err := send(func(yield func(input.Record) bool) { ended.Store(yieldAll(ctx, merged, yield)) })
	if err != nil {
		return err
	}
	if !ended.Load() || ctx.Err() != nil {
		return ctx.Err()
	}
	failures := []error{readErr}
	for _, f := range running.unsaved {
		failures = append(failures, f.save(r.State))
	}
	return errors.Join(failures...)
}

// yieldAll yields what comes from a channel, and reports whether it came to the channel's end.
func yieldAll(ctx context.Context, records <-chan input.Record, yield func(input.Record) bool) bool {
	for {
		select {
		case record, open := <-records:
			if !open || !yield(record) {
				return !open
			}
		case <-ctx.Done():
			return false
		}
	}
}

// Records does what Run does, but returns the records as one sequence. If an error ends the run,
// the last record has that error.
func (r *Reader) Records(ctx context.Context) iter.Seq[input.Record] {
	return func(yield func(input.Record) bool) {
		err := r.sendTogether(ctx, func(records iter.Seq[input.Record]) error {
			records(yield)
			return nil
		})
		if err != nil && ctx.Err() == nil {
			yield(input.Record{Place: "the input", Err: err})
		}
	}
}
