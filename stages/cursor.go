package stages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/vmihailenco/msgpack/v5"
	"golang.org/x/sync/errgroup"

	topics "ensue/internal/log"
	"ensue/internal/sys"
)

// patience is how long the log may go on failing. It outlasts a broker's restart.
const patience = 2 * time.Minute

// retry calls f until it succeeds, ctx ends or patience runs out.
func retry(ctx context.Context, what string, f func() error) error {
	start := time.Now()
	for wait := 50 * time.Millisecond; ; wait = min(2*wait, 5*time.Second) {
		err := f()
		if err != nil && ctx.Err() == nil {
			logErrors.Add(1)
		}
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case time.Since(start) > patience:
			return fmt.Errorf("%s: %w", what, err)
		case wait > time.Second:
			slog.Warn("cannot "+what+"; trying again", "error", err)
		}
		if err := sys.Sleep(ctx, wait); err != nil {
			return err
		}
	}
}

func rangesOf(ctx context.Context, log topics.Log, topic string) (ranges []topics.Range, err error) {
	err = retry(ctx, "read the offsets of "+topic, func() error {
		ranges, err = log.Ranges(ctx, topic)
		return err
	})
	return ranges, err
}

// fetch returns the messages from an offset. If that is outside the partition,
// it moves to the partition's start, and warns unless the offset was NotCommitted.
func fetch(ctx context.Context, log topics.Log, topic string, partition int, offset int64) (messages []topics.Message, next int64, err error) {
	err = retry(ctx, "read "+topic, func() error {
		if messages, next, err = log.Fetch(ctx, topic, partition, offset); !errors.Is(err, topics.ErrOutOfRange) {
			return err
		}
		ranges, err := log.Ranges(ctx, topic)
		if err != nil || partition >= len(ranges) {
			return errors.Join(err, topics.ErrOutOfRange)
		}
		if next = ranges[partition].First; offset != topics.NotCommitted {
			slog.Warn("the topic has lost messages or was made anew; reading from its start", "topic", topic, "partition", partition, "offset", offset, "start", next)
		}
		return nil
	})
	return messages, next, err
}

// A cursor reads every partition of a topic, outside any group.
type cursor struct {
	log   topics.Log
	topic string
	// at has the next offset of each partition. Those it lacks are read from their start.
	at []int64
	// apply is called for one partition at a time, which partition names, once at has moved past the messages.
	apply     func([]topics.Message) error
	partition int
}

// skip moves the cursor to the end of the topic.
func (c *cursor) skip(ctx context.Context) error {
	ranges, err := rangesOf(ctx, c.log, c.topic)
	c.at = nil
	for _, r := range ranges {
		c.at = append(c.at, r.End)
	}
	return err
}

// catchUp reads what the topic holds now.
func (c *cursor) catchUp(ctx context.Context) error { return c.read(ctx, false) }

// follow reads until ctx ends, and then returns nil.
func (c *cursor) follow(ctx context.Context) error {
	for ctx.Err() == nil {
		// Starting afresh now and then finds partitions that have been added.
		turn, cancel := context.WithTimeout(ctx, 5*time.Minute)
		err := c.read(turn, true)
		ended := turn.Err()
		if cancel(); err != nil && !errors.Is(err, ended) {
			return err
		}
	}
	return nil
}

func (c *cursor) read(ctx context.Context, forever bool) error {
	ranges, err := rangesOf(ctx, c.log, c.topic)
	if err != nil {
		return err
	}
	for len(c.at) < len(ranges) {
		c.at = append(c.at, ranges[len(c.at)].First)
	}
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	for p, r := range ranges {
		offset := c.at[p]
		group.Go(func() error {
			// An offset past the end is fetched too, so that it is put right.
			for first := true; forever || offset < r.End || first && offset > r.End; first = false {
				messages, next, err := fetch(ctx, c.log, c.topic, p, offset)
				if err == nil && next != offset {
					mu.Lock()
					c.partition, c.at[p], offset = p, next, next
					// What is tried again for one stage has been here before.
					err = c.apply(slices.DeleteFunc(messages, func(m topics.Message) bool { return m.Note != "" }))
					mu.Unlock()
				}
				if err != nil || ctx.Err() != nil {
					return cmp.Or(err, ctx.Err())
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// mark returns the cursor's place, for a view to store with what it has read.
func (c *cursor) mark() []byte {
	// A list of numbers always encodes.
	mark, _ := msgpack.Marshal(c.at)
	return mark
}

func (c *cursor) resume(mark []byte, err error) error {
	if mark == nil {
		return err
	}
	return msgpack.Unmarshal(mark, &c.at)
}
