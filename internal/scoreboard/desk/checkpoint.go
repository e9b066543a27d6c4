package desk

import (
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/infer/forecast"
	"ensue/internal/store"
)

const (
	// A checkpoint is written when taking the entries since the last one has cost leastWork, and workPerCheckpoint
	// times as much as a checkpoint does. That bounds both the cost of checkpoints and the time to get a day back.
	leastWork         = 40 * time.Millisecond
	workPerCheckpoint = 4
	// recentCheckpoints is how many checkpoints are all kept. The older ones take at most about bytesPerEntry for
	// each entry between them.
	recentCheckpoints = 12
	bytesPerEntry     = 1500
)

// A label describes a checkpoint. That of the number zero stands for the empty stream, which is not stored.
type label struct {
	Sequence int64        `json:"sequence"`
	Open     forecast.Day `json:"open"`
	Arrived  int64        `json:"arrived"`
	Bytes    int64        `json:"bytes"`
}

// loadLabels reads the labels of the checkpoints, oldest first.
func (d *Desk) loadLabels() error {
	return store.Update(d.db, pebble.NoSync, func(b *store.Batch) {
		b.Each(store.Within(labelKind), func(_, value []byte) bool {
			var l label
			b.Check(store.Decode(value, &l))
			d.labels = append(d.labels, l)
			return true
		})
		if len(d.labels) == 0 {
			d.labels = []label{{Open: Never}}
			b.Put(numberKey(labelKind, 0), d.labels[0])
		}
	})
}

// before returns the index of the latest checkpoint in which a day had not closed, or -1 if there is none.
func (d *Desk) before(day forecast.Day) int {
	for i, l := range slices.Backward(d.labels) {
		if l.Open <= day {
			return i
		}
	}
	return -1
}

// restore returns the stream of a checkpoint.
func (d *Desk) restore(l label) (*stream, error) {
	s := newStream(d.model)
	if l.Sequence == 0 {
		return s, nil
	}
	start := time.Now()
	r := store.NewReader(d.db)
	r.Get(numberKey(streamKind, l.Sequence), s)
	d.checkpointCost = time.Since(start)
	return s, r.Err()
}

// copyStream returns a copy of the desk's stream.
func (d *Desk) copyStream() (*stream, error) {
	stored, err := store.Encode(d.stream)
	if err != nil {
		return nil, err
	}
	s := newStream(d.model)
	return s, store.Decode(stored, s)
}

// Rest stores the stream, unless whoever next opens the desk can get it back quickly.
func (d *Desk) Rest() error { return d.checkpointAfter(leastWork) }

func (d *Desk) checkpointIfDue() error {
	return d.checkpointAfter(max(leastWork, d.thrift*workPerCheckpoint*d.checkpointCost))
}

// checkpointAfter stores the stream if so much work has gone into it since the last checkpoint.
func (d *Desk) checkpointAfter(work time.Duration) error {
	s := d.stream
	if d.work < work || s.Sequence <= d.labels[len(d.labels)-1].Sequence {
		return nil
	}
	start := time.Now()
	stored, err := store.Encode(s)
	if err != nil {
		return err
	}
	l := label{Sequence: s.Sequence, Open: s.Open, Arrived: s.Arrived, Bytes: int64(len(stored))}
	err = store.Update(d.db, pebble.NoSync, func(b *store.Batch) {
		b.Set(numberKey(streamKind, l.Sequence), stored)
		b.Put(numberKey(labelKind, l.Sequence), l)
		d.labels = append(d.labels, l)
		d.thin(b)
	})
	d.work = 0
	d.checkpointCost = time.Since(start)
	return err
}

// thin drops the checkpoint that has just ceased to be recent, if it is too near the one before it.
func (d *Desk) thin(b *store.Batch) {
	i := len(d.labels) - 1 - recentCheckpoints
	if i < 1 {
		return
	}
	l := d.labels[i]
	if (l.Sequence-d.labels[i-1].Sequence)*bytesPerEntry < l.Bytes {
		b.Delete(numberKey(streamKind, l.Sequence), numberKey(labelKind, l.Sequence))
		d.labels = slices.Delete(d.labels, i, i+1)
	}
}

// dropBefore drops the checkpoints before the one with an index, and the entries that it has taken.
func (d *Desk) dropBefore(i int) error {
	// The desk's own stream may have been restored from an earlier checkpoint, and still need the entries.
	if i < 1 || d.stream == nil || d.labels[i].Sequence > d.stream.Sequence {
		return nil
	}
	kept := d.labels[i].Sequence
	d.labels = slices.Delete(d.labels, 0, i)
	return store.Update(d.db, pebble.NoSync, func(b *store.Batch) {
		b.DeleteRange(between(streamKind, -1, kept-1))
		b.DeleteRange(between(labelKind, -1, kept-1))
		b.DeleteRange(between(entryKind, -1, kept))
	})
}

// Expire drops what is needed only to get back the days before some documents arrived. The time is in microseconds
// since 1970.
func (d *Desk) Expire(before int64) error {
	old := 0
	for i, l := range d.labels {
		if l.Arrived < before {
			old = i
		}
	}
	return d.dropBefore(old)
}
