package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ensue/internal/engine"
	"ensue/internal/scoreboard"
	"ensue/schemas"
)

func (a *app) scoreCommand() *cobra.Command {
	var q scoreboard.ScoreQuery
	var backfill bool
	c := &cobra.Command{
		Use:   "score",
		Short: "Print how the forecasts have fared",
		Long: `A forecast settles when its horizon has passed by the dates of the news. It came true if
a new incident of its kind was reported in its scope, and a quiet story is a miss. It is
held against two simple forecasters: frequency gives every scope the same odds of a kind,
and recurrence goes by each scope's own past. Ranges in brackets are 95% intervals.`,
		Example: `  ensue score
  ensue score --scope country --by kind
  ensue score --country Sudan --since 2025-01`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			return a.withScoreboard(c.Context(), backfill, func(_ *engine.Pipeline, b *scoreboard.Board) error {
				return a.showScores(c.Context(), b, q)
			})
		},
	}
	addScoreFlags(c.Flags(), &q)
	c.Flags().StringVar(&q.Since, "since", "", "only the forecasts made on or after this `day` or month")
	addBackfillFlag(c, &backfill)
	return c
}

func addScoreFlags(flags *pflag.FlagSet, q *scoreboard.ScoreQuery) {
	flags.StringVar(&q.By, "by", "", "`cut` the scores by one of: "+strings.Join(scoreboard.Cuts(), ", "))
	flags.StringVar(&q.Scope, "scope", "", "only this `scope`: story, country or pair")
	flags.StringVar(&q.Kind, "kind", "", "only this `kind` of incident")
	flags.StringVar(&q.Country, "country", "", "only this `country`, its stories and its pairs")
	flags.StringVar(&q.Times, "times", "", "only `first` times, or only repeats")
	flags.StringVar(&q.Until, "until", "", "only the forecasts made on or before this `day` or month")
}

func (a *app) showScores(ctx context.Context, b *scoreboard.Board, q scoreboard.ScoreQuery) error {
	scores, err := b.Scores(ctx, q)
	if err != nil {
		return err
	}
	switch {
	case len(scores) == 0 && q.Filter == scoreboard.Filter{}:
		a.notef(`Nothing has been forecast. "ensue run" does so from its input.`)
	case len(scores) == 0:
		a.notef("No forecast fits.")
	case q.By != "" && !a.json:
		return a.print(cutTable(q.By, scores))
	}
	return printItems(a, scores, describeScore)
}

func describeScore(s schemas.Score) string {
	var out paragraph
	out.linef("%s, %d days ahead  [%s]", scopeHeadings[s.Scope], s.Days, s.Model)
	counts := fmt.Sprintf("  %d forecasts: %d open, %d settled", s.Predictions, s.Open, s.Settled)
	if s.Void > 0 {
		counts += fmt.Sprintf(", %d void in outages", s.Void)
	}
	if s.Settled == 0 {
		out.linef("%s. A forecast settles when the news has passed its last day.", counts)
		return out.String()
	}
	out.linef("%s. Of the settled, %d came true.", counts, s.CameTrue)
	out.linef("  Skill over recurrence, the baseline of each scope's own past: %s.", describeSkill(s.OverRecurrence))
	out.linef("  Skill over frequency, the baseline of the same odds for all:  %s.", describeSkill(s.OverFrequency))
	out.linef("  Of each week's %d likeliest, %s%s came true, and %s of recurrence's.",
		scoreboard.WeeklyPicks, percent(s.HitRate), percentRange(s.Interval), percent(s.Baseline.HitRate))
	if s.Hits > 0 {
		const secondsPerDay = 24 * 60 * 60
		out.linef("  Those were forecast %.1f days%s before the report, on average.",
			float64(s.LeadSeconds)/secondsPerDay, describeRange(s.LeadInterval, "%.1f", 1.0/secondsPerDay))
	}
	if first := s.FirstTimes; first.CameTrue > 0 {
		out.linef("  First times, of which %d came true, are ranked %.2f times%s as well as by recurrence:",
			first.CameTrue, first.Lift, describeRange(first.LiftInterval, "%.2f", 1))
		out.linef("    their average precision is %.3f, against %.3f, and %.3f by frequency.",
			first.AveragePrecision, first.Baselines.Recurrence, first.Baselines.Frequency)
	}
	if sure := s.Confident; sure.Forecasts > 0 {
		out.linef("  The %d forecasts of %.0f%% or more promised %s, and %s%s came true.",
			sure.Forecasts, 100*sure.From, percent(sure.Promised), percent(sure.Observed), percentRange(sure.Interval))
	}
	return out.String() + calibrationTable(s) + "\n"
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// describeRange writes an interval in brackets after a space, or nothing if there is none.
func describeRange(interval [2]float64, format string, scale float64) string {
	if interval == [2]float64{} {
		return ""
	}
	return fmt.Sprintf(" ("+format+" to "+format+")", scale*interval[0], scale*interval[1])
}

func percentRange(interval [2]float64) string { return describeRange(interval, "%.1f", 100) }

func describeSkill(s schemas.Skill) string {
	verdict := "so neither is surely better"
	switch {
	case s.Interval == [2]float64{}:
		verdict = "but it is too early to tell"
	case s.Interval[0] > 0:
		verdict = "so ensue is better"
	case s.Interval[1] < 0:
		verdict = "so ensue is worse"
	}
	return fmt.Sprintf("%s%s, %s", percent(s.Skill), percentRange(s.Interval), verdict)
}

// calibrationTable compares what was promised with what happened. An empty first column indents it.
func calibrationTable(s schemas.Score) string {
	rows := [][]any{{"", "odds given", "forecasts", "promised", "came true"}}
	for _, band := range s.Calibration {
		given := fmt.Sprintf("%.0f to %.0f%%", 100*band.From, 100*band.To)
		observed := percent(band.Observed) + percentRange(band.Interval)
		rows = append(rows, []any{"", given, band.Forecasts, percent(band.Promised), observed})
	}
	return table(rows)
}

// cutTable has a row for each group of some scores.
func cutTable(by string, scores []schemas.Score) string {
	rows := [][]any{{
		"SCOPE", "DAYS", strings.ToUpper(by), "SETTLED", "CAME TRUE", "SKILL OVER RECURRENCE", "OVER FREQUENCY",
		"FIRST TIMES", "30%+ PROMISED", "CAME TRUE",
	}}
	for _, s := range scores {
		row := []any{s.Scope, s.Days, s.Group, s.Settled, s.CameTrue, "-", "-", "-", "-", "-"}
		if s.CameTrue > 0 {
			row[5] = percent(s.OverRecurrence.Skill) + percentRange(s.OverRecurrence.Interval)
			row[6] = percent(s.OverFrequency.Skill)
		}
		if s.FirstTimes.CameTrue > 0 {
			row[7] = fmt.Sprintf("%.2f×", s.FirstTimes.Lift)
		}
		if s.Confident.Forecasts > 0 {
			row[8] = percent(s.Confident.Promised)
			row[9] = fmt.Sprintf("%s of %d", percent(s.Confident.Observed), s.Confident.Forecasts)
		}
		rows = append(rows, row)
	}
	return table(rows)
}
