package log

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	// MaxValue is the size limit of a message in either log.
	MaxValue = 32 << 20
	// Slack is the room above MaxValue that lets a dead letter wrap a message of the largest size.
	Slack = 1 << 20
)

const (
	// fetchBytes is roughly the most that one Fetch returns.
	fetchBytes = 512 << 10
	// fetchWait is how long a Fetch at the end of a partition waits for a message.
	fetchWait = 250 * time.Millisecond
)

// A Message is an entry in a partition. The log sets Offset and Time.
type Message struct {
	Key, Value []byte
	// Route, if set, chooses the partition in place of Key. It is not stored.
	Route []byte
	// Note is a short text that is stored beside the value. On Kafka it is a header.
	Note   string
	Offset int64
	Time   time.Time
	// Partition and Origin are for the reader to fill in, and the log does not store them.
	Partition int
	Origin    string
}

// Settings say how a Kafka topic is made, and what an existing one must be like. The embedded log ignores them.
type Settings struct {
	// Partitions is the number of partitions of a new topic.
	Partitions int
	// Retention is how long the caller means to keep a message before it cuts it. Zero means for ever.
	// Whatever its value, the brokers are asked to drop nothing by themselves.
	Retention time.Duration
	// Compact says that only the last message with each key is needed.
	Compact bool
	// Essential marks a topic from which state is rebuilt, so that it must never lose a message.
	Essential bool
	// Ordered marks a topic whose messages must have one order, so that it must have one partition.
	Ordered bool
	// Public marks a topic that other programs write to, whose clocks must have no say in the order of arrival.
	Public bool
}

// A Range is the offsets that a partition holds, from First up to but not including End.
// On Kafka, End is before the first message of any transaction that is still open.
type Range struct{ First, End int64 }

// ErrOutOfRange is the error of a Fetch outside a partition's range.
var ErrOutOfRange = errors.New("the offset is outside the partition")

// ErrTooLarge is the error of an Append with a message that the topic can never hold.
var ErrTooLarge = errors.New("a message is too large")

// NotCommitted stands for the offset of a group that has never committed in a partition.
const NotCommitted = -1

// A Session is the period during which a member of a group owns some partitions of a topic.
type Session struct {
	// Claims maps each partition that the member owns to the group's committed offset there.
	Claims map[int]int64
	// Commit records that the group has finished with every message before an offset.
	Commit func(partition int, offset int64) error
}

// A Log is a set of topics. It is safe for concurrent use.
type Log interface {
	// ID identifies the log. It is the same whenever the same log is opened.
	ID() string
	// Create makes a topic, or checks the topic that exists and lifts the limits that nobody chose for it.
	// If the topic would lose messages, the error names the cure, and Refused accepts it.
	Create(ctx context.Context, topic string, s Settings) error
	// Cut drops the messages before an offset in each partition of a topic. It leaves alone a partition for which
	// before has no offset or a negative one, and it does nothing if there is no such topic.
	Cut(ctx context.Context, topic string, before []int64) error
	// Size returns roughly how many bytes one copy of a topic takes on disk. Known is false if the log will not say.
	Size(ctx context.Context, topic string) (bytes int64, known bool, err error)
	// Append returns once the messages are durable. Messages with the same key stay in order.
	// It fails with ErrTooLarge only if one message alone is too large. Others may have been written by then.
	Append(ctx context.Context, topic string, messages []Message) error
	// Ranges returns the range of each partition, or nil if there is no such topic.
	Ranges(ctx context.Context, topic string) ([]Range, error)
	// Fetch returns the messages from an offset on, and the offset to fetch next.
	// At the end of a partition it waits briefly, and may return no messages. Where offsets hold no messages,
	// as after compaction or an aborted transaction, it may return none and still move the offset on.
	Fetch(ctx context.Context, topic string, partition int, offset int64) ([]Message, int64, error)
	// Join makes the caller a member of a group, and calls work for each of its sessions until ctx ends or work
	// fails. The context of work ends with the session, but work may still commit until it returns.
	Join(ctx context.Context, group, topic string, work func(context.Context, Session) error) error
	// JoinAlone is like Join, but one member owns all the partitions while the other members stand by.
	JoinAlone(ctx context.Context, group, topic string, work func(context.Context, Session) error) error
	// Group returns a group's committed offset in each partition, and whether the group has a member.
	// It writes nothing, and returns no offsets if there is no such topic.
	Group(ctx context.Context, group, topic string) (committed []int64, active bool, err error)
	// Close releases the log's files and connections.
	Close() error
}

func checkSizes(topic string, messages []Message) error {
	for _, m := range messages {
		if len(m.Key)+len(m.Value) > MaxValue+Slack {
			return fmt.Errorf("%w for %s: it has %d bytes and the limit is %d",
				ErrTooLarge, topic, len(m.Value), MaxValue)
		}
	}
	return nil
}

// Seek returns the offset of the first message within a range that was appended at or after a time, or the end of
// the range if there is no such message. It is a binary search, so it assumes that times grow with offsets.
func Seek(ctx context.Context, log Log, topic string, partition int, within Range, since time.Time) (int64, error) {
	for within.First < within.End {
		middle := within.First + (within.End-within.First)/2
		messages, err := fetchSome(ctx, log, topic, partition, Range{First: middle, End: within.End})
		if err != nil {
			return 0, err
		}
		if len(messages) > 0 && messages[0].Time.Before(since) {
			// Compaction leaves gaps, so the message may lie well past the middle.
			within.First = min(messages[0].Offset+1, within.End)
		} else {
			within.End = middle
		}
	}
	return within.First, nil
}

// fetchSome returns the first messages from the start of a range on. It steps over offsets that hold no messages.
func fetchSome(ctx context.Context, log Log, topic string, partition int, within Range) ([]Message, error) {
	for {
		messages, next, err := log.Fetch(ctx, topic, partition, within.First)
		if err != nil || len(messages) > 0 || next == within.First || next >= within.End {
			return messages, err
		}
		within.First = next
	}
}

// NeverRead counts the offsets at the start of a partition that brokers dropped by themselves before any group had
// finished with them. What Cut removed does not count, so the count is always zero on the embedded log.
func NeverRead(ctx context.Context, log Log, topic string, partition int) (int64, error) {
	if l, ok := log.(*kafkaLog); ok {
		return l.mirror.neverRead(ctx, topic, partition)
	}
	return 0, nil
}
