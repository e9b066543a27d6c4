package engine

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"ensue/internal/log"
	"ensue/mine"
	"ensue/schemas"
	"ensue/stages"
)

// ProbeTime is how long the log has to answer a scrape or a probe.
const ProbeTime = 5 * time.Second

// metrics counts what the runs of a pipeline do in this process.
type metrics struct {
	registry                         *prometheus.Registry
	records, dead, documents, errors *prometheus.CounterVec
	work, latency                    *prometheus.HistogramVec
	logErrors, lostRecords           prometheus.Counter
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	with := promauto.With(registry)
	counter := func(name, help, label string, values ...string) *prometheus.CounterVec {
		c := with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
		// A series that starts at 1 shows no increase.
		for _, value := range values {
			c.WithLabelValues(value)
		}
		return c
	}
	histogram := func(name, help string) *prometheus.HistogramVec {
		o := prometheus.HistogramOpts{Name: name, Help: help, Buckets: prometheus.ExponentialBuckets(0.005, 2, 16)}
		return with.NewHistogramVec(o, []string{"stage"})
	}
	return &metrics{
		registry: registry,
		records:  counter("ensue_records_total", "Records that a stage has finished.", "stage"),
		dead:     counter("ensue_dead_letters_total", "Records that a stage has failed on.", "stage"),
		documents: counter("ensue_documents_total",
			"Documents that were sent, that were duplicates, and that were skipped for their language.",
			"state", "sent", "duplicate", "skipped"),
		errors: counter("ensue_errors_total", "Batches that failed, and promoted models that did not load.",
			"kind", "batch", "model"),
		work: histogram("ensue_batch_seconds", "The time that a stage spent on a batch."),
		latency: histogram("ensue_latency_seconds",
			"The time from a record reaching a stage's topic to its outputs being durable."),
		lostRecords: with.NewCounter(prometheus.CounterOpts{
			Name: "ensue_lost_records_total",
			Help: "Records that left a topic before a reader in this process had read them.",
		}),
		logErrors: with.NewCounter(prometheus.CounterOpts{
			Name: "ensue_log_errors_total",
			Help: "Calls to the log that failed.",
		}),
	}
}

func (m *metrics) observeBatch(stage string, took time.Duration, err error) {
	m.work.WithLabelValues(stage).Observe(took.Seconds())
	if err != nil {
		m.errors.WithLabelValues("batch").Inc()
	}
}

// observeWritten counts the messages of a job whose outputs are durable, and the dead letters among them.
func (m *metrics) observeWritten(stage string, in []log.Message, dead int) {
	m.dead.WithLabelValues(stage).Add(float64(dead))
	appended := make([]time.Time, len(in))
	for i, message := range in {
		appended[i] = message.Time
	}
	m.observeFinished(stage, appended)
}

// observeFinished counts the messages that a stage has finished, by the times at which they reached its topic.
func (m *metrics) observeFinished(stage string, appended []time.Time) {
	m.records.WithLabelValues(stage).Add(float64(len(appended)))
	for _, at := range appended {
		m.latency.WithLabelValues(stage).Observe(max(time.Since(at).Seconds(), 0))
	}
}

func (m *metrics) observeSent(docs []*schemas.Document) {
	for _, d := range docs {
		m.documents.WithLabelValues("sent").Inc()
		if d.DuplicateOf != "" {
			m.documents.WithLabelValues("duplicate").Inc()
		}
	}
}

// Metrics returns the counters of the pipeline's runs, and the gauges of its lag, its models and its knowledge.
func (p *Pipeline) Metrics() prometheus.Gatherer {
	state := prometheus.NewRegistry()
	state.MustRegister((&stateReader{pipeline: p, lag: p.WatchLag()}).gauges())
	return prometheus.Gatherers{p.metrics.registry, state}
}

// A Gauge reports one value of a scrape.
type Gauge func(name, help string, value float64, labels prometheus.Labels)

// Gauges is a collector whose series are whatever it reports at each scrape.
type Gauges func(Gauge)

// Describe sends nothing, since the series are not known in advance.
func (Gauges) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (g Gauges) Collect(out chan<- prometheus.Metric) {
	g(func(name, help string, value float64, labels prometheus.Labels) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, labels), prometheus.GaugeValue, value)
	})
}

// A stateReader reads the state of a pipeline at each scrape.
type stateReader struct {
	pipeline *Pipeline

	mu  sync.Mutex
	lag *LagWatcher
	// Counting the rules is slow, so stats is renewed only when counted is a minute old.
	stats   mine.Stats
	counted time.Time
}

func (s *stateReader) gauges() Gauges {
	return func(gauge Gauge) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.reportLag(gauge)
		if r := s.pipeline.running.Load(); r != nil {
			s.reportRun(gauge, r)
		}
	}
}

func (s *stateReader) reportLag(gauge Gauge) {
	ctx, cancel := context.WithTimeout(context.Background(), ProbeTime)
	defer cancel()
	lags, err := s.lag.Look(ctx)
	up := 1.0
	if err != nil {
		up = 0
	}
	gauge("ensue_log_up", "1 if the log answered this scrape.", up, nil)
	for _, lag := range lags {
		stage := prometheus.Labels{"stage": lag.Stage}
		gauge("ensue_lost_messages", "Messages that left a stage's topic unread.", float64(lag.Lost), stage)
		held := 0.0
		if lag.Held {
			held = 1
		}
		gauge("ensue_lag_held", "1 while a stage waits for the stages before it to catch up.", held, stage)
		for _, p := range lag.Partitions {
			labels := prometheus.Labels{"stage": lag.Stage, "topic": lag.Topic, "partition": strconv.Itoa(p.Partition)}
			messages := float64(p.Messages)
			gauge("ensue_lag_messages", "Messages that a stage has not committed, in any process.", messages, labels)
			gauge("ensue_lag_seconds", "The age of the oldest message that it has not committed.", p.Seconds, labels)
		}
	}
}

func (s *stateReader) reportRun(gauge Gauge, r *run) {
	for _, local := range r.runners {
		if named, ok := local.instance.Stage.(stages.Named); ok {
			labels := prometheus.Labels{"stage": local.Name, "model": named.Name()}
			gauge("ensue_model_info", "The model that a stage of this process uses.", 1, labels)
		}
	}
	if !r.followsKnowledge {
		return
	}
	if time.Since(s.counted) > time.Minute {
		s.stats = r.knowledge.Stats()
		s.counted = time.Now()
	}
	gauge("ensue_rules", "Rules in this process's knowledge base.", float64(s.stats.Rules), nil)
	gauge("ensue_knowledge_documents", "Documents that count in the knowledge base.", float64(s.stats.Documents), nil)
}
