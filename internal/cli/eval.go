package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ensue/internal/eval"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundled"
)

func (a *app) evalCommand() *cobra.Command {
	tasks := []*cobra.Command{
		a.evalAnnotator(),
		a.evalFactuality(),
		a.evalKinds(),
		a.evalRecall("next", "Score the next events, on documents cut after a sentence", eval.Next),
		a.evalRecall("missing", "Score the missing events, on documents that have lost a sentence", eval.Missing),
	}
	tasks = append(tasks, a.evalCauses())
	tasks = append(tasks, a.paperTasks()...)
	tasks = append(tasks, a.evalSimilarity(), a.evalThreads(), a.evalTimes(), a.evalPlaces(), a.evalActors())
	tasks = append(tasks, a.evalQuadruples())
	return group("eval", "Score a model beside its baselines", tasks...)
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
			// The layers that could be scored are shown even if others could not.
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

// scoreAnnotator returns a result for each layer. With an error it also returns the layers that could be scored.
func (a *app) scoreAnnotator(path, folder, split string) ([]result, error) {
	m, err := bundled.Open(annotator.Kind, path, annotator.Open)
	if err != nil {
		return nil, err
	}
	if _, err := a.settings(); err != nil {
		return nil, err
	}
	defer a.endBar()
	layers, err := eval.Annotator(m, a.device, folder, split, func(done, all int) { a.progress("layers", done, all) })
	var results []result
	for _, l := range layers {
		results = append(results, result{
			task:    "annotator",
			layer:   l.Name,
			data:    l.Data,
			model:   m.Name,
			items:   l.Items,
			figures: l.Figures,
		})
	}
	return results, err
}
