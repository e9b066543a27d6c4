package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ensue/infer"
	"ensue/infer/forecast"
	"ensue/internal/eval/trial"
	"ensue/internal/model/bundle"
	"ensue/internal/model/knowsemlm"
	"ensue/internal/nn/device"
	"ensue/internal/story"
	"ensue/mine"
	"ensue/schemas"
)

// Progress is told of each step of a training, with the number of steps in all and the loss.
type Progress = func(step, steps int, loss float64)

// RetrainedKinds lists the kinds of model that a pipeline can retrain.
var RetrainedKinds = []string{knowsemlm.Kind, forecast.Kind}

// RetrainOptions say how to train a challenger to a model that a pipeline has in use.
type RetrainOptions struct {
	// Kind is one of RetrainedKinds. Empty is the first.
	Kind string
	// Documents is the pipeline's news, oldest first.
	Documents []*schemas.Events
	// Threading says how the documents are threaded anew for a rate model.
	Threading story.Options
	// HoldOut is the share of the documents, the newest, that the trial is held on. For a rate model it is a share
	// of the days, and at least five weeks.
	HoldOut float64
	// InUse has the file of the model in use of each kind, in the order of infer.Kinds, and RatesInUse that of the
	// rate model.
	InUse      []string
	RatesInUse string
	// Knowledge must have no rules from the documents that are held out.
	Knowledge *mine.Knowledge
	// Scratch starts from nothing, and not from the model in use.
	Scratch  bool
	Epochs   float64
	MinCount int
	// Progress may be nil.
	Progress Progress
}

const (
	leastRetrained = 20
	mostHeldOut    = 1000
	// fineTuningRate is low, so that a few documents do not wash out what the model knew.
	fineTuningRate = 1e-3
)

// Retrain returns the file of a new model, and its trial against the model in use.
func Retrain(ctx context.Context, o RetrainOptions) ([]byte, *schemas.Trial, error) {
	switch o.Kind {
	case "", knowsemlm.Kind:
		return retrainKnowSemLM(ctx, o)
	case forecast.Kind:
		return retrainRates(ctx, o)
	}
	choices := strings.Join(RetrainedKinds, " or ")
	return nil, nil, fmt.Errorf("the kind %q cannot be retrained; choose %s", o.Kind, choices)
}

func retrainKnowSemLM(ctx context.Context, o RetrainOptions) ([]byte, *schemas.Trial, error) {
	n := len(o.Documents)
	if n < leastRetrained {
		return nil, nil, fmt.Errorf(`the events topics have %d documents, and training needs %d at the very least; `+
			`add some with "ensue run" or "ensue replay"`, n, leastRetrained)
	}
	cut := n - min(max(int(o.HoldOut*float64(n)), 1), mostHeldOut)
	replaced := slices.Index(infer.Kinds(), knowsemlm.Kind)

	fit := KnowSemLMOptions{News: o.Documents[:cut], Knowledge: o.Knowledge, MinCount: o.MinCount, Epochs: o.Epochs}
	fit.Options = Options{Seed: 1, Command: "ensue train", Progress: o.Progress}
	fit.Credits = []string{fmt.Sprintf("%d documents of the pipeline's own", cut)}
	if !o.Scratch {
		fit.Init = o.InUse[replaced]
		fit.Rate = fineTuningRate
	}
	file, err := KnowSemLM(ctx, fit)
	if err != nil {
		return nil, nil, err
	}

	challenger, err := openInPlaceOf(o.InUse, replaced, file)
	if err != nil {
		return nil, nil, err
	}
	rival, err := infer.OpenOn(device.CPU, o.InUse...)
	if err != nil {
		return nil, nil, err
	}
	result, err := trial.Contest(ctx, challenger, rival, o.Knowledge, o.Documents[:cut], o.Documents[cut:])
	return file, result, err
}

// ErrFewDays is wrapped in the error for news that is too short to train a rate model on and to try it.
var ErrFewDays = errors.New("too few days of news")

// mostRateEpochs bounds the passes of a rate model. Its rows overlap, so more passes would learn them by heart.
const mostRateEpochs = 2

// leastTrialDays is how many days of news a trial of rate models takes: four weeks, and one for them to settle.
const leastTrialDays = 35

func retrainRates(ctx context.Context, o RetrainOptions) ([]byte, *schemas.Trial, error) {
	var days []forecast.Day
	for _, d := range o.Documents {
		if day, dated := forecast.ParseDay(d.Published); dated {
			days = append(days, day)
		}
	}
	slices.Sort(days)
	days = slices.Compact(days)
	if len(days) < 2*leastTrialDays {
		return nil, nil, fmt.Errorf(`%w: the latest events have %d, and a rate model needs %d; `+
			`add some with "ensue replay", or raise "most" under "train"`, ErrFewDays, len(days), 2*leastTrialDays)
	}
	from := days[len(days)-max(leastTrialDays, int(o.HoldOut*float64(len(days))))]
	rival, err := forecast.Open(o.RatesInUse, device.CPU)
	if err != nil {
		return nil, nil, err
	}
	news, err := Observations(ctx, o.Documents, o.Threading, nil)
	if err != nil {
		return nil, nil, err
	}
	news = inDayOrder(news)

	// The model is for this stream alone, so it needs no copies that are unlike it.
	fit := ForecastOptions{News: between(news, math.MinInt32, from), Plain: true}
	fit.Epochs = min(o.Epochs, mostRateEpochs)
	fit.Options = Options{Seed: 1, Command: "ensue train --kind forecast", Progress: o.Progress}
	fit.Credits = []string{fmt.Sprintf("%d documents of the pipeline's own", len(fit.News))}
	if !o.Scratch {
		fit.Init = rival
		fit.Rate = fineTuningRate
	}
	file, err := Forecast(ctx, fit)
	if err != nil {
		return nil, nil, err
	}
	challenger, err := openRates(file)
	if err != nil {
		return nil, nil, err
	}
	result, err := trial.Forecasts(ctx, challenger, rival, news, from)
	return file, result, err
}

func openRates(file []byte) (*forecast.Forecaster, error) {
	b, err := bundle.Decode(file)
	if err != nil {
		return nil, err
	}
	return forecast.OpenBundle(b, device.CPU)
}

// ScoreRates returns an Options.Score that backtests a rate model on some news, from a cold start.
func ScoreRates(ctx context.Context, news []*forecast.Observation) func([]byte) (map[string]float64, error) {
	return func(file []byte) (map[string]float64, error) {
		f, err := openRates(file)
		if err != nil {
			return nil, err
		}
		skill, err := trial.Skill(ctx, f, inDayOrder(news))
		return map[string]float64{"Brier skill over recurrence at 7 days, all scopes": skill}, err
	}
}

// openInPlaceOf returns the predictor of some models, of which the one at an index is replaced by a file's content.
func openInPlaceOf(paths []string, index int, file []byte) (*infer.Predictor, error) {
	dir, err := os.MkdirTemp("", "ensue")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	paths = slices.Clone(paths)
	paths[index] = filepath.Join(dir, "challenger")
	if err := os.WriteFile(paths[index], file, 0o600); err != nil {
		return nil, err
	}
	return infer.OpenOn(device.CPU, paths...)
}
