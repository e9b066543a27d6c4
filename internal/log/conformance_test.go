package log

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"ensue/internal/log/logtest"
)

const (
	testTopic = "t"
	testGroup = "g"
)

// conform runs a test on each kind of log, after creating testTopic there.
// The function reopen closes the log, and returns it newly opened.
func conform(t *testing.T, test func(t *testing.T, log Log, reopen func() Log)) {
	logtest.Each(t, func(t *testing.T, brokers []string, prefix string) {
		dir := t.TempDir()
		open := func() Log {
			if brokers == nil {
				return openEmbedded(t, dir)
			}
			log, err := OpenKafka(t.Context(), KafkaOptions{Brokers: brokers, Prefix: prefix, Replication: 1})
			check(t, err)
			return log
		}
		log := open()
		reopen := func() Log {
			check(t, log.Close())
			log = open()
			return log
		}
		defer func() { check(t, log.Close()) }()
		check(t, log.Create(t.Context(), testTopic, Settings{Partitions: 3}))
		test(t, log, reopen)
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// readAll returns the messages of each partition of testTopic.
func readAll(t *testing.T, log Log) [][]Message {
	t.Helper()
	ranges, err := log.Ranges(t.Context(), testTopic)
	check(t, err)
	partitions := make([][]Message, len(ranges))
	for p, held := range ranges {
		for offset := held.First; offset < held.End; {
			messages, next, err := log.Fetch(t.Context(), testTopic, p, offset)
			check(t, err)
			partitions[p] = append(partitions[p], messages...)
			offset = next
		}
	}
	return partitions
}

// numbered returns messages with one key, whose values count from from up to but not including to.
func numbered(key string, from, to int) []Message {
	var messages []Message
	for i := from; i < to; i++ {
		messages = append(messages, Message{Key: []byte(key), Value: fmt.Append(nil, i)})
	}
	return messages
}

// appendAtOnce appends the numbered messages of several keys in small batches, with a goroutine for each key.
func appendAtOnce(t *testing.T, log Log, keys, from, to int) {
	var writers sync.WaitGroup
	for key := range keys {
		writers.Go(func() {
			for batch := range slices.Chunk(numbered(fmt.Sprint("key", key), from, to), 7) {
				if err := log.Append(t.Context(), testTopic, batch); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
}

func TestAKeyStaysInOrderAcrossWritersAndRestarts(t *testing.T) {
	const keys, rounds, perRound = 8, 2, 30
	conform(t, func(t *testing.T, log Log, reopen func() Log) {
		id := log.ID()
		start := time.Now().Add(-time.Second)
		for round := range rounds {
			appendAtOnce(t, log, keys, round*perRound, (round+1)*perRound)
			log = reopen()
			// Creating the topic again, with other settings, must change nothing.
			check(t, log.Create(t.Context(), testTopic, Settings{Partitions: 1}))
		}
		if log.ID() != id {
			t.Errorf("the ID changed from %s to %s", id, log.ID())
		}

		counts := map[string]int{}
		for _, partition := range readAll(t, log) {
			for i, m := range partition {
				if want := fmt.Sprint(counts[string(m.Key)]); string(m.Value) != want {
					t.Fatalf("message %d is %s=%s, want the value %s", i, m.Key, m.Value, want)
				}
				if m.Offset != int64(i) || m.Time.Before(start) {
					t.Fatalf("message %d has the offset %d and the time %v", i, m.Offset, m.Time)
				}
				counts[string(m.Key)]++
			}
		}
		if len(counts) != keys {
			t.Errorf("read %v, want %d keys", counts, keys)
		}
		for key, n := range counts {
			if n != rounds*perRound {
				t.Errorf("%s has %d messages, want %d", key, n, rounds*perRound)
			}
		}
	})
}

func TestFetch(t *testing.T) {
	const end = 10
	conform(t, func(t *testing.T, log Log, _ func() Log) {
		check(t, log.Append(t.Context(), testTopic, numbered("key", 0, end)))
		p := slices.IndexFunc(readAll(t, log), func(messages []Message) bool { return len(messages) > 0 })

		messages, _, err := log.Fetch(t.Context(), testTopic, p, 4)
		check(t, err)
		if len(messages) == 0 || string(messages[0].Value) != "4" {
			t.Errorf("from inside a batch: got %v, want the message 4 first", messages)
		}

		messages, next, err := log.Fetch(t.Context(), testTopic, p, end)
		check(t, err)
		if len(messages) > 0 || next != end {
			t.Errorf("at the end: got %v and the next offset %d", messages, next)
		}

		for _, offset := range []int64{NotCommitted, end + 1} {
			if _, _, err := log.Fetch(t.Context(), testTopic, p, offset); !errors.Is(err, ErrOutOfRange) {
				t.Errorf("at %d: got %v, want ErrOutOfRange", offset, err)
			}
		}
		if ranges, err := log.Ranges(t.Context(), "unknown"); ranges != nil || err != nil {
			t.Errorf("an unknown topic has the ranges %v and the error %v", ranges, err)
		}
	})
}

func TestSizeLimit(t *testing.T) {
	conform(t, func(t *testing.T, log Log, _ func() Log) {
		oversized := noise(0, MaxValue+Slack+1)
		batch := []Message{{Value: []byte("small")}, {Value: oversized}}
		if err := log.Append(t.Context(), testTopic, batch); !errors.Is(err, ErrTooLarge) {
			t.Errorf("a message over the limit gave %v, want ErrTooLarge", err)
		}
		largest := oversized[:MaxValue]
		check(t, log.Append(t.Context(), testTopic, []Message{{Key: []byte("key"), Value: largest}}))
		if got := slices.Concat(readAll(t, log)...); len(got) != 1 || !bytes.Equal(got[0].Value, largest) {
			t.Errorf("got %d messages, want only the largest that is allowed", len(got))
		}
	})
}

func TestCut(t *testing.T) {
	const end = 10
	conform(t, func(t *testing.T, log Log, _ func() Log) {
		check(t, log.Append(t.Context(), testTopic, numbered("key", 0, end)))
		all := readAll(t, log)
		p := slices.IndexFunc(all, func(messages []Message) bool { return len(messages) > 0 })
		steps := []struct{ before, first int64 }{{NotCommitted, 0}, {4, 4}, {2, 4}, {end + 1, end}}
		for _, step := range steps {
			check(t, log.Cut(t.Context(), testTopic, slices.Repeat([]int64{step.before}, len(all))))
			if got := readAll(t, log)[p]; int64(len(got)) != end-step.first {
				t.Errorf("a cut before %d left %d messages, want those from %d on", step.before, len(got), step.first)
			}
		}
		check(t, log.Cut(t.Context(), testTopic, nil))
		check(t, log.Cut(t.Context(), "unknown", []int64{1}))
		if size, known, err := log.Size(t.Context(), "unknown"); size != 0 || !known {
			t.Errorf("an unknown topic has the size %d, known is %v, and the error is %v", size, known, err)
		}
	})
}

func TestAGroupResumesWhereItCommitted(t *testing.T) {
	const commitAt = 7
	conform(t, func(t *testing.T, log Log, reopen func() Log) {
		check(t, log.Append(t.Context(), testTopic, numbered("key", 0, 10)))
		for _, want := range []int64{NotCommitted, commitAt} {
			committed, active, err := log.Group(t.Context(), testGroup, testTopic)
			check(t, err)
			if active || committed[0] != want {
				t.Fatalf("the group is at %v and active is %v; want it idle at %d", committed, active, want)
			}
			ctx, leave := context.WithCancel(t.Context())
			work := func(session context.Context, s Session) error {
				if _, active, err := log.Group(ctx, testGroup, testTopic); !active {
					t.Errorf("a group with a member is not active, and the error is %v", err)
				}
				if len(s.Claims) != len(committed) || s.Claims[0] != want {
					t.Errorf("a lone member has %v; want every partition, with the first at %d", s.Claims, want)
				}
				// A commit must still succeed after the session's context has ended.
				leave()
				<-session.Done()
				return s.Commit(0, commitAt)
			}
			check(t, log.Join(ctx, testGroup, testTopic, work))
			log = reopen()
		}

		fault := errors.New("fault")
		fail := func(context.Context, Session) error { return fault }
		if err := log.Join(t.Context(), testGroup, testTopic, fail); !errors.Is(err, fault) {
			t.Errorf("Join returned %v, want the error of its work", err)
		}
	})
}

// A roster runs the members of a group, and fails the test if two of them own a partition at once.
type roster struct {
	t       *testing.T
	log     Log
	members sync.WaitGroup

	mu     sync.Mutex
	owners map[int]string
}

const nobody = ""

// join starts a member, and returns the function that makes it leave.
func (r *roster) join(name string) context.CancelFunc {
	ctx, leave := context.WithCancel(r.t.Context())
	work := func(session context.Context, s Session) error {
		r.transfer(s, nobody, name)
		<-session.Done()
		r.transfer(s, name, nobody)
		return nil
	}
	r.members.Go(func() {
		if err := r.log.Join(ctx, testGroup, testTopic, work); err != nil {
			r.t.Error(err)
		}
	})
	return leave
}

func (r *roster) transfer(s Session, from, to string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for p := range s.Claims {
		if r.owners[p] != from {
			r.t.Errorf("partition %d passed from %q to %q while %q had it", p, from, to, r.owners[p])
		}
		r.owners[p] = to
	}
}

func (r *roster) ownedBy(name string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	n := 0
	for _, owner := range r.owners {
		if owner == name {
			n++
		}
	}
	return n
}

// await waits until a member owns at least the given number of partitions.
func (r *roster) await(name string, partitions int) {
	for r.ownedBy(name) < partitions {
		time.Sleep(10 * time.Millisecond)
	}
}

func TestAPartitionHasOneOwnerAndOutlivesIt(t *testing.T) {
	conform(t, func(t *testing.T, log Log, _ func() Log) {
		ranges, err := log.Ranges(t.Context(), testTopic)
		check(t, err)
		r := &roster{t: t, log: log, owners: map[int]string{}}
		leaveFirst := r.join("first")
		r.await("first", len(ranges))
		leaveSecond := r.join("second")
		r.await("second", len(ranges)/2)
		leaveFirst()
		r.await("second", len(ranges))
		leaveSecond()
		r.members.Wait()
	})
}

func TestRoutesNotesAndSeeking(t *testing.T) {
	const count = 6
	conform(t, func(t *testing.T, log Log, _ func() Log) {
		for i := range count {
			m := Message{Key: fmt.Append(nil, i), Route: []byte("one"), Note: fmt.Sprint("note", i)}
			check(t, log.Append(t.Context(), testTopic, []Message{m}))
			// Kafka keeps times only to the millisecond.
			time.Sleep(2 * time.Millisecond)
		}
		all := readAll(t, log)
		p := slices.IndexFunc(all, func(messages []Message) bool { return len(messages) == count })
		if p < 0 || all[p][4].Note != "note4" {
			t.Fatalf("one route gave %v", all)
		}
		tests := []struct {
			since time.Time
			want  int64
		}{
			{since: time.Time{}, want: 0},
			{since: all[p][4].Time, want: 4},
			{since: time.Now().Add(time.Hour), want: count},
		}
		for _, test := range tests {
			got, err := Seek(t.Context(), log, testTopic, p, Range{End: count}, test.since)
			check(t, err)
			if got != test.want {
				t.Errorf("%v is at %d, want %d", test.since, got, test.want)
			}
		}
	})
}
