package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ensue/internal/eval"
	"ensue/internal/eval/gold"
	"ensue/internal/eval/layers"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundled"
	"ensue/internal/nn/device"
)

func (a *app) evalCommand() *cobra.Command {
	return group("eval", "Score a model beside its baselines", a.evalAnnotator(),
		a.evalRecall("next", "Score the next events, on documents cut after a sentence", eval.Next),
		a.evalRecall("missing", "Score the missing events, on documents that have lost a sentence", eval.Missing),
		a.evalEach("perplexity", "Score KnowSemLM's prediction of each token, and SHEM's prediction and reconstruction of each word", needs{}, (*eval.Judge).Perplexity),
		a.evalEach("narrative-cloze", "Count the tokens of a story that are among the model's 30 likeliest", onlyKnowSemLM, (*eval.Judge).NarrativeCloze),
		a.evalEach("activation", "Count how often rules match an event and decide a prediction, and give λ", onlyKnowSemLM, (*eval.Judge).Activation),
		a.evalEach("masked-event", "Score SHEM's writing of a window that has lost an event of a scenario", onlySHEM, (*eval.Judge).MaskedEvent),
		a.evalInverseCloze(), a.evalMCNC(), a.evalStoryCloze(), a.evalReferent(), a.evalCOPA(), a.evalSimilarity(), a.evalThreads())
}

func checkSplit(split string) error {
	if split != "dev" && split != "test" {
		return fmt.Errorf("there is no split %q; choose dev or test", split)
	}
	return nil
}

func (a *app) evalAnnotator() *cobra.Command {
	var path, split string
	c := &cobra.Command{
		Use:   "annotator FOLDER",
		Short: "Score each layer of the annotator on a folder of gold corpora",
		Args:  cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := checkSplit(split); err != nil {
				return err
			}
			results, err := a.scoreAnnotator(path, args[0], split)
			for _, r := range results {
				err = errors.Join(err, a.showResult(r))
			}
			return err
		},
	}
	c.Flags().StringVar(&path, "model", "", "an annotator's `file`, in place of the bundled one")
	c.Flags().StringVar(&split, "split", "test", "dev or test")
	return c
}

func (a *app) scoreAnnotator(path, dir, split string) (results []result, err error) {
	m, err := bundled.Open(annotator.Kind, path, annotator.Open)
	if err != nil {
		return nil, err
	}
	if _, err := a.settings(); err != nil {
		return nil, err
	}
	queue, err := device.NewQueue(a.device, m.Network())
	if err != nil {
		return nil, err
	}
	defer a.endBar()
	scored, err := layers.Annotator(queue, &gold.Dir{Path: dir}, split, func(done, all int) { a.progress("layers", done, all) })
	for _, l := range scored {
		r := result{task: "annotator", layer: l.Name, data: l.Data, model: m.Name, items: l.Items}
		for i, measures := range [][]layers.Measure{l.Model, l.Baseline} {
			for _, m := range measures {
				r.figures = append(r.figures, eval.Figure{System: []string{eval.Model, "lookup"}[i], Measure: m.Name, Value: m.Value})
			}
		}
		results = append(results, r)
	}
	return results, err
}
