package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"ensue/infer/forecast"
	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/safe"
	"ensue/internal/scoreboard"
	"ensue/internal/scoreboard/desk"
	"ensue/internal/sys"
	"ensue/schemas"
	"ensue/stages"
)

type backtestOptions struct {
	query         scoreboard.ScoreQuery
	from, horizon string
	model         string
	scores        bool
}

func (a *app) backtestCommand() *cobra.Command {
	var o backtestOptions
	c := &cobra.Command{
		Use:   "backtest INPUT... --from DAY",
		Short: "Forecast an archive as a live run would have, and score the forecasts",
		Long: `A backtest reads its input in date order, through the stages that lead to forecast, in a
temporary folder. It forecasts every kind for a story on each day that it has news, and for
every country and recent pair on Sundays. The news before --from is only read.

It prints the scoreboard, or with --json a row for each forecast. The output of
"ensue events --json" is the quickest input, since it needs no annotating.`,
		Example: `  ensue backtest archive.jsonl.zst --from 2025-03-28
  ensue backtest events.jsonl --from 2025-03-28 --within 30d --json > rows.jsonl`,
		RunE: func(c *cobra.Command, inputs []string) error { return a.backtest(c.Context(), &o, inputs) },
	}
	flags := c.Flags()
	flags.StringVar(&o.from, "from", "", "the first `day` as of which to forecast; without it, the first of the input")
	flags.StringVar(&o.horizon, "within", "", "the `horizon`, from 1d to 90d, in place of the pipeline's")
	flags.StringVar(&o.model, "model", "", "the `file` of a rate model, in place of the pipeline's")
	flags.BoolVar(&o.scores, "scores", false, "with --json, print the scores and not the rows")
	addScoreFlags(flags, &o.query)
	return c
}

func (a *app) backtest(ctx context.Context, o *backtestOptions, inputs []string) error {
	if len(a.brokers) > 0 || a.data != "" {
		return errors.New(`a backtest keeps nothing, so it takes no --data or --brokers; "ensue replay" does`)
	}
	settings, err := a.settings()
	if err != nil {
		return err
	}
	if err := cmp.Or(o.query.Check(), o.narrow(&settings)); err != nil {
		return err
	}
	reader, err := a.openInput(inputs)
	if err != nil {
		return err
	}
	settings.Data, err = os.MkdirTemp("", "ensue-backtest")
	if err != nil {
		return err
	}
	defer os.RemoveAll(settings.Data)
	return a.writePipeline(ctx, settings, func(p *engine.Pipeline) error {
		failure := a.runBacktest(ctx, p, &countedInput{Reader: reader})
		if failure != nil && !errors.Is(failure, engine.ErrDeadLetters) {
			return failure
		}
		if failure != nil {
			failure = errors.New(`some records could not be processed, and are left out; "ensue run" keeps the reasons`)
		}
		b, err := currentScoreboard(ctx, p)
		if err != nil {
			return err
		}
		if a.json && !o.scores {
			return errors.Join(a.printVerdicts(ctx, b, o.query.Filter), failure)
		}
		return errors.Join(a.showScores(ctx, b, o.query), failure)
	})
}

// narrow cuts a pipeline down to the stage forecast and the stages that feed it, on a log of its own.
func (o *backtestOptions) narrow(settings *config.Pipeline) error {
	stage := settings.StageOf(stages.ForecastKind)
	if stage == nil {
		return stages.ErrNoForecasts
	}
	from, dated := forecast.ParseDay(o.from)
	if !dated {
		from = desk.Never
	}
	if !dated && o.from != "" {
		return fmt.Errorf("--from %.40q is no day; write it as 2026-03-04", o.from)
	}
	days, err := config.ParseHorizon(o.horizon)
	if err != nil {
		return err
	}
	options := stage.Options.(*stages.ForecastOptions)
	options.Backtest = &from
	options.Horizon = cmp.Or(time.Duration(days)*24*time.Hour, options.Horizon)
	options.Model = cmp.Or(o.model, options.Model)

	needed := map[string]bool{stage.To: true}
	for _, s := range slices.Backward(settings.InOrder()) {
		if s.From != "" && needed[s.To] {
			needed[s.From] = true
		}
	}
	settings.Stages = slices.DeleteFunc(settings.Stages, func(s config.Stage) bool { return !needed[s.To] })
	settings.Kafka.Brokers = nil
	settings.Sinks = nil
	settings.Train = config.Train{}
	settings.Topics = nil
	settings.Keep = 0
	return nil
}

func (a *app) runBacktest(ctx context.Context, p *engine.Pipeline, in *countedInput) error {
	defer a.endBar()
	source := a.sourceOf(in, a.lazily(a.device, ""))
	running, stop := context.WithCancel(ctx)
	reported := make(chan struct{})
	go func() {
		defer close(reported)
		a.reportBacktest(running, p, in)
	}()
	err := p.Run(ctx, engine.RunOptions{Source: source, NoViews: true})
	stop()
	<-reported
	return err
}

// reportBacktest shows how many documents the stage forecast has read, until ctx ends.
func (a *app) reportBacktest(ctx context.Context, p *engine.Pipeline, in *countedInput) {
	stage := p.Config().StageOf(stages.ForecastKind).Name
	watcher := p.WatchLag()
	for sys.Sleep(ctx, time.Second) == nil {
		lags, _ := watcher.Look(ctx)
		for _, lag := range lags {
			if lag.Stage == stage && len(lag.Partitions) > 0 {
				a.progress("documents", int(max(lag.Partitions[0].Committed, 0)), in.estimate())
			}
		}
	}
}

// printVerdicts prints a line of JSON for each forecast. There may be many millions, so it prints many at once.
func (a *app) printVerdicts(ctx context.Context, b *scoreboard.Board, f scoreboard.Filter) error {
	const bytesAtOnce = 256 << 10
	var lines bytes.Buffer
	printed := false
	err := b.Verdicts(ctx, f, func(v *schemas.Verdict) error {
		line, err := safe.JSON(v)
		lines.Write(line)
		printed = true
		if err != nil || lines.Len() < bytesAtOnce {
			return err
		}
		defer lines.Reset()
		return a.print(lines.String())
	})
	if err != nil {
		return err
	}
	if !printed {
		a.notef("No forecast fits. Is --from within the dates of the input?")
	}
	return a.print(lines.String())
}
