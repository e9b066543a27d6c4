package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/scoreboard"
	"ensue/internal/story/board"
	"ensue/internal/story/export"
	"ensue/schemas"
	"ensue/stages"
)

// A lane is the pipeline of live news or of replays, with its board.
type lane struct {
	pipeline *engine.Pipeline
	board    *board.Board
}

// withStories gives use the lane of replays if backfill is set or live news has no stories, and otherwise live news.
func (a *app) withStories(ctx context.Context, backfill bool, use func(lane) error) error {
	return a.readExisting(ctx, func(p *engine.Pipeline) error {
		l, err := a.chooseLane(ctx, p, backfill)
		if err != nil {
			return err
		}
		return use(l)
	})
}

func (a *app) chooseLane(ctx context.Context, p *engine.Pipeline, backfill bool) (lane, error) {
	if !backfill {
		live, count, err := currentBoard(ctx, p)
		if err != nil || count > 0 {
			return lane{pipeline: p, board: live}, err
		}
	}
	replays := p.Backfill()
	replayed, count, err := currentBoard(ctx, replays)
	if !backfill && count > 0 {
		a.notef("Live news has no stories, so these are those of replays.")
	}
	return lane{pipeline: replays, board: replayed}, err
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
	listOptions
	entity, predicate, scenario string
}

func (a *app) storiesCommand() *cobra.Command {
	var o storiesOptions
	c := &cobra.Command{
		Use:   "stories [ID]",
		Short: "List the stories that run has followed, or print one",
		Long: "The story that grew last is first. A percentage is the chance that the story\n" +
			"has a new incident of that kind reported by that day.",
		Example: `  ensue stories --country Iran --since 7d --sort importance
  ensue stories --search "ferry sank" --format csv`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return a.showStories(c.Context(), &o, args) },
	}
	o.addTo(c, "documents")
	flags := c.Flags()
	flags.StringVar(&o.entity, "entity", "", "only those that mention this `name`")
	flags.StringVar(&o.predicate, "predicate", "", "only those that assert an event with this `lemma`")
	flags.StringVar(&o.scenario, "scenario", "", "only those of this `scenario`")
	return c
}

func (a *app) showStories(ctx context.Context, o *storiesOptions, args []string) error {
	if err := a.settleList(&o.listOptions, args); err != nil {
		return err
	}
	return a.withStories(ctx, o.backfill, func(l lane) error {
		if len(args) > 0 {
			return a.showDossier(ctx, l, o.format, args[0])
		}
		return a.listStories(ctx, l, o)
	})
}

func (a *app) listStories(ctx context.Context, l lane, o *storiesOptions) error {
	const rowsPerList = 3
	q, err := a.listQuery(l.board, &o.listOptions)
	if err != nil {
		return err
	}
	q.Entity, q.Predicate, q.Scenario = o.entity, o.predicate, o.scenario
	page, err := l.board.Stories(q)
	if err != nil {
		return err
	}
	err = ifForecasting(ctx, l.pipeline, func(b *scoreboard.Board) error { return b.FillList(page.Items) })
	if err != nil {
		return err
	}
	write := func(out *paragraph, s *schemas.Story) { writeStory(out, s, rowsPerList) }
	stories := listing[schemas.Story]{one: "story", many: "stories", write: write, table: export.Stories}
	return stories.printPage(a, &o.listOptions, page)
}

func (a *app) showDossier(ctx context.Context, l lane, format, id string) error {
	d, err := l.board.Dossier(id)
	if d != nil && err == nil {
		err = ifForecasting(ctx, l.pipeline, func(b *scoreboard.Board) error { return b.Fill(&d.Story) })
	}
	if err != nil {
		return err
	}
	if d != nil && d.ID != id {
		a.notef("That story is now part of %s.", d.ID)
	}
	table := func([]schemas.Dossier) export.Table { return export.Stories([]schemas.Story{d.Story}) }
	dossiers := listing[schemas.Dossier]{one: "story", many: "stories", write: writeDossier, table: table}
	return dossiers.printFound(a, format, id, d)
}

func writeDossier(out *paragraph, d *schemas.Dossier) {
	allRows := len(d.Next) + len(d.CameTrue)
	writeStory(out, &d.Story, allRows)
	if ids := joinFilled("; ", prefixed("situation ", d.Situation), prefixed("also ", someOf(d.Merged))); ids != "" {
		out.linef("  %s", ids)
	}
	if len(d.Incidents) > 0 {
		out.linef("")
	}
	for _, in := range d.Incidents {
		details := append(describeToll(in.Killed, in.Injured), counted(in.Sources, "source", "sources"))
		out.linef("  %s  %s  [%s]", describeIncident(&in), strings.Join(details, "; "), in.ID)
	}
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
}

// someOf lists the first few of some ids.
func someOf(ids []string) string {
	const most = 5
	list := strings.Join(atMost(ids, most), ", ")
	if len(ids) > most {
		return fmt.Sprintf("%s and %d more", list, len(ids)-most)
	}
	return list
}

// writeStory writes a story's heading, what is expected next, and what came true. Each list has at most so many rows.
func writeStory(out *paragraph, s *schemas.Story, rows int) {
	writeOutline(out, &s.Outline, "")
	writeStoryForecasts(out, s, rows)
}

// writeOutline writes the heading of a story or a situation. More is put before the count of its documents.
func writeOutline(out *paragraph, o *schemas.Outline, more string) {
	out.linef("%s  [%s]", shorten(o.Title, 140), o.ID)
	// The first ten characters of a time are its date.
	out.linef("  %s%s, %.10s to %.10s  %s",
		more, counted(o.Documents, "document", "documents"), o.Started, o.Updated, strings.Join(o.Entities, ", "))
	others := slices.Clone(o.Countries)
	if o.Place != nil {
		others = slices.DeleteFunc(others, func(code string) bool { return code == o.Place.Country })
	}
	where := joinFilled(", ", describePlace(o.Place), prefixed("also in ", strings.Join(others, ", ")))
	if line := joinFilled("  ", strings.Join(o.Kinds, ", "), where); line != "" {
		out.linef("  %s", line)
	}
}
