package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/safe"
	"ensue/internal/story/board"
	"ensue/schemas"
	"ensue/stages"
)

// withStories gives use the stories of live news or of replays. If live news has none, it gives those of replays.
func (a *app) withStories(ctx context.Context, backfill bool, use func(*board.Board) error) error {
	return a.withTopics(ctx, func(p *engine.Pipeline) error {
		if !backfill {
			live, count, err := currentBoard(ctx, p)
			if err != nil {
				return err
			}
			if count > 0 {
				return use(live)
			}
		}
		replayed, count, err := currentBoard(ctx, p.Backfill())
		if err != nil {
			return err
		}
		if !backfill && count > 0 {
			a.notef("Live news has no stories, so these are those of replays.")
		}
		return use(replayed)
	})
}

// currentBoard returns a pipeline's stories with all that its topics now hold, and counts them.
func currentBoard(ctx context.Context, p *engine.Pipeline) (*board.Board, int, error) {
	if p.Config().StageOf(stages.ThreadKind) == nil {
		return nil, 0, errors.New(`the pipeline has no stage of the kind thread, so it has no stories; ` +
			`see "ensue lint --default"`)
	}
	view, err := p.View(config.ScoreboardKind)
	if err != nil {
		return nil, 0, err
	}
	if err := view.CatchUp(ctx); err != nil {
		return nil, 0, err
	}
	b := view.Stage.(*stages.Scoreboard).Board
	count, err := b.Count()
	return b, count, err
}

func (a *app) storiesCommand() *cobra.Command {
	var q board.Query
	var backfill bool
	c := &cobra.Command{
		Use: "stories [ID]", Short: "List the stories that run has followed, or print one", Args: cobra.MaximumNArgs(1),
		Long: "The story that grew last is first.\n\n" + probabilityNote,
		RunE: func(c *cobra.Command, args []string) error {
			if q.Top < 0 {
				return errors.New("--top must be at least 0")
			} else if a.json && !c.Flags().Changed("top") {
				q.Top = 0
			}
			return a.withStories(c.Context(), backfill, func(b *board.Board) error {
				if len(args) > 0 {
					return a.showDossier(b, args[0])
				}
				stories, err := b.Stories(q)
				if err == nil && len(stories) == 0 {
					a.notef(`No story fits. "ensue run" makes them from its input.`)
				}
				if err != nil || a.json {
					return errors.Join(err, printEach(a, stories))
				}
				for i := 0; i < len(stories) && err == nil; i++ {
					err = a.printLines(func(linef printer) { writeStory(linef, &stories[i], 3) })
				}
				return err
			})
		},
	}
	c.Flags().StringVar(&q.Words, "search", "", "only those with these `words` in a title, a name, an event or a scenario")
	c.Flags().StringVar(&q.Entity, "entity", "", "only those with this `name`")
	c.Flags().StringVar(&q.Predicate, "predicate", "", "only those that assert or expect an event with this `lemma`")
	c.Flags().StringVar(&q.Scenario, "scenario", "", "only those of this `scenario`")
	c.Flags().IntVar(&q.Least, "least", 1, "only those with so many `documents`")
	c.Flags().IntVar(&q.Top, "top", 20, "how many to list; zero is all, which is the default with --json")
	c.Flags().BoolVar(&backfill, "backfill", false, "look at replays in place of live news")
	return c
}

func (a *app) showDossier(b *board.Board, id string) error {
	d, err := b.Dossier(id)
	switch {
	case err != nil:
		return err
	case d == nil:
		return fmt.Errorf(`there is no story %q; "ensue stories" lists them, and --search finds words`, id)
	case a.json:
		return a.printJSON(d)
	}
	return a.printLines(func(linef printer) {
		writeStory(linef, &d.Story, len(d.Next)+len(d.CameTrue))
		for _, article := range d.Articles {
			linef("")
			linef("  %s  %s  [%s]", article.Time, article.Title, article.ID)
			for _, step := range article.Timeline {
				if m := step.Missing; m != nil {
					linef("    missing %4.1f%%  %s", 100*m.Probability, m.Text)
				} else {
					linef("    %-8s  %s(%s, %s)", step.Modality, step.Word, shorten(blank(step.Subject), 40), shorten(blank(step.Object), 40))
				}
			}
		}
	})
}

