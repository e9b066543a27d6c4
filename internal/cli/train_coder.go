package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"ensue/train"
)

func (a *app) trainCoder() *cobra.Command {
	var o train.CoderOptions
	var models modelFlags
	c := &cobra.Command{
		Use:   "coder [CORPUS...]",
		Short: "Train the network that gives events their kinds, modalities, actors, targets and places",
		Long:  "A corpus is a file of JSON Lines with the documents that the labels name by id.",
	}
	addFitFlags(c, &o.Options, &o.Epochs, 5)
	models.addAnnotator(c.Flags(), "annotator")
	c.Flags().StringSliceVar(&o.Labels, "labels", nil, "`files` of labelled passages")
	c.Flags().StringVar(&o.Factuality, "factuality", "", "a `file` of UDS-IH2")
	return a.trainer(c, &o.Options, func(ctx context.Context, corpus []string) ([]byte, error) {
		if len(o.Labels) == 0 {
			return nil, errors.New("name a file of labelled passages with --labels; docs/training.md has the format")
		}
		if _, err := models.settings(a); err != nil {
			return nil, err
		}
		o.Corpus = corpus
		o.Annotator = models.annotator
		return train.Coder(ctx, o)
	})
}
