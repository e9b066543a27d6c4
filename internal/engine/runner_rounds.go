package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"ensue/internal/log"
	"ensue/stages"
)

// A stage that works in rounds pauses between them, so that each round has enough to be worth its writes.
const (
	busyPause = 100 * time.Millisecond
	idlePause = 250 * time.Millisecond
)

// A turn is one session of a stage that works in rounds.
type turn struct {
	*runner
	session log.Session
	round   stages.Round
	// input is the cursor of the topic that the stage claims and commits. It is nil for a view.
	input *cursor
	// appended has the times at which the uncommitted messages of the claimed partitions reached their topic.
	appended []time.Time
}

// workInRounds takes one turn at the work, until the session ends.
func (r *runner) workInRounds(session, abort context.Context, s log.Session) error {
	t := &turn{runner: r, session: s}
	t.session.Claims = maps.Clone(s.Claims)
	t.round = stages.Round{Partitions: 1, Share: slices.Sorted(maps.Keys(s.Claims)), First: true}
	if err := t.findInput(); err != nil {
		return err
	}
	r.joined.Store(true)
	var settled chan struct{}
	for {
		t.round.Last = settled != nil
		busy, err := t.play(session, abort)
		if err != nil {
			return unlessEnded(session, fmt.Errorf("%s: %w", r.Name, err))
		}
		if settled != nil {
			close(settled)
			settled = nil
		}
		pause := idlePause
		if busy {
			pause = busyPause
		}
		select {
		case settled = <-r.settling:
		case <-time.After(pause):
		case <-session.Done():
			return nil
		}
	}
}

// findInput finds the cursor of the stage's own topic, and has it note the messages that the turn will commit.
func (t *turn) findInput() error {
	if t.From == "" {
		return nil
	}
	i := slices.IndexFunc(t.feeds, func(c *cursor) bool { return c.topic == t.From })
	if i < 0 {
		return fmt.Errorf("%s works in rounds, so it must follow its topic %s", t.Name, t.From)
	}
	t.input = t.feeds[i]
	t.input.seen = func(m log.Message) {
		if committed, claimed := t.session.Claims[m.Partition]; claimed && m.Offset >= committed {
			t.appended = append(t.appended, m.Time)
		}
	}
	return nil
}

// play plays one round, and reports whether it brought any records.
func (t *turn) play(session, abort context.Context) (busy bool, err error) {
	before := t.offsetsRead()
	// The first round and the last read twice, so that the stage can be sure of all that there was when they began.
	readings := 1
	if t.round.First || t.round.Last {
		readings = 2
	}
	for range readings {
		if err := t.readRound(session); err != nil {
			return false, err
		}
	}
	if t.round.First {
		if err := t.instance.Begin(); err != nil {
			return false, err
		}
	}
	if t.input != nil {
		t.round.Partitions = len(t.input.offsets)
	}
	if err := t.work(session, abort); err != nil {
		return false, err
	}
	return t.offsetsRead() != before, t.commitInput(session)
}

// offsetsRead sums the offsets that the stage's feeds have come to.
func (r *runner) offsetsRead() (sum int64) {
	for _, feed := range r.feeds {
		for _, offset := range feed.offsets {
			sum += offset
		}
	}
	return sum
}

// readRound gives the stage all that its topics hold. It reads one topic at a time, so no two calls overlap.
func (r *runner) readRound(ctx context.Context) error {
	for _, feed := range r.feeds {
		if err := feed.catchUp(ctx); err != nil {
			return err
		}
	}
	return r.instance.EndRound()
}

// work has the stage do all its work and take its timers, and makes the results durable.
func (t *turn) work(session, abort context.Context) (err error) {
	for more := true; more; {
		if session.Err() != nil {
			return session.Err()
		}
		j := newJob(nil, nil)
		start := time.Now()
		more, err = t.instance.Work(abort, t.round, func(result stages.Result) error { return t.accept(j, result) })
		if len(j.out) > 0 || err != nil {
			t.metrics.observeBatch(t.Name, time.Since(start), err)
		}
		if err != nil {
			return err
		}
		t.round.First = false
		if err := t.store(abort, j); err != nil {
			return err
		}
	}
	// A timer may drop records, and a reader shows all that there are.
	if t.readOnly() {
		return nil
	}
	j := t.wake(session, wakeBatch)
	if j.err != nil {
		return j.err
	}
	return t.store(abort, j)
}

// commitInput commits the claimed partitions as far as the stage has read them.
func (t *turn) commitInput(session context.Context) error {
	if t.input == nil {
		return nil
	}
	commits := map[int]int64{}
	for partition, committed := range t.session.Claims {
		if partition < len(t.input.offsets) && t.input.offsets[partition] != committed {
			commits[partition] = t.input.offsets[partition]
		}
	}
	if err := t.commit(session, t.session, newJob(nil, commits)); err != nil {
		return err
	}
	maps.Copy(t.session.Claims, commits)
	t.metrics.observeFinished(t.Name, t.appended)
	t.appended = nil
	return nil
}

// playOnce brings a view that works in rounds up to what its topics hold.
func (r *runner) playOnce(ctx context.Context) error {
	t := &turn{runner: r, round: stages.Round{Partitions: 1, Share: []int{0}, First: true, Last: true}}
	_, err := t.play(ctx, ctx)
	return err
}
