package engine

import (
	"slices"
	"strings"
	"testing"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
)

const wire = `A ferry ran aground off Tessaly on Tuesday after its engine failed in a storm, the coast guard said. All 212 passengers were taken ashore
by fishing boats, and three were treated for cuts. The operator, Varnell Lines, has cancelled its other sailings until Friday. The captain, Ida Roke,
told investigators that the steering had been repaired twice since June. Tugs will try to free the ship at the next high tide.`

func TestTheSameStoryTwice(t *testing.T) {
	onEachLog(t, func(h harness) {
		edited := "TESSALY (Corin Wire) — " + strings.NewReplacer("Tuesday", "Tuesday night", "cancelled", "canceled", "three", "3").Replace(wire)
		sequel := wire[:len(wire)/3] + " An inquiry has now found that the owner knew of the fault and hid it from inspectors, who have passed their file to prosecutors."
		want := map[string]string{"a": "", "edited": "a", "sequel": "", "next month": "", "/88/dam-leaks": "", "/88/dam-bursts": "/88/dam-leaks", "short": "", "corrected": ""}
		first, again := article("a", wire), article("next month", strings.Replace(edited, "Ida Roke", "Tom Adair", 1))
		first.Published, again.Published = "2026-03-03", "2026-04-03T10:00:00Z"
		for _, docs := range [][]schemas.Record{
			{first, first, article("corrected", wire), article("/88/dam-leaks", "The dam at Kalda has burst.")},
			{article("edited", edited), article("sequel", sequel), again, article("corrected", "Wrong story."), article("/88/dam-bursts", "The dam at Kalda has burst."), article("short", "The dam at Kalda has not burst.")},
		} {
			notes, err := h.run(h.Context(), RunOptions{Source: From(slices.Values(docs))})
			if h.check(err); len(notes) != len(docs) {
				h.Errorf("got %d predictions for %d documents", len(notes), len(docs))
			}
		}
		sent := h.tail(config.DocumentsTopic)
		for _, r := range sent {
			if d := r.Head(); d.DuplicateOf != want[d.ID] && (d.ID != "corrected" || d.Revision > 0) {
				h.Errorf("%s is a duplicate of %q, want %q", d.ID, d.DuplicateOf, want[d.ID])
			}
		}
		h.with(func(p *Pipeline) {
			k, err := p.Knowledge(h.Context())
			if h.check(err); len(sent) != 9 || k.Stats().Documents != 6 || k.Stats().Duplicates != 2 {
				h.Errorf("%d were sent, and the knowledge is %+v", len(sent), k.Stats())
			}
		})
	})
}

func TestAnotherProgramWritesDocuments(t *testing.T) {
	onEachLog(t, func(h harness) {
		var messages []log.Message
		for _, id := range strings.Split("abcd", "") {
			for _, text := range []string{"dam " + id, "dam leaks", "dam bursts"} {
				messages = append(messages, log.Message{Key: []byte(id), Value: []byte(`{"Body": "` + text + `"}`)})
			}
		}
		h.with(func(p *Pipeline) {
			h.check(p.createTopics(h.Context()))
			h.check(p.log.Append(h.Context(), config.DocumentsTopic, append(messages, log.Message{Key: []byte("d")})))
			h.check(p.Run(h.Context(), RunOptions{Stages: []string{"join"}}))
			k, err := p.Knowledge(h.Context())
			if h.check(err); k.Stats().Documents != 3 || len(k.Rules()) != 1 || k.Rules()[0].Effect.Predicate != "bursts" {
				h.Errorf("the knowledge is %+v", k.Stats())
			}
		})
	})
}

func TestAFileWithItsOwnCorrectionsCanBeReadAgain(t *testing.T) {
	onEachLog(t, func(h harness) {
		gone := article("b", "")
		gone.Deleted = true
		file := []schemas.Record{article("a", "dam leaks"), article("b", "ferry sinks"), article("a", "dam bursts"), gone, article("a", "dam leaks")}
		for _, lines := range []int{2, 4, 4, 5, 5} {
			notes, err := h.run(h.Context(), RunOptions{Source: From(slices.Values(file[:lines]))})
			if h.check(err); len(h.tail(config.DocumentsTopic)) != lines || !slices.Contains(notes, map[bool]string{true: "dam bursts", false: "dam leaks"}[lines == 4]) {
				h.Errorf("after %d lines the topic has %d, and the run printed %q", lines, len(h.tail(config.DocumentsTopic)), notes)
			}
		}
	})
}
