package api

import (
	"fmt"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/ingest"
	"ensue/schemas"
	"ensue/stages"
)

// metricsHandler serves the engine's metrics, with the metrics of the process, the feeds and the scoreboard.
func (s *Server) metricsHandler() http.Handler {
	own := prometheus.NewRegistry()
	own.MustRegister(
		engine.Gauges(s.reportFeeds),
		engine.Gauges(s.reportScoreboard),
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

// reportScoreboard reports nothing unless this process keeps the stories of live news.
func (s *Server) reportScoreboard(gauge engine.Gauge) {
	view := s.pipeline.OpenedView(config.ScoreboardKind)
	if view == nil {
		return
	}
	b := view.Stage.(*stages.Scoreboard)
	scores, _ := b.Scores()
	for _, score := range scores {
		reportScore(gauge, score)
	}
	if n, err := b.Count(); err == nil {
		gauge("ensue_stories", "Stories that are kept.", float64(n), nil)
	}
}

func reportScore(gauge engine.Gauge, s schemas.Score) {
	for system, t := range map[string]schemas.Tally{"model": s.Tally, "baseline": s.Baseline} {
		labels := prometheus.Labels{"model": s.Model, "system": system}
		lead := float64(t.LeadSeconds)
		gauge("ensue_forecast_hit_rate", "The share of tested predictions that came true.", t.HitRate, labels)
		gauge("ensue_forecast_lead_seconds", "The mean time from a prediction to its hit.", lead, labels)
	}
	states := map[string]int{
		"made": s.Predictions, "open": s.Open, "tested": s.Tested, "settled": s.Settled, "hit": s.Hits,
	}
	for state, n := range states {
		labels := prometheus.Labels{"model": s.Model, "state": state}
		gauge("ensue_forecast_predictions", "Predictions about the stories that are kept.", float64(n), labels)
	}
	for _, band := range s.Calibration {
		for side, value := range map[string]float64{"promised": band.Promised, "observed": band.Observed} {
			labels := prometheus.Labels{"model": s.Model, "to": fmt.Sprint(band.To), "side": side}
			gauge("ensue_forecast_calibration",
				"The chance for a sentence, in the band of probabilities that ends at to.", value, labels)
		}
	}
}
