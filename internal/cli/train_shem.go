package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"ensue/train"
)

func (a *app) trainSHEM() *cobra.Command {
	var o train.SHEMOptions
	var models modelFlags
	var background []string
	c := &cobra.Command{
		Use:   "shem [INPUT...]",
		Short: "Train a hierarchical model of events and scenarios on news",
		Long:  corpusNote + "\nThe new model changes KnowSemLM's lists only after \"ensue train blend\".",
	}
	addFitFlags(c, &o.Options, &o.Epochs, 4)
	models.addAnnotator(c.Flags(), "annotator")
	addBackground(c, &background)
	flags := c.Flags()
	flags.StringVar(&o.FrameNet, "framenet", "",
		"FrameNet's frRelation.xml, or a `folder` with that or with framenet17-lexicon.tar.gz")
	flags.StringVar(&o.Network, "network", "shem", "shem, or the baseline ssdvae or haqae")
	flags.StringVar(&o.Preset, "preset", "small", "the sizes: small, or paper")
	flags.IntVar(&o.Width, "width", 0, "the size of every vector and GRU, in place of the preset's")
	flags.Float64Var(&o.Epsilon, "epsilon", 0.9, "the chance that an event's frame is observed in training")
	flags.StringVar(&o.Relation, "relation", "",
		"what guides compression: grouping, scenario, or one relation such as inheritance (default grouping)")
	flags.IntVar(&o.Compressions, "compressions", 0, "how many `layers` lie above the base (default 1)")
	flags.BoolVar(&o.Lexical, "lexical", false, "give a compression layer the words, and not the inferred frames")
	flags.BoolVar(&o.ShareGRUs, "share-grus", false, "give all layers one encoder and one decoder")
	flags.BoolVar(&o.ShareFrames, "share-frames", false, "give all layers one table of frames")
	flags.StringVar(&o.Combine, "combine", "", "sum or concat: let a compression layer's decoder see the layer below")
	flags.BoolVar(&o.Plain, "plain", false,
		"leave out what the paper lacks: the boost of repeated words, and the scenario head")
	flags.StringVar(&o.GloVe, "glove", "", "a text `file` of word vectors to start from, in place of the annotator's")
	flags.IntVar(&o.MinCount, "min-count", 5, "how often a word must occur to be learnt")
	return a.trainer(c, &o.Options, func(ctx context.Context, args []string) (_ []byte, err error) {
		if o.FrameNet == "" {
			return nil, errors.New("name FrameNet's frRelation.xml, or its folder, with --framenet")
		}
		o.News, o.Background, err = a.corpora(ctx, &models, args, background)
		if err != nil {
			return nil, err
		}
		o.Annotator = models.annotator
		return train.SHEM(ctx, o)
	})
}

func addBackground(c *cobra.Command, inputs *[]string) {
	c.Flags().StringArrayVar(inputs, "background", nil,
		"an `input` to read once, that is not the kind of text to predict")
}

// corpora returns the events of the news and of the background. The second is nil if no background is named.
func (a *app) corpora(
	ctx context.Context, models *modelFlags, newsInputs, backgroundInputs []string,
) (news, background train.Corpus, err error) {
	if _, err := models.settings(a); err != nil {
		return nil, nil, err
	}
	if len(backgroundInputs) > 0 {
		// A stream opens its inputs only when it is read, so a wrong name is caught here.
		if _, err := a.openInput(backgroundInputs); err != nil {
			return nil, nil, err
		}
		background = a.stream(ctx, models.annotator, backgroundInputs)
	}
	return a.stream(ctx, models.annotator, newsInputs), background, nil
}
