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
	"ensue/internal/scoreboard"
	"ensue/internal/scoreboard/analyst"
	"ensue/internal/scoreboard/prose"
	"ensue/internal/story/search"
	"ensue/schemas"
)

// withBoards gives use the stories and the forecasts of one lane.
func (a *app) withBoards(ctx context.Context, backfill bool, use func(analyst.Boards) error) error {
	return a.readExisting(ctx, func(p *engine.Pipeline) error {
		l, err := a.chooseLane(ctx, p, backfill)
		if err != nil {
			return err
		}
		boards := analyst.Boards{Stories: l.board}
		err = ifForecasting(ctx, l.pipeline, func(b *scoreboard.Board) error {
			boards.Forecasts = b
			return nil
		})
		if err != nil {
			return err
		}
		return use(boards)
	})
}

// analyst returns an analyst that knows the glossary in force. The settings must have been read.
func (a *app) analyst() *analyst.Analyst {
	return analyst.New(search.NewReader(a.reading.Glossary), time.Now)
}

type askOptions struct {
	inquiry  analyst.Inquiry
	within   string
	backfill bool
}

func (a *app) askCommand() *cobra.Command {
	var o askOptions
	c := &cobra.Command{
		Use:   "ask QUESTION",
		Short: "Give the odds that a plain question asks for, with reasons and evidence",
		Long: `A question names a kind of incident, and a place, two actors or a story. It may say how soon.
The odds are that your sources report a new such incident. With no data folder they are
those of the bundled priors. Forecasts are statistical expectations, not reports.`,
		Example: `  ensue ask "Will Israel strike Lebanon this week?"
  ensue ask earthquake in japan --within 30d
  ensue ask "protests in Tehran by 15 March" --as-of 2025-03-01`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			o.inquiry.Question = strings.Join(args, " ")
			return a.ask(c.Context(), o)
		},
	}
	flags := c.Flags()
	flags.StringVar(&o.within, "within", "", "the `horizon`, from 1d to 90d, in place of the question's or 7d")
	flags.StringVar(&o.inquiry.AsOf, "as-of", "", "answer as at the end of this `day`, with no later news")
	flags.StringVar(&o.inquiry.Story, "story", "", "the `id` of the story that the question is about")
	addBackfillFlag(c, &o.backfill)
	return c
}

func (a *app) ask(ctx context.Context, o askOptions) (err error) {
	o.inquiry.Days, err = config.ParseHorizon(o.within)
	if err != nil {
		return err
	}
	answer := func(boards analyst.Boards) error {
		out, err := a.analyst().Ask(boards, o.inquiry)
		if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(out)
		}
		return a.print(prose.Answer(out))
	}
	settings, err := a.settings()
	if err != nil {
		return err
	}
	if hasData(settings) {
		return a.withBoards(ctx, o.backfill, answer)
	}
	if a.namesPipeline() {
		a.notef("There is no data folder %s.", settings.Data)
	}
	return answer(analyst.Boards{})
}

type briefOptions struct {
	order          analyst.Order
	within, format string
	top            int
	backfill       bool
}

func (a *app) briefCommand() *cobra.Command {
	var o briefOptions
	c := &cobra.Command{
		Use:   "brief PLACE_ACTOR_OR_STORY",
		Short: "Write the morning's note on a place, an actor, a story or a situation",
		Long: `The note tells what happened, what changed from the period before, what is announced, and
what is likely. A story or a situation goes by its id, and a story also by its words.`,
		Example: `  ensue brief Sudan
  ensue brief Hamas --since 30d --format markdown
  ensue brief Kharkiv --as-of 2025-03-01 --json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			o.order.About = strings.Join(args, " ")
			return a.brief(c.Context(), o)
		},
	}
	flags := c.Flags()
	flags.StringVar(&o.order.Since, "since", "7d", "the start of the period: a `day`, or a span before its end")
	flags.StringVar(&o.order.AsOf, "as-of", "", "end the period on this `day`, and read no later news")
	flags.StringVar(&o.within, "within", "7d", "the `horizon` of the forecasts, from 1d to 90d")
	flags.StringVar(&o.format, "format", "text", "the `format`: text, markdown or json")
	flags.IntVar(&o.top, "top", prose.UsualTop,
		"how many incidents to tell of; zero is all, which is the default in JSON")
	addBackfillFlag(c, &o.backfill)
	return c
}

func (a *app) brief(ctx context.Context, o briefOptions) (err error) {
	write := map[string]func(*schemas.Brief, int) string{
		"text": prose.Brief, "markdown": prose.BriefInMarkdown, "md": prose.BriefInMarkdown,
	}[o.format]
	switch {
	case write == nil && o.format != "json":
		return fmt.Errorf("there is no format %q; choose text, markdown or json", o.format)
	case a.json && write != nil && o.format != "text":
		return fmt.Errorf("choose one of --json and --format %s", o.format)
	case o.top < 0:
		return errors.New("--top must be at least 0")
	}
	a.json = a.json || write == nil
	if a.json && a.command.Flags().Changed("top") {
		o.order.Top = o.top
	}
	o.order.Days, err = config.ParseHorizon(o.within)
	if err != nil {
		return err
	}
	return a.withBoards(ctx, o.backfill, func(boards analyst.Boards) error {
		brief, err := a.analyst().Brief(boards, o.order)
		if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(brief)
		}
		return a.print(write(brief, o.top))
	})
}
