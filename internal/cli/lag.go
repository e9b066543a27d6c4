package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ensue/internal/engine"
	"ensue/schemas"
)

// errLagging ends a command with the status 2, so that a monitor can tell it from a failure to look.
var errLagging = errors.New("past a threshold")

// thresholds are the lag that a live stage may have.
type thresholds struct {
	messages int64
	age      time.Duration
	verdicts []string
}

func (t *thresholds) check() error {
	for i, v := range t.verdicts {
		if t.verdicts[i] = strings.ToLower(strings.NewReplacer("-", " ", "_", " ").Replace(strings.TrimSpace(v))); !slices.Contains(engine.Verdicts, t.verdicts[i]) {
			return fmt.Errorf("there is no verdict %q; choose from %s", v, strings.Join(engine.Verdicts, ", "))
		}
	}
	return nil
}

func (t *thresholds) passed(lags []schemas.Lag) (err error) {
	for _, l := range lags {
		switch {
		case l.Backfill:
		case t.messages >= 0 && l.Messages > t.messages:
			err = errors.Join(err, fmt.Errorf("%s is %d messages behind: %w", l.Stage, l.Messages, errLagging))
		case t.age > 0 && l.Seconds > t.age.Seconds():
			err = errors.Join(err, fmt.Errorf("%s is %s behind: %w", l.Stage, seconds(l.Seconds), errLagging))
		case slices.Contains(t.verdicts, l.Status):
			err = errors.Join(err, fmt.Errorf("%s is %s: %w", l.Stage, l.Status, errLagging))
		}
	}
	return err
}

func (a *app) lagCommand() *cobra.Command {
	var t thresholds
	var watch bool
	var every time.Duration
	var names []string
	c := &cobra.Command{
		Use:   "lag",
		Short: "Show how far each stage is behind its topic",
		Long: `If a stage is running, it is watched for three seconds to find its rate. The exit
status is 2 if a stage is past a threshold, which also ends --watch. Replays pass none.`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			if err := t.check(); err != nil {
				return err
			} else if every <= 0 {
				return errors.New("--every must be a time such as 5s")
			}
			ctx := c.Context()
			return a.withTopics(ctx, func(p *engine.Pipeline) error {
				for look := p.WatchLag().Measure; ; {
					lags, err := look(ctx)
					if err == nil {
						lags, err = ofStages(lags, names)
					}
					if err == nil {
						err = errors.Join(a.showLag(lags, watch), t.passed(lags))
					}
					if watch && ctx.Err() != nil {
						return nil
					} else if err != nil || !watch {
						return err
					}
					select {
					case <-time.After(every):
					case <-ctx.Done():
						return nil
					}
				}
			})
		},
	}
	c.Flags().BoolVarP(&watch, "watch", "w", false, "go on showing it")
	c.Flags().DurationVar(&every, "every", 2*time.Second, "the `time` between two looks of --watch")
	c.Flags().StringSliceVar(&names, "stage", nil, "show only the stages with these `names`")
	c.Flags().Int64Var(&t.messages, "max-messages", -1, "the most `messages` that may wait for a stage")
	c.Flags().DurationVar(&t.age, "max-age", 0, "the longest `time` that one may have waited")
	c.Flags().StringSliceVar(&t.verdicts, "fail-on", nil, "`verdicts` that no stage may have, such as stalled,stopped")
	return c
}

func ofStages(lags []schemas.Lag, names []string) (chosen []schemas.Lag, err error) {
	var all []string
	for _, l := range lags {
		if all = append(all, l.Stage); names == nil || slices.Contains(names, l.Stage) {
			chosen = append(chosen, l)
		}
	}
	for _, name := range names {
		if !slices.Contains(all, name) {
			return nil, fmt.Errorf("the pipeline has no stage %q; choose from %s", name, strings.Join(all, ", "))
		}
	}
	return chosen, nil
}

func seconds(s float64) string { return time.Duration(s * 1e9).Round(time.Second).String() }

func (a *app) showLag(lags []schemas.Lag, watching bool) error {
	if a.json {
		return printEach(a, lags)
	}
	rows := [][]any{{"STAGE", "TOPIC", "PARTITION", "MESSAGES", "OLDEST", "RATE", "CATCH UP", "STATUS"}}
	row := func(stage, topic string, partition any, b schemas.Backlog) {
		catchUp := "-"
		if b.CatchUp != nil {
			catchUp = seconds(*b.CatchUp)
		}
		rows = append(rows, []any{stage, topic, partition, b.Messages, seconds(b.Seconds), fmt.Sprintf("%.1f/s", b.Rate), catchUp, b.Status})
	}
	for _, l := range lags {
		if row(l.Stage, l.Topic, "all", l.Backlog); len(l.Partitions) > 1 {
			for _, p := range l.Partitions {
				row("", "", p.Partition, p.Backlog)
			}
		}
	}
	if !watching {
		return a.print(table(rows))
	}
	start := ""
	if isTerminal(a.Stdout) {
		start = "\x1b[H\x1b[2J"
	}
	return a.print(start + time.Now().Format(time.DateTime) + "\n" + table(rows) + "\n")
}
