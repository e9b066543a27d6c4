package engine

import (
	"slices"
	"strings"
	"testing"

	"ensue/internal/config"
	"ensue/schemas"
)

// told returns a record of events that has a text as its one sentence.
func told(id, published, annotator, text string) *schemas.Events {
	slot := schemas.Slot{Type: "ARG"}
	return &schemas.Events{
		Header:    schemas.Header{ID: id, Hash: id, Annotator: annotator},
		Published: published,
		Sentences: []schemas.Gist{{Text: text, Hash: "0123456789abcdef"}},
		Events:    []schemas.Event{{Lemma: "sink", Predicate: "sink.01", Subject: slot, Object: slot}},
	}
}

func TestCopiesThatPassNoLedgerAreNeitherCountedNorLearnt(t *testing.T) {
	first := told("z", "2026-03-03", "test", wire)
	// A ledger that met a later copy first has taken the earliest for the duplicate.
	first.DuplicateOf = "a"
	docs := []*schemas.Events{
		told("a", "2026-03-04", "test", strings.Replace(wire, "Tuesday", "Monday", 1)),
		told("b", "2026-03-04", "test", wire),
		first,
		// The same bare events on two days are not copies.
		told("bare 1", "2026-03-05", "", "ferry sinks"),
		told("bare 2", "2026-03-06", "", "ferry sinks"),
	}
	const file = "stages: [{name: words, from: documents, to: events}, {name: mine, from: events, to: pairs}]"
	onEachLog(t, func(h harness) {
		h.check(h.Read("test", []byte(file)))
		h.with(func(p *Pipeline) {
			h.check(p.createTopics(h.Context()))
			for _, d := range docs {
				h.check(p.publish(h.Context(), config.EventsTopic, new(*d)))
			}
			h.check(p.Run(h.Context(), RunOptions{Stages: []string{"mine"}}))
			latest, err := p.Archive().Latest(h.Context(), 0)
			h.check(err)
			var ids []string
			for _, d := range latest {
				ids = append(ids, d.ID)
			}
			if want := []string{"z", "bare 1", "bare 2"}; !slices.Equal(ids, want) {
				h.Errorf("training would see %q, want %q", ids, want)
			}
		})
		if stats := h.stats(); stats.Documents != 3 || stats.Duplicates != 2 {
			h.Errorf("the knowledge is %+v", stats)
		}
	})
}
