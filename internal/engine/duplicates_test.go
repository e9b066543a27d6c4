package engine

import (
	"slices"
	"strings"
	"testing"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
)

const wire = `A ferry ran aground off Tessaly on Tuesday after its engine failed in a storm, ` +
	`the coast guard said. All 212 passengers were taken ashore
by fishing boats, and three were treated for cuts. The operator, Varnell Lines, has cancelled its other sailings until Friday. The captain, Ida Roke,
told investigators that the steering had been repaired twice since June. Tugs will try to free the ship at the next high tide.`

func TestTheSameStoryTwice(t *testing.T) {
	const inquiry = " An inquiry has now found that the owner knew of the fault and hid it from inspectors, " +
		"who have passed their file to prosecutors."
	edits := strings.NewReplacer("Tuesday", "Tuesday night", "cancelled", "canceled", "three", "3")
	edited := "TESSALY (Corin Wire) — " + edits.Replace(wire)
	// originals has the document that each duplicate repeats. No other document is a duplicate in the end.
	originals := map[string]string{"edited": "a", "/88/dam-bursts": "/88/dam-leaks"}
	onEachLog(t, func(h harness) {
		first := article("a", wire)
		first.Published = "2026-03-03"
		nextMonth := article("next month", strings.Replace(edited, "Ida Roke", "Tom Adair", 1))
		nextMonth.Published = "2026-04-03T10:00:00Z"
		earlier := []schemas.Record{
			first,
			first,
			article("corrected", wire),
			article("/88/dam-leaks", "The dam at Kalda has burst."),
		}
		later := []schemas.Record{
			article("edited", edited),
			article("sequel", wire[:len(wire)/3]+inquiry),
			article("corrected", "Wrong story."),
			article("/88/dam-bursts", "The dam at Kalda has burst."),
			article("short", "The dam at Kalda has not burst."),
		}
		for _, docs := range [][]schemas.Record{earlier, later, {nextMonth}} {
			notes := h.mustRun(RunOptions{Source: From(slices.Values(docs))})
			if len(notes) != len(docs) {
				h.Errorf("got %d predictions for %d documents", len(notes), len(docs))
			}
		}
		sent := h.tail(config.DocumentsTopic)
		for _, r := range sent {
			d := r.Head()
			superseded := d.ID == "corrected" && d.Revision == 0
			if !superseded && d.DuplicateOf != originals[d.ID] {
				h.Errorf("%s is a duplicate of %q, want %q", d.ID, d.DuplicateOf, originals[d.ID])
			}
		}
		stats := h.stats()
		if len(sent) != 9 || stats.Documents != 6 || stats.Duplicates != 2 {
			h.Errorf("%d were sent, and the knowledge is %+v", len(sent), stats)
		}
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
		// A message with no value retracts its document.
		messages = append(messages, log.Message{Key: []byte("d")})
		h.with(func(p *Pipeline) {
			h.check(p.createTopics(h.Context()))
			h.check(p.log.Append(h.Context(), config.DocumentsTopic, messages))
			h.check(p.Run(h.Context(), RunOptions{Stages: []string{"join"}}))
			k, err := p.Knowledge(h.Context())
			h.check(err)
			rules := k.Rules()
			if k.Stats().Documents != 3 || len(rules) != 1 || rules[0].Effect.Predicate != "bursts" {
				h.Errorf("the knowledge is %+v", k.Stats())
			}
		})
	})
}

func TestAFileWithItsOwnCorrectionsCanBeReadAgain(t *testing.T) {
	onEachLog(t, func(h harness) {
		gone := article("b", "")
		gone.Deleted = true
		file := []schemas.Record{
			article("a", "dam leaks"),
			article("b", "ferry sinks"),
			article("a", "dam bursts"),
			gone,
			article("a", "dam leaks"),
		}
		for _, step := range []struct {
			lines int
			want  string
		}{{2, "dam leaks"}, {4, "dam bursts"}, {4, "dam bursts"}, {5, "dam leaks"}, {5, "dam leaks"}} {
			notes := h.mustRun(RunOptions{Source: From(slices.Values(file[:step.lines]))})
			h.wantRecords(config.DocumentsTopic, step.lines)
			if !slices.Contains(notes, step.want) {
				h.Errorf("after %d lines the run printed %q, want %q", step.lines, notes, step.want)
			}
		}
	})
}
