package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/internal/sys"
)

// patience is how long the log may go on failing. It outlasts a broker's restart.
const patience = 2 * time.Minute

// retry makes a call to the log until it succeeds, ctx ends or patience runs out. What describes the call.
// An error that cannot pass, such as a message that is too large, is returned at once.
func (s *shared) retry(ctx context.Context, what string, call func() error) error {
	defer timeCall(ctx)()
	start := time.Now()
	for wait := 50 * time.Millisecond; ; wait = min(2*wait, 5*time.Second) {
		err := call()
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		s.metrics.logErrors.Inc()
		if log.Permanent(err) || time.Since(start) > patience {
			return fmt.Errorf("%s: %w", what, err)
		}
		if wait > time.Second {
			slog.Warn("cannot "+what+"; trying again", "error", err)
		}
		if err := sys.Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// ranges returns the offsets that each partition of a topic holds.
func (s *shared) ranges(ctx context.Context, topic string) (ranges []log.Range, err error) {
	err = s.retry(ctx, "read the offsets of "+topic, func() error {
		ranges, err = s.log.Ranges(ctx, topic)
		return err
	})
	return ranges, err
}

// fetch returns the messages from an offset, and the offset to fetch next. If the offset is outside
// the partition, it moves to the partition's start, and tells of any records that were lost.
func (s *shared) fetch(
	ctx context.Context, topic string, partition int, offset int64,
) (messages []log.Message, next int64, err error) {
	err = s.retry(ctx, "read "+topic, func() error {
		messages, next, err = s.log.Fetch(ctx, topic, partition, offset)
		if !errors.Is(err, log.ErrOutOfRange) {
			return err
		}
		ranges, err := s.log.Ranges(ctx, topic)
		if err != nil || partition >= len(ranges) {
			return errors.Join(err, log.ErrOutOfRange)
		}
		next = ranges[partition].First
		return s.reportJump(ctx, topic, partition, offset, ranges[partition])
	})
	origin := s.originOf(topic, partition)
	for i := range messages {
		messages[i].Partition, messages[i].Origin = partition, origin
	}
	return messages, next, err
}

// reportJump tells why a reader at an offset outside a partition must go to the partition's start.
//
// A reader that had a place has lost all that lay between that place and the start. A reader with no place may be a
// stage that was added long after the records were finished with and removed. So it counts only the records that
// brokers dropped before any stage had read them.
func (s *shared) reportJump(ctx context.Context, topic string, partition int, offset int64, held log.Range) error {
	var err error
	lost := held.First - offset
	switch {
	// The topic of a replay is rightly cut past a stage that the replay left out.
	case offset == log.NotCommitted || offset < held.First && topic != config.LiveName(topic):
		lost, err = log.NeverRead(ctx, s.log, topic, partition)
	case offset >= held.First:
		slog.Warn("the topic is shorter than it was, or was made anew; reading from its start",
			"topic", topic, "partition", partition, "offset", offset, "start", held.First)
	}
	if err != nil || lost <= 0 {
		return err
	}
	s.metrics.lostRecords.Add(float64(lost))
	slog.Error("records were dropped unread; check the topic's retention, and send their documents again",
		"lost", lost, "topic", topic, "partition", partition, "start", held.First)
	return nil
}

// append returns once the messages are durable.
func (s *shared) append(ctx context.Context, topic string, messages ...log.Message) error {
	if len(messages) == 0 {
		return nil
	}
	return s.retry(ctx, "write "+topic, func() error { return s.log.Append(ctx, topic, messages) })
}

// create makes a topic, or checks the one that exists. It bears with a cluster that is
// choosing a new leader, but not with a cluster that says no.
func (s *shared) create(ctx context.Context, topic string, settings log.Settings) error {
	var refusal error
	err := s.retry(ctx, "create "+topic, func() error {
		err := s.log.Create(ctx, topic, settings)
		if log.Refused(err) {
			refusal = err
			return nil
		}
		return err
	})
	return errors.Join(refusal, err)
}
