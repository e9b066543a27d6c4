package engine

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"ensue/internal/config"
	"ensue/schemas"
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
	onEachLog(t, func(h harness) {
		h.Kafka.Partitions = 1
		h.send(stories(0, 50))
		h.with(func(p *Pipeline) { h.check(p.log.Cut(h.Context(), config.DocumentsTopic, []int64{20})) })
		h.wantLag(30, notStarted)
	})
}

func TestLagTellsOfRecordsThatABrokerDroppedUnread(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.Kafka.Partitions = 1
		h.mustRun(RunOptions{Source: From(stories(0, 5))})
		h.send(stories(5, 12))
		h.with(func(p *Pipeline) {
			h.check(p.log.Cut(h.Context(), config.DocumentsTopic, []int64{12}))
			lags, err := p.WatchLag().Look(h.Context())
			h.check(err)
			if lags[0].Lost != 7 || lags[0].Status != lostRecords {
				h.Errorf("the lag is %+v, want 7 lost records", lags[0])
			}
			if !strings.Contains(scrape(p), `ensue_lost_messages{stage="echo"} 7`) {
				h.Error("the metrics do not tell of the loss")
			}
		})
	})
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
