package engine

import (
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
)

// wantLetters checks the ids of the open letters, and returns the letters in the order of their ids.
func (h harness) wantLetters(ids ...string) (letters []Letter) {
	h.Helper()
	h.with(func(p *Pipeline) {
		var err error
		letters, err = p.Letters(h.Context(), func(Letter) bool { return true })
		h.check(err)
	})
	slices.SortStableFunc(letters, func(a, b Letter) int { return slices.Compare([]byte(a.ID), []byte(b.ID)) })
	var got []string
	for _, l := range letters {
		got = append(got, l.ID)
	}
	if !slices.Equal(got, ids) {
		h.Fatalf("the letters are those of %q, want %q", got, ids)
	}
	return letters
}

// failWhile has the echo stage fail on the texts that start with "bad", while the result is true.
func (h harness) failWhile() *atomic.Bool {
	failing := new(atomic.Bool)
	failing.Store(true)
	hooks.Store(h.Data, func(d *schemas.Document) {
		if failing.Load() && len(d.Text) >= 3 && d.Text[:3] == "bad" {
			panic("a bad text")
		}
	})
	return failing
}

// runFailing runs every stage on some records, at least one of which must become a dead letter.
func (h harness) runFailing(records ...schemas.Record) (notes []string) {
	h.Helper()
	notes, err := h.run(h.Context(), RunOptions{Source: From(slices.Values(records))})
	if !errors.Is(err, ErrDeadLetters) {
		h.Fatalf("the run gave %v, want dead letters", err)
	}
	return notes
}

func TestALaterVersionClearsALetter(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.failWhile()
		var docs []schemas.Record
		for _, id := range []string{"a", "b", "c", "d", "e", "f"} {
			docs = append(docs, article(id, "bad news of "+id))
		}
		docs[5].Head().Revision = 5
		h.runFailing(docs...)
		h.wantLetters("a", "b", "c", "d", "e", "f")

		// A correction and a retraction clear their letters as they enter, before any stage has run.
		retraction := &schemas.Document{Header: schemas.Header{ID: "b", Deleted: true}}
		h.send(slices.Values([]schemas.Record{article("a", "good news"), retraction}))
		h.wantLetters("c", "d", "e", "f")

		h.with(func(p *Pipeline) {
			corpus := From(slices.Values([]schemas.Record{article("c", "replayed news")}))
			_, err := p.Replay(h.Context(), ReplayOptions{Source: corpus})
			h.check(err)
			h.check(p.append(h.Context(), config.DocumentsTopic,
				log.Message{Key: []byte("d"), Value: []byte(`{"text": "direct news"}`)},
				log.Message{Key: []byte("f"), Value: []byte(`{"text": "earlier news", "revision": 4}`)}))
		})
		// A correction that fails too takes the place of the first letter.
		h.runFailing(article("e", "bad again"))
		letters := h.wantLetters("e", "f")
		if letters[0].Hash != article("e", "bad again").Sum() {
			h.Errorf("the letter of the first version is still open: %+v", letters[0].DeadLetter)
		}
	})
}

func TestASuccessClearsALetter(t *testing.T) {
	onEachLog(t, func(h harness) {
		failing := h.failWhile()
		h.runFailing(article("a", "bad news"))
		replay := func(stage string) {
			h.with(func(p *Pipeline) {
				_, err := p.Replay(h.Context(), ReplayOptions{Topic: config.DocumentsTopic, Stages: []string{stage}})
				h.check(err)
			})
		}
		failing.Store(false)
		replay("join")
		h.wantLetters("a")
		replay("echo")
		h.wantLetters()
	})
}

func TestTheLettersOfTheFirstRelease(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.send(stories(0, 0))
		h.with(func(p *Pipeline) {
			for offset, id := range []string{"corrected", "dismissed", "resent", "retried"} {
				d := article(id, "bad news")
				d.Hash = d.Sum()
				value, err := schemas.Marshal(d)
				h.check(err)
				old := &schemas.DeadLetter{Stage: "echo", Topic: "documents", Offset: int64(offset), Value: value}
				old.Header = schemas.Header{ID: id, Arrived: 1e15}
				h.check(p.publish(h.Context(), config.DeadLettersTopic, old))
				if id == "retried" {
					old.Retried = true
					h.check(p.publish(h.Context(), config.DeadLettersTopic, old))
				}
			}
		})
		letters := h.wantLetters("corrected", "dismissed", "resent")
		h.with(func(p *Pipeline) { h.check(p.Dismiss(h.Context(), letters[1:2])) })
		h.send(slices.Values([]schemas.Record{article("corrected", "good news"), article("resent", "bad news")}))
		h.wantLetters("resent")
	})
}

func TestTheLettersOfTheSource(t *testing.T) {
	onEachLog(t, func(h harness) {
		var items []schemas.Record
		for _, id := range []string{"a", "b"} {
			items = append(items, &schemas.DeadLetter{
				Header: schemas.Header{ID: id},
				Stage:  config.SourceName,
				Reason: "the item is too large",
				Topic:  config.DocumentsTopic,
			})
		}
		_, _ = h.run(h.Context(), RunOptions{Source: From(slices.Values(items))})
		letters := h.wantLetters("a", "b")
		h.with(func(p *Pipeline) {
			if err := p.Retry(h.Context(), letters[0]); !errors.Is(err, ErrNoRetry) {
				h.Errorf("the retry gave %v", err)
			}
			h.check(p.Dismiss(h.Context(), letters[:1]))
		})
		h.wantLetters("b")
		h.send(slices.Values([]schemas.Record{article("b", "a shorter text")}))
		h.wantLetters()
	})
}
