package api

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/ingest"
	"ensue/stages"
)

// metricsHandler serves the engine's metrics, with the metrics of the process, the feeds and the scoreboard.
func (s *Server) metricsHandler() http.Handler {
	own := prometheus.NewRegistry()
	own.MustRegister(
		engine.Gauges(s.reportFeeds),
		engine.Gauges(s.reportStories),
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	all := prometheus.Gatherers{s.pipeline.Metrics(), own}
	return promhttp.HandlerFor(all, promhttp.HandlerOpts{MaxRequestsInFlight: 8})
}

func (s *Server) reportFeeds(gauge engine.Gauge) {
	// One file that cannot be read should not hide the rest.
	feeds, _ := ingest.Statuses(s.pipeline.Config().FeedsFolder())
	counts := map[string]float64{"ok": 0, "failing": 0, "not followed": 0}
	for _, f := range feeds {
		switch {
		case !f.Followed:
			counts["not followed"]++
		case f.Failures == 0:
			counts["ok"]++
		default:
			counts["failing"]++
		}
	}
	for state, n := range counts {
		gauge("ensue_feeds", "Feeds that have been read, by their state.", n, prometheus.Labels{"state": state})
	}
}

// reportStories reports nothing unless this process keeps the stories of live news.
func (s *Server) reportStories(gauge engine.Gauge) {
	view := s.pipeline.OpenedView(config.StoriesKind)
	if view == nil {
		return
	}
	b := view.Stage.(*stages.Stories)
	if n, err := b.Count(); err == nil {
		gauge("ensue_stories", "Stories that are kept.", float64(n), nil)
	}
}
