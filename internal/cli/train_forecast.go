package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"ensue/infer/forecast"
	"ensue/internal/nn/device"
	"ensue/stages"
	"ensue/train"
)

func (a *app) trainForecast() *cobra.Command {
	var o train.ForecastOptions
	var models modelFlags
	var parent, dev string
	c := &cobra.Command{
		Use:   "forecast [INPUT...]",
		Short: "Train the rate model, which gives forecasts their odds",
		Long:  corpusNote + "\n\nThe documents need dates, and are threaded in date order first.",
	}
	addFitFlags(c, &o.Options, &o.Epochs, train.ForecastEpochs)
	models.addAnnotator(c.Flags(), "annotator")
	flags := c.Flags()
	flags.StringVar(&parent, "init", "", "a `model` to start from, such as forecast for the bundled one")
	flags.StringVar(&dev, "dev", "", "an `input` of other news to backtest the model on, for its card")
	flags.IntVar(&o.Rows, "rows", 0, "about how many scopes to draw; zero goes by the size of the news")
	flags.BoolVar(&o.Plain, "plain", false, "learn from the news as it is, with no thinned or crowded copies")
	flags.StringSliceVar(&o.Without, "without", nil, "`terms` to leave out: "+strings.Join(forecast.Optional(), ", "))
	return a.trainer(c, &o.Options, func(ctx context.Context, inputs []string) ([]byte, error) {
		settings, err := models.settings(a)
		if err != nil {
			return nil, err
		}
		if parent != "" {
			o.Init, err = forecast.Open(parent, device.CPU)
			if err != nil {
				return nil, err
			}
		}
		if err := o.Check(); err != nil {
			return nil, err
		}
		if dev != "" {
			news, err := a.observations(ctx, &settings, models.annotator, []string{dev})
			if err != nil {
				return nil, err
			}
			o.Score = train.ScoreRates(ctx, news)
		}
		o.News, err = a.observations(ctx, &settings, models.annotator, inputs)
		if err != nil {
			return nil, err
		}
		return train.Forecast(ctx, o)
	})
}

// observations reads some inputs, and threads them as the pipeline would.
func (a *app) observations(
	ctx context.Context, settings *stages.Config, annotator string, inputs []string,
) ([]*forecast.Observation, error) {
	docs, err := a.corpus(ctx, annotator, inputs)
	if err != nil {
		return nil, err
	}
	threaded := func(done, total int) { a.progress("threading", done, total) }
	return train.Observations(ctx, docs, stages.ThreadingOf(settings), threaded)
}
