package cli

import (
	"context"
	"fmt"
	"iter"
	"sync/atomic"

	"ensue/internal/ingest"
	"ensue/internal/ingest/input"
	"ensue/internal/nn/device"
	"ensue/schemas"
)

// estimate guesses the number of records in an input from those read so far.
func estimate(in *ingest.Reader, read int64) int {
	if in.Done() == 0 {
		return 0
	}
	return int(float64(read) / in.Done())
}

// each does work for every record on all cores, and passes the results to emit
// in the order of the input. A record that fails is reported, and the rest go on.
// If annotator is set, short documents that come together are read together.
func each[T any](ctx context.Context, a *app, in *ingest.Reader, annotator lazyAnnotator, work func(record) (T, error), emit func(T) error) error {
	type job struct {
		records []record
		results []T
		done    chan struct{}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer a.endBar()
	workers := device.Callers(a.device)
	queue, slots := make(chan *job, 16*workers), make(chan struct{}, workers)
	var read atomic.Int64
	go func() {
		defer close(queue)
		for records := range batches(ctx, in, &read) {
			j := &job{records, make([]T, len(records)), make(chan struct{})}
			select {
			case queue <- j:
			case <-ctx.Done():
				return
			}
			slots <- struct{}{}
			go func() {
				// If this fails, each document is read alone, and the error is its own.
				_ = guard(func() error { return annotator.together(records) })
				for i := range records {
					if r := &records[i]; r.Err == nil {
						r.Err = guard(func() (err error) { j.results[i], err = work(*r); return err })
					}
				}
				<-slots
				close(j.done)
			}()
		}
	}()
	for done := 0; ctx.Err() == nil; {
		select {
		case j, ok := <-queue:
			if !ok {
				return ctx.Err()
			}
			<-j.done
			for i, r := range j.records {
				if result, ok := any(j.results[i]).(schemas.Record); ok && r.Err == nil {
					a.noteSkipped(result.Head())
				}
				if r.Err != nil {
					a.report(r.Place, r.Err)
				} else if err := emit(j.results[i]); err != nil {
					return err
				}
				done++
				a.progress("documents", done, estimate(in, read.Load()))
			}
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

func guard(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	return f()
}

// A record is one of the input, and its annotation if that has been made.
type record struct {
	input.Record
	read *schemas.Annotation
}

// batches groups short documents that are already waiting. It never waits for more.
func batches(ctx context.Context, in *ingest.Reader, read *atomic.Int64) iter.Seq[[]record] {
	const mostRecords, enoughText = 32, 3000
	return func(yield func([]record) bool) {
		waiting := make(chan input.Record, mostRecords)
		go func() {
			defer close(waiting)
			for r := range in.Records(ctx) {
				read.Add(1)
				select {
				case waiting <- r:
				case <-ctx.Done():
					return
				}
			}
		}()
		var batch []record
		size := 0
		for r := range waiting {
			if batch = append(batch, record{Record: r}); r.Document != nil {
				size += len(r.Document.Text)
			}
			if r.Document == nil || size >= enoughText || len(batch) == mostRecords || len(waiting) == 0 {
				if !yield(batch) {
					return
				}
				batch, size = nil, 0
			}
		}
	}
}
