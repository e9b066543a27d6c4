package desk

// The entries must be taken in the order of their numbers, but the topic is read in any interleaving, and its numbers
// may have gaps. A batch is written only after the batch before it. So once a record has been seen, a whole reading
// of the topic that starts later finds every record of the earlier batches, and any gap that is left is for good.
// A gap in the last batch is from a crash, and is filled when that batch is made again.

import (
	"encoding/binary"
	"math"

	"github.com/cockroachdb/pebble/v2"

	"ensue/infer/forecast"
	"ensue/internal/store"
	"ensue/schemas"
)

// These are the desk's keys. They all start with "desk/", so that the owner of the database can keep its own there.
const (
	progressKey = "desk/progress"
	entryKind   = "desk/e/" // a number: the entry
	streamKind  = "desk/s/" // a number: the stream as it was after that entry
	labelKind   = "desk/l/" // a number: the label of that checkpoint
)

func numberKey(kind string, n int64) []byte {
	return binary.BigEndian.AppendUint64([]byte(kind), uint64(n))
}

// between returns the bounds of the keys of a kind whose numbers are above one number and at most another.
func between(kind string, after, through int64) *pebble.IterOptions {
	return &pebble.IterOptions{LowerBound: numberKey(kind, after+1), UpperBound: numberKey(kind, through+1)}
}

// progress says how much of the journal is final.
type progress struct {
	// Ready is the number up to which the journal will gain no more entries.
	Ready int64 `json:"ready"`
	// LastBatch is the first number of the last batch that has been seen.
	LastBatch int64 `json:"last_batch"`
	// EarlierBatch is what LastBatch was when the previous round ended.
	EarlierBatch int64 `json:"earlier_batch"`
}

// Numbered reports whether a record is one that changed the state of the stage thread. That leaves out a superseded
// version, a repeat of an earlier record, and the records of release 1, which tell of no incidents.
func Numbered(d *schemas.Events) bool {
	return d.Thread != nil && d.Thread.Sequence > 0 && d.Thread.Sequence >= d.Thread.Batch
}

// ClockOf returns the day on the stream's clock that a threaded record shows, or Never.
func ClockOf(d *schemas.Events) forecast.Day {
	if day, ok := forecast.ParseDay(d.Thread.Clock); ok {
		return day
	}
	return Never
}

// File adds some records to the journal, as part of the caller's write to the desk's database.
func File(b *store.Batch, records []*schemas.Events) {
	var p progress
	b.Get([]byte(progressKey), &p)
	for _, d := range records {
		if !Numbered(d) || d.Thread.Sequence <= p.Ready {
			continue
		}
		p.LastBatch = max(p.LastBatch, d.Thread.Batch)
		key := numberKey(entryKind, d.Thread.Sequence)
		if b.Bytes(key) == nil {
			b.Put(key, entry{Observation: forecast.Observe(d), Clock: ClockOf(d), Arrived: d.Arrived})
		}
	}
	b.Put([]byte(progressKey), p)
}

// EndRound says that the journal has had every record that was written before any record of the previous round.
func (d *Desk) EndRound() error {
	// What a crash loses is read again from the topic, so the write need not wait for the disk.
	return store.Update(d.db, pebble.NoSync, func(b *store.Batch) {
		var before progress
		b.Get([]byte(progressKey), &before)
		p := progress{Ready: max(before.Ready, before.EarlierBatch-1), LastBatch: before.LastBatch}
		p.EarlierBatch = p.LastBatch
		b.Each(between(entryKind, p.Ready, math.MaxInt64-1), func(key, _ []byte) bool {
			next := int64(binary.BigEndian.Uint64(key[len(entryKind):])) == p.Ready+1
			if next {
				p.Ready++
			}
			return next
		})
		if p != before {
			b.Put([]byte(progressKey), p)
		}
	})
}

// eachEntry gives visit the final entries after a number, for as long as it returns true.
func (d *Desk) eachEntry(after int64, visit func(*entry) (more bool)) error {
	r := store.NewReader(d.db)
	var p progress
	r.Get([]byte(progressKey), &p)
	if p.Ready <= after {
		return r.Err()
	}
	r.Each(between(entryKind, after, p.Ready), func(_, value []byte) bool {
		e := new(entry)
		r.Check(store.Decode(value, e))
		return r.Err() == nil && visit(e)
	})
	return r.Err()
}
