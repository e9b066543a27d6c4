package engine

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
)

// bookAge is how long a run trusts its book before it looks for the letters of other processes.
const bookAge = time.Second

// A letterBook has the open dead letters, without their values.
//
// A run holds each record that it sends, and each record that a stage of its own has finished, against the book.
// It writes a notice for each letter that the record makes needless. A stage does so before it commits, so a crash
// loses no notice. A correction that overtakes a failure is not missed either, since it still has the failing
// stage ahead of it.
type letterBook struct {
	// mu guards the book of a run. A book that is read only once needs no lock.
	mu     sync.Mutex
	cursor *cursor
	// fresh is the time until which the book need not be read again.
	fresh time.Time
	// open has the letters by the id of their document, and closed has the refs that a notice has named.
	open   map[string][]Letter
	closed map[string]bool
}

// read brings the book up to what the topic of dead letters now holds.
func (b *letterBook) read(ctx context.Context, s *shared) error {
	if b.cursor == nil {
		b.open = map[string][]Letter{}
		b.closed = map[string]bool{}
		b.cursor = s.cursor(config.DeadLettersTopic, nil, func(_ int, messages []log.Message) error {
			for _, m := range messages {
				b.take(m)
			}
			return nil
		})
	}
	return b.cursor.catchUp(ctx)
}

// take enters one message of the topic of dead letters.
func (b *letterBook) take(m log.Message) {
	d := new(schemas.DeadLetter)
	if err := schemas.Unmarshal(m.Value, d); err != nil {
		passOver(config.DeadLettersTopic, m, err)
		return
	}
	l := letterOf(d)
	switch {
	case d.Clears != "":
		b.close(d.ID, d.Clears)
	case d.Retried:
		b.close(d.ID, l.Ref)
	case !b.closed[l.Ref]:
		if d.Arrived == 0 {
			d.Arrived = m.Time.UnixMicro()
		}
		recoverContent(d)
		d.Value = nil
		b.add(l)
	}
}

// recoverContent gives a letter of an earlier release, whose header does not tell its text, the hash in its value.
func recoverContent(d *schemas.DeadLetter) {
	var h schemas.Header
	if !isVersion(&d.Header) && d.Origin == "" && schemas.Unmarshal(d.Value, &h) == nil {
		d.Hash = h.Hash
		d.Deleted = h.Deleted
	}
}

// add enters a letter. A later version has entered the pipeline even if it has
// failed too, so only the letters of a document's last version stay open.
func (b *letterBook) add(l Letter) {
	others := slices.DeleteFunc(b.open[l.ID], func(other Letter) bool {
		return other.Ref == l.Ref || other.replacedBy(&l.Header)
	})
	if !slices.ContainsFunc(others, func(other Letter) bool { return l.replacedBy(&other.Header) }) {
		others = append(others, l)
	}
	b.open[l.ID] = others
}

func (b *letterBook) close(id, ref string) {
	b.closed[ref] = true
	b.open[id] = slices.DeleteFunc(b.open[id], func(l Letter) bool { return l.Ref == ref })
	if len(b.open[id]) == 0 {
		delete(b.open, id)
	}
}

// isVersion reports whether a header is that of a text or a retraction, and not of a message that made no sense.
func isVersion(h *schemas.Header) bool { return h.Hash != "" || h.Deleted }

// replacedBy reports whether a record is a correction or a retraction of the version that the letter keeps.
func (l Letter) replacedBy(h *schemas.Header) bool {
	if !isVersion(h) || h.SameContent(&l.Header) {
		return false
	}
	// A letter with no origin loses to every record that has one, even to a version that came before it.
	if l.Origin == "" {
		return h.Arrived > l.Arrived
	}
	return h.Supersedes(&l.Header)
}

// clearedBy returns the reason why the letter is needless once a stage has succeeded on a record, or "".
func (l Letter) clearedBy(stage string, h *schemas.Header) (reason string) {
	switch {
	case l.replacedBy(h):
		return "a later version has entered"
	case config.LiveName(stage) == config.LiveName(l.Stage) && isVersion(h) && h.SameContent(&l.Header):
		return "the stage has since succeeded"
	}
	return ""
}

// concerns reports whether a message may be about a document with an open letter. It spares most messages a
// second decoding: only on the topic of documents is a key likely to be something else than the id.
func (b *letterBook) concerns(topic string, m log.Message) bool {
	if len(b.open) == 0 {
		return false
	}
	if len(m.Key) == 0 || config.LiveName(topic) == config.DocumentsTopic {
		return true
	}
	key := string(m.Key)
	// The key of a compacted topic has the version after the id.
	id := key[:max(strings.LastIndexByte(key, '#'), 0)]
	return b.open[key] != nil || b.open[id] != nil
}

// outdate has the book read again before its next use, since this process has written letters.
func (b *letterBook) outdate() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.fresh = time.Time{}
}

// clearLetters closes the letters that are needless now that a stage has succeeded on some messages of a topic.
func (s *shared) clearLetters(
	ctx context.Context, stage, topic string, messages []log.Message, headerOf func(log.Message) schemas.Header,
) error {
	if len(messages) == 0 || topic == config.DeadLettersTopic {
		return nil
	}
	b := &s.letters
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Now().After(b.fresh) {
		if err := b.read(ctx, s); err != nil {
			return err
		}
		b.fresh = time.Now().Add(bookAge)
	}
	var notices []log.Message
	for _, m := range messages {
		if !b.concerns(topic, m) {
			continue
		}
		h := headerOf(m)
		for _, l := range b.open[h.ID] {
			if reason := l.clearedBy(stage, &h); reason != "" {
				notices = append(notices, letterMessage(l.notice(reason)))
				b.fresh = time.Time{}
			}
		}
	}
	return s.append(ctx, config.DeadLettersTopic, notices...)
}
