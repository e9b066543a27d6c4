package engine

import (
	"fmt"
	"slices"
	"testing"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
)

func TestAStandbyGoesOnWithTheStories(t *testing.T) {
	const bareEvents = `{"events": [
		{"lemma": "strand", "subject": "Marlin Star", "object": "Tessaly Bay"},
		{"lemma": "verb%d"}]}`
	onEachLog(t, func(h harness) {
		h.check(h.Read("test", []byte(`stages:
  - {name: preprocess, from: documents, to: annotations}
  - {name: abstract, from: annotations, to: events}
  - {name: thread, from: events, to: threads}`)))
		only := RunOptions{Stages: []string{"thread"}}
		p, stopFirst := h.follow(only)
		h.awaitReady(p)
		if len(h.Kafka.Brokers) > 0 {
			h.Data = t.TempDir()
		}
		second, _ := h.follow(only)
		// Another program writes bare events, with keys that fall in every partition.
		send := func(from, to int) {
			for i := from; i < to; i++ {
				message := log.Message{Key: fmt.Append(nil, i), Value: fmt.Appendf(nil, bareEvents, i)}
				h.check(second.append(h.Context(), config.EventsTopic, message))
			}
			h.eventually("the threads", func() bool { return len(h.tail("threads")) >= to })
		}
		send(0, 8)
		stopFirst()
		send(8, 9)
		records := h.tail("threads")
		at := slices.IndexFunc(records, func(r schemas.Record) bool { return r.Head().ID == "8" })
		last := records[at].(*schemas.Events)
		for _, r := range records {
			if d := r.(*schemas.Events); d.Story != last.Story {
				h.Errorf("document %s is in the story %s, want %s", d.ID, d.Story, last.Story)
			}
		}
		if last.Thread.Sequence != 9 {
			h.Errorf("the last document has the number %d", last.Thread.Sequence)
		}
	})
}
