package topics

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

// The keys of the embedded log are
//
//	id                   its ID
//	t/TOPIC              the topic's end
//	m/TOPIC/OFFSET       an entry
//	g/GROUP/TOPIC        a committed offset
//
// where an offset is eight bytes, big end first. A topic has one partition.
const embeddedFormat = 1

type entry struct {
	Key   []byte    `msgpack:"key"`
	Value []byte    `msgpack:"value"`
	Time  time.Time `msgpack:"time"`
}

type embedded struct {
	db *pebble.DB
	id string

	mu     sync.Mutex
	topics map[string]*topic
	groups map[string]chan struct{}
}

type topic struct {
	// mu is held through an append, so that only durable messages lie before end.
	mu  sync.Mutex
	end int64
	// grown is closed and replaced when end moves.
	grown chan struct{}
}

// OpenEmbedded opens or makes the log in a folder. One process may have it open.
func OpenEmbedded(dir string) (Log, error) {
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
	return &embedded{db: db, id: string(id), topics: map[string]*topic{}, groups: map[string]chan struct{}{}}, nil
}

func withOffset(prefix string, offset int64) []byte {
	return binary.BigEndian.AppendUint64([]byte(prefix), uint64(offset))
}

// offset returns the offset under a key, or -1.
func (l *embedded) offset(key string) (int64, error) {
	value, err := store.Get(l.db, []byte(key))
	if len(value) != 8 {
		return -1, err
	}
	return int64(binary.BigEndian.Uint64(value)), nil
}

var errNoTopic = errors.New("there is no such topic")

func (l *embedded) topic(name string, create bool) (*topic, error) {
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
	if err != nil {
		return nil, err
	}
	l.topics[name] = &topic{end: end, grown: make(chan struct{})}
	return l.topics[name], nil
}

func (t *topic) state() (end int64, grown <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.end, t.grown
}

func (l *embedded) ID() string   { return l.id }
func (l *embedded) Close() error { return l.db.Close() }

func (l *embedded) Create(_ context.Context, name string, _ bool) error {
	_, err := l.topic(name, true)
	return err
}

func (l *embedded) Append(_ context.Context, name string, messages []Message) error {
	t, err := l.topic(name, false)
	if err := errors.Join(err, checkSizes(messages)); err != nil || len(messages) == 0 {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	batch, end := l.db.NewBatch(), t.end
	defer batch.Close()
	for _, m := range messages {
		value, err := msgpack.Marshal(entry{m.Key, m.Value, time.Now()})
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
	t.end, t.grown = end, make(chan struct{})
	return nil
}

func (l *embedded) Ranges(_ context.Context, name string) ([]Range, error) {
	t, err := l.topic(name, false)
	if errors.Is(err, errNoTopic) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	end, _ := t.state()
	return []Range{{0, end}}, nil
}

func (l *embedded) Fetch(ctx context.Context, name string, _ int, offset int64) ([]Message, int64, error) {
	t, err := l.topic(name, false)
	if err != nil {
		return nil, offset, err
	}
	end, grown := t.state()
	if offset < 0 || offset > end {
		return nil, offset, ErrOutOfRange
	}
	if offset == end {
		select {
		case <-grown:
			end, _ = t.state()
		case <-time.After(fetchWait):
			return nil, offset, nil
		case <-ctx.Done():
			return nil, offset, ctx.Err()
		}
	}
	it, err := l.db.NewIter(&pebble.IterOptions{LowerBound: withOffset("m/"+name+"/", offset), UpperBound: withOffset("m/"+name+"/", end)})
	if err != nil {
		return nil, offset, err
	}
	var messages []Message
	for size, ok := 0, it.First(); ok && size < fetchBytes && err == nil; ok = it.Next() {
		var e entry
		err = msgpack.Unmarshal(it.Value(), &e)
		messages, size = append(messages, Message{e.Key, e.Value, offset + int64(len(messages)), e.Time}), size+len(it.Value())
	}
	if err := errors.Join(err, it.Close()); err != nil {
		return nil, offset, err
	}
	return messages, offset + int64(len(messages)), nil
}

// seat is full while a group has a member at work.
func (l *embedded) seat(group string) chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.groups[group] == nil {
		l.groups[group] = make(chan struct{}, 1)
	}
	return l.groups[group]
}

func (l *embedded) Join(ctx context.Context, group, name string, work func(context.Context, Session) error) error {
	select {
	case l.seat(group) <- struct{}{}:
		defer func() { <-l.seat(group) }()
	case <-ctx.Done():
		return nil
	}
	key := "g/" + group + "/" + name
	committed, err := l.offset(key)
	if err != nil {
		return err
	}
	return work(ctx, Session{map[int]int64{0: committed}, func(_ int, offset int64) error {
		return l.db.Set([]byte(key), withOffset("", offset), pebble.Sync)
	}})
}

func (l *embedded) Group(ctx context.Context, group, name string) ([]int64, bool, error) {
	if ranges, err := l.Ranges(ctx, name); ranges == nil {
		return nil, false, err
	}
	committed, err := l.offset("g/" + group + "/" + name)
	return []int64{committed}, len(l.seat(group)) > 0, err
}
