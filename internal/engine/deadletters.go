package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
)

// deadLetter returns the message that keeps another, on which the stage has failed.
func (r *runner) deadLetter(m log.Message, partition int, reason error) log.Message {
	// The key of a compacted topic has more than the id, and another program's key may be empty.
	var h schemas.Header
	_ = schemas.Unmarshal(m.Value, &h)
	id := cmp.Or(clip(h.ID), clip(string(m.Key)), fmt.Sprintf("%s/%d/%d", r.From, partition, m.Offset))
	letter := &schemas.DeadLetter{
		Header:    schemas.Header{ID: id},
		Stage:     r.Name,
		Reason:    clip(reason.Error()),
		Topic:     r.From,
		Partition: partition,
		Offset:    m.Offset,
		Time:      timestamp(),
		Key:       m.Key[:min(len(m.Key), log.Slack/2)],
		Value:     m.Value[:min(len(m.Value), log.MaxValue)],
	}
	stampEntry(m, &letter.Header)
	slog.Error("a record went to "+config.DeadLettersTopic, "id", id, "stage", r.Name, "reason", letter.Reason)
	// A dead letter has only strings, numbers and bytes, so this cannot fail.
	value, _ := schemas.Marshal(letter)
	return log.Message{Key: []byte(id), Value: value}
}

// clip cuts a text to the limit of a field, and makes it valid UTF-8.
func clip(s string) string { return strings.ToValidUTF8(s[:min(len(s), schemas.MaxField)], "?") }

// A Letter is a dead letter that has not been sent back.
type Letter struct {
	// Ref is a short name for one failure of one message.
	Ref string `json:"ref"`
	*schemas.DeadLetter
}

func letterOf(d *schemas.DeadLetter) Letter {
	place := fmt.Appendf(nil, "%s %s %d %d", d.Stage, d.Topic, d.Partition, d.Offset)
	return Letter{Ref: fmt.Sprintf("%.5x", sha256.Sum256(place)), DeadLetter: d}
}

// Letters returns the dead letters that keep accepts, oldest first, and without their values.
func (p *Pipeline) Letters(ctx context.Context, keep func(Letter) bool) ([]Letter, error) {
	open := map[string]Letter{}
	retried := map[string]bool{}
	err := scan(ctx, p.shared, config.DeadLettersTopic, nil, func(d *schemas.DeadLetter, _ log.Message) error {
		d.Value = nil
		l := letterOf(d)
		switch {
		case d.Retried:
			retried[l.Ref] = true
		case keep(l):
			open[l.Ref] = l
		}
		return nil
	})
	maps.DeleteFunc(open, func(ref string, _ Letter) bool { return retried[ref] })
	oldestFirst := func(a, b Letter) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Offset, b.Offset), cmp.Compare(a.Ref, b.Ref))
	}
	return slices.SortedFunc(maps.Values(open), oldestFirst), err
}

// OpenLetters gives visit each of some letters with its value, one at a time.
func (p *Pipeline) OpenLetters(ctx context.Context, letters []Letter, visit func(Letter) error) error {
	wanted := map[string]bool{}
	for _, l := range letters {
		wanted[l.Ref] = true
	}
	return scan(ctx, p.shared, config.DeadLettersTopic, nil, func(d *schemas.DeadLetter, _ log.Message) error {
		l := letterOf(d)
		if !wanted[l.Ref] || d.Retried {
			return nil
		}
		delete(wanted, l.Ref)
		return visit(l)
	})
}

// Retry puts the message of a letter that has its value back on its topic, for only the
// stage that failed. If the stage fails again, the message becomes a new letter.
func (p *Pipeline) Retry(ctx context.Context, l Letter) error {
	again := log.Message{Key: l.Key, Route: []byte(l.ID), Value: l.Value, Note: retryNote(l.DeadLetter)}
	if err := p.append(ctx, l.Topic, again); err != nil {
		return err
	}
	receipt := *l.DeadLetter
	receipt.Key = nil
	receipt.Value = []byte{}
	receipt.Retried = true
	return p.publish(ctx, config.DeadLettersTopic, &receipt)
}
