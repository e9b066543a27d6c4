package api

import (
	"context"
	"errors"
	"net/http"

	"ensue/internal/config"
	"ensue/internal/scoreboard"
	"ensue/schemas"
	"ensue/stages"
)

// scoreboard returns the forecasts of live news or of replays, and whether they have caught up with their topics.
func (s *Server) scoreboard(ctx context.Context, backfill bool) (b *scoreboard.Board, current bool, err error) {
	view, current, err := s.view(ctx, config.ScoreboardKind, backfill)
	if err != nil {
		return nil, false, err
	}
	return view.Stage.(*stages.Scoreboard).Board, current, nil
}

// ifForecasting gives use the forecasts of a lane, unless the pipeline has no stage to make any.
func (s *Server) ifForecasting(ctx context.Context, backfill bool, use func(*scoreboard.Board) error) error {
	b, _, err := s.scoreboard(ctx, backfill)
	if errors.Is(err, stages.ErrNoForecasts) {
		return nil
	}
	if err != nil {
		return err
	}
	return use(b)
}

// A ForecastList has the likeliest forecasts of stories, then of countries, and then of pairs.
type ForecastList struct {
	Forecasts []schemas.Forecast `json:"forecasts"`
	// CatchingUp says that older records are still being read, so the forecasts are of an earlier day.
	CatchingUp bool `json:"catching_up,omitempty"`
}

type forecastsParameters struct {
	About    string `query:"about" doc:"A story's id, a country's code or name, or two actors with > between them."`
	Scope    string `query:"scope" doc:"Only story, country or pair."`
	Kind     string `query:"kind" doc:"Only this kind of incident."`
	Times    string `query:"times" doc:"Only first times, with first, or only repeats, with repeats."`
	Days     int    `query:"days" min:"1" max:"90" doc:"The horizon, in place of the pipeline's."`
	AsOf     string `query:"as_of" doc:"What was forecast at the end of this day, as YYYY-MM-DD."`
	Top      int    `query:"top" default:"10" min:"1" max:"200" doc:"How many to list for each scope."`
	Backfill bool   `query:"backfill" doc:"Look at replays in place of live news."`
}

func (s *Server) forecasts(r *http.Request, p forecastsParameters) (ForecastList, error) {
	b, current, err := s.scoreboard(r.Context(), p.Backfill)
	if err != nil {
		return ForecastList{}, err
	}
	forecasts, err := b.Forecasts(scoreboard.Query{
		About: p.About,
		Scope: p.Scope,
		Kind:  p.Kind,
		Times: p.Times,
		Days:  p.Days,
		AsOf:  p.AsOf,
		Top:   p.Top,
	})
	if err != nil {
		return ForecastList{}, err
	}
	stories, _, err := s.board(r.Context(), p.Backfill)
	if err != nil {
		return ForecastList{}, err
	}
	return ForecastList{Forecasts: forecasts, CatchingUp: !current}, scoreboard.Entitle(forecasts, stories.Story)
}

// A Scoreboard has a score for each scope, or for each group of each scope.
type Scoreboard struct {
	Scores []schemas.Score `json:"scores"`
	// CatchingUp says that older records are still being read.
	CatchingUp bool `json:"catching_up,omitempty"`
}

type scoresParameters struct {
	By       string `query:"by" doc:"Cut the scores by country, kind, model, month or times."`
	Scope    string `query:"scope" doc:"Only story, country or pair."`
	Kind     string `query:"kind" doc:"Only this kind of incident."`
	Country  string `query:"country" doc:"Only this country, its stories and its pairs."`
	Times    string `query:"times" doc:"Only first times, with first, or only repeats, with repeats."`
	Since    string `query:"since" doc:"Only the forecasts made on or after this day or month."`
	Until    string `query:"until" doc:"Only the forecasts made on or before this day or month."`
	Backfill bool   `query:"backfill" doc:"Look at replays in place of live news."`
}

func (s *Server) scores(r *http.Request, p scoresParameters) (Scoreboard, error) {
	b, current, err := s.scoreboard(r.Context(), p.Backfill)
	if errors.Is(err, stages.ErrNoForecasts) {
		return Scoreboard{Scores: []schemas.Score{}}, nil
	}
	if err != nil {
		return Scoreboard{}, err
	}
	scores, err := b.Scores(r.Context(), scoreboard.ScoreQuery{By: p.By, Filter: scoreboard.Filter{
		Scope:   p.Scope,
		Kind:    p.Kind,
		Country: p.Country,
		Times:   p.Times,
		Since:   p.Since,
		Until:   p.Until,
	}})
	return Scoreboard{Scores: scores, CatchingUp: !current}, err
}
