package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"ensue/internal/eval"
	"ensue/internal/eval/gold"
	"ensue/internal/ingest/input"
	"ensue/preprocess"
)

func (a *app) evalCauses() *cobra.Command {
	var models modelFlags
	c := &cobra.Command{
		Use:   "causes FILE...",
		Short: "Score causal links, on the Causal News Corpus or the countercausal set",
		Long: `FILE is the grouped CSV of the Causal News Corpus's subtask 2, or the JSON Lines
of the countercausal news set. A link is right if its two events lie in the
spans of a marked cause and of its effect.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, files []string) error {
			annotator, err := models.openAnnotator(a)
			if err != nil {
				return err
			}
			for _, name := range files {
				if err := a.scoreCauses(c.Context(), annotator, name); err != nil {
					return err
				}
			}
			return nil
		},
	}
	models.addAnnotator(c.Flags(), "annotator")
	return c
}

func (a *app) scoreCauses(ctx context.Context, annotator *preprocess.Annotator, name string) error {
	content, err := input.ReadText(name)
	if err != nil {
		return err
	}
	sentences, err := gold.CausalSentences(content)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	figures, err := eval.Causes(ctx, annotator, a.device, sentences)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return a.showResult(result{
		task:    "causes",
		data:    filepath.Base(name),
		model:   annotator.Name(),
		items:   len(sentences),
		figures: figures,
	})
}
