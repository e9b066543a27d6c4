package stages

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"ensue/infer/forecast"
	"ensue/internal/config"
	"ensue/internal/scoreboard/desk"
	"ensue/internal/store"
	"ensue/schemas"
)

// ForecastKind names the stage that forecasts incidents.
const ForecastKind = "forecast"

const day = 24 * time.Hour

// ForecastOptions are the options of the kind forecast.
type ForecastOptions struct {
	Horizon time.Duration `yaml:"horizon" doc:"How far ahead the forecasts on the topic and the scoreboard look, in whole days from 1d to 90d."`
	Model   string        `yaml:"model" doc:"The file of a rate model. Empty is the promoted one, or else the bundled one."`
	// Backtest, if set, is the first day of a backtest, which makes only the forecasts that are scored.
	Backtest *forecast.Day `yaml:"-"`
}

// Check implements Checker.
func (o ForecastOptions) Check() error {
	if o.Horizon < day || o.Horizon > forecast.MostDays*day || o.Horizon%day != 0 {
		return fmt.Errorf("the horizon must be a whole number of days, from 1d to %dd", forecast.MostDays)
	}
	return nil
}

func (o ForecastOptions) forDesk() desk.Options {
	if o.Backtest != nil {
		return desk.Options{Days: int(o.Horizon / day), From: *o.Backtest, OnlyScored: true}
	}
	return desk.Options{Days: int(o.Horizon / day), From: desk.Never}
}

// watchModel opens the rate model, and then each one that is promoted. The holder has the latest until it is taken.
func (o ForecastOptions) watchModel(env *Env) (*atomic.Pointer[forecast.Forecaster], error) {
	latest := new(atomic.Pointer[forecast.Forecaster])
	open := func(paths []string) error {
		model, err := forecast.Open(paths[0], env.Config().Device)
		if err == nil {
			latest.Store(model)
		}
		return err
	}
	if o.Model != "" {
		return latest, open([]string{o.Model})
	}
	return latest, env.WatchModels(open, forecast.Kind)
}

func init() {
	Register(Kind[ForecastOptions, *schemas.Events, *schemas.Outlook]{
		Name:     ForecastKind,
		Doc:      "Forecasts incidents for stories, countries and pairs of actors.",
		Defaults: ForecastOptions{Horizon: 7 * day},
		InRounds: true,
		Open:     openForecast,
	})
}

type forecastStage struct {
	NoBatches[*schemas.Events, *schemas.Outlook]
	*desk.Maker
	// made has how far the outlooks of each partition have been written, so that another instance can go on.
	made   *Table[desk.Made]
	models *atomic.Pointer[forecast.Forecaster]
}

func openForecast(env *Env, o ForecastOptions) (Stage[*schemas.Events, *schemas.Outlook], error) {
	models, err := o.watchModel(env)
	if err != nil {
		return nil, err
	}
	model := models.Swap(nil)
	made, err := OpenTable[desk.Made](env, "made")
	if err != nil {
		return nil, err
	}
	maker, err := store.FirstFree(env.Folder("forecasts", env.Output()), func(dir string) (*desk.Maker, error) {
		return desk.OpenMaker(dir, model, o.forDesk(), env.Now)
	})
	if err != nil {
		return nil, err
	}
	place, err := maker.Mark()
	if err != nil {
		return nil, errors.Join(err, maker.Close())
	}
	Follow(env, env.Input(), place, maker.Apply)
	return &forecastStage{Maker: maker, made: made, models: models}, nil
}

// Work implements Rounder.
func (s *forecastStage) Work(_ context.Context, r Round) ([]*schemas.Outlook, bool, error) {
	if model := s.models.Swap(nil); model != nil {
		s.SetModel(model)
	}
	// With another number of partitions the scopes fall in other parts, so the number is in the key.
	key := func(part int) string { return fmt.Sprintf("%d/%d", part, r.Partitions) }
	read := func(part int) desk.Made {
		if made, found := s.made.Get(key(part)); found {
			return made
		}
		return desk.NothingMade
	}
	t := &desk.Task{Share: r.Share, First: r.First, Last: r.Last}
	for part := range r.Partitions {
		t.Made = append(t.Made, read(part))
	}
	out, more, err := s.Maker.Work(t)
	for _, part := range r.Share {
		if t.Made[part] != read(part) {
			s.made.Put(key(part), t.Made[part])
		}
	}
	return out, more, err
}

// View implements Viewed.
func (*forecastStage) View() string { return config.ScoreboardKind }
