package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
	"ensue/stages"
)

// A runner feeds one stage.
//
// A reader cuts the messages of a partition into jobs. A job is processed, and waits in a short queue for a
// writer. The writer takes jobs in the order of the queue, appends their outputs, and then commits. So a commit
// never passes unfinished work, and a slow stage stops its reader when the queue is full.
//
// runner_parallel.go has the loop of a stage with many workers, and runner_serial.go has the loop of a stage
// whose calls must not overlap. A stage that works in rounds has no jobs from a reader; see runner_rounds.go.
type runner struct {
	*config.Stage
	*Pipeline
	instance *stages.Instance
	// in is the type of the records that the stage reads.
	in reflect.Type
	// feeds keep the stage's stores up with their topics.
	feeds []*cursor
	// slots holds a token for each job that a worker is busy with.
	slots chan struct{}
	// start has the partitions at whose ends a new group begins. Any others are read whole.
	start []log.Range
	// settling takes the requests of settle. Each is a channel that is closed when the request is met.
	settling chan chan struct{}

	// scratch is where a stage that takes its records in date order holds them.
	scratch *scratch

	joined atomic.Bool
	// draining says that a finite run waits for this stage, and no longer for the stages before it.
	draining atomic.Bool
	// dead counts the dead letters that have been written.
	dead atomic.Int64
}

// newRunner opens a stage, and starts nothing.
func (p *Pipeline) newRunner(h *host) (*runner, error) {
	s := h.stage
	instance, err := h.openInstance()
	if err != nil {
		return nil, err
	}
	r := &runner{
		Stage:    s,
		Pipeline: p,
		instance: instance,
		in:       config.KindOf(s.Kind).In,
		slots:    make(chan struct{}, workersOf(s, instance)),
		settling: make(chan chan struct{}),
	}
	if err := r.prepare(h.stop); err != nil {
		return nil, errors.Join(err, instance.Close())
	}
	return r, nil
}

func workersOf(s *config.Stage, instance *stages.Instance) int {
	if instance.Serial {
		return 1
	}
	if parallel, ok := instance.Stage.(stages.Parallel); ok {
		return cmp.Or(s.Workers, max(parallel.Workers(), 1))
	}
	return cmp.Or(s.Workers, runtime.GOMAXPROCS(0))
}

// prepare makes what the stage has asked for as it opened.
func (r *runner) prepare(ctx context.Context) error {
	for _, feed := range r.instance.Feeds {
		c, err := r.feedCursor(feed)
		if err != nil {
			return err
		}
		r.feeds = append(r.feeds, c)
	}
	if r.instance.HasTables() {
		if err := r.create(ctx, r.config.StateTopic(r.Stage), stateSettings); err != nil {
			return err
		}
	}
	if !r.instance.SkipsPast || r.From == "" {
		return nil
	}
	// Only a group that is new skips. For any other, a partition with no commit is new, and all of it is news.
	at, err := r.progress(ctx, r.Stage)
	if !slices.ContainsFunc(at.committed, func(offset int64) bool { return offset != log.NotCommitted }) {
		r.start = at.ranges
	}
	return err
}

// A job is one batch of messages, or one waking of the stage.
type job struct {
	in []log.Message
	// commits has the offset to commit after the job, for each partition that it moves.
	commits map[int]int64

	// done is closed when out, dead, changes and err are final.
	done               chan struct{}
	out, dead, changes []log.Message
	// err is an error that ends the run.
	err error
	// written, if set, is closed when the writer has finished with the job.
	written chan struct{}
}

func newJob(in []log.Message, commits map[int]int64) *job {
	return &job{in: in, commits: commits, done: make(chan struct{})}
}

// run works until stop ends, and then finishes the jobs that have started. It drops those too when abort ends.
func (r *runner) run(stop, abort context.Context) error {
	defer r.awaitWorkers(abort)
	work := func(session context.Context, s log.Session) error {
		if r.inRounds() {
			return r.workInRounds(session, abort, s)
		}
		group, session := errgroup.WithContext(session)
		if err := r.catchUp(session); err != nil {
			return unlessEnded(session, err)
		}
		for _, feed := range r.feeds {
			group.Go(func() error { return feed.follow(session) })
		}
		r.joined.Store(true)
		if r.instance.Serial {
			r.startSerial(group, session, abort, s)
		} else {
			r.startParallel(group, session, abort, s)
		}
		// A member with no partition must stay too, or the group would rebalance for ever.
		<-session.Done()
		return group.Wait()
	}
	alone := config.KindOf(r.Kind).Alone
	switch {
	case r.From != "" && alone:
		return r.log.JoinAlone(stop, r.Name, r.From, work)
	case r.From != "":
		return r.log.Join(stop, r.Name, r.From, work)
	case alone:
		// With no topic of its own to claim, the member that works is the one that holds the models' one partition.
		return r.log.Join(stop, r.Name, config.ModelsTopic, work)
	}
	return work(stop, log.Session{Claims: map[int]int64{0: log.NotCommitted}})
}

func (r *runner) inRounds() bool { return r.instance.Work != nil }

// awaitWorkers waits for every job. A job that started as its session ended
// is in no queue, and the stage must not be closed under it.
func (r *runner) awaitWorkers(abort context.Context) {
	for range cap(r.slots) {
		select {
		case r.slots <- struct{}{}:
		case <-abort.Done():
		}
	}
}

