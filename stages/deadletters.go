package stages

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	topics "ensue/internal/log"
	"ensue/schemas"
)

func (r *runner) deadLetter(m topics.Message, partition int, reason error) topics.Message {
	clip := func(s string) string { return strings.ToValidUTF8(s[:min(len(s), schemas.MaxField)], "?") }
	letter := &schemas.DeadLetter{
		Stage: r.Name, Reason: clip(reason.Error()), Topic: r.From, Partition: partition, Offset: m.Offset, Time: now(),
		Key: m.Key[:min(len(m.Key), topics.Slack/2)], Value: m.Value[:min(len(m.Value), topics.MaxValue)],
	}
	// The key of a compacted topic has more than the id, and another program's may be empty.
	var h schemas.Header
	_ = schemas.Unmarshal(m.Value, &h)
	letter.ID, letter.Arrived = cmp.Or(clip(h.ID), clip(string(m.Key)), fmt.Sprintf("%s/%d/%d", r.From, partition, m.Offset)), arrival(m)
	slog.Error("a record went to "+deadLettersTopic, "id", letter.ID, "stage", r.Name, "reason", letter.Reason)
	// A dead letter has only strings, numbers and bytes, so this cannot fail.
	value, _ := schemas.Marshal(letter)
	return topics.Message{Key: []byte(letter.ID), Value: value}
}

// A Letter is a dead letter that has not been sent back.
type Letter struct {
	// Ref is a short name for one failure of one message.
	Ref string `json:"ref"`
	*schemas.DeadLetter
}

func refOf(d *schemas.DeadLetter) string {
	return fmt.Sprintf("%.5x", sha256.Sum256(fmt.Appendf(nil, "%s %s %d %d", d.Stage, d.Topic, d.Partition, d.Offset)))
}

// Letters returns the dead letters that keep accepts, oldest first, and without their values.
func (p *Pipeline) Letters(ctx context.Context, keep func(Letter) bool) ([]Letter, error) {
	open, retried := map[string]Letter{}, map[string]bool{}
	err := scan(ctx, p.log, deadLettersTopic, nil, func(d *schemas.DeadLetter, _ topics.Message) error {
		l := Letter{refOf(d), d}
		if d.Value = nil; d.Retried {
			retried[l.Ref] = true
		} else if keep(l) {
			open[l.Ref] = l
		}
		return nil
	})
	maps.DeleteFunc(open, func(ref string, _ Letter) bool { return retried[ref] })
	return slices.SortedFunc(maps.Values(open), func(a, b Letter) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Offset, b.Offset), cmp.Compare(a.Ref, b.Ref))
	}), err
}

// OpenLetters gives f each of some letters with its value, one at a time.
func (p *Pipeline) OpenLetters(ctx context.Context, letters []Letter, f func(Letter) error) error {
	wanted := map[string]bool{}
	for _, l := range letters {
		wanted[l.Ref] = true
	}
	return scan(ctx, p.log, deadLettersTopic, nil, func(d *schemas.DeadLetter, _ topics.Message) error {
		l := Letter{refOf(d), d}
		if !wanted[l.Ref] || d.Retried {
			return nil
		}
		delete(wanted, l.Ref)
		return f(l)
	})
}

// Retry puts the message of a letter with its value back on its topic, for the stage that
// failed alone. If it fails again, it is a new letter.
func (p *Pipeline) Retry(ctx context.Context, l Letter) error {
	if err := p.append(ctx, l.Topic, topics.Message{Key: l.Key, Route: []byte(l.ID), Value: l.Value, Note: fmt.Sprint(l.Stage, " ", l.Arrived)}); err != nil {
		return err
	}
	done := *l.DeadLetter
	done.Key, done.Value, done.Retried = nil, []byte{}, true
	return p.publish(ctx, deadLettersTopic, &done)
}
