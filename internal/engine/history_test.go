package engine

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
)

// dams returns a version of each of three documents, which together make the one rule "dam leads to effect".
// An empty effect retracts them.
func dams(effect string) (docs []*schemas.Document) {
	for _, id := range []string{"a", "b", "c"} {
		d := article(id, "dam "+effect+" "+id)
		if effect == "" {
			d = &schemas.Document{Header: schemas.Header{ID: id, Deleted: true}}
		}
		docs = append(docs, d)
	}
	return docs
}

// wantEffect runs the stages, and checks that the knowledge has only the rule of one version of dams.
func (h harness) wantEffect(when, effect string) {
	h.Helper()
	h.mustRun(RunOptions{Stages: []string{"join"}})
	got := ""
	for _, rule := range h.rules() {
		got += rule.Effect.Predicate
	}
	if documents := h.stats().Documents; got != effect || (documents == 0) != (effect == "") {
		h.Errorf("%s, the rules have the effects %q from %d documents, want %q", when, got, documents, effect)
	}
}

func TestEachRouteCorrectsAndRetractsWhatAnyOtherSent(t *testing.T) {
	onEachLog(t, func(h harness) {
		routes := map[rune]func(...*schemas.Document){
			'f': h.byFile, 'p': h.byRequest, 't': h.byTopic, 'r': h.byReplay("join"),
		}
		// Each route follows each route, itself too, somewhere in this walk.
		for step, route := range "rfpfttrtpprrptffr" {
			effect := fmt.Sprint("effect", step)
			if step%4 == 1 {
				effect = ""
			}
			routes[route](dams(effect)...)
			if step%4 != 2 {
				h.wantEffect(fmt.Sprintf("after step %d, by %c", step, route), effect)
			}
		}
	})
}

func TestAFileThatWasOvertakenIsSentAgain(t *testing.T) {
	onEachLog(t, func(h harness) {
		for _, other := range []func(...*schemas.Document){h.byTopic, h.byReplay("join")} {
			h.mustRun(RunOptions{Source: sourceOf(dams("leaks")...)})
			other(dams(fmt.Sprint("bursts", len(h.tail(config.DocumentsTopic))))...)
			if notes := h.mustRun(RunOptions{Source: sourceOf(dams("leaks")...)}); len(notes) != 3 {
				h.Errorf("the run printed %q", notes)
			}
			h.wantEffect("after the file was read again", "leaks")
		}
	})
}

func TestAReplayBringsBackNothingThatWasRetracted(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.byFile(dams("leaks")...)
		h.byTopic(dams("")...)
		h.byReplay("join")(dams("leaks")...)
		h.wantEffect("after a replay of the corpus", "")

		h.byReplay("join")(dams("bursts")...)
		_, err := h.replay(h.Context(), ReplayOptions{Topic: config.DocumentsTopic, Stages: []string{"join"}})
		h.check(err)
		h.wantEffect("after a replay of the topic", "bursts")
	})
}

func TestATombstoneRetractsADocumentWithARevision(t *testing.T) {
	onEachLog(t, func(h harness) {
		for _, revision := range []int64{5, 3} {
			docs := dams(fmt.Sprint("revision", revision))
			for _, d := range docs {
				d.Revision = revision
			}
			h.byFile(docs...)
		}
		h.wantEffect("after a stale revision", "revision5")
		h.byTopic(dams("")...)
		h.wantEffect("after a tombstone", "")
	})
}

func TestTheLaterOffsetWinsWhateverTheProducersClock(t *testing.T) {
	var versions []*schemas.Document
	for offset, at := range []time.Time{time.Now(), time.Now().Add(-24 * time.Hour)} {
		value := fmt.Appendf(nil, `{"text": "version %d"}`, offset)
		d := new(schemas.Document)
		m := log.Message{Key: []byte("a"), Value: value, Offset: int64(offset), Time: at, Origin: "documents/0"}
		if err := decode(m, d); err != nil {
			t.Fatal(err)
		}
		versions = append(versions, d)
	}
	if !versions[1].Supersedes(&versions[0].Header) || versions[0].Supersedes(&versions[1].Header) {
		t.Errorf("%+v does not replace %+v", versions[1].Header, versions[0].Header)
	}
}

// cutDocuments empties the documents topic, as pruning does.
func (h harness) cutDocuments() {
	h.with(func(p *Pipeline) {
		ranges, err := p.ranges(h.Context(), config.DocumentsTopic)
		h.check(err)
		var ends []int64
		for _, held := range ranges {
			ends = append(ends, held.End)
		}
		h.check(p.log.Cut(h.Context(), config.DocumentsTopic, ends))
	})
}

func TestARetractionOutlastsPruning(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.byFile(dams("leaks")...)
		h.wantEffect("after the corpus", "leaks")
		h.byTopic(dams("")...)
		h.wantEffect("after the retractions", "")
		h.cutDocuments()
		h.byReplay("join")(dams("leaks")...)
		h.wantEffect("after a replay of the corpus", "")
	})
}

func TestSendingAFileTwiceWritesItOnce(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.byFile(dams("leaks")...)
		h.byFile(dams("leaks")...)
		h.wantRecords(config.DocumentsTopic, 3)
	})
}

func TestACorpusThatHasBeenPrunedCanBeLoadedAgain(t *testing.T) {
	onEachLog(t, func(h harness) {
		first := h.mustRun(RunOptions{Source: From(stories(0, 20))})
		h.cutDocuments()
		if again := h.mustRun(RunOptions{Source: From(stories(0, 20))}); !slices.Equal(again, first) {
			h.Errorf("the second run printed %q", again)
		}
		h.wantRecords(config.DocumentsTopic, 20)
	})
}
