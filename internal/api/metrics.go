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
		engine.Gauges(s.reportStories),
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

// reportScoreboard reports nothing unless this process keeps the forecasts of live news.
func (s *Server) reportScoreboard(gauge engine.Gauge) {
	view := s.pipeline.OpenedView(config.ScoreboardKind)
	if view == nil {
		return
	}
	scores, _ := view.Stage.(*stages.Scoreboard).Totals()
	for _, score := range scores {
		reportScore(gauge, score)
	}
}

func reportScore(gauge engine.Gauge, s schemas.Score) {
	for state, n := range map[string]int{"settled": s.Settled, "hit": s.CameTrue} {
		labels := prometheus.Labels{"scope": s.Scope, "state": state}
		gauge("ensue_forecast_predictions", "Forecasts that have settled, and that came true.", float64(n), labels)
	}
	skills := map[string]float64{"frequency": s.OverFrequency.Skill, "recurrence": s.OverRecurrence.Skill}
	for baseline, skill := range skills {
		labels := prometheus.Labels{"scope": s.Scope, "baseline": baseline}
		gauge("ensue_forecast_skill", "The share of a baseline's squared error that the model saves.", skill, labels)
	}
	for _, band := range s.Calibration {
		for side, value := range map[string]float64{"promised": band.Promised, "observed": band.Observed} {
			labels := prometheus.Labels{"scope": s.Scope, "to": fmt.Sprint(band.To), "side": side}
			gauge("ensue_forecast_calibration", "The mean odds, in the band of odds that ends at to.", value, labels)
		}
	}
}
