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
	onEachLog(t, func(h harness) {
		h.check(h.Read("test", []byte(`stages:
  - {name: preprocess, from: documents, to: annotations}
  - {name: abstract, from: annotations, to: events}
  - {name: thread, from: events, to: threads}`)))
		only := RunOptions{Stages: []string{"thread"}}
		p, stopFirst := h.follow(only)
		h.eventually("the first to join", func() bool { return p.Unready(h.Context()) == "" })
		if len(h.Kafka.Brokers) > 0 {
			h.Data = t.TempDir()
		}
		second, _ := h.follow(only)
		// Another program writes bare events, with keys that fall in every partition.
		send := func(from, to int) {
			for i := from; i < to; i++ {
				value := fmt.Sprintf(`{"events": [{"lemma": "strand", "subject": "Marlin Star", "object": "Tessaly Bay"}, {"lemma": "verb%d"}]}`, i)
				h.check(second.append(h.Context(), config.EventsTopic, log.Message{Key: fmt.Append(nil, i), Value: []byte(value)}))
			}
			h.eventually("the threads", func() bool { return len(h.tail("threads")) >= to })
		}
		send(0, 8)
		stopFirst()
		send(8, 9)
		records := h.tail("threads")
		last := records[slices.IndexFunc(records, func(r schemas.Record) bool { return r.Head().ID == "8" })].(*schemas.Events)
		if slices.ContainsFunc(records, func(r schemas.Record) bool { return r.(*schemas.Events).Story != last.Story }) || len(last.Thread.Told) != 8+5 {
			h.Errorf("they are not all in one story, or it has told %v", last.Thread.Told)
		}
	})
}
