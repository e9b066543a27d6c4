package engine

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
	"ensue/stages"
)

func TestLag(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.wantLag(0, "not started")
		for i, status := range []string{"not started", "stopped"} {
			h.send(stories(40*i, 40*i+40))
			h.wantLag(40, status)
			notes := h.mustRun(RunOptions{Stages: []string{"echo"}})
			if len(notes) != 40 {
				h.Errorf("the stage gave %d predictions, want 40", len(notes))
			}
			h.wantLag(0, "caught up")
		}
	})
}

func TestLagCountsFromTheFirstOffset(t *testing.T) {
	echo := config.Stage{Name: "echo", Kind: "echo", From: config.DocumentsTopic, To: config.PredictionsTopic}
	h := harness{t, stages.Config{Data: t.TempDir(), Stages: []config.Stage{echo}}}
	h.send(stories(0, 20))
	cut := time.Now()
	h.send(stories(20, 50))
	h.with(func(p *Pipeline) { h.check(p.cutBefore(t.Context(), config.DocumentsTopic, cut)) })
	h.wantLag(30, notStarted)
}

func TestAQuietTopicHasNoLag(t *testing.T) {
	now := progress{ranges: []log.Range{{End: 50}}, committed: []int64{50}, active: true, at: time.Now()}
	before := now
	before.at = now.at.Add(-6 * time.Hour)
	// With no log, asking for the age of a message would panic.
	lag, err := new(LagWatcher).compare(t.Context(), new(config.Stage), before, now)
	if err != nil || lag.Messages != 0 || lag.Seconds != 0 || lag.Status != caughtUp {
		t.Errorf("got %+v and %v", lag, err)
	}
}

func TestVerdicts(t *testing.T) {
	for want, b := range map[string]schemas.Backlog{
		"caught up 0":    {Messages: 3, Seconds: 0.1},
		"catching up 25": {Messages: 100, Seconds: 60, Rate: 5, Arriving: 1},
		"falling behind": {Messages: 100, Seconds: 60, Rate: 1, Arriving: 5},
		"stalled":        {Messages: 100, Seconds: 60},
	} {
		b = progress{active: true}.judge(b)
		got := b.Status
		if b.CatchUp != nil {
			got = fmt.Sprint(b.Status, " ", *b.CatchUp)
		}
		if got != want {
			t.Errorf("got %+v, want %s", b, want)
		}
	}
}

func TestRetentionIsKeptByARun(t *testing.T) {
	h := harness{t, stages.Config{Data: t.TempDir(), Knowledge: "none"}}
	h.check(h.Read("test", []byte("{retention: 1ms, stages: [{name: join, from: documents, to: pairs}]}")))
	h.Retention = 0
	h.mustRun(RunOptions{Source: From(stories(0, 5))})
	h.Retention = time.Millisecond
	h.follow(RunOptions{})
	h.eventually("the documents to expire", func() bool { return len(h.tail(config.DocumentsTopic)) == 0 })
	h.wantRecords(config.PairsTopic, 5)
}

func scrape(p *Pipeline) string {
	w := httptest.NewRecorder()
	handler := promhttp.HandlerFor(p.Metrics(), promhttp.HandlerOpts{})
	handler.ServeHTTP(w, httptest.NewRequest("GET", "/metrics", nil))
	return w.Body.String()
}

func TestMetricsAndProbes(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.Kafka.Partitions = 1
		h.with(func(p *Pipeline) {
			if p.Unready(h.Context()) == "" {
				h.Error("the pipeline is ready before a run")
			}
		})
		hooks.Store(h.Data, func(d *schemas.Document) {
			if d.ID == "4" {
				panic("no")
			}
		})
		p, _ := h.follow(RunOptions{Stages: []string{"echo"}, Source: From(stories(0, 10))})
		h.awaitReady(p)
		for _, line := range []string{
			`ensue_records_total{stage="echo"} 10`,
			`ensue_dead_letters_total{stage="echo"} 1`,
			`ensue_documents_total{state="sent"} 10`,
			`ensue_log_up 1`,
			`ensue_lag_messages{partition="0",stage="join",topic="documents"} 10`,
			`ensue_latency_seconds_count{stage="echo"} 10`,
		} {
			h.eventually(line, func() bool { return strings.Contains(scrape(p), line+"\n") })
		}
	})
}
