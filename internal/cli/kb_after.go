package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ensue/infer/forecast"
	"ensue/internal/engine"
	"ensue/internal/scoreboard"
	"ensue/internal/scoreboard/prose"
	"ensue/stages"
)

func (a *app) kbAfter() *cobra.Command {
	var q scoreboard.SequelQuery
	var backfill bool
	c := &cobra.Command{
		Use:   "after KIND",
		Short: "Tell what has followed a kind of incident, how often against the usual, and how soon",
		Long: `It lists the kinds that followed within 30 days more often than is usual, the most telling
first. The cases are those of the news that the rate model learnt from, and of your
own if there is a data folder. What has followed an incident need not have been caused by it.`,
		Example: `  ensue kb after coup
  ensue kb after sanction --in swapped`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if q.Top < 1 {
				return errors.New("--top must be at least 1")
			}
			q.Kind = strings.Join(args, " ")
			s, err := a.findSequels(c.Context(), q, backfill)
			if err != nil {
				return err
			}
			return a.showSequels(s)
		},
	}
	c.Flags().StringVar(&q.In, "in", "", "only this `link`: country, story, pair or swapped")
	c.Flags().IntVar(&q.Top, "top", 10, "how many kinds to list")
	addBackfillFlag(c, &backfill)
	return c
}

// findSequels reads the model's rules, with those of the pipeline if it has been run and makes forecasts.
func (a *app) findSequels(ctx context.Context, q scoreboard.SequelQuery, backfill bool) (scoreboard.Sequels, error) {
	var s scoreboard.Sequels
	settings, err := a.settings()
	if err != nil {
		return s, err
	}
	stage := settings.StageOf(stages.ForecastKind)
	if stage != nil && hasData(settings) {
		err := a.withScoreboard(ctx, backfill, func(p *engine.Pipeline, b *scoreboard.Board) error {
			stories, _, err := currentBoard(ctx, p)
			if err != nil {
				return err
			}
			s, err = b.Sequels(q)
			return errors.Join(err, s.Cite(stories))
		})
		return s, err
	}
	if a.data != "" && !hasData(settings) {
		a.notef("There is no data folder %s, so this is the base alone.", settings.Data)
	}
	path := ""
	if stage != nil {
		path = stage.Options.(*stages.ForecastOptions).Model
	}
	model, err := forecast.Open(path, "cpu")
	if err != nil {
		return s, err
	}
	return scoreboard.SequelsOf(model, model.NewWorld(), q)
}

var linkWords = map[string]string{
	"country": "in the country",
	"story":   "in the story",
	"pair":    "by the same actor, to the same other",
	"swapped": "with the actors swapped",
}

func (a *app) showSequels(s scoreboard.Sequels) error {
	if s.Cases == 0 {
		a.notef("There is no case of %s yet; a case is counted a month after its report.", s.After)
		return nil
	}
	if len(s.Sequels) == 0 {
		a.notef("In %d cases of %s, nothing has followed clearly more often than is usual.", s.Cases, s.After)
		return nil
	}
	if a.json {
		return printEach(a, s.Sequels)
	}
	var out paragraph
	out.linef("Within %d days of %s:", s.Sequels[0].Days, scoreboard.Phrase(forecast.Scope{}, s.After))
	for i, q := range s.Sequels {
		out.linef("")
		if q.Tentative && (i == 0 || !s.Sequels[i-1].Tentative) {
			out.linef("On thin evidence, which may be chance:")
			out.linef("")
		}
		what := q.Kind + " " + linkWords[q.In]
		out.linef("  %4s  %-56s usual: %s", describeShare(q.Share), what, describeShare(q.UsualShare))
		own := ""
		if q.OwnCases > 0 {
			own = fmt.Sprintf(" (%d from your news)", q.OwnCases)
		}
		out.linef("        in %d of %d cases%s; half of them within %s", q.Followed, q.Cases, own, inDays(q.MedianDays))
		writeExamples(&out, q.Examples)
	}
	return a.print(out.String())
}

// describeShare is like prose.Odds, but a share of cases can be whole.
func describeShare(share float64) string {
	if share == 1 {
		return "100%"
	}
	return prose.Odds(share)
}

func inDays(days int) string {
	if days == 1 {
		return "a day"
	}
	return fmt.Sprintf("%d days", days)
}

// writeExamples gives two lines to each example that has its incidents, and one line to all the others.
func writeExamples(out *paragraph, examples []scoreboard.Example) {
	var others []string
	for _, e := range examples {
		if len(e.Incidents) == 0 {
			others = append(others, strings.TrimSpace(e.Where+" "+e.Date))
			continue
		}
		out.linef("        %s  %s  [%s]", e.Date, shorten(e.Incidents[0].Text, 80), e.Incidents[0].ID)
		out.linef("          then on %s  %s  [%s]", e.FollowedOn, shorten(e.Incidents[1].Text, 70), e.Incidents[1].ID)
	}
	if len(others) > 0 {
		out.linef("        as in %s", strings.Join(others, "; "))
	}
}
