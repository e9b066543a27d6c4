package stages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"ensue/internal/sys"
	"ensue/schemas"
)

// RunOptions say what one process does.
type RunOptions struct {
	// Stages names those to run here. With none, all are. The name "source" runs none.
	// "sink" runs the sinks, and asks for the predictions of stages that run elsewhere.
	Stages []string
	// Source gives the input, and may be nil.
	Source Source
	// Follow keeps the run going after the input ends.
	Follow bool
	// Backfill runs the stages on the topics of replays, to help with those.
	Backfill bool
	// Sink, if set, is given the prediction of each document of the input, or
	// every new one if the run follows or has no input. Calls do not overlap.
	Sink func(*schemas.Prediction) error
}

// A Source passes its records to send until they or ctx end. Send may be called from
// several goroutines at once, and returns nil only when its records are durable.
//
// A *schemas.Document goes to the topic "documents", a whole *schemas.Annotation
// to "annotations", and *schemas.Events to "events". Each must pass Validate.
type Source func(ctx context.Context, send func(iter.Seq[schemas.Record]) error) error

// From returns a source that sends one sequence.
func From(records iter.Seq[schemas.Record]) Source {
	return func(_ context.Context, send func(iter.Seq[schemas.Record]) error) error { return send(records) }
}

// ErrDeadLetters is the error of a finite run in which some records failed and the rest went on.
var ErrDeadLetters = errors.New(`see "ensue dlq list"`)

// drainTime is how long the work in hand may take once a run is stopped.
const drainTime = 30 * time.Second

type task = func(context.Context) error

type run struct {
	*Pipeline
	// stop ends when no more work may start, and abort when that in hand must be dropped.
	stop, abort context.Context
	runners     []*runner
	// awaited holds the stages that must catch up before a finite run ends, in order.
	awaited []*StageConfig
	sink    *sink
	// ledger is nil if the run has no input, replay unless it is one, and trainer unless it trains.
	ledger  *ledger
	replay  *replay
	trainer *trainer
	// tasks run beside the stages, and models has the name of the one that each stage uses.
	tasks  []task
	models map[string]func() string
	// opened has a stage of each kind that runs here, and followed the knowledge base if any of them needs it.
	opened   map[string]any
	followed *knowledgeView
	// asked is the knowledge base if only a request has needed it.
	asked    *knowledgeView
	settings string
	dead     atomic.Int64
	closers  []io.Closer
	// lent is held for reading by each request that uses the run.
	lent sync.RWMutex
}

// Run processes documents until the input has ended and the stages have caught
// up. If ctx ends first, it finishes and commits the batches in hand. It then
// returns ctx's error, or nil if it was following.
func (p *Pipeline) Run(ctx context.Context, o RunOptions) error { return p.run(ctx, o, nil) }

func (p *Pipeline) run(ctx context.Context, o RunOptions, y *replay) (err error) {
	if o.Backfill {
		p = p.Backfill()
	}
	abort, drop := context.WithCancel(context.WithoutCancel(ctx))
	defer drop()
	r := &run{Pipeline: p, abort: abort, replay: y, models: map[string]func() string{}, opened: map[string]any{}}
	defer func() {
		r.lent.Lock()
		defer r.lent.Unlock()
		for _, c := range r.closers {
			err = errors.Join(err, c.Close())
		}
	}()
	working, finish := context.WithCancel(ctx)
	defer finish()
	group, stop := errgroup.WithContext(working)
	r.stop = stop
	if err := r.open(stop, o); err != nil {
		return err
	}
	if p.service != nil && r.opened[threadKind] != nil && !o.Backfill {
		p.service.warmUp()
	}
	p.running.Store(r)
	context.AfterFunc(stop, func() { p.running.CompareAndSwap(r, nil); time.AfterFunc(drainTime, drop) })
	for _, task := range r.tasks {
		group.Go(func() error { return task(stop) })
	}
	cursors := r.cursors()
	for _, c := range cursors {
		group.Go(func() error { return c.follow(stop) })
	}
	for _, local := range r.runners {
		group.Go(func() error { return local.run(stop, abort) })
	}
	finished := false
	group.Go(func() (err error) {
		if o.Source != nil {
			err = o.Source(stop, func(records iter.Seq[schemas.Record]) error { return r.feed(stop, records) })
		} else if y != nil {
			err = r.copyTopic(stop)
		}
		if err == nil && !o.Follow {
			if err = r.await(stop, r.awaited); err == nil {
				if r.trainer != nil {
					r.trainer.trainIfDue(stop)
				}
				finished = stop.Err() == nil
				finish()
			}
		}
		if stop.Err() != nil {
			return nil
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	for _, c := range cursors {
		if err := c.catchUp(abort); err != nil {
			return err
		}
	}
	switch {
	case o.Follow:
		return nil
	case !finished:
		return ctx.Err()
	case r.dead.Load() > 0:
		return fmt.Errorf("%d of the records could not be processed; %w", r.dead.Load(), ErrDeadLetters)
	}
	return nil
}

func (r *run) cursors() (cursors []*cursor) {
	if r.sink != nil && r.replay == nil {
		cursors = append(cursors, &r.sink.cursor)
	}
	if r.followed != nil {
		cursors = append(cursors, &r.followed.cursor)
	}
	return cursors
}

// await waits for each stage in turn to commit all that its topic held when
// the stage before it had done so.
func (r *run) await(ctx context.Context, stages []*StageConfig) error {
	for _, s := range stages {
		target, err := r.progress(ctx, s)
		for now, wait := target, 5*time.Millisecond; err == nil && now.behind() > 0; wait = min(wait*3/2, 200*time.Millisecond) {
			now, err = r.progress(ctx, s)
			now.ranges, err = target.ranges, cmp.Or(err, sys.Sleep(ctx, wait))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
