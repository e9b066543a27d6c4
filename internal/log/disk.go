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

// The keys of a disk are
//
//	id                   its ID
//	t/TOPIC              the topic's end
//	f/TOPIC              its first offset, if that is not 0
//	m/TOPIC/OFFSET       an entry
//	g/GROUP/TOPIC        a committed offset
//
// where an offset is eight bytes, big end first. A topic has one partition.
const embeddedFormat = 1

type entry struct {
	Key   []byte    `msgpack:"key"`
	Value []byte    `msgpack:"value"`
	Time  time.Time `msgpack:"time"`
	Note  string    `msgpack:"note,omitempty"`
}

// A disk is the database of the embedded log. One process has it open.
type disk struct {
	db *pebble.DB
	id string

	mu     sync.Mutex
	topics map[string]*topic
}

type topic struct {
	// mu is held through an append, so that only durable messages lie before End.
	mu sync.Mutex
	Range
	// grown is closed and replaced when End moves.
	grown chan struct{}
}

func openDisk(dir string) (*disk, error) {
	db, err := store.Open(dir, embeddedFormat, false)
	if err != nil {
		return nil, err
	}
	id, err := store.Get(db, []byte("id"))
	if err == nil && id == nil {
		id = []byte("embedded-" + rand.Text())
		err = db.Set([]byte("id"), id, pebble.Sync)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &disk{db: db, id: string(id), topics: map[string]*topic{}}, nil
}

func withOffset(prefix string, offset int64) []byte {
	return binary.BigEndian.AppendUint64([]byte(prefix), uint64(offset))
}

// offset returns the offset under a key, or -1.
func (l *disk) offset(key string) (int64, error) {
	value, err := store.Get(l.db, []byte(key))
	if len(value) != 8 {
		return -1, err
	}
	return int64(binary.BigEndian.Uint64(value)), nil
}

var errNoTopic = errors.New("there is no such topic")

func (l *disk) topic(name string, create bool) (*topic, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if t := l.topics[name]; t != nil {
		return t, nil
	}
	end, err := l.offset("t/" + name)
	if err == nil && end < 0 {
		if !create {
			return nil, fmt.Errorf("%s: %w", name, errNoTopic)
		}
		end, err = 0, l.db.Set([]byte("t/"+name), withOffset("", 0), pebble.Sync)
	}
	first, unread := l.offset("f/" + name)
	if err := errors.Join(err, unread); err != nil {
		return nil, err
	}
	l.topics[name] = &topic{Range: Range{max(first, 0), end}, grown: make(chan struct{})}
	return l.topics[name], nil
}

func (t *topic) state() (held Range, grown <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.Range, t.grown
}

func (l *disk) append(name string, messages []Message) error {
	t, err := l.topic(name, false)
	if err := errors.Join(err, checkSizes(messages)); err != nil || len(messages) == 0 {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	batch, end := l.db.NewBatch(), t.End
	defer batch.Close()
	for _, m := range messages {
		value, err := msgpack.Marshal(entry{m.Key, m.Value, time.Now(), m.Note})
		if err := errors.Join(err, batch.Set(withOffset("m/"+name+"/", end), value, nil)); err != nil {
			return err
		}
		end++
	}
	if err := batch.Set([]byte("t/"+name), withOffset("", end), nil); err != nil {
		return err
	}
	if err := batch.Commit(pebble.Sync); err != nil {
		return err
	}
	close(t.grown)
	t.End, t.grown = end, make(chan struct{})
	return nil
}

func (l *disk) ranges(name string) ([]Range, error) {
	t, err := l.topic(name, false)
	if errors.Is(err, errNoTopic) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	held, _ := t.state()
	return []Range{held}, nil
}

func (l *disk) fetch(ctx context.Context, name string, offset int64) ([]Message, int64, error) {
	t, err := l.topic(name, false)
	if err != nil {
		return nil, offset, err
	}
	if held, grown := t.state(); offset == held.End {
		select {
		case <-grown:
		case <-time.After(fetchWait):
			return nil, offset, nil
		case <-ctx.Done():
			return nil, offset, ctx.Err()
		}
	}
	// The iterator is made under the lock, so that nothing expires in between.
	var it *pebble.Iterator
	t.mu.Lock()
	if err = ErrOutOfRange; t.First <= offset && offset < t.End {
		it, err = l.db.NewIter(&pebble.IterOptions{LowerBound: withOffset("m/"+name+"/", offset), UpperBound: withOffset("m/"+name+"/", t.End)})
	}
	t.mu.Unlock()
	if err != nil {
		return nil, offset, err
	}
	var messages []Message
	for size, ok := 0, it.First(); ok && size < fetchBytes && err == nil; ok = it.Next() {
		var e entry
		err = msgpack.Unmarshal(it.Value(), &e)
		messages, size = append(messages, Message{Key: e.Key, Value: e.Value, Note: e.Note, Offset: offset + int64(len(messages)), Time: e.Time}), size+len(it.Value())
	}
	if err := errors.Join(err, it.Close()); err != nil {
		return nil, offset, err
	}
	return messages, offset + int64(len(messages)), nil
}

// cut drops the messages before an offset.
func (l *disk) cut(name string, offset int64) error {
	t, err := l.topic(name, false)
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if offset = min(offset, t.End); offset <= t.First {
		return nil
	}
	batch := l.db.NewBatch()
	defer batch.Close()
	err = errors.Join(batch.DeleteRange(withOffset("m/"+name+"/", 0), withOffset("m/"+name+"/", offset), nil), batch.Set([]byte("f/"+name), withOffset("", offset), nil))
	if err == nil {
		err = batch.Commit(pebble.Sync)
	}
	if err == nil {
		t.First = offset
		// The space comes back only once the deletion has left memory.
		_, err = l.db.AsyncFlush()
	}
	return err
}

// A Request is one call to a disk. It and Reply are exported for net/rpc.
type Request struct {
	Op, Topic, Group string
	Offset           int64
	Messages         []Message
}

// A Reply is the result of a Request.
type Reply struct {
	ID         string
	Offset     int64
	Messages   []Message
	Ranges     []Range
	OutOfRange bool
}

const opID, opCreate, opAppend, opRanges, opFetch, opCut, opCommit, opCommitted = "id", "create", "append", "ranges", "fetch", "cut", "commit", "committed"

func (l *disk) do(ctx context.Context, r Request) (out Reply, err error) {
	switch r.Op {
	case opID:
		out.ID = l.id
	case opCreate:
		_, err = l.topic(r.Topic, true)
	case opAppend:
		err = l.append(r.Topic, r.Messages)
	case opRanges:
		out.Ranges, err = l.ranges(r.Topic)
	case opFetch:
		if out.Messages, out.Offset, err = l.fetch(ctx, r.Topic, r.Offset); errors.Is(err, ErrOutOfRange) {
			out.OutOfRange, err = true, nil
		}
	case opCut:
		err = l.cut(r.Topic, r.Offset)
	case opCommit:
		err = l.db.Set([]byte("g/"+r.Group+"/"+r.Topic), withOffset("", r.Offset), pebble.Sync)
	case opCommitted:
		out.Offset, err = l.offset("g/" + r.Group + "/" + r.Topic)
	default:
		err = fmt.Errorf("the ensue that has the log open cannot %s; upgrade it", r.Op)
	}
	return out, err
}
