package engine

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"

	"ensue/internal/config"
	"ensue/internal/sys"
	"ensue/schemas"
)

// RunOptions say what one process does.
type RunOptions struct {
	// Stages names the stages to run here. With no names, all are run. The name "source" runs none.
	// "sink" runs the sinks, and asks for the predictions of stages that run elsewhere.
	Stages []string
	// Source gives the input, and may be nil.
	Source Source
	// Follow keeps the run going after the input ends.
	Follow bool
	// Endless says that the source reads a pipe, which may never end, so it cannot all be put in date order first.
	Endless bool
	// Backfill runs the stages on the topics of replays, to help with those.
	Backfill bool
	// NoViews leaves the views of the stages alone, for a run whose data folder nobody else will read.
	NoViews bool
	// Print, if set, is given the prediction of each document of the input, or every
	// new prediction if the run follows or has no input. Calls do not overlap.
	Print func(*schemas.Prediction) error
	// Started, if set, is called once the stages are open, before they start.
	Started func()
}

// A Source passes its records to send until they end or ctx does. Send may be called from
// several goroutines at once, and returns nil only when its records are durable.
//
// A *schemas.Document goes to the topic "documents", a whole *schemas.Annotation
// to "annotations", and *schemas.Events to "events". Each must pass Validate. The records of one call of
// send are sent in date order. A *schemas.DeadLetter stands for an item that could not be read.
type Source func(ctx context.Context, send func(iter.Seq[schemas.Record]) error) error

// From returns a source that sends one sequence.
func From(records iter.Seq[schemas.Record]) Source {
	return func(_ context.Context, send func(iter.Seq[schemas.Record]) error) error { return send(records) }
}

// ErrDeadLetters is the error of a finite run in which some records failed and the rest went on.
var ErrDeadLetters = errors.New(`see "ensue dlq list"`)

// drainTime is how long the work in hand may take once a run is stopped.
const drainTime = 30 * time.Second

// A run is one call of Run or Replay.
type run struct {
	*Pipeline
	RunOptions
	// replay is nil unless the run is a replay.
	replay *replay
	// stop ends when no more work may start, and abort ends when the work in hand must be dropped.
	stop, abort context.Context

	// runners has the stages that run here, in the order of the flow.
	runners []*runner
	// awaited has the stages, here or elsewhere, that must catch up before a finite run ends.
	awaited []*config.Stage
	// tasks run beside the stages.
	tasks []task
	// printer is nil if the run neither has input nor prints.
	printer   *printer
	witnesses witnesses
	arrivals  arrivalClock
	scratch   *scratch
	// tooLarge counts the records of the input that became dead letters because their topic could not hold them.
	tooLarge atomic.Int64
	// followsKnowledge says that a stage of the run needs the knowledge base.
	followsKnowledge bool
	// fingerprint is a hash of the settings and the models, by which a ledger tells a stale prediction.
	fingerprint string

	// lent is held for reading by each request that uses the run, so that the run does not close under it.
	lent   sync.RWMutex
	extras extras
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
	working, finish := context.WithCancel(ctx)
	group, stop := errgroup.WithContext(working)
	r := &run{Pipeline: p, RunOptions: o, replay: y, stop: stop, abort: abort}
	r.scratch = &scratch{data: p.config.Data}
	defer func() {
		finish()
		err = errors.Join(err, r.close())
	}()
	if err := r.open(stop); err != nil {
		return err
	}
	if err := r.keepViews(); err != nil {
		return err
	}

	p.running.Store(r)
	context.AfterFunc(stop, func() {
		p.running.CompareAndSwap(r, nil)
		time.AfterFunc(drainTime, drop)
	})
	if o.Started != nil {
		o.Started()
	}
	r.start(group)
	finished := false
	group.Go(func() error {
		err := r.sendInput(stop)
		if err == nil && !o.Follow {
			err = r.drain(stop)
			finished = err == nil
		}
		if finished {
			finish()
		}
		return unlessEnded(stop, err)
	})
	if err := group.Wait(); err != nil {
		return err
	}
	// The cursors stopped with the stages, and may not have read the stages' last outputs.
	for _, c := range r.cursors() {
		if err := c.catchUp(abort); err != nil {
			return err
		}
	}
	switch {
	case o.Follow:
		return nil
	case !finished:
		return ctx.Err()
	}
	return errors.Join(r.finishViews(ctx), r.deadLettersError())
}

