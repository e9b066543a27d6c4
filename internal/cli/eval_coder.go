package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ensue/abstract"
	"ensue/internal/eval"
	"ensue/internal/eval/gold"
	"ensue/preprocess"
)

func (a *app) evalFactuality() *cobra.Command {
	var models modelFlags
	c := &cobra.Command{
		Use:   "factuality FILE",
		Short: "Score whether events are called asserted, on a file of UDS-IH2",
		Args:  cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			sentences, err := gold.Factuality(args[0])
			if err != nil {
				return err
			}
			return scoreReading(c.Context(), a, &models, "factuality", sentences, eval.Factuality)
		},
	}
	models.addAnnotator(c.Flags(), "annotator")
	return c
}

func (a *app) evalKinds() *cobra.Command {
	var models modelFlags
	c := &cobra.Command{
		Use:   "kinds LABELS [CORPUS...]",
		Short: "Score the kind, actor, countries and modality of events, on labelled news",
		Long:  "A corpus is a file of JSON Lines with the documents that the labels name by id.",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			passages, err := gold.CodedNews(args[:1], args[1:])
			if err != nil {
				return err
			}
			return scoreReading(c.Context(), a, &models, "kinds", gold.ByDocument(passages), eval.Kinds)
		},
	}
	models.addAnnotator(c.Flags(), "annotator")
	return c
}

// scoreReading scores the events of each of some questions, and shows the sum.
func scoreReading[Q any](
	ctx context.Context, a *app, models *modelFlags, task string, questions []Q,
	score func(*preprocess.Annotator, *abstract.Reader, Q) (eval.Sheet, error),
) error {
	annotator, err := models.openAnnotator(a)
	if err != nil {
		return err
	}
	reader, err := a.openReader()
	if err != nil {
		return err
	}
	var total eval.Sheet
	for i, q := range questions {
		sheet, err := score(annotator, reader, q)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		total.Add(sheet)
		a.progress("questions", i+1, len(questions))
	}
	a.endBar()
	if total.Items() == 0 {
		return fmt.Errorf(`there is nothing to score; see "ensue eval %s --help" for what it needs`, task)
	}
	return a.showResult(result{task: task, model: reader.Name(), items: total.Items(), figures: total.Figures()})
}
