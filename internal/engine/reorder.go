package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math"
	"time"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/internal/store"
	"ensue/schemas"
)

// A reorder stands between the readers of a stage and the stage, and hands on a backlog in date order.
//
// The simple version would merge the partitions by date. That is not enough: a backlog may have been written in any
// order, and the stages before this one work on their partitions at different speeds, so an earlier record may not
// have reached the topic yet. So each record of a backlog is held on disk until nothing earlier can come:
//
//  1. Look at what waits for the stages before this one, and note its earliest key.
//  2. Then read this stage's own topic to its end.
//  3. Release, in order, the held records that lie before that key.
//
// Three things complete the rule. A record whose Load is open also waits for a closed record that was sent after
// it, since its batch may have landed in part. Under a steady overload something earlier might always be waiting,
// so the held records are also released in rounds, once all that was waiting when the round began has come. And if
// the stages before stand still for long, the records are released without them.
//
// Live news is never held, and waits for no partition. A record is live if it was not sent as part of a sorted
// input, entered the pipeline since this reader claimed its partitions, and has come this far promptly.
//
// A partition is committed up to its first record that is still held, so a crash loses nothing that is held.
type reorder struct {
	*runner
	feeders []*feeder
	began   time.Time
	// hand passes a job to the stage, and reports whether the session goes on.
	hand func(*job) bool

	// held has the held messages by key. It is nil until a message is first held.
	held       *spool
	partitions map[int]*heldPartition
	// lastKey is the greatest key that has been held, and closed is the latest arrival of a closed record.
	lastKey []byte
	closed  int64

	round round
	// finished is how far the feeders had come at the last look. They or the held records last moved at moved.
	finished int64
	moved    time.Time
	gaveUp   bool
}

type heldPartition struct {
	// read is the offset after the last message that has been taken from the reader.
	read      int64
	committed int64
	// offsets has the offsets of the held messages. It is nil until a message is first held.
	offsets *spool
}

// A round lets the records up to a key go, once nothing that arrived by a time waits upstream.
type round struct {
	lastKey []byte
	arrived int64
	// closed is the latest arrival of a closed record when the round began.
	closed int64
}

// A heldMessage is a message with what its release depends on.
type heldMessage struct {
	Message log.Message
	// OpenSince is the record's arrival if its Load is open, and otherwise zero.
	OpenSince int64
}

// A permit says which held records may be released, once each partition has been read up to its end in ends.
type permit struct {
	ends []log.Range
	// The keys before firstWaiting may go, or every key if that is nil. An open record must have arrived by closed.
	firstWaiting []byte
	closed       int64
	// ended is a round that has ended, and lets its records go too.
	ended round
}

// lookEvery is how often a reorder that holds records looks upstream.
const lookEvery = 50 * time.Millisecond

func (r *runner) newReorder(claims map[int]int64, hand func(*job) bool) *reorder {
	o := &reorder{runner: r, feeders: r.feedersOf(r.Stage), began: time.Now(), hand: hand}
	o.partitions = map[int]*heldPartition{}
	for partition, committed := range claims {
		o.partitions[partition] = &heldPartition{read: committed, committed: committed}
	}
	return o
}

// run takes the jobs of the readers until the session ends.
func (o *reorder) run(session context.Context, read <-chan *job) error {
	var next *permit
	var look <-chan time.Time
	for {
		if look == nil && next == nil && o.held != nil && o.held.count > 0 {
			look = time.After(lookEvery)
		}
		var err error
		select {
		case j := <-read:
			err = o.take(j)
		case <-look:
			look = nil
			next, err = o.newPermit(session)
		case <-session.Done():
			return o.clear()
		}
		if err == nil && next != nil && o.hasRead(next.ends) {
			err = o.release(next)
			next = nil
		}
		if err != nil {
			return errors.Join(unlessEnded(session, err), o.clear())
		}
	}
}

// take holds the messages of a job that belong to a backlog, and hands on the rest at once.
func (o *reorder) take(j *job) error {
	var live []log.Message
	for _, m := range j.in {
		d, err := peek(m, o.in)
		if err != nil || o.isLive(&d) || o.meantForOthers(m) {
			live = append(live, m)
			continue
		}
		if err := o.hold(m, &d); err != nil {
			return err
		}
	}
	for partition, offset := range j.commits {
		o.partitions[partition].read = offset
	}
	return o.handOn(live)
}

func (o *reorder) isLive(d *dated) bool {
	arrived := time.UnixMicro(d.Arrived)
	return d.Load == "" && arrived.After(o.began) && time.Since(arrived) < prompt
}

