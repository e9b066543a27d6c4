package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/story/board"
	"ensue/schemas"
	"ensue/stages"
)

// withStories gives use the stories of replays if backfill is set or live news has none, and otherwise live stories.
func (a *app) withStories(ctx context.Context, backfill bool, use func(*board.Board) error) error {
	return a.readExisting(ctx, func(p *engine.Pipeline) error {
		b, err := a.chooseBoard(ctx, p, backfill)
		if err != nil {
			return err
		}
		return use(b)
	})
}

func (a *app) chooseBoard(ctx context.Context, p *engine.Pipeline, backfill bool) (*board.Board, error) {
	if !backfill {
		live, count, err := currentBoard(ctx, p)
		if err != nil || count > 0 {
			return live, err
		}
	}
	replayed, count, err := currentBoard(ctx, p.Backfill())
	if err != nil {
		return nil, err
	}
	if !backfill && count > 0 {
		a.notef("Live news has no stories, so these are those of replays.")
	}
	return replayed, nil
}

// currentBoard returns a pipeline's stories with all that its topics now hold, and counts them.
func currentBoard(ctx context.Context, p *engine.Pipeline) (*board.Board, int, error) {
	if p.Config().StageOf(stages.ThreadKind) == nil {
		return nil, 0, errors.New(`the pipeline has no stage of the kind thread, so it has no stories; ` +
			`see "ensue lint --default"`)
	}
	view, err := p.View(config.StoriesKind)
	if err != nil {
		return nil, 0, err
	}
	if err := view.CatchUp(ctx); err != nil {
		return nil, 0, err
	}
	b := view.Stage.(*stages.Stories).Board
	count, err := b.Count()
	return b, count, err
}

func addBackfillFlag(c *cobra.Command, backfill *bool) {
	c.Flags().BoolVar(backfill, "backfill", false, "look at replays in place of live news")
}

type storiesOptions struct {
	query    board.Query
	backfill bool
}

func (a *app) storiesCommand() *cobra.Command {
	var o storiesOptions
	c := &cobra.Command{
		Use:   "stories [ID]",
		Short: "List the stories that run has followed, or print one",
		Long:  "The story that grew last is first.\n\n" + probabilityNote,
		Args:  cobra.MaximumNArgs(1),
		RunE:  func(c *cobra.Command, args []string) error { return a.showStories(c.Context(), o, args) },
	}
	flags := c.Flags()
	flags.StringVar(&o.query.Words, "search", "",
		"only those with these `words` in a title, a name, an event or a scenario")
	flags.StringVar(&o.query.Entity, "entity", "", "only those with this `name`")
	flags.StringVar(&o.query.Predicate, "predicate", "", "only those that assert an event with this `lemma`")
	flags.StringVar(&o.query.Scenario, "scenario", "", "only those of this `scenario`")
	flags.IntVar(&o.query.Least, "least", 1, "only those with so many `documents`")
	flags.IntVar(&o.query.Top, "top", 20, "how many to list; zero is all, which is the default with --json")
	addBackfillFlag(c, &o.backfill)
	return c
}

func (a *app) showStories(ctx context.Context, o storiesOptions, args []string) error {
	if o.query.Top < 0 {
		return errors.New("--top must be at least 0")
	}
	if a.json && !a.command.Flags().Changed("top") {
		o.query.Top = 0
	}
	return a.withStories(ctx, o.backfill, func(b *board.Board) error {
		if len(args) > 0 {
			return a.showDossier(b, args[0])
		}
		return a.listStories(b, o.query)
	})
}

func (a *app) listStories(b *board.Board, q board.Query) error {
	const rowsPerList = 3
	stories, err := b.Stories(q)
	if err != nil {
		return err
	}
	if len(stories) == 0 {
		a.notef(`No story fits. "ensue run" makes them from its input.`)
	}
	return printItems(a, stories, func(s schemas.Story) string {
		var out paragraph
		writeStory(&out, &s, rowsPerList)
		return out.String()
	})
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
	var out paragraph
	allRows := len(d.Next) + len(d.CameTrue)
	writeStory(&out, &d.Story, allRows)
	for _, article := range d.Articles {
		out.linef("")
		out.linef("  %s  %s  [%s]", article.Time, article.Title, article.ID)
		for _, step := range article.Timeline {
			if m := step.Missing; m != nil {
				out.linef("    missing %4.1f%%  %s", 100*m.Probability, m.Text)
			} else {
				out.linef("    %-8s  %s", step.Modality, describeCall(step.Word, step.Subject, step.Object))
			}
		}
	}
	return a.print(out.String())
}

// writeStory writes a story's heading, what is expected next, and what came true. Each list has at most so many rows.
func writeStory(out *paragraph, s *schemas.Story, rows int) {
	noun := "documents"
	if s.Documents == 1 {
		noun = "document"
	}
	out.linef("%s  [%s]", shorten(s.Title, 140), s.ID)
	// The first ten characters of a time are its date.
	out.linef("  %d %s, %.10s to %.10s  %s", s.Documents, noun, s.Started, s.Updated, strings.Join(s.Entities, ", "))
	writeStoryForecasts(out, s, rows)
}
