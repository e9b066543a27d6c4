package engine

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/internal/scoreboard"
	"ensue/internal/scoreboard/newstest"
	"ensue/schemas"
	"ensue/stages"
)

var onlyForecast = RunOptions{Stages: []string{"forecast"}}

// withForecast returns a harness whose topic threads is for the test to write.
func (h harness) withForecast() harness {
	h.Device = "cpu"
	h.check(h.Read("test", []byte(`stages:
  - {name: read, from: documents, to: events}
  - {name: thread, from: events, to: threads}
  - {name: forecast, from: threads, to: forecasts}`)))
	return h
}

// writeThreads writes some threaded records a batch at a time, as the stage thread does.
func (h harness) writeThreads(p *Pipeline, records []*schemas.Events) {
	for batch := range slices.Chunk(records, 16) {
		var messages []log.Message
		for _, d := range batch {
			m, err := marshal(d)
			h.check(err)
			messages = append(messages, m)
		}
		h.check(p.append(h.Context(), "threads", messages...))
	}
}

// forecasts returns the final outlooks by scope and day, and the scores.
func (h harness) forecasts() (finals map[string]*schemas.Outlook, scores []schemas.Score) {
	finals = map[string]*schemas.Outlook{}
	for _, r := range h.tail("forecasts") {
		if o := r.(*schemas.Outlook); !o.Draft {
			finals[o.AsOf+o.ID] = o
		}
	}
	h.with(func(p *Pipeline) {
		view, err := p.View(config.ScoreboardKind)
		h.check(err)
		h.check(view.CatchUp(h.Context()))
		scores, err = view.Stage.(*stages.Scoreboard).Scores(h.Context(), scoreboard.ScoreQuery{})
		h.check(err)
	})
	return finals, scores
}

// Two instances share the work, and then one of them leaves, and then an instance with an empty disk ends it.
func TestForecastsAreTheSameOnEachLogAndInAnyShares(t *testing.T) {
	records := newstest.Thread(newstest.Archive(rand.New(rand.NewPCG(1, 2)), 18))
	calm := harness{t, stages.Config{Data: t.TempDir(), Knowledge: "none"}}.withForecast()
	calm.with(func(p *Pipeline) {
		calm.check(p.createTopics(t.Context()))
		calm.writeThreads(p, records)
	})
	calm.mustRun(onlyForecast)
	wantFinals, wantScores := calm.forecasts()
	if len(wantScores) != 3 || wantScores[0].CameTrue == 0 {
		t.Fatalf("the scores %+v would prove little", wantScores)
	}

	onEachLog(t, func(h harness) {
		h = h.withForecast()
		newDisk := func() {
			if h.OnKafka() {
				h.Data = h.TempDir()
			}
		}
		p, stopFirst := h.follow(onlyForecast)
		h.awaitReady(p)
		newDisk()
		second, stopSecond := h.follow(onlyForecast)
		if h.OnKafka() {
			h.awaitReady(second)
		}
		stage := second.Config().StageOf(stages.ForecastKind)
		h.writeThreads(second, records[:48])
		h.check(second.await(h.Context(), stage))
		h.writeThreads(second, records[48:64])
		stopFirst()
		h.writeThreads(second, records[64:80])
		stopSecond()

		newDisk()
		h.with(func(p *Pipeline) { h.writeThreads(p, records[80:]) })
		h.mustRun(onlyForecast)
		finals, scores := h.forecasts()
		if !reflect.DeepEqual(finals, wantFinals) {
			h.Errorf("the %d outlooks differ from the %d of a calm run", len(finals), len(wantFinals))
		}
		if !reflect.DeepEqual(scores, wantScores) {
			h.Errorf("the scores are\n%+v\nwant\n%+v", scores, wantScores)
		}
		written := len(h.tail("forecasts"))
		h.mustRun(onlyForecast)
		h.wantRecords("forecasts", written)
	})
}
