package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ensue/internal/ingest"
	"ensue/internal/ingest/input"
	"ensue/preprocess"
	"ensue/schemas"
)

func (a *app) eventsCommand() *cobra.Command {
	var models modelFlags
	var format string
	c := &cobra.Command{
		Use:   "events [INPUT...]",
		Short: "Print the events of each document, and the causal links between them",
		RunE: func(c *cobra.Command, inputs []string) error {
			return a.showEvents(c.Context(), &models, format, inputs)
		},
	}
	c.Flags().StringVar(&format, "format", "text", "text, json, or csv with a row for each event that has a kind")
	models.addAnnotator(c.Flags(), "annotator")
	models.addAnnotator(c.Flags(), "model")
	return c
}

func (a *app) showEvents(ctx context.Context, models *modelFlags, format string, inputs []string) error {
	printer, err := a.newEventsPrinter(format)
	if err != nil {
		return err
	}
	if _, err := models.settings(a); err != nil {
		return err
	}
	unchanged := func(d *schemas.Events) (*schemas.Events, error) { return d, nil }
	if err := eachEvents(ctx, a, models.annotator, inputs, unchanged, printer.printEvents); err != nil {
		return err
	}
	return printer.finish()
}

type annotateOptions struct {
	models       modelFlags
	format       string
	pretokenized bool
}

func (a *app) annotateCommand() *cobra.Command {
	var o annotateOptions
	c := &cobra.Command{
		Use:   "annotate [INPUT...]",
		Short: "Print the syntax, names, roles and coreference of each document",
		RunE:  func(c *cobra.Command, inputs []string) error { return a.annotate(c.Context(), &o, inputs) },
	}
	flags := c.Flags()
	o.models.addAnnotator(flags, "annotator")
	o.models.addAnnotator(flags, "model")
	flags.StringVar(&o.format, "format", "text", "text, json or conllu")
	flags.BoolVar(&o.pretokenized, "pretokenized", false,
		"read each input as one document with a sentence a line, split at spaces")
	return c
}

func (a *app) annotate(ctx context.Context, o *annotateOptions, inputs []string) error {
	show, err := a.annotationPrinter(o.format)
	if err != nil {
		return err
	}
	if _, err := o.models.settings(a); err != nil {
		return err
	}
	in, err := a.openInput(inputs, o.adjustInput)
	if err != nil {
		return err
	}
	read, err := a.lazyAnnotator(o.models.annotator)
	if err != nil {
		return err
	}
	if !o.pretokenized {
		return each(ctx, a, in, read, read.annotation, show)
	}
	annotator, err := read.annotator()
	if err != nil {
		return err
	}
	fromTokens := func(r record) (*schemas.Annotation, error) { return annotator.AnnotateTokens(r.Document) }
	return each(ctx, a, in, nil, fromTokens, show)
}

func (o *annotateOptions) adjustInput(source *ingest.Options) {
	if o.pretokenized {
		source.Format = input.Text
	}
}

// annotationPrinter returns the function that prints an annotation in the format that --format names.
func (a *app) annotationPrinter(format string) (func(*schemas.Annotation) error, error) {
	switch format {
	case "text":
		return func(d *schemas.Annotation) error { return a.show(d) }, nil
	case "json":
		return func(d *schemas.Annotation) error { return a.printJSON(d) }, nil
	case "conllu":
		if a.json {
			return nil, errors.New("choose one of --json and --format conllu")
		}
		return func(d *schemas.Annotation) error { return a.print(preprocess.CoNLLU(d)) }, nil
	}
	return nil, fmt.Errorf("there is no format %q; choose text, json or conllu", format)
}
