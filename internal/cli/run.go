package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/ingest"
	"ensue/internal/ingest/input"
	"ensue/schemas"
)

// runHelp takes the minutes between two polls, and probabilityNote.
const runHelp = `Run sends its input through the pipeline, prints the predictions, and ends when
the stages have caught up. The knowledge base in the data folder grows with each
document. A document that has been processed is not processed again.

With --follow it polls each feed, every %g minutes unless --poll says otherwise,
and reads files as they appear or change. It then prints only what is new.
With --listen it serves the console and the API, and with no input it then follows.

%s`

type runOptions struct {
	engine.RunOptions
	models modelFlags
	listen listenFlags
}

func (a *app) runCommand() *cobra.Command {
	var o runOptions
	c := &cobra.Command{
		Use:   "run [INPUT...]",
		Short: "Run the pipeline: print predictions, and learn rules from the input",
		Long:  fmt.Sprintf(runHelp, a.defaults.Source.Poll.Minutes(), probabilityNote),
		RunE:  func(c *cobra.Command, inputs []string) error { return a.run(c.Context(), &o, inputs) },
	}
	flags := c.Flags()
	o.models.addLists(flags)
	o.listen.add(flags, "")
	flags.BoolVarP(&o.Follow, "follow", "f", false,
		"keep running: poll feeds, watch files and folders, or serve the topics with no input")
	flags.BoolVar(&o.Backfill, "backfill", false, "work on the topics of replays, and not on live news")
	flags.StringSliceVar(&o.Stages, "stage", nil,
		"run only the stages with these `names`; source only sends the input, and sink only prints and runs the sinks")
	return c
}

// sends reports whether the run sends an input to the first topic.
func (o *runOptions) sends() bool {
	return !o.Backfill && (len(o.Stages) == 0 || slices.Contains(o.Stages, config.SourceName))
}

// listens reports whether the run serves the console and the API.
func (o *runOptions) listens() bool { return o.listen.address != "" }

func (a *app) run(ctx context.Context, o *runOptions, inputs []string) error {
	settings, err := o.models.settings(a)
	if err != nil {
		return err
	}
	if o.sends() && len(inputs) == 0 {
		inputs = settings.Source.Inputs
	}
	if o.listens() && len(inputs) == 0 {
		o.Follow = true
	}
	if o.Backfill && (len(inputs) > 0 || !o.Follow) {
		return errors.New(`--backfill takes --follow and no input; "ensue replay" sends the work`)
	}
	in, err := a.openRunInput(o, settings, inputs)
	if err != nil {
		return err
	}
	switch {
	case in != nil:
		o.Source = a.sourceOf(in, a.lazily(a.device, o.models.annotator))
		o.Endless = readsPipe(inputs)
	case o.sends() && o.listens():
		// With a source, even an empty one, posted documents go through the ledger, which finds repeats and copies.
		o.Source = engine.From(slices.Values([]schemas.Record{}))
	}
	if !o.Backfill {
		o.Print = a.predictionPrinter(in, o.Follow)
	}
	return a.writePipeline(ctx, settings, func(p *engine.Pipeline) error {
		if in == nil && o.sends() {
			if err := ingest.ForgetEndedRuns(settings.FeedsFolder()); err != nil {
				return err
			}
		}
		return o.runOn(ctx, p)
	})
}

// openRunInput opens the input of a run, or returns nil if the run only works on what its topics hold.
func (a *app) openRunInput(o *runOptions, settings config.Pipeline, inputs []string) (*countedInput, error) {
	fallsBackToStdin := !o.Follow && len(o.Stages) == 0
	if len(inputs) == 0 && !fallsBackToStdin {
		return nil, nil
	}
	reader, err := a.openInput(inputs, func(source *ingest.Options) {
		source.Follow = o.Follow
		source.State = settings.FeedsFolder()
	})
	if err != nil {
		return nil, err
	}
	return &countedInput{Reader: reader}, nil
}

// readsPipe reports whether some inputs include standard input or a named pipe. No input means standard input.
func readsPipe(inputs []string) bool {
	return len(inputs) == 0 || slices.ContainsFunc(inputs, func(name string) bool {
		info, err := os.Stat(name)
		return name == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular()
	})
}

// predictionPrinter returns a function that prints a prediction, and shows progress if the input has an end.
func (a *app) predictionPrinter(in *countedInput, follow bool) func(*schemas.Prediction) error {
	done := 0
	return func(p *schemas.Prediction) error {
		a.noteSkipped(&p.Header)
		err := a.show(p)
		done++
		if in != nil && !follow {
			a.progress("predictions", done, in.estimate())
		}
		return err
	}
}

func (o *runOptions) runOn(ctx context.Context, p *engine.Pipeline) error {
	if !o.listens() {
		return p.Run(ctx, o.RunOptions)
	}
	listener, err := o.listen.open()
	if err != nil {
		return err
	}
	slog.Info("listening", "address", "http://"+listener.Addr().String())
	return runAndServe(ctx, p, o.RunOptions, listener)
}

// sourceOf reports the bad records of an input, and hands the rest to a run.
func (a *app) sourceOf(in *countedInput, annotator *lazyAnnotator) engine.Source {
	return func(ctx context.Context, send func(iter.Seq[schemas.Record]) error) error {
		return in.Run(ctx, func(records iter.Seq[input.Record]) error {
			return send(a.goodRecords(in, annotator, records))
		})
	}
}

// goodRecords counts some records of an input, reports those that are bad, and yields the content of the others.
// A bad record that is in no file of the user's is yielded too, as a dead letter.
func (a *app) goodRecords(
	in *countedInput, annotator *lazyAnnotator, records iter.Seq[input.Record],
) iter.Seq[schemas.Record] {
	return func(yield func(schemas.Record) bool) {
		for r := range records {
			content, err := contentOf(r, annotator)
			in.read.Add(1)
			if err != nil {
				a.report(r.Place, err)
				if !r.Fleeting {
					continue
				}
				content = letterOf(r)
			}
			if !yield(content) {
				return
			}
		}
	}
}

// contentOf returns what a record of the input sends to a topic. A partial annotation is completed first.
func contentOf(r input.Record, annotator *lazyAnnotator) (schemas.Record, error) {
	switch {
	case r.Err != nil:
		return nil, r.Err
	case r.Events != nil:
		return r.Events, nil
	case r.Document != nil:
		return r.Document, nil
	}
	return annotator.annotation(record{Record: r})
}
