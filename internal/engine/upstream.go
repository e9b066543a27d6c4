package engine

import (
	"bytes"
	"context"
	"math"
	"reflect"
	"slices"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
)

// An outlook is what the stages before a stage have yet to hand on.
type outlook struct {
	// firstKey is the earliest of their records in date order, or nil if they have none.
	firstKey []byte
	// firstArrived and lastArrived bound the arrivals of their records.
	firstArrived, lastArrived int64
	// finished counts the records that they have ever committed. It tells whether they are moving.
	finished int64
}

func emptyOutlook() outlook { return outlook{firstArrived: math.MaxInt64} }

func (o *outlook) include(other outlook) {
	if o.firstKey == nil || other.firstKey != nil && bytes.Compare(other.firstKey, o.firstKey) < 0 {
		o.firstKey = other.firstKey
	}
	o.firstArrived = min(o.firstArrived, other.firstArrived)
	o.lastArrived = max(o.lastArrived, other.lastArrived)
	o.finished += other.finished
}

// A feeder is a stage whose outputs reach another stage, with what is known of the records that wait for it.
type feeder struct {
	*config.Stage
	recordType reflect.Type
	// blocks sums up the messages that have been read of each partition, in the order of their offsets.
	blocks [][]block
}

// A block sums up a run of messages. It counts as waiting until its stage has committed them all.
type block struct {
	outlook
	end int64
}

// A partition's messages are summed up in about mostBlocks blocks, so that memory does not grow with a backlog.
const mostBlocks, leastBlockSize = 1024, 4

// feedersOf returns the stages whose outputs reach a stage, directly or not, in the order of the flow.
func (p *Pipeline) feedersOf(s *config.Stage) (feeders []*feeder) {
	wanted := map[string]bool{s.From: true}
	for _, other := range slices.Backward(p.config.InOrder()) {
		if wanted[other.To] && other.From != "" {
			wanted[other.From] = true
			feeders = slices.Insert(feeders, 0, &feeder{Stage: other, recordType: config.KindOf(other.Kind).In})
		}
	}
	return feeders
}

// lookUpstream returns what some feeders have yet to hand on.
//
// It asks them in the order of the flow. A stage commits a record only when its outputs are on the next topic, so
// a record that is missed at one feeder is found at a later feeder, or has reached the topic after the last.
func (r *runner) lookUpstream(ctx context.Context, feeders []*feeder) (outlook, error) {
	all := emptyOutlook()
	for _, f := range feeders {
		at, err := r.progress(ctx, f.Stage)
		if err != nil {
			return all, err
		}
		for partition, held := range at.ranges {
			if partition == len(f.blocks) {
				f.blocks = append(f.blocks, nil)
			}
			waiting := log.Range{First: at.next(partition), End: held.End}
			if err := r.readBlocks(ctx, f, partition, waiting); err != nil {
				return all, err
			}
			for _, b := range f.blocks[partition] {
				all.include(b.outlook)
			}
			all.finished += waiting.First
		}
	}
	return all, nil
}

// readBlocks makes the blocks of a feeder's partition cover the messages that wait there.
func (r *runner) readBlocks(ctx context.Context, f *feeder, partition int, waiting log.Range) error {
	blocks := slices.DeleteFunc(f.blocks[partition], func(b block) bool { return b.end <= waiting.First })
	defer func() { f.blocks[partition] = blocks }()
	offset := waiting.First
	if len(blocks) > 0 {
		offset = blocks[len(blocks)-1].end
	}
	size := max(leastBlockSize, (waiting.End-waiting.First)/mostBlocks)
	for offset < waiting.End {
		b := block{outlook: emptyOutlook()}
		start := offset
		messages, next, err := r.fetch(ctx, f.From, partition, offset)
		if err != nil || next == offset {
			return err
		}
		for _, m := range messages {
			b.include(r.outlookOf(m, f))
			b.end = m.Offset + 1
			if b.end-start >= size {
				blocks = appendBlock(blocks, b, size)
				b = block{outlook: emptyOutlook()}
				start = m.Offset + 1
			}
		}
		b.end = next
		blocks = appendBlock(blocks, b, size)
		offset = next
	}
	return nil
}

// appendBlock adds a block, and joins it to the last block if the two together span no more than a size.
func appendBlock(blocks []block, b block, size int64) []block {
	if n := len(blocks); n > 1 && b.end-blocks[n-2].end <= size {
		blocks[n-1].include(b.outlook)
		blocks[n-1].end = b.end
		return blocks
	}
	return append(blocks, b)
}

// outlookOf returns what one message that waits for a feeder means to this runner's stage.
func (r *runner) outlookOf(m log.Message, f *feeder) outlook {
	d, err := peek(m, f.recordType)
	if err != nil || leftOutOfReplay(&d.Header, r.Name) || leftOutOfReplay(&d.Header, f.Name) {
		return emptyOutlook()
	}
	return outlook{firstKey: d.key(), firstArrived: d.Arrived, lastArrived: d.Arrived}
}

// leftOutOfReplay reports whether a record is in a replay that does not go through a stage.
func leftOutOfReplay(h *schemas.Header, stage string) bool {
	return h.Replay != nil && !slices.Contains(h.Replay, config.LiveName(stage))
}
