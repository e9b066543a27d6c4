package log

import (
	"encoding/binary"
	"strings"
	"testing"
	"time"

	"ensue/internal/log/logtest"
)

var record = logtest.Record

func TestOnlyCommittedTransactionsAreRead(t *testing.T) {
	onKafka(t, func(s site) {
		s.create(Settings{Partitions: 1})
		plain := s.admin.Producer(testTopic, "")
		first := s.admin.Producer(testTopic, "first")
		second := s.admin.Producer(testTopic, "second")

		plain.Write(record("plain", "text"))
		first.Begin(record("open", "text"), record("plain", ""))
		second.Begin(record("committed", "text"))
		// This batch fills a fetch, so the transaction is aborted in a later fetch than the one in which it begins.
		first.Write(record("large", string(noise(0, fetchBytes))))
		plain.Write(record("between", "text"))
		second.Commit()
		messages, next, err := s.log.Fetch(s.Context(), testTopic, 0, 1)
		s.check(err)
		if end := s.held().End; end != 1 || len(messages) > 0 || next != 1 {
			s.Errorf("with a transaction open at 1, the end is %d, and a fetch gave %d messages", end, len(messages))
		}

		first.Abort()
		first.Begin(record("again", "text"))
		first.Commit()
		first.Begin(record("last", "text"))
		first.Abort()
		const records, markers = 8, 4
		s.admin.Await("the markers", func() bool { return s.held().End == records+markers })
		if got := s.keys(); got != "plain committed between again" {
			s.Errorf("the topic has %q", got)
		}
	})
}

func TestSeekStepsOverAnAbortedTransaction(t *testing.T) {
	onKafka(t, func(s site) {
		s.create(Settings{Partitions: 1})
		producer := s.admin.Producer(testTopic, "producer")
		s.append(numbered("key", 0, 1)...)
		producer.Begin(record("a", string(noise(0, fetchBytes))))
		producer.Write(record("b", string(noise(1, fetchBytes))))
		producer.Abort()
		s.admin.Await("the marker", func() bool { return s.held().End == 4 })
		s.append(numbered("key", 1, 2)...)
		got, err := Seek(s.Context(), s.log, testTopic, 0, s.held(), time.Now().Add(time.Hour))
		if got != 5 || err != nil {
			s.Errorf("the future is at %d, and the error is %v; want the end", got, err)
		}
	})
}

// testCompaction leaves a batch without its tail and a batch without records, each before a batch that fills a fetch.
func testCompaction(s site, compact func()) {
	large := string(noise(0, fetchBytes))
	writer := s.admin.Producer(testTopic, "")
	writer.Write(record("head", "kept"), record("tail", "old"))
	writer.Write(record("large", large))
	// Kafka keeps the last batch of a producer even when all of its records have gone.
	s.admin.Producer(testTopic, "").Write(record("lone", "old"))
	writer.Write(record("tail", large), record("lone", "new"))
	s.admin.Await("compaction", func() bool {
		compact()
		return strings.HasPrefix(s.keys(), "head large tail lone")
	})
	for _, gone := range []int64{1, 3} {
		if _, next, err := s.log.Fetch(s.Context(), testTopic, 0, gone); next <= gone || err != nil {
			s.Errorf("a fetch from %d leads to %d, and the error is %v", gone, next, err)
		}
	}
}

func TestCompactedBatchesAreSteppedPast(t *testing.T) {
	t.Parallel()
	t.Run("kfake", func(t *testing.T) {
		s, cluster := onFake(t)
		s.create(Settings{Partitions: 1, Compact: true})
		testCompaction(s, func() {
			s.append(numbered("filler", 0, 1)...)
			cluster.Compact()
		})
	})
	t.Run("kafka", func(t *testing.T) {
		t.Parallel()
		s := newSite(t, logtest.RealBrokers(t), logtest.Prefix())
		s.create(Settings{Partitions: 1, Compact: true})
		s.admin.Set(testTopic, "min.cleanable.dirty.ratio", "0.0")
		s.admin.Set(testTopic, segmentTime, "2000")
		testCompaction(s, func() {
			// The cleaner leaves the newest segment alone, and only a write starts another.
			time.Sleep(500 * time.Millisecond)
			s.append(numbered("filler", 0, 1)...)
		})
		s.admin.Delete(testTopic)
	})
}

func TestAnEmptyBatchCountsAndABatchThatIsCutShortDoesNot(t *testing.T) {
	empty := func(offset int64) []byte {
		length := binary.Size(batchHeader{}) - batchPrefix
		start := batchStart{Offset: offset, Length: int32(length), Format: currentFormat}
		batch, err := binary.Append(nil, binary.BigEndian, batchHeader{Start: start, LastOffsetDelta: 4})
		check(t, err)
		return batch
	}
	second := empty(15)
	for size := range second {
		found := fetched{batches: append(empty(10), second[:size]...), next: 12}
		if err := found.decode(); found.next != 15 || err != nil {
			t.Errorf("with %d more bytes, the next offset is %d and the error is %v", size, found.next, err)
		}
	}
}

// The fake cluster ignores the setting that this test is about.
func TestAMessageHasTheTimeAtWhichItWasAppended(t *testing.T) {
	t.Parallel()
	s := newSite(t, logtest.RealBrokers(t), logtest.Prefix())
	s.create(Settings{Partitions: 1})
	behind := record("key", "value")
	behind.Timestamp = time.Date(2001, time.January, 1, 0, 0, 0, 0, time.UTC)
	s.admin.Producer(testTopic, "").Write(behind)
	if got := readAll(t, s.log)[0][0].Time; got.Year() == 2001 {
		t.Errorf("the message has the producer's time, %v", got)
	}
}
