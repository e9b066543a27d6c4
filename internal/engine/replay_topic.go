package engine

import (
	"bytes"
	"context"
	"errors"

	"ensue/internal/log"
	"ensue/internal/store"
	"ensue/schemas"
)

// A span is the part of a topic that a replay reads, and how far the replay has come. Its ledger keeps it.
type span struct {
	schemas.Header
	// Left has the offsets to read of each partition.
	Left []log.Range `json:"left"`
	// SentUpTo is the key, in date order, of the last record that has been sent.
	SentUpTo []byte `json:"sent_up_to,omitempty"`
}

const spanNote = "span"

// copyTopic sends the records of a topic to its backfill topic, in date order. Each keeps
// the stamps of its first entry, so a replay never undoes a correction or a retraction.
func (r *run) copyTopic(ctx context.Context) error {
	place := &span{Header: schemas.Header{ID: r.replay.Topic}}
	found, err := r.printer.ledger.Note(spanNote, place)
	if err == nil && !found {
		place.Left, err = r.wholeSpan(ctx)
	}
	if err != nil {
		return err
	}
	sorted, err := r.scratch.newSpool()
	if err != nil {
		return err
	}
	for partition := range place.Left {
		if err := r.spoolPartition(ctx, sorted, place, partition); err != nil {
			return err
		}
	}
	r.replay.total.Store(int64(sorted.count))
	for sorted.count > 0 {
		place.SentUpTo, err = r.copyBatch(ctx, sorted)
		if err != nil {
			return err
		}
		if err := r.printer.ledger.Keep(spanNote, place); err != nil {
			return err
		}
		if err := r.holdBack(ctx); err != nil {
			return err
		}
	}
	return nil
}

// wholeSpan returns the offsets of each partition that the replay's options choose.
func (r *run) wholeSpan(ctx context.Context) ([]log.Range, error) {
	y := r.replay
	ranges, err := r.ranges(ctx, y.Topic)
	if err != nil {
		return nil, err
	}
	for i := range ranges {
		ranges[i].First = max(ranges[i].First, y.Offset)
		if y.Since.IsZero() {
			continue
		}
		ranges[i].First, err = log.Seek(ctx, r.log, y.Topic, i, ranges[i], y.Since)
		if err != nil {
			return nil, err
		}
	}
	return ranges, nil
}

// spoolPartition adds the records of a partition that have yet to be sent to a spool, as the messages to send.
func (r *run) spoolPartition(ctx context.Context, sorted *spool, place *span, partition int) error {
	left := place.Left[partition]
	for offset := left.First; offset < left.End; {
		messages, next, err := r.fetch(ctx, r.replay.Topic, partition, offset)
		if err != nil {
			return err
		}
		for _, m := range messages {
			// A message with a note is the retry of a dead letter, which the topic also has in its first place.
			if m.Offset >= left.End || m.Note != "" {
				continue
			}
			if err := r.spoolMessage(sorted, place, m); err != nil {
				return err
			}
		}
		offset = next
	}
	return nil
}

func (r *run) spoolMessage(sorted *spool, place *span, m log.Message) error {
	to := r.config.Lane(r.replay.Topic)
	record := newRecord(r.config.RecordTypes()[to])
	if err := decode(m, record); err != nil {
		passOver(r.replay.Topic, m, err)
		return nil
	}
	d := datedOf(record)
	key := d.keyAt(m)
	if bytes.Compare(key, place.SentUpTo) <= 0 {
		return nil
	}
	h := record.Head()
	h.Replay = r.replay.Stages
	h.Pipeline = r.fingerprint
	h.Load = schemas.LoadClosed
	copied, err := r.encode(to, record)
	if err != nil {
		return err
	}
	return sorted.put(key, copied)
}

// copyBatch sends the first messages of a spool, and returns the key of the last.
func (r *run) copyBatch(ctx context.Context, sorted *spool) (lastKey []byte, err error) {
	entries, err := sorted.front(r.replay.limiter.Burst())
	if err != nil {
		return nil, err
	}
	messages := make([]log.Message, len(entries))
	for i, e := range entries {
		if err := errors.Join(store.Decode(e.value, &messages[i]), sorted.remove(e.key)); err != nil {
			return nil, err
		}
		lastKey = e.key
	}
	if err := r.pace(ctx, len(messages)); err != nil {
		return nil, err
	}
	r.replay.passed.Add(int64(len(messages)))
	_, err = r.write(r.abort, r.config.Lane(r.replay.Topic), messages, false)
	return lastKey, err
}