// unlessEnded returns an error unless it comes from the end of a context.
func unlessEnded(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// catchUp brings the stage's stores up to what their topics now hold.
func (r *runner) catchUp(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, feed := range r.feeds {
		group.Go(func() error { return feed.catchUp(ctx) })
	}
	return group.Wait()
}

// read cuts a partition into jobs from its committed offset, and passes each to
// take, until take returns false or the session ends.
func (r *runner) read(session context.Context, partition int, offset int64, take func(*job) bool) error {
	if offset == log.NotCommitted && partition < len(r.start) {
		// An empty job commits the place at which the group begins.
		offset = r.start[partition].End
		if !take(newJob(nil, map[int]int64{partition: offset})) {
			return nil
		}
	}
	for session.Err() == nil {
		messages, next, err := r.fetch(session, r.From, partition, offset)
		if err != nil {
			return unlessEnded(session, err)
		}
		// A few messages are spread over the workers.
		size := max(1, min(cmp.Or(r.Batch, config.DefaultBatch), len(messages)/cap(r.slots)))
		for offset != next {
			batch := messages[:min(size, len(messages))]
			messages = messages[len(batch):]
			offset = next
			if len(messages) > 0 {
				offset = messages[0].Offset
			}
			if !take(newJob(batch, map[int]int64{partition: offset})) {
				return nil
			}
		}
	}
	return nil
}

// process fills in a job from its batch, or else from each of its messages alone.
func (r *runner) process(ctx context.Context, j *job) {
	defer close(j.done)
	j.in = slices.DeleteFunc(slices.Clone(j.in), r.meantForOthers)
	if len(j.in) > 1 {
		err := r.try(ctx, j, j.in)
		if err == nil || stages.IsUnfinished(err) {
			j.err = err
			return
		}
	}
	for _, m := range j.in {
		err := r.try(ctx, j, []log.Message{m})
		switch {
		case stages.IsUnfinished(err):
			j.err = err
			return
		case ctx.Err() != nil:
			// What failed because of the abort is no dead letter. The writer drops the job.
			return
		case err != nil:
			j.dead = append(j.dead, r.deadLetter(m, err))
		}
	}
}

// meantForOthers reports a message that is another stage's retry, or is in a replay that leaves this stage out.
func (r *runner) meantForOthers(m log.Message) bool {
	if stage := readNote(m).stage; stage != "" {
		return stage != r.Name
	}
	var h schemas.Header
	if !r.config.IsBackfill() || schemas.Unmarshal(m.Value, &h) != nil {
		return false
	}
	return leftOutOfReplay(&h, r.Name)
}

// try runs the stage once on some messages. Only if that succeeds does the job gain their outputs.
func (r *runner) try(ctx context.Context, j *job, messages []log.Message) (err error) {
	start := time.Now()
	defer func() { r.metrics.observeBatch(r.Name, time.Since(start), err) }()
	records := make([]schemas.Record, len(messages))
	err = r.spread(len(messages), func(i int) error {
		records[i] = newRecord(r.in)
		return decode(messages[i], records[i])
	})
	if err != nil {
		return err
	}
	return r.instance.Process(ctx, records, func(result stages.Result) error { return r.accept(j, result) })
}

// accept adds a result to a job, unless any of it cannot be written.
func (r *runner) accept(j *job, result stages.Result) error {
	if r.To == "" {
		result.Records = nil
	}
	encoded := make([]log.Message, len(result.Records))
	err := r.spread(len(encoded), func(i int) (err error) {
		encoded[i], err = r.encode(r.To, result.Records[i])
		return err
	})
	if err != nil {
		return err
	}
	changes := j.changes
	for _, record := range result.Records {
		if r.From == config.DocumentsTopic && record.Head().Skipped != "" {
			r.metrics.documents.WithLabelValues("skipped").Inc()
		}
	}
	for _, change := range result.Changes {
		m, err := marshal(change)
		if err != nil {
			return fmt.Errorf("the state %.100q: %w", change.ID, err)
		}
		changes = append(changes, m)
	}
	j.out = append(j.out, encoded...)
	j.changes = changes
	return nil
}

// write finishes the jobs of a queue in their order, until the queue is closed.
func (r *runner) write(session, abort context.Context, s log.Session, queue <-chan *job) error {
	for j := range queue {
		select {
		case <-j.done:
		case <-abort.Done():
		}
		switch {
		case abort.Err() != nil:
			return fmt.Errorf("%s did not finish its batch in time; it will be read again", r.Name)
		case errors.Is(j.err, context.Canceled):
			return nil
		case j.err != nil:
			return fmt.Errorf("%s: %w", r.Name, j.err)
		}
		if err := r.store(abort, j); err != nil {
			return err
		}
		if err := r.commit(session, s, j); err != nil {
			if session.Err() != nil {
				slog.Warn("the last batch could not be committed, and will be read again", "stage", r.Name)
			}
			return unlessEnded(session, err)
		}
		if j.written != nil {
			close(j.written)
		}
	}
	return nil
}

// store makes what a job gave durable. The changes of state go last: a stage that
// has noted a record as seen must never have lost that record's output.
func (r *runner) store(ctx context.Context, j *job) error {
	if err := r.storeOutputs(ctx, j); err != nil {
		return err
	}
	if err := r.append(ctx, r.config.StateTopic(r.Stage), j.changes...); err != nil {
		return err
	}
	r.dead.Add(int64(len(j.dead)))
	if r.From != "" {
		r.metrics.observeWritten(r.Name, j.in, len(j.dead))
	}
	return nil
}

func (r *runner) commit(session context.Context, s log.Session, j *job) error {
	for partition, offset := range j.commits {
		if err := r.retry(session, "commit "+r.From, func() error { return s.Commit(partition, offset) }); err != nil {
			return err
		}
	}
	return nil
}