// start starts everything but the input.
func (r *run) start(group *errgroup.Group) {
	for _, t := range r.tasks {
		group.Go(func() error { return t(r.stop) })
	}
	for _, c := range r.cursors() {
		group.Go(func() error { return c.follow(r.stop) })
	}
	for _, local := range r.runners {
		// In a finite run, a stage that reads no topic does its work once, in drain.
		if local.From != "" || r.Follow {
			group.Go(func() error { return local.run(r.stop, r.abort) })
		}
	}
}

// cursors returns the readers of topics that belong to the run itself, and not to a stage.
func (r *run) cursors() (cursors []*cursor) {
	if r.printer != nil && r.replay == nil {
		cursors = append(cursors, r.printer.cursor)
	}
	if r.followsKnowledge {
		cursors = append(cursors, r.knowledge.cursor)
	}
	return cursors
}

func (r *run) sendInput(ctx context.Context) error {
	switch {
	case r.Source != nil:
		return r.Source(ctx, func(records iter.Seq[schemas.Record]) error { return r.feed(ctx, records) })
	case r.replay != nil:
		return r.copyTopic(ctx)
	}
	return nil
}

// drain waits for each awaited stage in turn to finish all that the stages before it have given it.
func (r *run) drain(ctx context.Context) error {
	for _, s := range r.awaited {
		if err := r.drainStage(ctx, s); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (r *run) drainStage(ctx context.Context, s *config.Stage) error {
	local := r.runnerOf(s)
	if s.From == "" {
		return local.runOnce(ctx)
	}
	if local != nil {
		local.draining.Store(true)
	}
	if local != nil && local.inRounds() {
		// The stage need not sit out its pause.
		if err := local.settle(ctx); err != nil {
			return err
		}
	}
	if err := r.await(ctx, s); err != nil || local == nil {
		return err
	}
	return local.settle(ctx)
}

// runnerOf returns the runner of a stage, or nil if the stage runs elsewhere.
func (r *run) runnerOf(s *config.Stage) *runner {
	for _, local := range r.runners {
		if local.Stage == s {
			return local
		}
	}
	return nil
}

// await waits for a stage to commit all that its topic holds now.
func (p *Pipeline) await(ctx context.Context, s *config.Stage) error {
	target, err := p.progress(ctx, s)
	if err != nil {
		return err
	}
	for wait := 5 * time.Millisecond; target.behind() > 0; wait = min(wait*3/2, 200*time.Millisecond) {
		if err := sys.Sleep(ctx, wait); err != nil {
			return err
		}
		now, err := p.progress(ctx, s)
		if err != nil {
			return err
		}
		target.committed = now.committed
	}
	return nil
}

func (r *run) deadLettersError() error {
	dead := r.tooLarge.Load()
	for _, local := range r.runners {
		dead += local.dead.Load()
	}
	if dead == 0 {
		return nil
	}
	return fmt.Errorf("%d of the records could not be processed; %w", dead, ErrDeadLetters)
}

// close closes all that the run has opened, once no request uses it. The run must have been stopped.
func (r *run) close() error {
	r.lent.Lock()
	defer r.lent.Unlock()
	errs := []error{r.extras.close(), r.scratch.close()}
	for _, local := range r.runners {
		if collector, ok := local.instance.Stage.(prometheus.Collector); ok {
			r.metrics.registry.Unregister(collector)
		}
		errs = append(errs, local.instance.Close())
	}
	if r.printer != nil && r.printer.ledger != nil {
		errs = append(errs, r.printer.ledger.Close())
	}
	return errors.Join(errs...)
}
