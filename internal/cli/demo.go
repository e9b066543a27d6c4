package cli

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"iter"
	"os"
	"time"

	"github.com/spf13/cobra"

	"ensue/internal/engine"
	"ensue/internal/sys"
	"ensue/schemas"
)

// demoNews is made up, with all its people and places.
//
//go:embed demo.jsonl
var demoNews []byte

type demoOptions struct {
	listen listenFlags
	pace   time.Duration
}

func (a *app) demoCommand() *cobra.Command {
	var o demoOptions
	c := &cobra.Command{
		Use:   "demo",
		Short: "Play some made-up news into the pipeline, and serve the console",
		Long: `The news is invented, and the predictions are the bundled models' own. Unless --data
names a folder, nothing is kept.`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return a.demo(c.Context(), &o) },
	}
	o.listen.add(c.Flags(), "8080")
	c.Flags().DurationVar(&o.pace, "pace", 4*time.Second, "the `time` between two articles")
	return c
}

func (a *app) demo(ctx context.Context, o *demoOptions) error {
	if a.config != "" || len(a.brokers) > 0 {
		return errors.New("the demo keeps its made-up news out of real pipelines, so it takes no --config or --brokers")
	}
	settings, err := a.settings()
	if err != nil {
		return err
	}
	// The environment may name brokers too.
	settings.Kafka.Brokers = nil
	if a.data == "" {
		settings.Data, err = os.MkdirTemp("", "ensue-demo")
		if err != nil {
			return err
		}
		defer os.RemoveAll(settings.Data)
	}
	listener, err := o.listen.open()
	if err != nil {
		return err
	}
	defer listener.Close()

	run := engine.RunOptions{
		Source:  o.source,
		Follow:  true,
		Endless: true,
		Print:   func(p *schemas.Prediction) error { return a.show(p) },
	}
	return a.writePipeline(ctx, settings, func(p *engine.Pipeline) error {
		a.notef("The console is at http://%s. The news is made up. Press Ctrl-C to stop.", listener.Addr())
		return runAndServe(ctx, p, run, listener)
	})
}

// source is an engine.Source that sends the made-up articles at the chosen pace.
func (o *demoOptions) source(ctx context.Context, send func(iter.Seq[schemas.Record]) error) error {
	return send(func(yield func(schemas.Record) bool) {
		now := time.Now().UTC()
		for line := range bytes.Lines(demoNews) {
			if !yield(demoArticle(line, now)) {
				return
			}
			if err := sys.Sleep(ctx, o.pace); err != nil {
				return
			}
		}
	})
}

// demoArticle decodes a line of demoNews. It dates the article in the last few days, so that its forecasts are open.
func demoArticle(line []byte, now time.Time) *schemas.Document {
	var article struct {
		schemas.Document
		HoursAgo float64 `json:"hours_ago"`
	}
	if err := json.Unmarshal(line, &article); err != nil {
		panic(err)
	}
	age := time.Duration(article.HoursAgo * float64(time.Hour))
	article.Published = now.Add(-age).Format(time.RFC3339)
	return &article.Document
}
