package cli

import (
	"context"

	"github.com/spf13/cobra"

	"ensue/internal/eval"
	"ensue/internal/model/bundle"
	"ensue/schemas"
	"ensue/train"
)

func (a *app) trainBlend() *cobra.Command {
	var o train.Options
	var models modelFlags
	var ranker string
	var cuts int
	c := &cobra.Command{
		Use:   "blend SHEM [INPUT...]",
		Short: "Fit the weights that combine a SHEM with KnowSemLM, on held-out documents",
		Long: `It writes a copy of the SHEM that has the weights. Neither model may have been
trained on the documents. A few hundred are enough.`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := c.Flags()
	models.addAnnotator(flags, "annotator")
	models.addKnowledge(flags)
	flags.StringVar(&ranker, "knowsemlm", "", "the `file` of the KnowSemLM to go with, in place of the bundled one")
	flags.IntVar(&cuts, "cuts", 4, "how many sentences of each document to predict, for each list")
	return a.trainer(c, &o, func(ctx context.Context, args []string) ([]byte, error) {
		adviser, inputs := args[0], args[1:]
		fitter, err := eval.OpenBlendFitter(adviser)
		if err != nil {
			return nil, err
		}
		config, err := models.settings(a)
		if err != nil {
			return nil, err
		}
		k, err := a.readKnowledge(config)
		if err != nil {
			return nil, err
		}
		s, err := a.scorer(models.annotator, ranker, k, eval.KnowSemLM)
		if err != nil {
			return nil, err
		}
		wagers := func(d *schemas.Document) (eval.Wagers, error) { return fitter.Wagers(s.Judge, d, cuts) }
		if err := eachDocument(ctx, a, inputs, wagers, fitter.Add); err != nil {
			return nil, err
		}
		return fitter.Fit(bundle.Card{Command: o.Command, Licence: o.Licence, Data: o.Credits})
	})
}
