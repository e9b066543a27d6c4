package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ensue/infer"
	"ensue/internal/engine"
	"ensue/internal/ingest"
	"ensue/internal/ingest/input"
	"ensue/internal/lang/text"
	"ensue/internal/story"
	"ensue/internal/sys"
	"ensue/mine"
	"ensue/preprocess"
	"ensue/schemas"
	"ensue/stages"
)

const probabilityNote = `Predictions are expectations about text, not reports of fact. A percentage is
the chance that one more sentence, at the end or left out of the middle, would
tell of such an event. The names in it are a guess.`

// readKnowledge returns the base, with what a pipeline adds if the user named one.
func (a *app) readKnowledge(c stages.Config) (*mine.Knowledge, error) {
	if a.data == "" && len(a.brokers) == 0 {
		return mine.Load(c.Knowledge, c.Rules...)
	} else if err := needData(c); err != nil {
		return nil, err
	}
	return engine.StoredKnowledge(a.command.Context(), c)
}

// openPredictor opens the named models, or else those in use in a pipeline that the user named.
func (a *app) openPredictor(c stages.Config, named string) (_ *infer.Predictor, err error) {
	paths := []string{named}
	if named == "" && (a.data != "" || len(a.brokers) > 0) {
		if paths, err = engine.StoredModels(a.command.Context(), c); err != nil {
			return nil, err
		}
	}
	return infer.OpenOn(a.device, paths...)
}

// eachEvents does work on the events of every record of some inputs.
func eachEvents[T any](ctx context.Context, a *app, annotator string, names []string, work func(*schemas.Events) (T, error), emit func(T) error) error {
	in, err := a.openInput(names)
	if err != nil {
		return err
	}
	read, err := a.lazyAnnotator(annotator)
	if err != nil {
		return err
	}
	return each(ctx, a, in, read, func(r record) (out T, err error) {
		d, err := read.events(r)
		if err != nil {
			return out, err
		}
		return work(d)
	}, emit)
}

func (a *app) predictCommand() *cobra.Command {
	var models modelFlags
	var rollout int
	var candidates []string
	c := &cobra.Command{
		Use:   "predict [INPUT...]",
		Short: "Print predictions, and change nothing",
		Long:  "Predict uses the bundled knowledge and models, or those of --data or --brokers. It\ngroups its input into stories, but only run forecasts those.\n\n" + probabilityNote,
		RunE: func(c *cobra.Command, args []string) error {
			config, err := models.settings(a)
			if err != nil {
				return err
			}
			k, err := a.readKnowledge(config)
			if err != nil {
				return err
			}
			p, err := a.openPredictor(config, models.infer.Model)
			if err != nil {
				return err
			}
			o := infer.Options{Top: models.infer.Top, All: models.infer.All, NamePeople: models.infer.NamePeople, Rollout: rollout}
			o.Candidates, err = a.readCandidates(c.Context(), models.annotator, candidates)
			if err := cmp.Or(err, o.Check()); err != nil {
				return err
			}
			stories, err := story.NewIndex(threadOptions(config))
			if err != nil {
				return err
			}
			type predicted struct {
				*schemas.Prediction
				events *schemas.Events
			}
			return eachEvents(c.Context(), a, models.annotator, args, func(d *schemas.Events) (predicted, error) {
				out, err := p.Predict(d, k, o)
				return predicted{out, d}, err
			}, func(out predicted) error {
				out.Story = stories.Assign(out.events)
				return a.show(out.Prediction)
			})
		},
	}
	models.addLists(c.Flags())
	c.Flags().IntVar(&rollout, "rollout", 0, "unfold so many `events` after the text, each the likeliest after those before it")
	c.Flags().StringArrayVar(&candidates, "candidates", nil, "`events` to rank, as sentences with semicolons between them, or a file with one a line")
	return c
}

// readCandidates returns those of the flag, each read as a sentence.
func (a *app) readCandidates(ctx context.Context, annotator string, values []string) (out []infer.Candidate, err error) {
	const most = 1000
	var texts []string
	for _, value := range values {
		ends := ";\n"
		if sys.Exists(value) {
			if value, err = input.ReadText(value); err != nil {
				return nil, err
			}
			ends = "\n"
		}
		texts = append(texts, strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(ends, r) })...)
	}
	if len(texts) > most {
		return nil, fmt.Errorf("there are %d candidates, and the limit is %d", len(texts), most)
	}
	read := lazily(a.device, annotator)
	for _, line := range texts {
		if line = strings.TrimSpace(line); line == "" || ctx.Err() != nil {
			continue
		}
		d, err := read.document(&schemas.Document{Header: schemas.Header{ID: "candidate"}, Text: text.AsSentence(line)})
		if err != nil {
			return nil, err
		}
		out = append(out, infer.Candidate{Text: line, Events: d.Events})
	}
	if len(values) > 0 && len(out) == 0 {
		return nil, cmp.Or(ctx.Err(), errors.New("--candidates has no text; give a sentence, or a file with one a line"))
	}
	return out, nil
}

func (a *app) eventsCommand() *cobra.Command {
	var models modelFlags
	c := &cobra.Command{
		Use:   "events [INPUT...]",
		Short: "Print the events of each document, and the causal links between them",
		RunE: func(c *cobra.Command, args []string) error {
			if _, err := models.settings(a); err != nil {
				return err
			}
			return eachEvents(c.Context(), a, models.annotator, args, func(d *schemas.Events) (schemas.Record, error) { return d, nil }, a.show)
		},
	}
	models.addAnnotator(c.Flags(), "annotator")
	models.addAnnotator(c.Flags(), "model")
	return c
}

func (a *app) annotateCommand() *cobra.Command {
	var models modelFlags
	var format string
	var pretokenized bool
	c := &cobra.Command{
		Use:   "annotate [INPUT...]",
		Short: "Print the syntax, names, roles and coreference of each document",
		RunE: func(c *cobra.Command, args []string) error {
			show := func(d *schemas.Annotation) error { return a.show(d) }
			switch {
			case format == "conllu" && a.json:
				return errors.New("choose one of --json and --format conllu")
			case format == "conllu":
				show = func(d *schemas.Annotation) error { return a.print(preprocess.CoNLLU(d)) }
			case format == "json":
				a.json = true
			case format != "text":
				return fmt.Errorf("there is no format %q; choose text, json or conllu", format)
			}
			if _, err := models.settings(a); err != nil {
				return err
			}
			in, err := a.openInput(args, func(o *ingest.Options) {
				if pretokenized {
					o.Format = input.Text
				}
			})
			if err != nil {
				return err
			}
			read, err := a.lazyAnnotator(models.annotator)
			if err != nil {
				return err
			}
			if !pretokenized {
				return each(c.Context(), a, in, read, read.annotation, show)
			}
			annotator, err := read()
			if err != nil {
				return err
			}
			return each(c.Context(), a, in, nil, func(r record) (*schemas.Annotation, error) { return annotator.AnnotateTokens(r.Document) }, show)
		},
	}
	models.addAnnotator(c.Flags(), "annotator")
	models.addAnnotator(c.Flags(), "model")
	c.Flags().StringVar(&format, "format", "text", "text, json or conllu")
	c.Flags().BoolVar(&pretokenized, "pretokenized", false, "read each input as one document with a sentence a line, split at spaces")
	return c
}