func (o *reorder) hold(m log.Message, d *dated) (err error) {
	p := o.partitions[m.Partition]
	for _, s := range []**spool{&o.held, &p.offsets} {
		if *s != nil {
			continue
		}
		*s, err = o.scratch.newSpool()
		if err != nil {
			return err
		}
	}
	if o.held.count == 0 {
		// This is a new backlog, and the round of the last says nothing about it.
		o.round, o.lastKey = round{}, nil
		o.moved = time.Now()
	}
	held := heldMessage{Message: m}
	switch d.Load {
	case schemas.LoadOpen:
		held.OpenSince = d.Arrived
	case schemas.LoadClosed:
		o.closed = max(o.closed, d.Arrived)
	}
	key := d.keyAt(m)
	if bytes.Compare(key, o.lastKey) > 0 {
		o.lastKey = key
	}
	return errors.Join(o.held.put(key, held), p.offsets.put(appendOrdered(nil, m.Offset), m.Offset))
}

// newPermit looks upstream, and then at the ends of the stage's own topic.
func (o *reorder) newPermit(ctx context.Context) (*permit, error) {
	// A finite run that is draining has already waited for every stage that it is going to wait for.
	draining := o.draining.Load()
	ahead, err := o.lookUpstream(ctx, o.feeders)
	if err != nil {
		return nil, err
	}
	p := &permit{firstWaiting: ahead.firstKey, closed: o.closed}
	if o.round.lastKey == nil || ahead.firstArrived > o.round.arrived {
		p.ended = o.round
		o.round = round{lastKey: o.lastKey, arrived: ahead.lastArrived, closed: o.closed}
		o.lastKey = nil
	}
	if o.standsStill(ahead) || draining {
		p.firstWaiting = nil
		p.closed = math.MaxInt64
	}
	p.ends, err = o.ranges(ctx, o.From)
	return p, err
}

// standsStill reports whether to give up on the feeders, and on a sender that never closed its load, until they move.
func (o *reorder) standsStill(ahead outlook) bool {
	if ahead.finished != o.finished {
		o.finished = ahead.finished
		o.moved = time.Now()
		o.gaveUp = false
	}
	if !o.gaveUp && time.Since(o.moved) > patience {
		slog.Warn("earlier news has not come, so a stage goes on without it", "stage", o.Name, "waited", patience)
		o.gaveUp = true
	}
	return o.gaveUp
}

// hasRead reports whether every claimed partition has been taken up to its end.
func (o *reorder) hasRead(ends []log.Range) bool {
	for partition, p := range o.partitions {
		if partition < len(ends) && max(p.read, ends[partition].First) < ends[partition].End {
			return false
		}
	}
	return true
}

func (p *permit) allows(key []byte, held *heldMessage) bool {
	if bytes.Compare(key, p.ended.lastKey) <= 0 && held.OpenSince <= p.ended.closed {
		return true
	}
	inTurn := p.firstWaiting == nil || bytes.Compare(key, p.firstWaiting) < 0
	return inTurn && held.OpenSince <= p.closed
}

// release hands on the held messages that a permit allows, in order and a batch at a time.
func (o *reorder) release(p *permit) error {
	size := cmp.Or(o.Batch, config.DefaultBatch)
	for {
		batch, err := o.takeAllowed(p, size)
		if err != nil || len(batch) == 0 {
			return err
		}
		if err := o.handOn(batch); err != nil {
			return err
		}
		o.moved = time.Now()
	}
}

// takeAllowed removes and returns the first held messages that a permit allows, up to a number.
func (o *reorder) takeAllowed(p *permit, most int) (batch []log.Message, err error) {
	entries, err := o.held.front(most)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		var held heldMessage
		if err := store.Decode(e.value, &held); err != nil {
			return nil, err
		}
		if !p.allows(e.key, &held) {
			break
		}
		m := held.Message
		offsets := o.partitions[m.Partition].offsets
		if err := errors.Join(o.held.remove(e.key), offsets.remove(appendOrdered(nil, m.Offset))); err != nil {
			return nil, err
		}
		batch = append(batch, m)
	}
	return batch, nil
}

// handOn gives the stage a job of some messages, which commits each partition as far as nothing is held.
func (o *reorder) handOn(messages []log.Message) error {
	commits := map[int]int64{}
	for partition, p := range o.partitions {
		next, err := p.firstUnreleased()
		if err != nil {
			return err
		}
		if next != p.committed {
			commits[partition] = next
			p.committed = next
		}
	}
	if len(messages)+len(commits) > 0 && !o.hand(newJob(messages, commits)) {
		return context.Canceled
	}
	return nil
}

// firstUnreleased returns the offset of the partition's first held message, or else of its first unread message.
func (p *heldPartition) firstUnreleased() (offset int64, err error) {
	if p.offsets == nil || p.offsets.count == 0 {
		return p.read, nil
	}
	first, err := p.offsets.front(1)
	if err != nil {
		return 0, err
	}
	err = store.Decode(first[0].value, &offset)
	return offset, err
}

// clear drops what is held. It is uncommitted, so the next session reads it again.
func (o *reorder) clear() error {
	if o.held == nil || o.held.count == 0 {
		return nil
	}
	errs := []error{o.held.clear()}
	for _, p := range o.partitions {
		if p.offsets != nil {
			errs = append(errs, p.offsets.clear())
		}
	}
	return errors.Join(errs...)
}
