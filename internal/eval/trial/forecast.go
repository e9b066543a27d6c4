package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"ensue/infer/forecast"
	"ensue/schemas"
)

// forecastDays is the horizon at which rate models are tried.
const forecastDays = 7

// A smaller trial of rate models than this promotes nothing.
const (
	leastWeeks = 4
	leastHits  = 100
)

// A week has the summed squared errors of the forecasts that were made in one week.
type week struct {
	model, recurrence float64
	hits              int
}

// Forecasts scores two rate models by the Brier score of the forecasts that a backtest makes from a day on. Each reads
// all the news, which is in the order of its days, and calibrates itself as it would in use. The challenger wins if
// the 95% interval of its gain lies above zero. Forecasts of one week go together, so the week is the unit.
func Forecasts(
	ctx context.Context, challenger, rival *forecast.Forecaster, news []*forecast.Observation, from forecast.Day,
) (*schemas.Trial, error) {
	ours := backtest(ctx, challenger, news, from)
	theirs := backtest(ctx, rival, news, from)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	t := &schemas.Trial{Rival: rival.Name, Skill: new(schemas.TrialSkill)}
	for _, n := range news {
		if n.Day >= from {
			t.HeldOut++
		}
	}
	t.Documents = len(news) - t.HeldOut
	// The baseline is the rival's, so that both skills are over the same one.
	var leads, baselines []float64
	var model, rivalModel, baseline float64
	for _, number := range slices.Sorted(maps.Keys(theirs)) {
		leads = append(leads, theirs[number].model-ours[number].model)
		baselines = append(baselines, theirs[number].recurrence)
		model += ours[number].model
		rivalModel += theirs[number].model
		baseline += theirs[number].recurrence
		t.Items += theirs[number].hits
	}
	if baseline > 0 {
		t.Skill.Model = math.Round(1e4*(1-model/baseline)) / 1e4
		t.Skill.Rival = math.Round(1e4*(1-rivalModel/baseline)) / 1e4
	}
	if len(leads) > 1 {
		t.Gain = skillInterval(leads, baselines, (rivalModel-model)/baseline, baseline)
	}
	if len(leads) < leastWeeks || t.Items < leastHits {
		const note = "a promotion needs %d forecasts that came true in %d held-out weeks, and there were %d in %d; " +
			"add news, or hold more out"
		t.Note = fmt.Sprintf(note, leastHits, leastWeeks, t.Items, len(leads))
		return t, nil
	}
	t.Won = t.Gain.Low > 0
	return t, nil
}

// Skill returns a rate model's Brier skill over recurrence in a backtest of some news, which is in the order of its
// days. It fails if no forecast has settled.
func Skill(ctx context.Context, f *forecast.Forecaster, news []*forecast.Observation) (float64, error) {
	var model, baseline float64
	if len(news) > 0 {
		weeks := backtest(ctx, f, news, news[0].Day)
		for _, number := range slices.Sorted(maps.Keys(weeks)) {
			model += weeks[number].model
			baseline += weeks[number].recurrence
		}
	}
	if baseline == 0 {
		return 0, cmp.Or(ctx.Err(), errors.New("no forecast has settled; give more than a week of dated news"))
	}
	return 1 - model/baseline, ctx.Err()
}

// backtest returns the errors of the settled forecasts from a day on, by the number of their week.
func backtest(
	ctx context.Context, f *forecast.Forecaster, news []*forecast.Observation, from forecast.Day,
) map[int]week {
	weeks := map[int]week{}
	w := f.NewWorld()
	open := map[forecast.Day][]*forecast.Outlook{}
	forecast.Replay(w, news, func(day forecast.Day) {
		if ctx.Err() != nil {
			return
		}
		if day >= from {
			open[day] = f.Forecast(w, day, w.Due(day)...)
		}
		f.Close(w, day)
		made := day - forecastDays
		if outlooks := open[made]; len(outlooks) > 0 && !w.Void(made, forecastDays) {
			number := int(made-from) / forecastDays
			weeks[number] = judge(w, outlooks, weeks[number])
		}
		delete(open, made)
	})
	return weeks
}

// judge adds the errors of some outlooks whose horizon has passed to a week.
func judge(w *forecast.World, outlooks []*forecast.Outlook, sum week) week {
	for _, o := range outlooks {
		reported := w.FirstReports(o.Scope, o.AsOf, o.AsOf+forecastDays)
		sum.hits += len(reported)
		for i := range o.Odds {
			odds := &o.Odds[i]
			var outcome float64
			if _, hit := reported[odds.Kind]; hit {
				outcome = 1
			}
			miss := odds.Model.Within(forecastDays) - outcome
			usualMiss := odds.Recurrence.Within(forecastDays) - outcome
			sum.model += miss * miss
			sum.recurrence += usualMiss * usualMiss
		}
	}
	return sum
}

// skillInterval returns the 95% t interval of a gain, which is the sum of the weeks' leads over the total baseline.
func skillInterval(leads, baselines []float64, gain, total float64) *schemas.Interval {
	var squares float64
	for i, lead := range leads {
		residual := lead - gain*baselines[i]
		squares += residual * residual
	}
	return intervalAround(gain, squares, total, len(leads))
}
