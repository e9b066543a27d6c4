package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"ensue/internal/eval"
	"ensue/internal/ingest/input"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/model/similar"
	"ensue/train"
)

// similarityFlags name a model of similarity, and the annotator that it may sit on.
type similarityFlags struct {
	modelFlags
	model string
}

func (f *similarityFlags) add(c *cobra.Command) {
	f.addAnnotator(c.Flags(), "annotator")
	c.Flags().StringVar(&f.model, "model", "", "a similarity model's `file`, in place of the bundled one")
}

func (f *similarityFlags) base() (*annotator.Model, error) {
	return bundled.Open(annotator.Kind, f.annotator, annotator.Open)
}

func (f *similarityFlags) open(a *app) (*similar.Model, error) {
	if _, err := f.settings(a); err != nil {
		return nil, err
	}
	return f.openOn(f.base)
}

// openOn opens the model. It calls base if the model is a head on the annotator.
func (f *similarityFlags) openOn(base func() (*annotator.Model, error)) (*similar.Model, error) {
	return bundled.Open(similar.Kind, f.model, func(b *bundle.Bundle) (*similar.Model, error) {
		return similar.Open(b, base)
	})
}

func (a *app) trainSimilarity() *cobra.Command {
	var o train.SimilarityOptions
	var models modelFlags
	c := &cobra.Command{Use: "similarity [INPUT...]", Short: "Train event vectors on news", Long: corpusNote}
	addFitFlags(c, &o.Options, &o.Epochs, 2)
	models.addAnnotator(c.Flags(), "annotator")
	c.Flags().StringVar(&o.Encoder, "encoder", "",
		"a `folder` with an uncased BERT to fine-tune whole, in place of a head on the annotator")
	c.Flags().StringVar(&o.Objective, "objective", "shem", "shem, or the baseline swcc")
	c.Flags().StringVar(&o.Losses, "losses", "both", "both, or only contrastive or language")
	return a.trainer(c, &o.Options, func(ctx context.Context, args []string) (_ []byte, err error) {
		o.News, _, err = a.corpora(ctx, &models, args, nil)
		if err != nil {
			return nil, err
		}
		o.Annotator = models.annotator
		return train.Similarity(ctx, o)
	})
}

func (a *app) evalSimilarity() *cobra.Command {
	var flags similarityFlags
	var encoder string
	c := &cobra.Command{
		Use:   "similarity FILE...",
		Short: "Score event similarity, on hard or graded pairs",
		Long: `A line has four events, of which the first two are more alike, or two events and
a grade. An event is subject | predicate | object.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, files []string) error {
			m, err := flags.open(a)
			if err != nil {
				return err
			}
			untuned, err := flags.untuned(encoder)
			if err != nil {
				return err
			}
			for _, name := range files {
				if err := a.scoreSimilarity(m, untuned, name); err != nil {
					return err
				}
			}
			return nil
		},
	}
	flags.add(c)
	c.Flags().StringVar(&encoder, "encoder", "",
		"the `folder` of the untuned encoder to compare with, in place of the annotator's")
	return c
}

func (a *app) scoreSimilarity(m *similar.Model, untuned *annotator.Reader, name string) error {
	content, err := input.ReadText(name)
	if err != nil {
		return err
	}
	figures, items, err := eval.Similarity(m, untuned, content)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return a.showResult(result{task: "similarity", data: name, model: m.Name, items: items, figures: figures})
}

// untuned returns the encoder in a folder, or else the annotator's encoder.
func (f *similarityFlags) untuned(folder string) (*annotator.Reader, error) {
	if folder != "" {
		return annotator.OpenBERT(folder)
	}
	base, err := f.base()
	if err != nil {
		return nil, err
	}
	return base.Reader, nil
}
