package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"iter"
	"time"

	"ensue/internal/ingest/ledger"
	"ensue/internal/sys"
	"ensue/schemas"
)

const (
	// sendBatch is the most records of the input that are written together.
	sendBatch = 32
	// mostBehind is how many messages may wait for the stages of this process before the source stops reading.
	mostBehind = 512
)

// An input that has paused for so long is sent as far as it has come, without waiting for its end.
const (
	// pipePause is for a pipe in a finite run. It is long, so that a busy machine does not split an archive.
	pipePause = 2 * time.Second
	// followPause is for a file or a feed in a run that follows. A feed pauses while its articles are fetched.
	followPause = 500 * time.Millisecond
)

// feed sends the records of one input, until they end or ctx does.
func (r *run) feed(ctx context.Context, records iter.Seq[schemas.Record]) error {
	// The input may block for long, and what it has already given must not wait for more.
	queue := make(chan schemas.Record, sendBatch)
	go func() {
		defer close(queue)
		for record := range records {
			if !put(ctx, queue, record) {
				return
			}
		}
	}()
	in := delivery{input: rand.Text()}
	switch {
	case r.Follow && r.Endless:
		return r.feedAsItComes(ctx, in, queue)
	case r.Follow:
		return r.feedSorted(ctx, in, queue, followPause)
	case r.Endless:
		return r.feedSorted(ctx, in, queue, pipePause)
	}
	return r.feedSorted(ctx, in, queue, 0)
}

func (r *run) feedAsItComes(ctx context.Context, in delivery, queue <-chan schemas.Record) error {
	for {
		var batch []schemas.Record
		select {
		case first, ok := <-queue:
			if !ok {
				// The sequence may have been cut short.
				return ctx.Err()
			}
			batch = append(batch, first)
		case <-ctx.Done():
			return ctx.Err()
		}
		for len(queue) > 0 && len(batch) < sendBatch {
			batch = append(batch, <-queue)
		}
		if err := r.send(ctx, in, batch); err != nil {
			return err
		}
		if err := r.holdBack(ctx); err != nil {
			return err
		}
	}
}

// feedSorted reads an input to its end, and then sends it in date order. If pause
// is not zero, it also sends what it has whenever the input has been quiet for so long.
func (r *run) feedSorted(
	ctx context.Context, in delivery, queue <-chan schemas.Record, pause time.Duration,
) (err error) {
	s, err := r.newSorter()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.release(s)) }()
	for {
		var paused <-chan time.Time
		if pause > 0 && s.records.count > 0 {
			paused = time.After(pause)
		}
		select {
		case record, ok := <-queue:
			if !ok && ctx.Err() == nil {
				return r.sendSorted(ctx, in, s)
			}
			if !ok {
				return ctx.Err()
			}
			err = r.sort(ctx, s, record)
		case <-paused:
			err = errors.Join(r.sendSorted(ctx, in, s), s.clear())
		case <-ctx.Done():
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
	}
}

// release frees a sorter's room for later inputs. A run that has stopped is about to remove the whole scratch.
func (r *run) release(s *sorter) error {
	if r.stop.Err() != nil {
		return nil
	}
	return s.clear()
}

// sort adds a record to a sorter. A dead letter of the source has no place in date order, and is written at once.
func (r *run) sort(ctx context.Context, s *sorter, record schemas.Record) error {
	if letter, ok := record.(*schemas.DeadLetter); ok {
		return r.sendLetter(ctx, letter)
	}
	// A record that no stage reads is refused before any of its input has been sent.
	if _, err := r.topicOf(record); err != nil {
		return err
	}
	return s.add(record)
}

// sendSorted sends all that a sorter has.
func (r *run) sendSorted(ctx context.Context, in delivery, s *sorter) error {
	// A lone record is live news, which no stage should hold back.
	in.sorted = s.records.count > 1
	most := sendBatch
	if r.replay != nil {
		most = r.replay.limiter.Burst()
		r.replay.total.Add(int64(s.records.count))
	}
	for s.records.count > 0 {
		batch, err := s.take(most)
		if err != nil {
			return err
		}
		if err := r.send(ctx, in, batch); err != nil {
			return err
		}
		if r.replay != nil {
			r.replay.passed.Add(int64(len(batch)))
		}
		// A request is answered when its records are durable, however far behind the stages are.
		if in.input == ledger.Posted {
			continue
		}
		if err := r.holdBack(ctx); err != nil {
			return err
		}
	}
	return nil
}

// sendPosted sends the records of one request.
func (r *run) sendPosted(ctx context.Context, records []schemas.Record) (err error) {
	in := delivery{input: ledger.Posted}
	if len(records) < 2 {
		return r.send(ctx, in, records)
	}
	s, err := r.newSorter()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.release(s)) }()
	for _, record := range records {
		if err := r.sort(ctx, s, record); err != nil {
			return err
		}
	}
	return r.sendSorted(ctx, in, s)
}

// holdBack waits while the stages of this process are far behind.
func (r *run) holdBack(ctx context.Context) error {
	for {
		waiting, err := r.waiting(ctx)
		if err != nil || waiting <= mostBehind {
			return err
		}
		if err := sys.Sleep(ctx, 200*time.Millisecond); err != nil {
			return err
		}
	}
}

// waiting counts the messages that wait for the stages of this process. It leaves out a stage that
// writes no topic, so that a server elsewhere that is down cannot keep news from being read.
func (r *run) waiting(ctx context.Context) (n int64, err error) {
	for _, local := range r.runners {
		if local.From == "" || local.To == "" {
			continue
		}
		at, err := r.progress(ctx, local.Stage)
		if err != nil {
			return 0, err
		}
		n += at.behind()
	}
	return n, nil
}
