package engine

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"ensue/internal/log"
	"ensue/internal/store"
	"ensue/internal/sys"
	"ensue/schemas"
	"ensue/stages"
)

// A cursor reads every partition of a topic, outside any consumer group.
type cursor struct {
	*shared
	topic string
	// offsets has the next offset of each partition. A partition that it lacks is read from its start.
	offsets []int64
	// apply is called for one partition at a time, once offsets has moved past the messages.
	apply func(partition int, messages []log.Message) error
	// seen, if set, is told of each message that has been applied.
	seen func(log.Message)
}

func (s *shared) cursor(topic string, offsets []int64, apply func(int, []log.Message) error) *cursor {
	return &cursor{shared: s, topic: topic, offsets: offsets, apply: apply}
}

// feedCursor returns a cursor that keeps a stage's store up with a topic, from the place that the store has.
func (s *shared) feedCursor(feed stages.Feed) (*cursor, error) {
	c := s.cursor(feed.Topic, nil, nil)
	if feed.Place != nil {
		if err := store.Decode(feed.Place, &c.offsets); err != nil {
			return nil, err
		}
	}
	c.apply = func(_ int, messages []log.Message) error {
		records, err := decodeValid(feed.Topic, feed.Type, messages)
		if err != nil {
			return err
		}
		place, err := store.Encode(c.offsets)
		if err != nil {
			return err
		}
		return feed.Apply(records, place)
	}
	return c, nil
}

// seekLast moves the cursor to the last n messages of each partition.
func (c *cursor) seekLast(ctx context.Context, n int64) error {
	ranges, err := c.ranges(ctx, c.topic)
	c.offsets = nil
	for _, r := range ranges {
		c.offsets = append(c.offsets, max(r.First, r.End-n))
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
		cancel()
		if err != nil && !errors.Is(err, ended) {
			return err
		}
	}
	return nil
}

func (c *cursor) read(ctx context.Context, forever bool) error {
	ranges, err := c.ranges(ctx, c.topic)
	if err != nil {
		return err
	}
	if forever && len(ranges) == 0 {
		// The topic may yet be made.
		return sys.Sleep(ctx, time.Second)
	}
	for len(c.offsets) < len(ranges) {
		c.offsets = append(c.offsets, ranges[len(c.offsets)].First)
	}
	var applying sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	for partition, held := range ranges {
		offset := c.offsets[partition]
		// Expiry and pruning do not wait for a cursor, so it has lost only what a reader with no place would have.
		if offset < held.First {
			offset = log.NotCommitted
		}
		// An offset past the end is fetched once too, so that it is put right.
		misplaced := offset > held.End
		group.Go(func() error {
			for forever || misplaced || offset < held.End {
				next, err := c.step(ctx, &applying, partition, offset)
				if err != nil {
					return err
				}
				offset, misplaced = next, false
			}
			return nil
		})
	}
	return group.Wait()
}

// step applies one fetch of a partition, and returns the offset to fetch next.
func (c *cursor) step(ctx context.Context, applying *sync.Mutex, partition int, offset int64) (int64, error) {
	messages, next, err := c.fetch(ctx, c.topic, partition, offset)
	if err != nil {
		return offset, err
	}
	if next != offset {
		applying.Lock()
		defer applying.Unlock()
		c.offsets[partition] = next
		// A dead letter that is tried again for one stage has been on the topic before.
		messages = slices.DeleteFunc(messages, func(m log.Message) bool { return m.Note != "" })
		if err := c.apply(partition, messages); err != nil {
			return next, err
		}
		if c.seen != nil {
			for _, m := range messages {
				c.seen(m)
			}
		}
	}
	return next, ctx.Err()
}

// errEnough is what a visitor returns to end a scan early.
var errEnough = errors.New("the scan has found enough")

// scan gives visit each record of a topic from some offsets on. With no offsets, it reads the whole topic.
func scan[R schemas.Record](
	ctx context.Context, s *shared, topic string, from []int64, visit func(R, log.Message) error,
) error {
	c := s.cursor(topic, from, func(_ int, messages []log.Message) error { return decodeEach(topic, messages, visit) })
	if err := c.catchUp(ctx); !errors.Is(err, errEnough) {
		return err
	}
	return nil
}
