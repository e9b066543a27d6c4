package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/eval"
	"ensue/internal/eval/gold"
	"ensue/internal/ingest/input"
	"ensue/schemas"
)

func (a *app) evalTimes() *cobra.Command {
	var models modelFlags
	var labels, split string
	c := &cobra.Command{
		Use:   "times FILE",
		Short: "Score the days, months and years that are found in raw text",
		Long:  "FILE is the tar archive of WikiWars. With --labels it is an input that has the labelled documents.",
		Args:  cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if _, err := models.settings(a); err != nil {
				return err
			}
			docs, err := a.readDated(c.Context(), args[0], labels, split)
			if err != nil {
				return err
			}
			return a.scoreTimes(c.Context(), a.lazily(a.device, models.annotator), args[0], docs)
		},
	}
	models.addAnnotator(c.Flags(), "annotator")
	c.Flags().StringVar(&labels, "labels", "",
		"a `file` with a line for each time: a document's id, start, end and value, parted by tabs")
	c.Flags().StringVar(&split, "split", "test", "the part of WikiWars: dev, which is every third article, or test")
	return c
}

// readDated returns the documents of a file that have labels, or a split of WikiWars if there is no file of labels.
func (a *app) readDated(ctx context.Context, file, labelFile, split string) ([]gold.Dated, error) {
	if err := checkSplit(split); err != nil {
		return nil, err
	}
	if labelFile == "" {
		return readWikiWars(file, split)
	}
	content, err := input.ReadText(labelFile)
	if err != nil {
		return nil, err
	}
	labels, err := gold.TimeLabels(content)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", labelFile, err)
	}
	var docs []gold.Dated
	unchanged := func(d *schemas.Document) (*schemas.Document, error) { return d, nil }
	err = eachDocument(ctx, a, []string{file}, unchanged, func(d *schemas.Document) {
		if times, ok := labels[d.ID]; ok {
			docs = append(docs, gold.Dated{Document: *d, Times: times})
		}
	})
	if err == nil && len(docs) != len(labels) {
		err = fmt.Errorf("%s has %d of the %d labelled documents; give the input that the labels are for",
			file, len(docs), len(labels))
	}
	return docs, err
}

func readWikiWars(file, split string) ([]gold.Dated, error) {
	content, err := input.ReadFile(file)
	if err != nil {
		return nil, err
	}
	docs, err := gold.WikiWars(strings.NewReader(content), split)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w; give the tar archive of WikiWars, or name your labels with --labels",
			file, err)
	}
	return docs, nil
}

func (a *app) scoreTimes(ctx context.Context, read *lazyAnnotator, file string, docs []gold.Dated) error {
	defer a.endBar()
	var total eval.Sheet
	r := result{task: "times", data: file}
	for i, d := range docs {
		events, err := read.document(&d.Document)
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		total.Add(eval.Times(d, events.Times))
		r.model = events.Annotator
		a.progress("documents", i+1, len(docs))
	}
	a.endBar()
	if total.Items() == 0 {
		return fmt.Errorf(`%s has no labelled day, month or year; see "ensue eval times --help"`, file)
	}
	r.items = total.Items()
	r.figures = total.Figures()
	return a.showResult(r)
}
