package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ensue/infer/forecast"
	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/scoreboard"
	"ensue/internal/scoreboard/prose"
	"ensue/schemas"
	"ensue/stages"
)

// withScoreboard gives use the forecasts of replays if backfill is set or live news has none, and otherwise those of
// live news. It also gives the pipeline of that lane.
func (a *app) withScoreboard(
	ctx context.Context, backfill bool, use func(*engine.Pipeline, *scoreboard.Board) error,
) error {
	return a.readExisting(ctx, func(p *engine.Pipeline) error {
		if !backfill {
			live, err := currentScoreboard(ctx, p)
			if err != nil {
				return err
			}
			if live.HasNews() {
				return use(p, live)
			}
		}
		replayed, err := currentScoreboard(ctx, p.Backfill())
		if err != nil {
			return err
		}
		if !backfill && replayed.HasNews() {
			a.notef("Live news has no forecasts, so these are those of replays.")
		}
		return use(p.Backfill(), replayed)
	})
}

// currentScoreboard returns a pipeline's forecasts with all that its topics now hold.
func currentScoreboard(ctx context.Context, p *engine.Pipeline) (*scoreboard.Board, error) {
	view, err := p.View(config.ScoreboardKind)
	if err != nil {
		return nil, err
	}
	return view.Stage.(*stages.Scoreboard).Board, view.CatchUp(ctx)
}

// ifForecasting gives use a pipeline's forecasts, unless the pipeline has no stage to make any.
func ifForecasting(ctx context.Context, p *engine.Pipeline, use func(*scoreboard.Board) error) error {
	b, err := currentScoreboard(ctx, p)
	if errors.Is(err, stages.ErrNoForecasts) {
		return nil
	}
	if err != nil {
		return err
	}
	return use(b)
}

type forecastsOptions struct {
	query    scoreboard.Query
	within   string
	backfill bool
}

func (a *app) forecastsCommand() *cobra.Command {
	var o forecastsOptions
	c := &cobra.Command{
		Use:   "forecasts [COUNTRY | STORY | ACTOR>ACTOR]",
		Short: "List what is likely to be reported next, for stories, countries and pairs of actors",
		Long: `Each line gives the odds that your sources will report a new incident of one kind, beside
the usual odds by the scope's own past. Forecasts are statistical expectations, not reports.`,
		Example: `  ensue forecasts
  ensue forecasts Sudan --within 30d
  ensue forecasts "Russia>Ukraine" --as-of 2025-03-01
  ensue forecasts --scope country --kind protest --times first`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			o.query.About = cmp.Or(args...)
			return a.listForecasts(c.Context(), o)
		},
	}
	flags := c.Flags()
	flags.StringVar(&o.query.Scope, "scope", "", "only this `scope`: story, country or pair")
	flags.StringVar(&o.query.Kind, "kind", "", "only this `kind` of incident")
	flags.StringVar(&o.query.Times, "times", "", "only `first` times, or only repeats")
	flags.StringVar(&o.within, "within", "", "the `horizon`, from 1d to 90d, in place of the pipeline's")
	flags.StringVar(&o.query.AsOf, "as-of", "", "what was forecast at the end of this `day`")
	flags.IntVar(&o.query.Top, "top", 10, "how many to list for each scope")
	addBackfillFlag(c, &o.backfill)
	return c
}

func (a *app) listForecasts(ctx context.Context, o forecastsOptions) (err error) {
	if o.query.Top < 1 {
		return errors.New("--top must be at least 1")
	}
	o.query.Days, err = config.ParseHorizon(o.within)
	if err != nil {
		return err
	}
	return a.withScoreboard(ctx, o.backfill, func(p *engine.Pipeline, b *scoreboard.Board) error {
		forecasts, err := b.Forecasts(o.query)
		if err != nil {
			return err
		}
		if len(forecasts) == 0 {
			a.notef(`No forecast fits. "ensue run" makes them from its input.`)
			return nil
		}
		if err := nameStories(ctx, p, forecasts); err != nil {
			return err
		}
		if a.json {
			return printEach(a, forecasts)
		}
		return a.print(describeForecasts(forecasts))
	})
}

// nameStories gives the forecasts of stories their titles.
func nameStories(ctx context.Context, p *engine.Pipeline, forecasts []schemas.Forecast) error {
	if forecasts[0].Scope != string(forecast.Story) {
		return nil
	}
	stories, _, err := currentBoard(ctx, p)
	if err != nil {
		return err
	}
	return scoreboard.Entitle(forecasts, stories.Story)
}

var scopeHeadings = map[string]string{"story": "Stories", "country": "Countries", "pair": "Pairs of actors"}

// describeForecasts writes a list of forecasts that are in the order of their scopes, and all have one window.
func describeForecasts(forecasts []schemas.Forecast) string {
	var out paragraph
	out.linef("With the news up to %s, the odds that this is reported by %s:", forecasts[0].AsOf, forecasts[0].Until)
	for i, f := range forecasts {
		if i == 0 || f.Scope != forecasts[i-1].Scope {
			out.linef("")
			out.linef("%s", scopeHeadings[f.Scope])
		}
		out.linef("  %4s  %-56s %s", prose.Odds(f.Probability), f.Text, describeUsual(f))
		if f.Scope == string(forecast.Story) {
			out.linef("        in %q  [%s]", shorten(f.Title, 90), f.About)
		}
		for _, ground := range f.Because {
			out.linef("        %s", ground.Text)
		}
	}
	return out.String()
}

func describeUsual(f schemas.Forecast) string {
	if f.FirstTime {
		return "usual: " + prose.Odds(f.BaseRate) + "; a first time"
	}
	return "usual: " + prose.Odds(f.BaseRate)
}

// writeStoryForecasts writes what is expected next in a story, and what came true. Each list has at most so many rows.
func writeStoryForecasts(out *paragraph, s *schemas.Story, rows int) {
	list := "next"
	for _, f := range atMost(s.Next, rows) {
		out.linef("  %-5s %4s  %-46s %s", list, prose.Odds(f.Probability), f.Text+" by "+f.Until, describeUsual(f))
		for _, ground := range f.Because {
			out.linef("              %s", ground.Text)
		}
		list = ""
	}
	list = "true"
	for _, hit := range atMost(s.CameTrue, rows) {
		note := fmt.Sprintf(`forecast on %s: "%s"`, hit.AsOf, shorten(hit.Quote, 100))
		out.linef("  %-5s %4s  %-46s %s", list, prose.Odds(hit.Probability), hit.Text, note)
		list = ""
	}
}

// writeOutlook writes a record of the topic forecasts, with its likeliest kinds.
func writeOutlook(out *paragraph, o *schemas.Outlook) {
	const rows = 5
	state := "final"
	if o.Draft {
		state = "a draft"
	}
	out.linef("%s %s, as of %s, for %d days (%s)", o.Scope, o.About, o.AsOf, o.Days, state)
	for _, f := range atMost(scoreboard.Unfold(o), rows) {
		out.linef("  %4s  %-56s %s", prose.Odds(f.Probability), f.Text, describeUsual(f))
	}
}
