package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/model/knowsemlm"
	"ensue/internal/model/shem"
	"ensue/schemas"
	"ensue/train"
)

func (a *app) trainBlend() *cobra.Command {
	var o train.Options
	var models modelFlags
	var lm string
	var cuts int
	c := &cobra.Command{
		Use: "blend SHEM [INPUT...]", Short: "Fit the weights that combine a SHEM with KnowSemLM, on held-out documents", Args: cobra.MinimumNArgs(1),
		Long: "It writes a copy of the SHEM that has the weights. Neither model may have been\ntrained on the documents. A few hundred are enough.",
	}
	models.addAnnotator(c.Flags(), "annotator")
	models.addKnowledge(c.Flags())
	c.Flags().StringVar(&lm, "knowsemlm", "", "the `file` of the KnowSemLM to go with, in place of the bundled one")
	c.Flags().IntVar(&cuts, "cuts", 4, "how many sentences of each document to predict, for each list")
	return a.trainer(c, &o, func(ctx context.Context, args []string) ([]byte, error) {
		b, err := bundled.Read(args[0], shem.Kind)
		if err != nil {
			return nil, err
		}
		m, err := shem.Open(b)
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
		s, err := a.scorer(models.annotator, lm, k, knowsemlm.Kind)
		if err != nil {
			return nil, err
		}
		var wagers shem.Wagers
		err = eachDocument(ctx, a, args[1:], func(d *schemas.Document) (shem.Wagers, error) { return s.Wagers(m, d, cuts) }, wagers.Add)
		if err != nil {
			return nil, err
		} else if len(wagers.Alone[shem.Missing]) == 0 {
			return nil, errors.New("there is nothing to fit on; give documents of three sentences or more")
		}
		m.Blend, b.Card.Command = wagers.Fit(), b.Card.Command+" && "+o.Command
		b.Card.Licence, b.Card.Data = cmp.Or(o.Licence, b.Card.Licence), append(b.Card.Data, o.Credits...)
		return bundle.Encode(shem.Kind, b.Card, m.Meta, b.Tensors)
	})
}
