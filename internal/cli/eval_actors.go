package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"ensue/internal/entity/actors"
	"ensue/internal/eval"
)

func (a *app) evalActors() *cobra.Command {
	var models modelFlags
	c := &cobra.Command{
		Use:   "actors FILE",
		Short: "Score the ids of actors, by B-cubed on names that are linked to pages",
		Long: `A line is {"text", "links"}, and a link is {"start", "end", "page"}, with offsets in bytes. ` +
			"Names that link to one page should get one id.",
		Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return a.scoreActors(c.Context(), &models, args[0]) },
	}
	models.addAnnotator(c.Flags(), "annotator")
	return c
}

func (a *app) scoreActors(ctx context.Context, models *modelFlags, file string) error {
	if _, err := models.settings(a); err != nil {
		return err
	}
	texts, err := eval.ReadLinkedTexts(file)
	if err != nil {
		return err
	}
	if len(texts) == 0 {
		return fmt.Errorf(`%s has no linked name to score; see "ensue eval actors --help" for what it needs`, file)
	}
	open, err := a.lazyAnnotator(models.annotator)
	if err != nil {
		return err
	}
	annotator, err := open.annotator()
	if err != nil {
		return err
	}
	reader, err := open.abstract()
	if err != nil {
		return err
	}
	r := result{task: "actors", data: file}
	found := make([][]actors.Actor, len(texts))
	for i := range texts {
		annotation, err := annotator.Annotate(&texts[i].Document)
		if err != nil {
			return err
		}
		found[i], err = reader.Actors(annotation, texts[i].Names)
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		r.model = annotation.Annotator
		a.progress("documents", i+1, len(texts))
	}
	a.endBar()
	r.figures, r.items = eval.Actors(texts, found)
	return a.showResult(r)
}
