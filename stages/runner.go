package stages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	topics "ensue/internal/log"
	"ensue/schemas"
)

// A runner feeds one stage.
//
// Each partition has a reader and a writer, joined by a short queue of jobs.
// The reader starts a job whenever a worker's slot is free, so jobs finish in
// any order. The writer takes them in the order of the queue, appends their
// outputs, and then commits. So a commit never passes unfinished work, and a
// slow stage stops its reader when the queue is full.
type runner struct {
	*StageConfig
	pipeline *Pipeline
	process  processor
	slots    chan struct{}
	// dead counts dead letters.
	dead *atomic.Int64
	// start has the partitions whose ends a new group begins at. The rest are read whole.
	start  []topics.Range
	joined atomic.Bool
	// changes is that of a stateful stage.
	changes *cursor
}

// An unfinished is an error that is no fault of the records. It ends the run, and they are read again in the next.
type unfinished struct{ error }

type job struct {
	in []topics.Message
	// next is the offset to commit after it.
	next      int64
	out, dead []topics.Message
	err       error
	done      chan struct{}
}

// run works until stop ends, and then finishes the jobs that have started. It
// drops those too when abort ends.
func (r *runner) run(stop, abort context.Context) error {
	// A job that started as its session ended is in no queue, and the stage must not be closed under it.
	defer func() {
		for range cap(r.slots) {
			select {
			case r.slots <- struct{}{}:
			case <-abort.Done():
			}
		}
	}()
	join := r.pipeline.log.Join
	if r.changes != nil {
		join = r.pipeline.log.JoinAlone
	}
	return join(stop, r.Name, r.From, func(session context.Context, s topics.Session) error {
		group, session := errgroup.WithContext(session)
		if r.changes != nil {
			if err := r.changes.catchUp(session); session.Err() != nil {
				return nil
			} else if err != nil {
				return err
			}
			group.Go(func() error { return r.changes.follow(session) })
		}
		r.joined.Store(true)
		for partition, offset := range s.Claims {
			queue := make(chan *job, 2*cap(r.slots))
			if offset == topics.NotCommitted && partition < len(r.start) {
				// An empty job commits the place.
				offset = r.start[partition].End
				j := &job{next: offset, done: make(chan struct{})}
				close(j.done)
				queue <- j
			}
			group.Go(func() error { return r.write(session, abort, s, partition, queue) })
			group.Go(func() error {
				defer close(queue)
				if err := r.read(session, abort, partition, offset, queue); session.Err() == nil {
					return err
				}
				return nil
			})
		}
		// A member with no partition must stay too, or the group would rebalance for ever.
		<-session.Done()
		return group.Wait()
	})
}

func (r *runner) read(session, abort context.Context, partition int, offset int64, queue chan<- *job) error {
	for session.Err() == nil {
		messages, next, err := fetch(session, r.pipeline.log, r.From, partition, offset)
		if err != nil {
			return err
		}
		// A few messages are spread over the workers.
		size := max(1, min(cmp.Or(r.Batch, 8), len(messages)/cap(r.slots)))
		for offset != next {
			j := &job{in: messages[:min(size, len(messages))], next: next, done: make(chan struct{})}
			if messages = messages[len(j.in):]; len(messages) > 0 {
				j.next = messages[0].Offset
			}
			select {
			case r.slots <- struct{}{}:
			case <-session.Done():
				return nil
			}
			go func() {
				defer func() { <-r.slots }()
				defer close(j.done)
				r.do(abort, partition, j)
			}()
			select {
			case queue <- j:
				offset = j.next
			case <-session.Done():
				return nil
			}
		}
	}
	return nil
}

func (r *runner) write(session, abort context.Context, s topics.Session, partition int, queue <-chan *job) error {
	for j := range queue {
		select {
		case <-j.done:
		case <-abort.Done():
		}
		// What failed because of the abort is no dead letter.
		if abort.Err() != nil {
			return fmt.Errorf("%s did not finish its batch in time; it will be read again", r.Name)
		}
		if errors.Is(j.err, context.Canceled) {
			return nil
		} else if j.err != nil {
			return fmt.Errorf("%s: %w", r.Name, j.err)
		}
		for topic, messages := range map[string][]topics.Message{r.To: j.out, deadLettersTopic: j.dead} {
			if len(messages) == 0 {
				continue
			}
			if err := r.pipeline.append(abort, topic, messages...); err != nil {
				return err
			}
		}
		r.count(j)
		err := retry(session, "commit "+r.From, func() error { return s.Commit(partition, j.next) })
		if err != nil && session.Err() != nil {
			slog.Warn("the last batch could not be committed, and will be read again", "stage", r.Name, "partition", partition)
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) count(j *job) {
	m := r.pipeline.metrics
	r.dead.Add(int64(len(j.dead)))
	m.dead.WithLabelValues(r.Name).Add(float64(len(j.dead)))
	m.records.WithLabelValues(r.Name).Add(float64(len(j.in)))
	for _, in := range j.in {
		m.latency.WithLabelValues(r.Name).Observe(max(time.Since(in.Time).Seconds(), 0))
	}
}

// foreign reports a message that is meant only for other stages.
func (r *runner) foreign(m topics.Message) bool {
	var h schemas.Header
	if stage, _ := readNote(m); stage != "" {
		return stage != r.Name
	}
	return r.pipeline.config.backfill && schemas.Unmarshal(m.Value, &h) == nil && h.Replay != nil && !slices.Contains(h.Replay, strings.TrimSuffix(r.Name, backfillSuffix))
}

// do processes a batch, or else each of its messages alone.
func (r *runner) do(ctx context.Context, partition int, j *job) {
	j.in = slices.DeleteFunc(slices.Clone(j.in), r.foreign)
	var u unfinished
	if len(j.in) > 1 {
		if out, err := r.try(ctx, j.in); err == nil || errors.As(err, &u) {
			j.out, j.err = out, u.error
			return
		}
	}
	for m := range slices.Chunk(j.in, 1) {
		out, err := r.try(ctx, m)
		if ctx.Err() != nil || errors.As(err, &u) {
			j.err = u.error
			return
		} else if err != nil {
			j.dead = append(j.dead, r.deadLetter(m[0], partition, err))
		}
		j.out = append(j.out, out...)
	}
}

func (r *runner) try(ctx context.Context, in []topics.Message) (out []topics.Message, err error) {
	defer func(start time.Time) {
		if p := recover(); p != nil {
			slog.Debug("a stage panicked", "stage", r.Name, "stack", string(debug.Stack()))
			out, err = nil, fmt.Errorf("panic: %v", p)
		}
		if r.pipeline.metrics.work.WithLabelValues(r.Name).Observe(time.Since(start).Seconds()); err != nil {
			r.pipeline.metrics.errors.WithLabelValues("batch").Inc()
		}
	}(time.Now())
	records, err := r.process(ctx, in)
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		m, err := r.pipeline.config.encode(r.To, record)
		if err != nil {
			return nil, err
		}
		if out = append(out, m); r.From == documentsTopic && record.Head().Skipped != "" {
			r.pipeline.metrics.documents.WithLabelValues("skipped").Inc()
		}
	}
	return out, nil
}
