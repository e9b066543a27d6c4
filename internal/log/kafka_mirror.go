package log

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// mirrorTopic holds a copy of each group's committed offsets.
	mirrorTopic = "group-offsets"
	// mirrorFormat is the version of a mark's fields.
	mirrorFormat = 1
	// mirrorSegment is how soon the brokers may compact the marks, which keeps the topic quick to read.
	mirrorSegment = 6 * time.Hour
	// cutter stands for a group in a mark that says how far Cut has removed a partition's messages.
	cutter = ""
)

// A place is a group's seat in one partition.
type place struct {
	Group     string `json:"group"`
	Topic     string `json:"topic"`
	Partition int    `json:"partition"`
}

// A mark is a message of the mirror. It says that a group had finished with a partition up to an offset.
type mark struct {
	Format int `json:"format"`
	place
	// TopicID tells whether the topic has been made anew since.
	TopicID string `json:"topic_id"`
	Offset  int64  `json:"offset"`
}

// A mirror keeps the offsets of groups on a compacted topic, because Kafka forgets those of a group that has been idle
// for a week. A mark is written only after its commit, so it may be behind the group but is never ahead. It counts
// only where the brokers have no offset, so an offset that an operator has reset wins.
type mirror struct {
	log *kafkaLog
	// absent says that the cluster would not have the topic.
	absent atomic.Bool

	// turn guards the fields below. Unlike a mutex, it can be waited for with a context.
	turn *semaphore.Weighted
	// prepared says that the topic has been made or checked.
	prepared bool
	// marks has the latest mark of each place, among the topic's messages before next.
	marks map[place]mark
	next  int64
}

func newMirror(l *kafkaLog) *mirror {
	return &mirror{log: l, turn: semaphore.NewWeighted(1), marks: map[place]mark{}}
}

// prepare makes the mirror's topic. A pipeline whose user may not have that topic goes on without it.
func (m *mirror) prepare(ctx context.Context) error {
	if err := m.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer m.turn.Release(1)
	if m.prepared {
		return nil
	}
	err := m.log.Create(ctx, mirrorTopic, Settings{Partitions: 1, Compact: true, Essential: true, Ordered: true})
	if Refused(err) && !errors.Is(err, errUnfit) {
		m.absent.Store(true)
		m.warn(err)
		err = nil
	}
	m.prepared = err == nil
	return err
}

func (m *mirror) warn(err error) {
	if m.log.firstTime(mirrorTopic) {
		slog.Warn("cannot keep a copy of the offsets, which Kafka forgets when a stage has been stopped for a week; "+
			"make the topic with one partition and cleanup.policy=compact, and grant Read and Write on it",
			"topic", m.log.Prefix+mirrorTopic, "error", err)
	}
}

// write stores a group's offsets in some partitions of a topic. The mirror must have been prepared.
func (m *mirror) write(ctx context.Context, group, topic, topicID string, offsets map[int]int64) error {
	if m.absent.Load() || len(offsets) == 0 {
		return nil
	}
	var messages []Message
	for partition, offset := range offsets {
		at := place{Group: group, Topic: topic, Partition: partition}
		value, err := json.Marshal(mark{Format: mirrorFormat, place: at, TopicID: topicID, Offset: offset})
		if err != nil {
			return err
		}
		messages = append(messages, Message{Key: fmt.Appendf(nil, "%s/%s/%d", group, topic, partition), Value: value})
	}
	err := m.log.Append(ctx, mirrorTopic, messages)
	if denied(err) {
		m.warn(err)
		return nil
	}
	return err
}

// noteCuts records where a topic is about to be cut, so that nobody takes the missing messages for a loss.
func (m *mirror) noteCuts(ctx context.Context, topic string, cuts map[int]int64) error {
	if err := m.prepare(ctx); err != nil {
		return err
	}
	id, err := m.log.identity(ctx, topic)
	if err != nil {
		return err
	}
	return m.write(ctx, cutter, topic, id, cuts)
}

// read returns the latest marks of the places that wanted accepts. It needs no topic, and writes nothing.
func (m *mirror) read(ctx context.Context, wanted func(place) bool) ([]mark, error) {
	if err := m.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer m.turn.Release(1)
	if err := m.catchUp(ctx); err != nil && !denied(err) {
		return nil, fmt.Errorf("read %s: %w", m.log.Prefix+mirrorTopic, err)
	}
	var found []mark
	for at, latest := range m.marks {
		if wanted(at) {
			found = append(found, latest)
		}
	}
	return found, nil
}

// catchUp reads the marks that have been written since it last ran. The caller holds the turn.
func (m *mirror) catchUp(ctx context.Context) error {
	ranges, err := m.log.Ranges(ctx, mirrorTopic)
	if err != nil || ranges == nil {
		return err
	}
	held := ranges[0]
	if m.next < held.First || m.next > held.End {
		clear(m.marks)
		m.next = held.First
	}
	for m.next < held.End {
		messages, next, err := m.log.Fetch(ctx, mirrorTopic, 0, m.next)
		if err != nil {
			return err
		}
		for _, message := range messages {
			var latest mark
			if json.Unmarshal(message.Value, &latest) == nil && latest.Format == mirrorFormat && latest.Partition >= 0 {
				m.marks[latest.place] = latest
			}
		}
		m.next = next
	}
	return nil
}

// current returns the marks of a topic that wanted accepts. A mark from before the topic was made anew comes back with
// the offset zero: its group is not new, and has read nothing of the present topic.
func (m *mirror) current(ctx context.Context, topic string, wanted func(place) bool) ([]mark, error) {
	marks, err := m.read(ctx, func(at place) bool { return at.Topic == topic && wanted(at) })
	if err != nil || len(marks) == 0 {
		return nil, err
	}
	id, err := m.log.identity(ctx, topic)
	if err != nil {
		return nil, err
	}
	ranges, err := m.log.Ranges(ctx, topic)
	if err != nil {
		return nil, err
	}
	for i, old := range marks {
		// On brokers that give topics no ID, an offset past the end is the only sign.
		pastEnd := old.Partition < len(ranges) && old.Offset > ranges[old.Partition].End
		if old.TopicID != id || pastEnd {
			marks[i].Offset = 0
		}
	}
	return marks, nil
}

// offsets returns the offset from which a group must go on in each partition that has a mark of the group.
func (m *mirror) offsets(ctx context.Context, group, topic string) (map[int]int64, error) {
	marks, err := m.current(ctx, topic, func(at place) bool { return at.Group == group })
	offsets := map[int]int64{}
	for _, latest := range marks {
		offsets[latest.Partition] = latest.Offset
	}
	return offsets, err
}

// neverRead implements NeverRead.
func (m *mirror) neverRead(ctx context.Context, topic string, partition int) (int64, error) {
	// A cut is marked before it is made, so the range must be read before the marks.
	ranges, err := m.log.Ranges(ctx, topic)
	if err != nil || partition >= len(ranges) || ranges[partition].First == 0 || m.absent.Load() {
		return 0, err
	}
	marks, err := m.current(ctx, topic, func(at place) bool { return at.Partition == partition })
	var finished int64
	for _, latest := range marks {
		finished = max(finished, latest.Offset)
	}
	return max(ranges[partition].First-finished, 0), err
}
