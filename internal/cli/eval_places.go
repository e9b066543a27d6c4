package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ensue/internal/eval"
	"ensue/internal/eval/gold"
	"ensue/internal/ingest/input"
	"ensue/internal/model/atlas"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/preprocess"
	"ensue/schemas"
)

func (a *app) evalPlaces() *cobra.Command {
	var models modelFlags
	var split string
	c := &cobra.Command{
		Use:   "places FILE...",
		Short: "Score the places found in raw text, on LGL, TR-News or GeoVirus",
		Long: `Recall is the share of the marked names that are found and put within 161 km.
Precision is that share among the marked names that are placed. Strict
precision also counts each placed name that is not marked, as wrong.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, files []string) error {
			if !slices.Contains([]string{"all", "dev", "test"}, split) {
				return fmt.Errorf("there is no split %q; choose all, dev or test", split)
			}
			annotator, err := models.openAnnotator(a)
			if err != nil {
				return err
			}
			for _, name := range files {
				if err := a.scorePlaces(annotator, name, split); err != nil {
					return err
				}
			}
			return nil
		},
	}
	models.addAnnotator(c.Flags(), "annotator")
	c.Flags().StringVar(&split, "split", "all", "all, dev for the first fifth of each file, or test for the rest")
	return c
}

func (a *app) scorePlaces(annotator *preprocess.Annotator, name, split string) error {
	content, err := input.ReadText(name)
	if err != nil {
		return err
	}
	texts, err := gold.MappedTexts(content)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	switch split {
	case "dev":
		texts = texts[:len(texts)/5]
	case "test":
		texts = texts[len(texts)/5:]
	}
	table, err := bundled.File(atlas.Kind)
	if err != nil {
		return err
	}
	done := 0
	figures, items, err := eval.Places(texts, func(d *schemas.Document) (*schemas.Annotation, error) {
		done++
		a.progress("articles", done, len(texts))
		return annotator.Annotate(d)
	})
	a.endBar()
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	model := bundle.Name(atlas.Kind, table)
	return a.showResult(result{task: "places", data: name, model: model, items: items, figures: figures})
}
