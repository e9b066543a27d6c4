package log

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/vmihailenco/msgpack/v5"

	"ensue/internal/store"
)

// embeddedFormat is the version of this layout of keys:
//
//	id                   the ID of the log
//	t/TOPIC              the topic's end offset
//	f/TOPIC              the topic's first offset, if that is not 0
//	m/TOPIC/OFFSET       an entry
//	g/GROUP/TOPIC        a committed offset
//
// An offset is eight bytes, big-endian, so that entries sort in order. A topic has one partition.
const embeddedFormat = 1

const (
	idKey      = "id"
	offsetSize = 8
)

func endKey(topic string) []byte              { return []byte("t/" + topic) }
func firstKey(topic string) []byte            { return []byte("f/" + topic) }
func committedKey(group, topic string) []byte { return []byte("g/" + group + "/" + topic) }

func entryKey(topic string, offset int64) []byte {
	return binary.BigEndian.AppendUint64([]byte("m/"+topic+"/"), uint64(offset))
}

// entryBounds returns the bounds of the keys of a topic's entries within a range.
func entryBounds(topic string, within Range) *pebble.IterOptions {
	return &pebble.IterOptions{LowerBound: entryKey(topic, within.First), UpperBound: entryKey(topic, within.End)}
}

func encodeOffset(offset int64) []byte {
	return binary.BigEndian.AppendUint64(nil, uint64(offset))
}

// An entry is the stored form of a Message.
type entry struct {
	Key   []byte    `msgpack:"key"`
	Value []byte    `msgpack:"value"`
	Time  time.Time `msgpack:"time"`
	Note  string    `msgpack:"note,omitempty"`
}

// A disk is the database of the embedded log. Only one process has it open at a time.
type disk struct {
	db *pebble.DB
	id string

	mu sync.Mutex
	// topics caches the topics that have been used since the disk was opened.
	topics map[string]*topic
}

// A topic is the state in memory of one topic of a disk.
type topic struct {
	// mu is locked throughout an append, so that only durable messages lie before held.End.
	mu   sync.Mutex
	held Range
	// grown is closed and replaced when held.End moves, which wakes the fetches that wait at the end.
	grown chan struct{}
}

func (t *topic) state() (held Range, grown <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.held, t.grown
}

var errNoTopic = errors.New("there is no such topic")

func openDisk(dir string) (*disk, error) {
	db, err := store.OpenLog(dir, embeddedFormat)
	if err != nil {
		return nil, err
	}
	id, err := ensureID(db)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &disk{db: db, id: id, topics: map[string]*topic{}}, nil
}

// ensureID returns the ID of a log. It gives a new log a random ID.
func ensureID(db *pebble.DB) (string, error) {
	stored, err := store.Get(db, []byte(idKey))
	if err != nil || stored != nil {
		return string(stored), err
	}
	id := "embedded-" + rand.Text()
	err = db.Set([]byte(idKey), []byte(id), pebble.Sync)
	if errors.Is(err, pebble.ErrReadOnly) {
		// A reader has come upon a log that is still being made.
		return "", store.ErrAbsent
	}
	return id, err
}

// readOffset returns the offset under a key, or fallback if the key holds no offset.
func (d *disk) readOffset(key []byte, fallback int64) (int64, error) {
	value, err := store.Get(d.db, key)
	if err != nil || len(value) != offsetSize {
		return fallback, err
	}
	return int64(binary.BigEndian.Uint64(value)), nil
}

// topic returns the state of a topic, or errNoTopic.
func (d *disk) topic(name string) (*topic, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.loadTopic(name)
}

// loadTopic is topic for a caller that holds d.mu.
func (d *disk) loadTopic(name string) (*topic, error) {
	if t := d.topics[name]; t != nil {
		return t, nil
	}
	const missing = -1
	end, err := d.readOffset(endKey(name), missing)
	if err != nil {
		return nil, err
	}
	if end == missing {
		return nil, fmt.Errorf("%s: %w", name, errNoTopic)
	}
	first, err := d.readOffset(firstKey(name), 0)
	if err != nil {
		return nil, err
	}
	t := &topic{held: Range{First: first, End: end}, grown: make(chan struct{})}
	d.topics[name] = t
	return t, nil
}

// create makes an empty topic, unless the topic exists.
func (d *disk) create(name string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, err := d.loadTopic(name); !errors.Is(err, errNoTopic) {
		return err
	}
	return d.db.Set(endKey(name), encodeOffset(0), pebble.Sync)
}