func writeStory(linef printer, s *schemas.Story, most int) {
	linef("%s  [%s]", shorten(s.Title, 140), s.ID)
	linef("  %d %s, %.10s to %.10s  %s", s.Documents, map[bool]string{true: "document", false: "documents"}[s.Documents == 1], s.Started, s.Updated, strings.Join(s.Entities, ", "))
	for i, e := range s.Next[:min(most, len(s.Next))] {
		writeExpectation(linef, "next", i, e)
	}
	for i, h := range s.CameTrue[:min(most, len(s.CameTrue))] {
		writeExpectation(linef, "true", i, schemas.Expectation{Text: h.Text, Probability: h.Probability}, fmt.Sprintf(`after %s: "%s"`, lead(h.LeadSeconds), shorten(h.Quote, 100)))
	}
}

func lead(seconds int64) string {
	if d := time.Duration(seconds) * time.Second; d < 48*time.Hour {
		return fmt.Sprintf("%.1f hours", d.Hours())
	}
	return fmt.Sprintf("%.1f days", float64(seconds)/(24*60*60))
}

func (a *app) scoreCommand() *cobra.Command {
	var backfill bool
	c := &cobra.Command{
		Use: "score", Short: "Print how each model's forecasts of stories have fared", Args: cobra.NoArgs,
		Long: `Each of the first ten events of a story's forecast is a prediction. It is tested once
a later document of the story comes before it expires, and is a hit if that asserts it.
The baseline lists the commonest events that the story has not told, and is scored alike.`,
		RunE: func(c *cobra.Command, _ []string) error {
			return a.withStories(c.Context(), backfill, func(b *board.Board) error {
				scores, err := b.Scores()
				if err == nil && len(scores) == 0 {
					a.notef(`Nothing has been forecast. "ensue run" does so for each story of its input.`)
				}
				if err != nil || a.json {
					return errors.Join(err, printEach(a, scores))
				}
				for i := 0; i < len(scores) && err == nil; i++ {
					err = a.print(describeScore(&scores[i]))
				}
				return err
			})
		},
	}
	c.Flags().BoolVar(&backfill, "backfill", false, "look at replays in place of live news")
	return c
}

func describeScore(s *schemas.Score) string {
	text := fmt.Sprintf("%s\n  %d predictions: %d open, %d tested in %d stories, %d settled\n\n", safe.Line(s.Model), s.Predictions, s.Open, s.Tested, s.Stories, s.Settled)
	if s.Tested == 0 {
		return text
	}
	span := func(interval [2]float64, scale float64, unit string) string {
		if interval[1] == 0 {
			return "-"
		}
		return fmt.Sprintf("%.2f to %.2f%s", scale*interval[0], scale*interval[1], unit)
	}
	rows := [][]any{{"", "", "hits", "hit rate", "95% interval", "mean lead"}}
	for i, t := range []schemas.Tally{s.Tally, s.Baseline} {
		rows = append(rows, []any{"", []string{"model", "baseline"}[i], t.Hits, fmt.Sprintf("%.2f%%", 100*t.HitRate), span(t.Interval, 100, "%"), lead(t.LeadSeconds)})
	}
	if s.Lift > 0 {
		rows = append(rows, []any{"", "lift", "", fmt.Sprintf("%.2f×", s.Lift), span(s.LiftInterval, 1, "×")})
	}
	bands := [][]any{{"", "probability", "sentences", "promised", "observed"}}
	for _, b := range s.Calibration {
		bands = append(bands, []any{"", fmt.Sprintf("%.0f to %.0f%%", 100*b.From, 100*b.To), b.Sentences, fmt.Sprintf("%.1f%%", 100*b.Promised), fmt.Sprintf("%.1f%%", 100*b.Observed)})
	}
	return text + table(rows) + "\n" + table(bands) + "\n"
}
