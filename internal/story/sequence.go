package story

// The simple way to rebuild a store is to file its outputs again in the order in which they were made. So each
// output that changed the store has a number, and the numbers have no gaps. Three things make it harder.
//
// The topic has several partitions, which are read in any interleaving. A record that comes before its turn is
// parked in the store until then.
//
// A store changes before its outputs are written, and they may never be. So each change keeps a step that can undo
// it, until its output is seen on the topic and the number is settled. If the topic has another record under that
// number, or has none when the store's turn at the work begins, the steps are undone. A store then holds exactly
// what the topic gives, and a document that is delivered again meets the state that it met the first time.
//
// The topic may have gaps. A batch is written only after the batch before it, so a gap before the last batch is
// for good: its records were pruned or refused. A gap inside the last batch is from a crash, and that batch's input
// will be delivered again. The records after such a gap wait, and are filed as the documents before them come.

import (
	"encoding/binary"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

// mostSteps bounds the steps that can be undone. It is far more than can be on their way to the topic,
// so only an output that the topic has refused is ever so far behind.
const mostSteps = 1 << 14

// progress is a store's place in the sequence of outputs.
type progress struct {
	// Applied is the number of the last output that the store has filed.
	Applied int64 `msgpack:"applied"`
	// Settled is the number up to which the store agrees with the topic. It is at most Applied.
	Settled int64 `msgpack:"settled"`
	// LastBatch is the first number of the last batch that has been seen on the topic.
	LastBatch int64 `msgpack:"last_batch"`
}

// A step is a change that is not yet settled, with what it replaced.
type step struct {
	Filing  *filing        `msgpack:"filing"`
	Formers []store.Former `msgpack:"formers"`
}

// A parkedRecord is a record of the topic whose number is not yet settled.
type parkedRecord struct {
	Filing *filing `msgpack:"filing"`
	// Record is left encoded, since a store that has made the record itself never needs it.
	Record []byte `msgpack:"record"`
}

// step files a numbered document so that it can be undone. The change must have called Remember.
func (c *change) step(d *schemas.Events, f *fingerprint) {
	c.file(d, f)
	c.progress.Applied = d.Thread.Sequence
	c.Put(numberKey(stepPrefix, d.Thread.Sequence), step{Filing: filingOf(d), Formers: c.Formers()})
}

// made reports whether the store's step with a filing's number has that filing.
func (c *change) made(f *filing) bool {
	var own struct {
		Filing *filing `msgpack:"filing"`
	}
	return c.Get(numberKey(stepPrefix, f.Sequence), &own) && own.Filing.equal(f)
}

// undoAfter undoes the steps after a number, but for those that are settled.
func (s *Store) undoAfter(number int64) {
	for s.failure == nil && s.progress.Applied > max(number, s.progress.Settled) {
		s.write(func(c *change) {
			key := numberKey(stepPrefix, c.progress.Applied)
			var last step
			c.Get(key, &last)
			c.PutBack(last.Formers)
			c.Delete(key)
			c.progress.Applied--
		})
		s.stale = true
	}
	if s.stale {
		s.write((*change).load)
		s.stale = false
	}
}

// parked returns the parked record with a number, or nil.
func (c *change) parked(number int64) *parkedRecord {
	p := new(parkedRecord)
	if !c.Get(numberKey(parkedPrefix, number), p) {
		return nil
	}
	return p
}

// park keeps a numbered document until its turn.
func (c *change) park(d *schemas.Events) {
	bare, err := withoutContent(d)
	c.Check(err)
	record, err := schemas.Marshal(bare)
	c.Check(err)
	c.Put(numberKey(parkedPrefix, d.Thread.Sequence), parkedRecord{Filing: filingOf(d), Record: record})
}

// unpack returns the document of a parked record, or nil if the change has failed.
func (c *change) unpack(p *parkedRecord) *schemas.Events {
	d := new(schemas.Events)
	c.Check(schemas.Unmarshal(p.Record, d))
	if c.Err() != nil {
		return nil
	}
	return d
}

// between returns the bounds of the keys with a prefix whose numbers are above one number and at most another.
func between(prefix string, after, through int64) *pebble.IterOptions {
	return &pebble.IterOptions{LowerBound: numberKey(prefix, after+1), UpperBound: numberKey(prefix, through+1)}
}

// numbers returns the numbers of the keys with a prefix that are above one number and at most another.
func (s *Store) numbers(prefix string, after, through int64) (numbers []int64) {
	if through <= after {
		return nil
	}
	s.read(func(c *change) {
		c.Each(between(prefix, after, through), func(key, _ []byte) bool {
			numbers = append(numbers, int64(binary.BigEndian.Uint64(key[len(prefix):])))
			return true
		})
	})
	return numbers
}

// restore takes in one record of the topic.
func (s *Store) restore(d *schemas.Events) {
	t := d.Thread
	// A superseded version has changed nothing, and nor has a repeat of what release 1 threaded.
	if t == nil || t.Sequence == 0 && t.Batch > 0 {
		return
	}
	s.progress.LastBatch = max(s.progress.LastBatch, t.Batch)
	if t.Sequence <= s.progress.Settled {
		s.overrule(d)
		return
	}
	f := filingOf(d)
	var earlier *parkedRecord
	s.read(func(c *change) { earlier = c.parked(t.Sequence) })
	switch {
	case earlier != nil && earlier.Filing.equal(f):
	case earlier != nil:
		s.overrule(d)
	case t.Sequence == s.progress.Settled+1:
		s.settle(f, func(*change) *schemas.Events { return d })
		s.settleParked()
	default:
		s.write(func(c *change) { c.park(d) })
	}
}

// settle makes the store agree with the topic's record of the next number. It fetches the document only if
// the store has not itself made that record.
func (s *Store) settle(f *filing, document func(*change) *schemas.Events) {
	var made bool
	s.read(func(c *change) { made = c.made(f) })
	if !made {
		s.undoAfter(s.progress.Settled)
	}
	s.write(func(c *change) {
		if !made {
			c.fileIfAny(document(c))
		}
		c.pass(f.Sequence)
	})
}

func (c *change) fileIfAny(d *schemas.Events) {
	if d != nil {
		c.file(d, c.fingerprint(d))
	}
}

// pass counts a number as settled.
func (c *change) pass(number int64) {
	c.Delete(numberKey(stepPrefix, number), numberKey(parkedPrefix, number))
	c.progress.Settled = max(c.progress.Settled, number)
	c.progress.Applied = max(c.progress.Applied, number)
}

// settleParked settles the parked records as far as the next gap.
func (s *Store) settleParked() {
	for s.failure == nil {
		var next *parkedRecord
		s.read(func(c *change) { next = c.parked(c.progress.Settled + 1) })
		if next == nil {
			return
		}
		s.settle(next.Filing, func(c *change) *schemas.Events { return c.unpack(next) })
	}
}

// settleThrough stops waiting for the numbers up to one number. The steps among them stand, and
// the parked records among them are filed in order.
func (s *Store) settleThrough(number int64) {
	settled := s.progress.Settled
	if number <= settled {
		return
	}
	held := slices.Concat(s.numbers(stepPrefix, settled, number), s.numbers(parkedPrefix, settled, number))
	slices.Sort(held)
	for _, n := range slices.Compact(append(held, number)) {
		s.write(func(c *change) {
			if p := c.parked(n); p != nil && !c.made(p.Filing) {
				c.fileIfAny(c.unpack(p))
			}
			c.pass(n)
		})
	}
	s.settleParked()
}

// overrule files a record out of sequence, unless the store has it or a later version. The record is from
// release 1, or else two instances have given out the same number. Either way it has gone out, so it wins.
func (s *Store) overrule(d *schemas.Events) {
	var covered bool
	s.read(func(c *change) { covered = c.filing(d.ID).covers(filingOf(d)) })
	if covered {
		return
	}
	// A step cannot be undone once something else has changed the same keys.
	s.settleThrough(s.progress.Applied)
	s.write(func(c *change) { c.file(d, c.fingerprint(d)) })
}

// listWaiting lists the parked records that the store has not filed.
func (s *Store) listWaiting() {
	s.waiting = nil
	bounds := store.Within(parkedPrefix)
	bounds.LowerBound = numberKey(parkedPrefix, s.progress.Applied+1)
	s.read(func(c *change) {
		c.Each(bounds, func(_, value []byte) bool {
			var p parkedRecord
			c.Check(store.Decode(value, &p))
			s.waiting = append(s.waiting, p.Filing)
			return true
		})
	})
}

// fileWaiting files the waiting records up to a number, whatever gaps lie before them, and then those whose
// turn has come.
func (s *Store) fileWaiting(through int64) {
	for len(s.waiting) > 0 && s.waiting[0].Sequence <= max(through, s.progress.Applied+1) {
		number := s.waiting[0].Sequence
		s.waiting = s.waiting[1:]
		s.write(func(c *change) {
			p := c.parked(number)
			if p == nil || number <= c.progress.Applied {
				return
			}
			if d := c.unpack(p); d != nil {
				c.Remember()
				c.step(d, c.fingerprint(d))
			}
		})
	}
}

// waitingFor returns the number of the last waiting record that has a version of a document, or an earlier
// version, or else zero. If there is such a record, the gaps before it are not being filled in order.
func (s *Store) waitingFor(d *schemas.Events) int64 {
	for _, f := range slices.Backward(s.waiting) {
		if f.Header.ID == d.ID && !f.Header.Supersedes(&d.Header) {
			return f.Sequence
		}
	}
	return 0
}

// awaited reports whether a waiting record has a Joined.
func (c *change) awaited(joined int64) bool {
	return slices.ContainsFunc(c.waiting, func(f *filing) bool { return f.Joined == joined })
}
