package log

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"ensue/internal/log/logtest"
)

// conform runs a test on each log, which has the topic "t". Reopen closes it and opens it again.
func conform(t *testing.T, test func(t *testing.T, log Log, reopen func() Log)) {
	logtest.Each(t, func(t *testing.T, brokers []string, prefix string) {
		var log Log
		dir := t.TempDir()
		reopen := func() Log {
			var err error
			if log != nil {
				check(t, log.Close())
			}
			if brokers == nil {
				log, err = OpenEmbedded(t.Context(), dir)
			} else {
				log, err = OpenKafka(t.Context(), KafkaOptions{Brokers: brokers, Prefix: prefix, Replication: 1})
			}
			check(t, err)
			return log
		}
		check(t, reopen().Create(t.Context(), "t", Settings{Partitions: 3}))
		test(t, log, reopen)
		check(t, log.Close())
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// readAll returns the messages of each partition of "t".
func readAll(t *testing.T, log Log) [][]Message {
	t.Helper()
	ranges, err := log.Ranges(t.Context(), "t")
	check(t, err)
	out := make([][]Message, len(ranges))
	for p, r := range ranges {
		for offset := r.First; offset < r.End; {
			var messages []Message
			messages, offset, err = log.Fetch(t.Context(), "t", p, offset)
			check(t, err)
			out[p] = append(out[p], messages...)
		}
	}
	return out
}

func numbered(key string, from, to int) (messages []Message) {
	for i := from; i < to; i++ {
		messages = append(messages, Message{Key: []byte(key), Value: fmt.Append(nil, i)})
	}
	return messages
}

func TestAKeyStaysInOrderAcrossWritersAndRestarts(t *testing.T) {
	conform(t, func(t *testing.T, log Log, reopen func() Log) {
		id, start := log.ID(), time.Now().Add(-time.Second)
		for round := range 2 {
			var wg sync.WaitGroup
			for key := range 8 {
				wg.Go(func() {
					for batch := range slices.Chunk(numbered(fmt.Sprint("key", key), 30*round, 30*round+30), 7) {
						if err := log.Append(t.Context(), "t", batch); err != nil {
							t.Error(err)
						}
					}
				})
			}
			wg.Wait()
			log = reopen()
			check(t, log.Create(t.Context(), "t", Settings{Partitions: 1}))
		}
		next := map[string]int{}
		for _, partition := range readAll(t, log) {
			for i, m := range partition {
				if want := fmt.Sprint(next[string(m.Key)]); string(m.Value) != want || m.Offset != int64(i) || m.Time.Before(start) {
					t.Fatalf("message %d is %s=%s at offset %d and %v, want the value %s", i, m.Key, m.Value, m.Offset, m.Time, want)
				}
				next[string(m.Key)]++
			}
		}
		if len(next) != 8 || next["key3"] != 60 || log.ID() != id {
			t.Errorf("read %v from %s, want 60 of each of 8 keys from %s", next, log.ID(), id)
		}
	})
}

func TestFetch(t *testing.T) {
	conform(t, func(t *testing.T, log Log, _ func() Log) {
		check(t, log.Append(t.Context(), "t", numbered("key", 0, 10)))
		p := slices.IndexFunc(readAll(t, log), func(m []Message) bool { return len(m) > 0 })
		messages, _, err := log.Fetch(t.Context(), "t", p, 4)
		if err != nil || string(messages[0].Value) != "4" {
			t.Errorf("from inside a batch: got %v and %v, want the message 4 first", messages, err)
		}
		if messages, next, err := log.Fetch(t.Context(), "t", p, 10); len(messages) > 0 || next != 10 || err != nil {
			t.Errorf("at the end: got %v, %d and %v", messages, next, err)
		}
		for _, offset := range []int64{NotCommitted, 11} {
			if _, _, err := log.Fetch(t.Context(), "t", p, offset); !errors.Is(err, ErrOutOfRange) {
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
		// Random bytes do not compress.
		value := make([]byte, MaxValue+Slack+1)
		_, _ = rand.NewChaCha8([32]byte{}).Read(value)
		if err := log.Append(t.Context(), "t", []Message{{Value: []byte("small")}, {Value: value}}); err == nil {
			t.Error("a message over the limit was accepted")
		}
		check(t, log.Append(t.Context(), "t", []Message{{Key: []byte("key"), Value: value[:MaxValue]}}))
		if got := slices.Concat(readAll(t, log)...); len(got) != 1 || !bytes.Equal(got[0].Value, value[:MaxValue]) {
			t.Errorf("got %d messages, want only the largest that is allowed", len(got))
		}
	})
}

func TestAGroupResumesWhereItCommitted(t *testing.T) {
	conform(t, func(t *testing.T, log Log, reopen func() Log) {
		check(t, log.Append(t.Context(), "t", numbered("key", 0, 10)))
		for _, want := range []int64{NotCommitted, 7} {
			committed, active, err := log.Group(t.Context(), "g", "t")
			if err != nil || active || committed[0] != want {
				t.Fatalf("the group is at %v, active is %v and the error is %v; want %d", committed, active, err, want)
			}
			ctx, leave := context.WithCancel(t.Context())
			check(t, log.Join(ctx, "g", "t", func(session context.Context, s Session) error {
				if _, active, err := log.Group(ctx, "g", "t"); !active || len(s.Claims) != len(committed) || s.Claims[0] != want {
					t.Errorf("a lone member has %v, active is %v and the error is %v; want %d", s.Claims, active, err, want)
				}
				leave()
				<-session.Done()
				return s.Commit(0, 7)
			}))
			log = reopen()
		}
		fault := errors.New("fault")
		if err := log.Join(t.Context(), "g", "t", func(context.Context, Session) error { return fault }); !errors.Is(err, fault) {
			t.Errorf("Join returned %v, want the error of its work", err)
		}
	})
}

func TestAPartitionHasOneOwnerAndOutlivesIt(t *testing.T) {
	conform(t, func(t *testing.T, log Log, _ func() Log) {
		var mu sync.Mutex
		var members sync.WaitGroup
		owners := map[int]string{}
		join := func(name string) context.CancelFunc {
			ctx, leave := context.WithCancel(t.Context())
			own := func(s Session, from, to string) {
				mu.Lock()
				defer mu.Unlock()
				for p := range s.Claims {
					if owners[p] != from {
						t.Errorf("%s took or gave up partition %d while %q had it", name, p, owners[p])
					}
					owners[p] = to
				}
			}
			members.Go(func() {
				if err := log.Join(ctx, "g", "t", func(session context.Context, s Session) error {
					own(s, "", name)
					<-session.Done()
					own(s, name, "")
					return nil
				}); err != nil {
					t.Error(err)
				}
			})
			return leave
		}
		ranges, err := log.Ranges(t.Context(), "t")
		check(t, err)
		await := func(name string, least int) {
			for n := 0; n < least; time.Sleep(10 * time.Millisecond) {
				mu.Lock()
				n = 0
				for _, owner := range owners {
					if owner == name {
						n++
					}
				}
				mu.Unlock()
			}
		}
		leaveFirst := join("first")
		await("first", len(ranges))
		leaveSecond := join("second")
		await("second", len(ranges)/2)
		leaveFirst()
		await("second", len(ranges))
		leaveSecond()
		members.Wait()
	})
}

func TestRoutesNotesAndSeeking(t *testing.T) {
	conform(t, func(t *testing.T, log Log, _ func() Log) {
		for i := range 6 {
			check(t, log.Append(t.Context(), "t", []Message{{Key: fmt.Append(nil, i), Route: []byte("one"), Note: fmt.Sprint("note", i)}}))
			// Kafka keeps times to the millisecond.
			time.Sleep(2 * time.Millisecond)
		}
		all := readAll(t, log)
		p := slices.IndexFunc(all, func(m []Message) bool { return len(m) == 6 })
		if p < 0 || all[p][4].Note != "note4" {
			t.Fatalf("one route gave %v", all)
		}
		for since, want := range map[time.Time]int64{{}: 0, all[p][4].Time: 4, time.Now().Add(time.Hour): 6} {
			if got, err := Seek(t.Context(), log, "t", p, Range{0, 6}, since); got != want || err != nil {
				t.Errorf("%v is at %d (%v), want %d", since, got, err, want)
			}
		}
	})
}
