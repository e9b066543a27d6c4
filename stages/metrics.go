package stages

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"ensue/internal/api"
	"ensue/internal/ingest"
	"ensue/mine"
	"ensue/schemas"
)

// probeTime is how long the log has to answer a scrape or a probe.
const probeTime = 5 * time.Second

// logErrors counts the calls to any log that have failed and been tried again.
var logErrors atomic.Int64

// metrics counts what the runs of a pipeline do in this process.
type metrics struct {
	registry                                    *prometheus.Registry
	records, dead, documents, errors, trainings *prometheus.CounterVec
	work, latency                               *prometheus.HistogramVec
}

func newMetrics() *metrics {
	m := &metrics{registry: prometheus.NewRegistry()}
	with := promauto.With(m.registry)
	counter := func(name, help, label string, values ...string) *prometheus.CounterVec {
		c := with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
		// A series that starts at 1 shows no increase.
		for _, v := range values {
			c.WithLabelValues(v)
		}
		return c
	}
	histogram := func(name, help string) *prometheus.HistogramVec {
		return with.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.005, 2, 16)}, []string{"stage"})
	}
	m.records = counter("ensue_records_total", "Records that a stage has finished.", "stage")
	m.dead = counter("ensue_dead_letters_total", "Records that a stage has failed on.", "stage")
	m.documents = counter("ensue_documents_total", "Documents that were sent, those of them that were duplicates, and those that were skipped for their language.", "state", "sent", "duplicate", "skipped")
	m.errors = counter("ensue_errors_total", "Batches that failed, and promoted models that did not load.", "kind", "batch", "model")
	m.trainings = counter("ensue_trainings_total", "Runs of the stage train.", "result", "promoted", "rejected", "failed")
	m.work = histogram("ensue_batch_seconds", "The time that a stage spent on a batch.")
	m.latency = histogram("ensue_latency_seconds", "The time from a record reaching a stage's topic to its outputs being durable.")
	with.NewCounterFunc(prometheus.CounterOpts{Name: "ensue_log_errors_total", Help: "Calls to the log that failed."}, func() float64 { return float64(logErrors.Load()) })
	return m
}

// Handler serves the console, the API, /metrics, /healthz and /readyz for the runs of a pipeline, to anyone who
// can reach it. Call it before Run. Unlike the pipeline's other methods, it may then be used beside them.
func (p *Pipeline) Handler() http.Handler {
	if p.service == nil {
		p.service = newService(p)
	}
	state := prometheus.NewRegistry()
	state.MustRegister(&gauges{watcher: p.watcher()}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := api.Routes(p.service)
	mux.Handle("GET /metrics", promhttp.HandlerFor(prometheus.Gatherers{p.metrics.registry, state}, promhttp.HandlerOpts{MaxRequestsInFlight: 8}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, request *http.Request) {
		if reason := p.unready(request.Context()); reason != "" {
			http.Error(w, reason, http.StatusServiceUnavailable)
		} else {
			fmt.Fprintln(w, "ready")
		}
	})
	return mux
}

func (p *Pipeline) unready(ctx context.Context) (reason string) {
	r := p.running.Load()
	if r == nil {
		return "the stages are starting or stopping"
	}
	for _, local := range r.runners {
		if !local.joined.Load() {
			return local.Name + " has not joined its group"
		}
	}
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	if _, err := p.log.Ranges(ctx, pairsTopic); err != nil {
		return "the log does not answer"
	}
	return ""
}

// gauges reads the state of things at each scrape.
type gauges struct {
	mu sync.Mutex
	*watcher
	// Counting the rules is slow, so it is done once a minute.
	stats   mine.Stats
	counted time.Time
}

// Describe sends nothing, since the series depend on the run.
func (g *gauges) Describe(chan<- *prometheus.Desc) {}

func (g *gauges) Collect(out chan<- prometheus.Metric) {
	g.mu.Lock()
	defer g.mu.Unlock()
	gauge := func(name, help string, value float64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, labels), prometheus.GaugeValue, value)
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTime)
	defer cancel()
	lags, err := g.look(ctx)
	gauge("ensue_log_up", "1 if the log answered this scrape.", map[bool]float64{true: 1}[err == nil], nil)
	for _, lag := range lags {
		for _, p := range lag.Partitions {
			labels := prometheus.Labels{"stage": lag.Stage, "topic": lag.Topic, "partition": strconv.Itoa(p.Partition)}
			gauge("ensue_lag_messages", "Messages that a stage has not committed, in any process.", float64(p.Messages), labels)
			gauge("ensue_lag_seconds", "The age of the oldest of them.", p.Seconds, labels)
		}
	}
	r := g.running.Load()
	if r == nil {
		return
	}
	for stage, name := range r.models {
		gauge("ensue_model_info", "The model that a stage of this process uses.", 1, prometheus.Labels{"stage": stage, "model": name()})
	}
	if r.followed != nil {
		if time.Since(g.counted) > time.Minute {
			g.stats, g.counted = r.followed.Stats(), time.Now()
		}
		gauge("ensue_rules", "Rules in this process's knowledge base.", float64(g.stats.Rules), nil)
		gauge("ensue_knowledge_documents", "Documents that count in it.", float64(g.stats.Documents), nil)
	}
	if v := g.service.kept(); v != nil {
		v.collect(gauge)
	}
	// A feed that is no longer followed keeps its status, but is soon overdue.
	feeds, _ := ingest.Statuses(g.config.FeedsFolder())
	counts := map[string]float64{"ok": 0, "failing": 0}
	for _, f := range feeds {
		if time.Since(f.NextPoll) < time.Hour {
			counts[map[bool]string{true: "ok", false: "failing"}[f.Failures == 0]]++
		}
	}
	for state, n := range counts {
		gauge("ensue_feeds", "Feeds that are followed, by their last poll.", n, prometheus.Labels{"state": state})
	}
}

func (v *boardView) collect(gauge func(name, help string, value float64, labels prometheus.Labels)) {
	scores, _ := v.Scores()
	for _, s := range scores {
		for system, t := range map[string]schemas.Tally{"model": s.Tally, "baseline": s.Baseline} {
			labels := prometheus.Labels{"model": s.Model, "system": system}
			gauge("ensue_forecast_hit_rate", "The share of tested predictions that came true.", t.HitRate, labels)
			gauge("ensue_forecast_lead_seconds", "The mean time from a prediction to its hit.", float64(t.LeadSeconds), labels)
		}
		for state, n := range map[string]int{"made": s.Predictions, "open": s.Open, "tested": s.Tested, "settled": s.Settled, "hit": s.Hits} {
			gauge("ensue_forecast_predictions", "Predictions about the stories that are kept.", float64(n), prometheus.Labels{"model": s.Model, "state": state})
		}
		for _, b := range s.Calibration {
			for side, value := range map[string]float64{"promised": b.Promised, "observed": b.Observed} {
				gauge("ensue_forecast_calibration", "The chance for a sentence, in the band of probabilities that ends at to.", value, prometheus.Labels{"model": s.Model, "to": fmt.Sprint(b.To), "side": side})
			}
		}
	}
	if n, err := v.Count(); err == nil {
		gauge("ensue_stories", "Stories that are kept.", float64(n), nil)
	}
}
