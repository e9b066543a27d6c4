// Package log holds the two logs that carry records between stages: one
// embedded in pebble, and Kafka.
package log

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// MaxValue is the size limit of a message in either log. A dead letter may add
// Slack to a message of that size.
const (
	MaxValue = 32 << 20
	Slack    = 1 << 20
)

// A Fetch returns about fetchBytes at most, and waits up to fetchWait for a first message.
const (
	fetchBytes = 512 << 10
	fetchWait  = 250 * time.Millisecond
)

// A Message is an entry in a partition. The log sets Offset and Time.
type Message struct {
	Key, Value []byte
	// Route, if set, chooses the partition in place of Key. It is not stored.
	Route []byte
	// Note travels beside the value.
	Note   string
	Offset int64
	Time   time.Time
}

// Settings are those of a new topic. The embedded log has no use for them.
type Settings struct {
	Partitions int
	// Retention is how long a message is kept. Zero is for ever.
	Retention time.Duration
	// Compact keeps only the last message with each key.
	Compact bool
}

// A Range is the offsets that a partition holds, from First up to End.
type Range struct{ First, End int64 }

// ErrOutOfRange is the error of a Fetch outside a partition's range.
var ErrOutOfRange = errors.New("the offset is outside the partition")

// NotCommitted is the offset of a group that has yet to commit one.
const NotCommitted = -1

// A Session is a member's turn with some partitions of a topic.
type Session struct {
	// Claims has the committed offset of each of them.
	Claims map[int]int64
	// Commit records that the group is done with all before an offset.
	Commit func(partition int, offset int64) error
}

// A Log is a set of topics. It is safe for concurrent use.
type Log interface {
	// ID is the same whenever the same log is opened.
	ID() string
	// Create makes a topic, unless it exists.
	Create(ctx context.Context, topic string, s Settings) error
	// Expire drops the messages from before a time, if the log does not do so by itself.
	Expire(ctx context.Context, topic string, before time.Time) error
	// Append returns once the messages are durable. Those with one key stay in order.
	Append(ctx context.Context, topic string, messages []Message) error
	// Ranges has an entry for each partition, and none if there is no such topic.
	Ranges(ctx context.Context, topic string) ([]Range, error)
	// Fetch returns the messages from an offset, and the offset to fetch next.
	// If there are none it waits briefly, and may return none.
	Fetch(ctx context.Context, topic string, partition int, offset int64) ([]Message, int64, error)
	// Join calls work for each session of a member, until ctx ends or work
	// fails. Work's context ends with its session, and it may commit until it returns.
	Join(ctx context.Context, group, topic string, work func(context.Context, Session) error) error
	// JoinAlone is like Join, but one member has all the partitions, and the others none.
	JoinAlone(ctx context.Context, group, topic string, work func(context.Context, Session) error) error
	// Group returns a group's committed offset in each partition, and whether it has a member.
	Group(ctx context.Context, group, topic string) (committed []int64, active bool, err error)
	Close() error
}

func checkSizes(messages []Message) error {
	for _, m := range messages {
		if len(m.Key)+len(m.Value) > MaxValue+Slack {
			return fmt.Errorf("a message has %d bytes and the limit is %d", len(m.Value), MaxValue)
		}
	}
	return nil
}

// Seek returns the offset of the first message of a partition from a time on, or else its end.
func Seek(ctx context.Context, log Log, topic string, partition int, within Range, since time.Time) (int64, error) {
	for within.First < within.End {
		middle := within.First + (within.End-within.First)/2
		messages, _, err := log.Fetch(ctx, topic, partition, middle)
		if err != nil {
			return 0, err
		} else if len(messages) > 0 && messages[0].Time.Before(since) {
			within.First = min(messages[0].Offset+1, within.End)
		} else {
			within.End = middle
		}
	}
	return within.First, nil
}
