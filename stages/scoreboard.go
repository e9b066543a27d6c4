package stages

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"ensue/infer/forecast"
	"ensue/internal/config"
	"ensue/internal/scoreboard"
	"ensue/internal/store"
)

func init() {
	Register(Kind[struct{}, *None, *None]{
		Name:     config.ScoreboardKind,
		Doc:      "Keeps the forecasts and their outcomes.",
		InRounds: true,
		Open:     openScoreboard,
	})
}

// ErrNoForecasts is the error of opening the scoreboard of a pipeline that has no stage to forecast.
var ErrNoForecasts = errors.New(`the pipeline has no stage of the kind forecast, so it has no forecasts; ` +
	`add {name: forecast, from: threads, to: forecasts} to its stages, and run it`)

// A Scoreboard is the view of the topics that the stage forecast reads and writes.
type Scoreboard struct {
	NoInput[*None]
	*scoreboard.Board
	env    *Env
	models *atomic.Pointer[forecast.Forecaster]
	// retention is how long a forecast stays on the board. Zero is for ever.
	retention time.Duration
}

func openScoreboard(env *Env, _ struct{}) (Stage[*None, *None], error) {
	stage := env.Config().StageOf(ForecastKind)
	if stage == nil {
		return nil, ErrNoForecasts
	}
	o := stage.Options.(*ForecastOptions)
	models, err := o.watchModel(env)
	if err != nil {
		return nil, err
	}
	model := models.Swap(nil)
	b, err := store.FirstFree(env.Folder("scoreboard", stage.To), func(dir string) (*scoreboard.Board, error) {
		return scoreboard.Open(dir, model, o.forDesk())
	})
	if err != nil {
		return nil, err
	}
	threads, outlooks, err := b.Marks()
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	Follow(env, stage.From, threads, b.ApplyThreads)
	Follow(env, stage.To, outlooks, b.ApplyOutlooks)
	s := &Scoreboard{Board: b, env: env, models: models, retention: env.Config().Topic(stage.To).Retention}
	if s.retention > 0 {
		env.SetTimer(expiryTimer, env.Now())
	}
	return s, nil
}

// Work implements Rounder.
func (s *Scoreboard) Work(context.Context, Round) ([]*None, bool, error) {
	if model := s.models.Swap(nil); model != nil {
		s.SetModel(model)
	}
	more, err := s.Advance()
	return nil, more, err
}

// Wake drops the forecasts that are past the retention of their topic.
func (s *Scoreboard) Wake(context.Context, string) ([]*None, error) {
	if err := s.Expire(s.env.Now().Add(-s.retention)); err != nil {
		return nil, Unfinished(err)
	}
	s.env.SetTimer(expiryTimer, s.env.Now().Add(time.Minute))
	return nil, nil
}
