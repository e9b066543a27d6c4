package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/internal/sys"
	"ensue/stages"
)

// startSerial starts the loop of a stage whose calls must not overlap.
//
// Every partition's reader hands its jobs to one goroutine, which processes them and also wakes the stage for
// its timers. One writer then takes all of that in the order in which it was done, so the state topic gets a
// stage's changes in the order in which the stage made them.
func (r *runner) startSerial(group *errgroup.Group, session, abort context.Context, s log.Session) {
	if len(s.Claims) == 0 {
		group.Go(func() error { return r.standBy(session) })
		return
	}
	fetched := make(chan *job)
	if r.From != "" {
		r.startReaders(group, session, s.Claims, fetched)
	}
	// The writer outlives the session by what is in the queue, so a job is queued for as long as the writer is there.
	queue := make(chan *job, 2)
	writing, endWriting := context.WithCancel(abort)
	group.Go(func() error {
		defer endWriting()
		return r.write(session, abort, s, queue)
	})
	group.Go(func() error {
		defer close(queue)
		return r.takeTurns(session, abort, fetched, func(j *job) bool { return put(writing, queue, j) })
	})
}

// startReaders has the jobs of every claimed partition sent to one channel, in date order if the stage asks for that.
func (r *runner) startReaders(group *errgroup.Group, session context.Context, claims map[int]int64, to chan<- *job) {
	hand := func(j *job) bool { return put(session, to, j) }
	if config.KindOf(r.Kind).InDateOrder {
		read := make(chan *job)
		order := r.newReorder(claims, hand)
		group.Go(func() error { return order.run(session, read) })
		hand = func(j *job) bool { return put(session, read, j) }
	}
	for partition, offset := range claims {
		group.Go(func() error { return r.read(session, partition, offset, hand) })
	}
}

// standBy meets each request to settle at once, since the work is another process's.
func (r *runner) standBy(session context.Context) error {
	for {
		select {
		case settled := <-r.settling:
			close(settled)
		case <-session.Done():
			return nil
		}
	}
}

// takeTurns gives the stage its batches and its wakings, one at a time, and passes each finished job to enqueue.
func (r *runner) takeTurns(session, abort context.Context, fetched <-chan *job, enqueue func(*job) bool) error {
	if err := r.instance.Begin(); err != nil {
		return fmt.Errorf("%s: %w", r.Name, err)
	}
	for session.Err() == nil {
		var alarm <-chan time.Time
		if due, ok := r.instance.Due(); ok {
			alarm = time.After(time.Until(due))
		}
		var j *job
		select {
		case j = <-fetched:
			r.process(abort, j)
		case <-alarm:
			j = r.wake(session, wakeBatch)
		case settled := <-r.settling:
			j = r.wake(session, math.MaxInt)
			j.written = settled
		case <-session.Done():
			return nil
		}
		// After a job that ends the run, the stage's state may be unsound.
		if !enqueue(j) || j.err != nil {
			break
		}
	}
	return nil
}

// wakeBatch is the most timers in one job, so that many timers neither fill memory nor starve the input.
const wakeBatch = 64

// wake returns a finished job with the results of up to most of the timers that are due.
func (r *runner) wake(ctx context.Context, most int) *job {
	j := newJob(nil, nil)
	defer close(j.done)
	now := time.Now()
	for range most {
		if due, ok := r.instance.Due(); !ok || due.After(now) || ctx.Err() != nil {
			break
		}
		err := r.instance.Wake(ctx, func(result stages.Result) error { return r.accept(j, result) })
		if stages.IsUnfinished(err) {
			j.err = err
			break
		}
		if err != nil && ctx.Err() == nil {
			r.metrics.errors.WithLabelValues("batch").Inc()
			slog.Error("a timer failed, and is dropped", "stage", r.Name, "error", err)
		}
	}
	return j
}

// takeoverTime is how long a run that is ending waits for a stage to join its group.
// On the embedded log a stage that stands by never does.
const takeoverTime = 15 * time.Second

// settle returns once a running stage has been woken for the timers that are due, or has played a last round,
// and the results are durable.
func (r *runner) settle(ctx context.Context) error {
	if !r.instance.Wakes() && !r.inRounds() {
		return nil
	}
	joining, cancel := context.WithTimeout(ctx, takeoverTime)
	defer cancel()
	if r.joined.Load() {
		joining = ctx
	}
	settled := make(chan struct{})
	if put(joining, r.settling, settled) {
		select {
		case <-settled:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// runOnce does the work of a stage that reads no topic and is not running: it brings
// the stage's stores up to date, and wakes the stage for the timers that are due.
func (r *runner) runOnce(ctx context.Context) error {
	if r.inRounds() {
		return r.playOnce(ctx)
	}
	if err := r.catchUp(ctx); err != nil {
		return err
	}
	if err := r.instance.Begin(); err != nil {
		return err
	}
	j := r.wake(ctx, math.MaxInt)
	if j.err != nil {
		return j.err
	}
	return errors.Join(r.store(ctx, j), ctx.Err())
}

// spread calls work with each index below n, and returns an error of one of the calls. A stage that is Alone has
// one worker, which should spend its time on what no other core can do, so for it the calls run on every core.
func (r *runner) spread(n int, work func(i int) error) error {
	if config.KindOf(r.Kind).Alone && n > 1 {
		return sys.InParallel(n, work)
	}
	for i := range n {
		if err := work(i); err != nil {
			return err
		}
	}
	return nil
}
