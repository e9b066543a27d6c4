package engine

import (
	"context"
	"math"
	"slices"
	"time"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
)

// This file decides which records may leave a topic. A topic loses records only from the start of each partition,
// so a removal walks forward and ends at the first record that must stay. It looks at every record that it
// removes, since the times of a topic that other programs write need not grow with its offsets.

// A Removal is the records at the start of one topic that may be removed.
type Removal struct {
	Topic   string `json:"topic"`
	Records int64  `json:"records"`
	// Bytes is roughly the room that the records take.
	Bytes int64 `json:"bytes"`
	// Oldest and Newest are times of arrival.
	Oldest time.Time `json:"oldest,omitzero"`
	Newest time.Time `json:"newest,omitzero"`
	// UnreadBy names the stages that have yet to read a record that is old enough to be removed.
	UnreadBy []string `json:"unread_by,omitempty"`

	// before has the first offset that stays in each partition, or -1 where all stay.
	before []int64
	// partial says that the removal has reached its rule's mostBytes, so more may be removed after it.
	partial bool
}

// A removalRule says which records are old enough to be removed.
type removalRule struct {
	// before is the time before which a record must have arrived.
	before time.Time
	// importsBefore is a further limit for a record that was imported to a topic whose other records are derived.
	importsBefore time.Time
	// mostBytes roughly bounds what is read of each partition.
	mostBytes int64
}

// olderThan returns the rule that removes every record that arrived before a time.
func olderThan(before time.Time) removalRule {
	return removalRule{before: before, importsBefore: before, mostBytes: math.MaxInt64}
}

func (rule removalRule) spares(topic string, m log.Message) bool {
	if !m.Time.Before(rule.before) {
		return true
	}
	return !m.Time.Before(rule.importsBefore) && imported(topic, m)
}

// imported reports whether a message entered the pipeline at its topic, so that no stage can make it again.
func imported(topic string, m log.Message) bool {
	var h schemas.Header
	if m.Note != "" || schemas.Unmarshal(m.Value, &h) != nil {
		return false
	}
	if h.Origin != "" {
		return h.Origin == schemas.Unplaced
	}
	// An annotation with no origin is from another program or an earlier release. A stage would have signed it.
	hasText := !h.Deleted && h.DuplicateOf == "" && h.Skipped == ""
	return config.LiveName(topic) == config.AnnotationsTopic && hasText && h.Annotator == ""
}

// A reader is a stage or a sink of the pipeline with its place in the topic that it reads.
type reader struct {
	*config.Stage
	progress
}

// readersOf returns the readers of a topic, whichever processes run them.
func (p *Pipeline) readersOf(ctx context.Context, topic string) (readers []reader, err error) {
	lane := p.laneOf(topic)
	for _, s := range lane.InOrder() {
		if s.From != topic {
			continue
		}
		at, err := p.progress(ctx, s)
		if err != nil {
			return nil, err
		}
		readers = append(readers, reader{s, at})
	}
	return readers, nil
}

// awaits reports whether the reader has yet to process a message.
func (r reader) awaits(m log.Message) bool {
	if m.Partition < len(r.committed) && m.Offset < r.committed[m.Partition] {
		return false
	}
	if r.Name == config.LiveName(r.Name) {
		return true
	}
	// A stage that a replay has left out would only pass over the replay's messages, and may never run.
	if stage := readNote(m).stage; stage != "" {
		return stage == r.Name
	}
	h := rawHeader(m)
	return !leftOutOfReplay(&h, r.Name)
}

// planRemoval finds the records of a topic that a rule lets go and that no reader awaits. It changes nothing.
func (p *Pipeline) planRemoval(ctx context.Context, topic string, rule removalRule) (*Removal, error) {
	removal := &Removal{Topic: topic}
	ranges, err := p.ranges(ctx, topic)
	if err != nil || ranges == nil {
		return removal, err
	}
	readers, err := p.readersOf(ctx, topic)
	if err != nil {
		return nil, err
	}
	for partition, held := range ranges {
		removal.before = append(removal.before, -1)
		if err := p.extendRemoval(ctx, removal, partition, held, rule, readers); err != nil {
			return nil, err
		}
	}
	return removal, nil
}

// extendRemoval adds the start of one partition to a removal.
func (p *Pipeline) extendRemoval(
	ctx context.Context, removal *Removal, partition int, held log.Range, rule removalRule, readers []reader,
) error {
	bytesBefore := removal.Bytes
	for offset := held.First; offset < held.End; {
		if removal.Bytes-bytesBefore >= rule.mostBytes {
			removal.partial = true
			return nil
		}
		messages, next, err := p.fetch(ctx, removal.Topic, partition, offset)
		// A fetch makes no headway at a transaction that is still open.
		if err != nil || next == offset {
			return err
		}
		for _, m := range messages {
			if rule.spares(removal.Topic, m) || removal.noteUnread(readers, m) {
				return nil
			}
			removal.add(m)
		}
		offset = next
	}
	return nil
}

// noteUnread reports whether any reader awaits a message, and notes the name of each reader that does.
func (r *Removal) noteUnread(readers []reader, m log.Message) (unread bool) {
	for _, stage := range readers {
		if !stage.awaits(m) {
			continue
		}
		unread = true
		if !slices.Contains(r.UnreadBy, stage.Name) {
			r.UnreadBy = append(r.UnreadBy, stage.Name)
		}
	}
	return unread
}

func (r *Removal) add(m log.Message) {
	if r.Records == 0 || m.Time.Before(r.Oldest) {
		r.Oldest = m.Time.UTC()
	}
	if m.Time.After(r.Newest) {
		r.Newest = m.Time.UTC()
	}
	r.Records++
	r.Bytes += int64(len(m.Key) + len(m.Value))
	r.before[m.Partition] = m.Offset + 1
}

// Remove carries out a removal.
func (p *Pipeline) Remove(ctx context.Context, r *Removal) error {
	if r.Records == 0 {
		return nil
	}
	return p.log.Cut(ctx, r.Topic, r.before)
}

// PlanPrune returns, for each topic that has records from before a time, those that may be removed. It leaves
// out pairs, models and state, and it changes nothing.
func (p *Pipeline) PlanPrune(ctx context.Context, before time.Time) (removals []*Removal, err error) {
	for _, topic := range slices.DeleteFunc(p.allTopics(), config.Lasting) {
		removal, err := p.planRemoval(ctx, topic, olderThan(before))
		if err != nil {
			return nil, err
		}
		if removal.Records == 0 && removal.UnreadBy == nil {
			continue
		}
		size, _, err := p.topicSize(ctx, topic)
		if err != nil {
			return nil, err
		}
		// The log compresses its records, so their share of the topic's size is nearer the truth than their length.
		if size.Bytes != nil && *size.Bytes > 0 && size.Records > 0 {
			share := float64(removal.Records) / float64(size.Records)
			removal.Bytes = int64(share * float64(*size.Bytes))
		}
		removals = append(removals, removal)
	}
	return removals, nil
}
