package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
)

// The topic of dead letters holds letters, and notices that each close one letter. So the open letters are found
// from that topic alone, however large the other topics are. letter_book.go has how a run comes to write notices.

// deadLetter returns the message that keeps another, on which the stage has failed.
func (r *runner) deadLetter(m log.Message, reason error) log.Message {
	h := r.headerOf(m)
	// The key of a compacted topic has more than the id, and another program's key may be empty.
	h.ID = cmp.Or(clip(h.ID), clip(string(m.Key)), fmt.Sprintf("%s/%d/%d", r.From, m.Partition, m.Offset))
	return sealLetter(&schemas.DeadLetter{
		Header:    h,
		Stage:     r.Name,
		Reason:    reason.Error(),
		Topic:     r.From,
		Partition: m.Partition,
		Offset:    m.Offset,
		Key:       m.Key[:min(len(m.Key), log.Slack/2)],
		Value:     m.Value[:min(len(m.Value), log.MaxValue)],
	})
}

// headerOf returns the header of a message that the stage has read. If the message
// cannot be decoded, the header tells only how the message arrived, and perhaps an id.
func (r *runner) headerOf(m log.Message) schemas.Header {
	record := newRecord(r.in)
	if decode(m, record) == nil {
		return *record.Head()
	}
	h := schemas.Header{ID: rawHeader(m).ID, Arrived: m.Time.UnixMicro()}
	stampEntry(m, &h)
	return h
}

// rawHeader returns the header of a message as it was written, or as much of it as can be read.
func rawHeader(m log.Message) (h schemas.Header) {
	_ = schemas.Unmarshal(m.Value, &h)
	return h
}

// sealLetter dates a new letter, logs it, and returns it as a message.
func sealLetter(d *schemas.DeadLetter) log.Message {
	d.Time = timestamp()
	d.Reason = clip(d.Reason)
	slog.Error("a record went to "+config.DeadLettersTopic, "id", d.ID, "stage", d.Stage, "reason", d.Reason)
	return letterMessage(d)
}

func letterMessage(d *schemas.DeadLetter) log.Message {
	// A dead letter has only strings, numbers and bytes, so this cannot fail.
	value, _ := schemas.Marshal(d)
	return log.Message{Key: []byte(d.ID), Value: value}
}

// clip cuts a text to the limit of a field, and makes it valid UTF-8.
func clip(s string) string { return strings.ToValidUTF8(s[:min(len(s), schemas.MaxField)], "?") }

// A Letter is a dead letter that has been neither sent back nor cleared.
type Letter struct {
	// Ref is a short name for one failure of one message.
	Ref string `json:"ref"`
	*schemas.DeadLetter
}

// letterOf names a letter, which must still have its value.
func letterOf(d *schemas.DeadLetter) Letter {
	l := Letter{DeadLetter: d}
	name := fmt.Appendf(nil, "%s %s %d %d", d.Stage, d.Topic, d.Partition, d.Offset)
	if !l.HasPlace() {
		name = fmt.Appendf(name, " %q %q %q %d %s", d.ID, d.Reason, d.Time, d.Arrived, d.Value)
	}
	l.Ref = fmt.Sprintf("%.5x", sha256.Sum256(name))
	return l
}

// HasPlace reports whether the letter's message was on a topic. A bad input was not, nor was a timer's output.
func (l Letter) HasPlace() bool { return l.Stage != config.SourceName && l.Topic != "" }

// notice returns the record that closes a letter for some reason.
func (l Letter) notice(reason string) *schemas.DeadLetter {
	return &schemas.DeadLetter{
		Header:    schemas.Header{ID: l.ID},
		Stage:     l.Stage,
		Reason:    reason,
		Topic:     l.Topic,
		Partition: l.Partition,
		Offset:    l.Offset,
		Value:     []byte{},
		Time:      timestamp(),
		Clears:    l.Ref,
	}
}

// Letters returns the open letters that keep accepts, oldest first, and without their values. It writes nothing.
func (p *Pipeline) Letters(ctx context.Context, keep func(Letter) bool) (letters []Letter, err error) {
	var book letterBook
	if err := book.read(ctx, p.shared); err != nil {
		return nil, err
	}
	for _, ofDocument := range book.open {
		for _, l := range ofDocument {
			if keep(l) {
				letters = append(letters, l)
			}
		}
	}
	slices.SortFunc(letters, func(a, b Letter) int {
		return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Offset, b.Offset), cmp.Compare(a.Ref, b.Ref))
	})
	return letters, nil
}

// OpenLetters gives visit each of some letters with its value, one at a time.
// A letter that is still Omitted then has no value, because its topic no longer holds the message.
func (p *Pipeline) OpenLetters(ctx context.Context, letters []Letter, visit func(Letter) error) error {
	wanted := map[string]bool{}
	for _, l := range letters {
		wanted[l.Ref] = true
	}
	return scan(ctx, p.shared, config.DeadLettersTopic, nil, func(d *schemas.DeadLetter, _ log.Message) error {
		l := letterOf(d)
		if !wanted[l.Ref] || isNotice(d) {
			return nil
		}
		delete(wanted, l.Ref)
		if err := p.fetchOmitted(ctx, l); err != nil {
			return err
		}
		return visit(l)
	})
}

func isNotice(d *schemas.DeadLetter) bool { return d.Retried || d.Clears != "" }

// fetchOmitted gives a letter the message that was too large for it, if the message is still at its place.
func (p *Pipeline) fetchOmitted(ctx context.Context, l Letter) error {
	if !l.Omitted || !l.HasPlace() {
		return nil
	}
	ranges, err := p.ranges(ctx, l.Topic)
	if err != nil || l.Partition >= len(ranges) || l.Offset < ranges[l.Partition].First {
		return err
	}
	messages, _, err := p.fetch(ctx, l.Topic, l.Partition, l.Offset)
	if len(messages) > 0 && messages[0].Offset == l.Offset {
		l.Key = messages[0].Key
		l.Value = messages[0].Value
		l.Omitted = false
	}
	return err
}

// ErrNoRetry is wrapped in the error for a letter that cannot be sent back.
var ErrNoRetry = errors.New("it cannot be retried")

// Retry puts the message of a letter that has its value back on its topic, for only the
// stage that failed. If the stage fails again, the message becomes a new letter.
func (p *Pipeline) Retry(ctx context.Context, l Letter) error {
	switch {
	case l.Stage == config.SourceName:
		return fmt.Errorf("%w, since it never entered the pipeline; mend the input and send it again", ErrNoRetry)
	case !l.HasPlace():
		return fmt.Errorf("%w, since a timer gave it and no record did; dismiss it", ErrNoRetry)
	case l.Omitted:
		return fmt.Errorf("%w, since %s no longer holds it; replay its document", ErrNoRetry, l.Topic)
	}
	again := log.Message{Key: l.Key, Route: []byte(l.ID), Value: l.Value, Note: retryNote(l.DeadLetter)}
	err := p.append(ctx, l.Topic, again)
	if errors.Is(err, log.ErrTooLarge) {
		return fmt.Errorf("%w: %w", ErrNoRetry, err)
	}
	if err != nil {
		return err
	}
	notice := l.notice("retried")
	notice.Retried = true
	return p.publish(ctx, config.DeadLettersTopic, notice)
}

// Dismiss closes some letters, and does nothing with their messages.
func (p *Pipeline) Dismiss(ctx context.Context, letters []Letter) error {
	var notices []log.Message
	for _, l := range letters {
		notices = append(notices, letterMessage(l.notice("dismissed")))
	}
	return p.append(ctx, config.DeadLettersTopic, notices...)
}
