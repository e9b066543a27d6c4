package stages

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"ensue/mine"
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
	// Sink, if set, is given the prediction of each document of the input, or
	// every new one if the run follows or has no input. Calls do not overlap.
	Sink func(*schemas.Prediction) error
}

// A Source passes its records to send until they or ctx end. Send may be called from
// several goroutines at once, and returns nil only when its records are durable.
//
// A *schemas.Document goes to the topic "documents", and a whole
// *schemas.Annotation to "annotations". Each must pass Validate.
type Source func(ctx context.Context, send func(iter.Seq[schemas.Record]) error) error

// From returns a source that sends one sequence.
func From(records iter.Seq[schemas.Record]) Source {
	return func(_ context.Context, send func(iter.Seq[schemas.Record]) error) error { return send(records) }
}

// ErrDeadLetters is the error of a finite run in which some records failed and the rest went on.
var ErrDeadLetters = errors.New(`see "ensue tail dead-letters"`)

// drainTime is how long the work in hand may take once a run is stopped.
const drainTime = 30 * time.Second

type run struct {
	*Pipeline
	// abort ends when work in hand must be dropped.
	abort   context.Context
	runners []*runner
	// awaited holds the stages that must catch up before a finite run ends, in order.
	awaited  []*StageConfig
	sink     *sink
	settings string
	dead     atomic.Int64
	closers  []io.Closer
}

// Run processes documents until the input has ended and the stages have caught
// up. If ctx ends first, it finishes and commits the batches in hand. It then
// returns ctx's error, or nil if it was following.
func (p *Pipeline) Run(ctx context.Context, o RunOptions) (err error) {
	abort, drop := context.WithCancel(context.WithoutCancel(ctx))
	defer drop()
	r := &run{Pipeline: p, abort: abort}
	defer func() {
		for _, c := range r.closers {
			err = errors.Join(err, c.Close())
		}
	}()
	working, finish := context.WithCancel(ctx)
	defer finish()
	group, stop := errgroup.WithContext(working)
	if err := r.open(stop, o); err != nil {
		return err
	}
	context.AfterFunc(stop, func() { time.AfterFunc(drainTime, drop) })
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
		}
		if err == nil && !o.Follow {
			if err = r.await(stop); err == nil {
				finished = true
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
	if r.sink != nil {
		cursors = append(cursors, &r.sink.cursor)
	}
	if r.knowledge != nil {
		cursors = append(cursors, &r.knowledge.cursor)
	}
	return cursors
}

func (r *run) open(ctx context.Context, o RunOptions) error {
	ordered, _ := r.config.inOrder()
	names := []string{sourceName, sinkName}
	for _, s := range ordered {
		names = append(names, s.Name)
	}
	for _, name := range o.Stages {
		if !slices.Contains(names, name) {
			return fmt.Errorf("the pipeline has no stage %q; %s", name, oneOf(names))
		}
	}
	if err := r.createTopics(ctx); err != nil {
		return err
	}
	env := &Env{func() (*mine.Knowledge, error) { return r.Knowledge(ctx) }, r.config.Device}
	remote, predicts, settings := slices.Contains(o.Stages, sinkName), false, sha256.New()
	for _, s := range ordered {
		local := len(o.Stages) == 0 || slices.Contains(o.Stages, s.Name)
		if s.sink != nil {
			if local || remote {
				if err := r.openOutlet(ctx, s); err != nil {
					return fmt.Errorf("start the sink %s: %w", s.Name, err)
				}
			}
			continue
		}
		options, _ := json.Marshal(s.Options)
		fmt.Fprintln(settings, s.Kind, s.From, s.To, string(options))
		if local || remote {
			r.awaited, predicts = append(r.awaited, s), predicts || s.To == predictionsTopic
		}
		if !local {
			continue
		}
		stage, process, err := kinds[s.Kind].open(env, s.Options)
		if err != nil {
			return fmt.Errorf("start the stage %s: %w", s.Name, err)
		}
		if c, ok := stage.(io.Closer); ok {
			r.closers = append(r.closers, c)
		}
		if n, ok := stage.(interface{ Name() string }); ok {
			fmt.Fprintln(settings, n.Name())
		}
		workers := runtime.GOMAXPROCS(0)
		if w, ok := stage.(interface{ workers() int }); ok {
			workers = w.workers()
		}
		slots := make(chan struct{}, cmp.Or(s.Workers, workers))
		r.runners = append(r.runners, &runner{StageConfig: s, log: r.log, process: process, slots: slots, dead: &r.dead})
	}
	if r.knowledge != nil {
		fmt.Fprintln(settings, r.knowledge.Name())
	}
	r.settings = fmt.Sprintf("%.4x", settings.Sum([]byte(nil)))
	if !predicts {
		o.Sink = nil
	}
	return r.openSink(ctx, o)
}

func (r *run) openOutlet(ctx context.Context, s *StageConfig) error {
	process, err := s.sink.open(ctx)
	local := &runner{StageConfig: s, log: r.log, process: process, slots: make(chan struct{}, 1), dead: &r.dead}
	// A new webhook must not be sent the alerts of the past.
	if err == nil && s.sink.Webhook != "" {
		local.start, err = rangesOf(ctx, r.log, s.From)
	}
	r.awaited, r.runners = append(r.awaited, s), append(r.runners, local)
	return err
}

func (r *run) openSink(ctx context.Context, o RunOptions) error {
	if o.Sink == nil && o.Source == nil {
		return nil
	}
	s := &sink{awaited: map[sent]int{}}
	s.cursor, r.sink = cursor{log: r.log, topic: predictionsTopic, apply: s.take}, s
	// What is already on the topic is not handed on.
	defer func() { s.deliver, s.all = o.Sink, o.Follow || o.Source == nil }()
	if o.Source == nil {
		return s.skip(ctx)
	}
	var err error
	if s.ledger, err = openLedger(filepath.Join(r.config.Data, "ledger"), r.log); err != nil {
		return err
	}
	r.closers = append(r.closers, s.ledger.db)
	if s.at, err = s.ledger.place(ctx, r.log); err != nil {
		return err
	}
	return s.catchUp(ctx)
}

// await waits for each stage in turn to commit all that its topic held when
// the stage before it had done so.
func (r *run) await(ctx context.Context) error {
	for _, s := range r.awaited {
		target, err := r.progress(ctx, s)
		for now, wait := target, 5*time.Millisecond; err == nil && now.behind() > 0; wait = min(wait*3/2, 200*time.Millisecond) {
			now, err = r.progress(ctx, s)
			now.ranges, err = target.ranges, cmp.Or(err, sleep(ctx, wait))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
