package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"ensue/train"
)

func (a *app) trainAnnotator() *cobra.Command {
	var o train.AnnotatorOptions
	c := &cobra.Command{
		Use:   "annotator FOLDER",
		Short: "Fine-tune an encoder on a folder of gold corpora",
		Args:  cobra.ExactArgs(1),
	}
	addFitFlags(c, &o.Options, &o.Epochs, 7)
	flags := c.Flags()
	flags.StringVar(&o.Encoder, "encoder", "",
		"a `folder` with the config.json, vocab.txt and model.safetensors of an uncased BERT")
	flags.IntVar(&o.Layers, "layers", 4, "how many of the encoder's layers to keep; zero keeps all")
	flags.StringVar(&o.From, "from", "",
		"an annotator's `file` to go on from, in place of --encoder; \"annotator\" is the bundled one")
	flags.IntVar(&o.Inner, "inner", 0, "how many units each feed-forward layer keeps; zero keeps all")
	flags.StringVar(&o.Names, "names", "", "a `file` of sentences with model-labelled names, from tools/label_names.py")
	flags.StringVar(&o.News, "news", "", "a `file` of news sentences with a second opinion, from tools/label_news.py")
	flags.BoolVar(&o.KeepVectors, "keep-vectors", false,
		"stay close to the vectors of --from, so that the models trained on them still work")
	flags.StringToIntVar(&o.Repeat, "repeat", nil, "read a corpus so many times as often, as in `FrameNet=4`")
	flags.IntVar(&o.Generation, "generation", 1,
		"orders annotators: the records of a higher one replace those of a lower")
	return a.trainer(c, &o.Options, func(ctx context.Context, args []string) ([]byte, error) {
		return a.fitAnnotator(ctx, o, args[0])
	})
}

func (a *app) fitAnnotator(ctx context.Context, o train.AnnotatorOptions, gold string) ([]byte, error) {
	hasEncoder := o.Encoder != ""
	hasAnnotator := o.From != ""
	if hasEncoder == hasAnnotator {
		return nil, errors.New("name either the folder of a pretrained encoder, such as all-MiniLM-L6-v2, " +
			"with --encoder, or an annotator with --from")
	}
	o.Gold = gold
	o.Score = a.scoreWith(func(path string) ([]result, error) { return a.scoreAnnotator(path, gold, "dev") })
	return train.Annotator(ctx, o)
}
