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

// A record is a record of the input, with room for its annotation.
type record struct {
	input.Record
	// annotated is set if the document was annotated together with others of its batch.
	annotated *schemas.Annotation
}

// A countedInput is an input that counts the records that have been read from it, in order to show progress.
type countedInput struct {
	*ingest.Reader
	read atomic.Int64
}

// estimate guesses how many records the whole input has. Zero means that it cannot tell.
func (in *countedInput) estimate() int {
	share := in.Done()
	if share == 0 {
		return 0
	}
	return int(float64(in.read.Load()) / share)
}

// batches groups short documents that are already waiting. It never waits for more.
func (in *countedInput) batches(ctx context.Context) iter.Seq[[]record] {
	const mostRecords, enoughText = 32, 3000
	return func(yield func([]record) bool) {
		waiting := make(chan input.Record, mostRecords)
		go in.readInto(ctx, waiting)
		var batch []record
		size := 0
		for r := range waiting {
			batch = append(batch, record{Record: r})
			if r.Document != nil {
				size += len(r.Document.Text)
			}
			full := size >= enoughText || len(batch) == mostRecords
			if r.Document != nil && !full && len(waiting) > 0 {
				continue
			}
			if !yield(batch) {
				return
			}
			batch = nil
			size = 0
		}
	}
}

// readInto sends every record to a channel, and then closes the channel.
func (in *countedInput) readInto(ctx context.Context, out chan<- input.Record) {
	defer close(out)
	for r := range in.Records(ctx) {
		in.read.Add(1)
		select {
		case out <- r:
		case <-ctx.Done():
			return
		}
	}
}

// A batchJob is the work on one batch. Its results, and the errors in its records, may be read once done is closed.
type batchJob[T any] struct {
	records []record
	results []T
	done    chan struct{}
}

// A workerPool does some work on each record of an input, with several batches under way at once.
type workerPool[T any] struct {
	annotator *lazyAnnotator
	work      func(record) (T, error)
	// queue has the jobs in the order of the input. It is bounded, so slow output stops the reading.
	queue chan *batchJob[T]
	// slots holds a token for each job that is running.
	slots chan struct{}
}

// dispatch queues and starts a job for each batch, and then closes the queue.
func (p *workerPool[T]) dispatch(ctx context.Context, in *countedInput) {
	defer close(p.queue)
	for records := range in.batches(ctx) {
		job := &batchJob[T]{records: records, results: make([]T, len(records)), done: make(chan struct{})}
		select {
		case p.queue <- job:
		case <-ctx.Done():
			return
		}
		p.slots <- struct{}{}
		go func() {
			p.process(job)
			<-p.slots
			close(job.done)
		}()
	}
}

func (p *workerPool[T]) process(job *batchJob[T]) {
	// If this fails, each document is annotated alone, and so gets an error of its own.
	_ = guard(func() error { return p.annotator.annotateTogether(job.records) })
	for i := range job.records {
		r := &job.records[i]
		if r.Err != nil {
			continue
		}
		r.Err = guard(func() (err error) {
			job.results[i], err = p.work(*r)
			return err
		})
	}
}

// next waits for the oldest job to be done, and returns it. It returns nil when the input or ctx has ended.
func (p *workerPool[T]) next(ctx context.Context) *batchJob[T] {
	if ctx.Err() != nil {
		return nil
	}
	select {
	case job := <-p.queue:
		if job != nil {
			<-job.done
		}
		return job
	case <-ctx.Done():
		return nil
	}
}

// each does work for every record on all cores, and passes the results to emit
// in the order of the input. A record that fails is reported, and the rest go on.
// If annotator is set, short documents that come together are annotated together.
func each[T any](
	ctx context.Context, a *app, reader *ingest.Reader, annotator *lazyAnnotator,
	work func(record) (T, error), emit func(T) error,
) error {
	const queuedPerWorker = 16
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer a.endBar()

	workers := device.Callers(a.device)
	pool := &workerPool[T]{
		annotator: annotator,
		work:      work,
		queue:     make(chan *batchJob[T], queuedPerWorker*workers),
		slots:     make(chan struct{}, workers),
	}
	in := &countedInput{Reader: reader}
	go pool.dispatch(ctx, in)

	done := 0
	for job := pool.next(ctx); job != nil; job = pool.next(ctx) {
		for i, r := range job.records {
			if err := emitResult(a, r, job.results[i], emit); err != nil {
				return err
			}
			done++
			a.progress("documents", done, in.estimate())
		}
	}
	return ctx.Err()
}

// emitResult passes the result of a record to emit, or reports the record's error.
func emitResult[T any](a *app, r record, result T, emit func(T) error) error {
	if r.Err != nil {
		a.report(r.Place, r.Err)
		return nil
	}
	if out, ok := any(result).(schemas.Record); ok {
		a.noteSkipped(out.Head())
	}
	return emit(result)
}

// eachEvents does work on the events of every record of some inputs, as each does on the records.
func eachEvents[T any](
	ctx context.Context, a *app, annotator string, inputs []string,
	work func(*schemas.Events) (T, error), emit func(T) error,
) error {
	in, err := a.openInput(inputs)
	if err != nil {
		return err
	}
	read, err := a.lazyAnnotator(annotator)
	if err != nil {
		return err
	}
	onEvents := func(r record) (none T, err error) {
		d, err := read.events(r)
		if err != nil {
			return none, err
		}
		return work(d)
	}
	return each(ctx, a, in, read, onEvents, emit)
}

// guard calls f, and turns a panic into an error.
func guard(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	return f()
}
