package cli

import (
	"context"

	"github.com/spf13/cobra"

	"ensue/internal/config"
	"ensue/internal/eval"
	"ensue/internal/model"
	"ensue/mine"
	"ensue/train"
)

type knowSemLMOptions struct {
	train.KnowSemLMOptions
	models           modelFlags
	backgroundInputs []string
	devInputs        []string
}

func (a *app) trainKnowSemLM() *cobra.Command {
	var o knowSemLMOptions
	c := &cobra.Command{
		Use:   "knowsemlm [INPUT...]",
		Short: "Train a model of events on news",
		Long:  corpusNote + "\nWith --knowledge none the model is the FES-RNNLM.",
	}
	addFitFlags(c, &o.Options, &o.Epochs, config.ScratchEpochs)
	addBackground(c, &o.backgroundInputs)
	flags := c.Flags()
	o.models.addAnnotator(flags, "annotator")
	o.models.addKnowledge(flags)
	flags.StringArrayVar(&o.devInputs, "dev", nil,
		"an `input` of held-out documents, to score the model on for its card")
	flags.BoolVar(&o.Paper, "paper", false, "train the paper's network, which reads only events")
	flags.BoolVar(&o.Bilinear, "bilinear", false, "train the log-bilinear FES-LM, a baseline with no LSTM")
	flags.StringVar(&o.Init, "init", "", "a model's `file` to fine-tune; \"knowsemlm\" is the bundled one")
	flags.IntVar(&o.Width, "width", 0, "the size of an event's vector (default 128, or 200 with --paper)")
	flags.IntVar(&o.State, "state", 0, "the size of the LSTM (default 128, or 64 with --paper)")
	flags.IntVar(&o.MinCount, "min-count", model.DefaultMinCount,
		"how often a predicate or a word must occur to be learnt")
	return a.trainer(c, &o.Options, func(ctx context.Context, inputs []string) ([]byte, error) {
		return a.fitKnowSemLM(ctx, &o, inputs)
	})
}

func (a *app) fitKnowSemLM(ctx context.Context, o *knowSemLMOptions, inputs []string) ([]byte, error) {
	settings, err := o.models.settings(a)
	if err != nil {
		return nil, err
	}
	k, err := mine.Load(settings.Knowledge, settings.Rules...)
	if err != nil {
		return nil, err
	}
	if settings.Knowledge != "none" || len(settings.Rules) > 0 {
		o.Knowledge = k
	}
	if len(o.devInputs) > 0 {
		// These inputs are read only after training, so a wrong name is caught here.
		if _, err := a.openInput(o.devInputs); err != nil {
			return nil, err
		}
		o.Score = a.scoreWith(func(path string) ([]result, error) { return a.scoreOnDev(ctx, o, path, k) })
	}
	o.News, err = a.corpus(ctx, o.models.annotator, inputs)
	if err != nil {
		return nil, err
	}
	if len(o.backgroundInputs) > 0 {
		o.Background, err = a.corpus(ctx, o.models.annotator, o.backgroundInputs)
		if err != nil {
			return nil, err
		}
	}
	return train.KnowSemLM(ctx, o.KnowSemLMOptions)
}

// scoreOnDev scores the next and the missing events of the model in a file, on the inputs of --dev.
func (a *app) scoreOnDev(ctx context.Context, o *knowSemLMOptions, path string, k *mine.Knowledge) ([]result, error) {
	const cutsPerDocument = 1
	s, err := a.scorer(o.models.annotator, path, k)
	if err != nil {
		return nil, err
	}
	score := func(task string, cut eval.Cut) (result, error) {
		sheet, err := s.recall(ctx, cut, cutsPerDocument, o.devInputs)
		return s.result(task, sheet, err)
	}
	next, err := score("next", eval.Next)
	if err != nil {
		return nil, err
	}
	missing, err := score("missing", eval.Missing)
	if err != nil {
		return nil, err
	}
	return []result{next, missing}, nil
}
