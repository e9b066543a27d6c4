package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"ensue/internal/safe"
	"ensue/internal/story/board"
	"ensue/schemas"
)

func (a *app) scoreCommand() *cobra.Command {
	var backfill bool
	c := &cobra.Command{
		Use:   "score",
		Short: "Print how each model's forecasts of stories have fared",
		Long: `Each of the first ten events of a story's forecast is a prediction. It is tested once
a later document of the story comes before it expires, and is a hit if that asserts it.
The baseline lists the commonest events that the story has not told, and is scored alike.`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return a.withStories(c.Context(), backfill, a.showScores) },
	}
	addBackfillFlag(c, &backfill)
	return c
}

func (a *app) showScores(b *board.Board) error {
	scores, err := b.Scores()
	if err != nil {
		return err
	}
	if len(scores) == 0 {
		a.notef(`Nothing has been forecast. "ensue run" does so for each story of its input.`)
	}
	return printItems(a, scores, describeScore)
}

func describeScore(s schemas.Score) string {
	heading := fmt.Sprintf("%s\n  %d predictions: %d open, %d tested in %d stories, %d settled\n\n",
		safe.Line(s.Model), s.Predictions, s.Open, s.Tested, s.Stories, s.Settled)
	if s.Tested == 0 {
		return heading
	}
	return heading + hitTable(s) + "\n" + calibrationTable(s) + "\n"
}

// hitTable compares the model with the baseline. An empty first column indents it.
func hitTable(s schemas.Score) string {
	rows := [][]any{
		{"", "", "hits", "hit rate", "95% interval", "mean lead"},
		tallyRow("model", s.Tally),
		tallyRow("baseline", s.Baseline),
	}
	if s.Lift > 0 {
		lift := fmt.Sprintf("%.2f×", s.Lift)
		rows = append(rows, []any{"", "lift", "", lift, describeInterval(s.LiftInterval, 1, "×")})
	}
	return table(rows)
}

func tallyRow(name string, t schemas.Tally) []any {
	hitRate := fmt.Sprintf("%.2f%%", 100*t.HitRate)
	return []any{"", name, t.Hits, hitRate, describeInterval(t.Interval, 100, "%"), describeLead(t.LeadSeconds)}
}

func describeInterval(interval [2]float64, scale float64, unit string) string {
	low, high := interval[0], interval[1]
	if high == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f to %.2f%s", scale*low, scale*high, unit)
}

func calibrationTable(s schemas.Score) string {
	rows := [][]any{{"", "probability", "sentences", "promised", "observed"}}
	for _, band := range s.Calibration {
		probability := fmt.Sprintf("%.0f to %.0f%%", 100*band.From, 100*band.To)
		promised := fmt.Sprintf("%.1f%%", 100*band.Promised)
		observed := fmt.Sprintf("%.1f%%", 100*band.Observed)
		rows = append(rows, []any{"", probability, band.Sentences, promised, observed})
	}
	return table(rows)
}
