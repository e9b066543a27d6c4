package cli

import (
	"github.com/spf13/cobra"

	"ensue/internal/story/board"
	"ensue/internal/story/export"
	"ensue/schemas"
)

func (a *app) situationsCommand() *cobra.Command {
	var o listOptions
	c := &cobra.Command{
		Use:   "situations [ID]",
		Short: "List the wider matters that stories are part of, or print one with its stories",
		Long:  "A situation fits the filters if one of its stories does.",
		Example: `  ensue situations --since 30d --sort importance
  ensue situations --country Sudan`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if err := a.settleList(&o, args); err != nil {
				return err
			}
			show := func(l lane) error { return a.showSituations(l.board, &o, args) }
			return a.withStories(c.Context(), o.backfill, show)
		},
	}
	o.addTo(c, "documents")
	return c
}

func (a *app) showSituations(b *board.Board, o *listOptions, args []string) error {
	l := listing[schemas.Situation]{
		one:   "situation",
		many:  "situations",
		write: writeSituation,
		table: export.Situations,
	}
	if len(args) > 0 {
		found, err := b.Situation(args[0])
		if err != nil {
			return err
		}
		if found != nil && found.ID != args[0] {
			a.notef("That situation is now part of %s.", found.ID)
		}
		return l.printFound(a, o.format, args[0], found)
	}
	q, err := a.listQuery(b, o)
	if err != nil {
		return err
	}
	page, err := b.Situations(q)
	if err != nil {
		return err
	}
	return l.printPage(a, o, page)
}

func writeSituation(out *paragraph, s *schemas.Situation) {
	writeOutline(out, &s.Outline, counted(s.StoryCount, "story", "stories")+", ")
	for _, story := range s.Stories {
		out.linef("  %5d  %.10s to %.10s  %s  [%s]",
			story.Documents, story.Started, story.Updated, shorten(story.Title, 100), story.ID)
	}
	if rest := s.StoryCount - len(s.Stories); rest > 0 {
		out.linef(`  and %d more, which "ensue stories --situation %s" lists`, rest, s.ID)
	}
}