func (d *disk) append(name string, messages []Message) error {
	t, err := d.topic(name)
	if err != nil {
		return err
	}
	if len(messages) == 0 {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := d.writeEntries(name, t.held.End, messages); err != nil {
		return err
	}
	t.held.End += int64(len(messages))
	close(t.grown)
	t.grown = make(chan struct{})
	return nil
}

// writeEntries durably stores messages at the end of a topic, together with the topic's new end.
func (d *disk) writeEntries(name string, end int64, messages []Message) error {
	// Every record passes through here and nothing is read back, so this batch does without store.Update's index.
	batch := d.db.NewBatch()
	defer batch.Close()
	for _, m := range messages {
		value, err := msgpack.Marshal(entry{Key: m.Key, Value: m.Value, Time: time.Now(), Note: m.Note})
		if err != nil {
			return err
		}
		if err := batch.Set(entryKey(name, end), value, nil); err != nil {
			return err
		}
		end++
	}
	if err := batch.Set(endKey(name), encodeOffset(end), nil); err != nil {
		return err
	}
	return batch.Commit(pebble.Sync)
}

func (d *disk) ranges(name string) ([]Range, error) {
	t, err := d.topic(name)
	if errors.Is(err, errNoTopic) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	held, _ := t.state()
	return []Range{held}, nil
}

// fetch returns messages with consecutive offsets from the given offset on. At the end of the topic it waits up to
// fetchWait for an append.
func (d *disk) fetch(ctx context.Context, name string, offset int64) ([]Message, error) {
	t, err := d.topic(name)
	if err != nil {
		return nil, err
	}
	if held, grown := t.state(); offset == held.End {
		select {
		case <-grown:
		case <-time.After(fetchWait):
			return nil, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	it, err := d.entriesFrom(t, name, offset)
	if err != nil {
		return nil, err
	}
	messages, err := readEntries(it, offset)
	if err := errors.Join(err, it.Close()); err != nil {
		return nil, err
	}
	return messages, nil
}

// entriesFrom returns an iterator over a topic's entries from an offset on. It holds the topic's lock, so that nothing
// expires between the check of the offset and the making of the iterator.
func (d *disk) entriesFrom(t *topic, name string, offset int64) (*pebble.Iterator, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if offset < t.held.First || offset >= t.held.End {
		return nil, ErrOutOfRange
	}
	return d.db.NewIter(entryBounds(name, Range{First: offset, End: t.held.End}))
}

// readEntries decodes about fetchBytes of entries, the first of which has the given offset.
func readEntries(it *pebble.Iterator, offset int64) ([]Message, error) {
	var messages []Message
	size := 0
	for ok := it.First(); ok && size < fetchBytes; ok = it.Next() {
		var e entry
		if err := msgpack.Unmarshal(it.Value(), &e); err != nil {
			return nil, err
		}
		messages = append(messages, Message{Key: e.Key, Value: e.Value, Note: e.Note, Offset: offset, Time: e.Time})
		size += len(it.Value())
		offset++
	}
	return messages, nil
}

// cut drops the messages before an offset, and returns once their space is free.
func (d *disk) cut(ctx context.Context, name string, offset int64) error {
	t, err := d.topic(name)
	if err != nil {
		return err
	}
	dropped, err := d.dropEntries(t, name, offset)
	if err != nil || dropped == nil {
		return err
	}
	// Left to itself, pebble frees the space only when later writes happen to merge these files.
	return d.db.Compact(ctx, dropped.LowerBound, dropped.UpperBound, false)
}

// dropEntries moves the start of a topic. It returns the bounds of the keys that are gone, or nil if none are.
func (d *disk) dropEntries(t *topic, name string, offset int64) (*pebble.IterOptions, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	offset = min(offset, t.held.End)
	if offset <= t.held.First {
		return nil, nil
	}
	dropped := entryBounds(name, Range{End: offset})
	err := store.Update(d.db, pebble.Sync, func(b *store.Batch) {
		b.DeleteRange(dropped)
		b.Set(firstKey(name), encodeOffset(offset))
	})
	if err != nil {
		return nil, err
	}
	t.held.First = offset
	return dropped, nil
}

// size estimates the bytes of a topic's entries on disk. It leaves out those that pebble has not flushed yet.
func (d *disk) size(name string) (int64, error) {
	ranges, err := d.ranges(name)
	if err != nil || ranges == nil {
		return 0, err
	}
	bounds := entryBounds(name, ranges[onlyPartition])
	bytes, err := d.db.EstimateDiskUsage(bounds.LowerBound, bounds.UpperBound)
	return int64(bytes), err
}

func (d *disk) commit(group, topic string, offset int64) error {
	return d.db.Set(committedKey(group, topic), encodeOffset(offset), pebble.Sync)
}

func (d *disk) committed(group, topic string) (int64, error) {
	return d.readOffset(committedKey(group, topic), NotCommitted)
}
