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

	"ensue/internal/api"
	"ensue/internal/engine"
	"ensue/schemas"
)

// demoNews is made up, with all its people and places.
//
//go:embed demo.jsonl
var demoNews []byte

func (a *app) demoCommand() *cobra.Command {
	var listen listenFlags
	var pace time.Duration
	c := &cobra.Command{
		Use: "demo", Short: "Play some made-up news into the pipeline, and serve the console", Args: cobra.NoArgs,
		Long: "The news is invented, and the predictions are the bundled models' own. Unless --data\nnames a folder, nothing is kept.",
		RunE: func(c *cobra.Command, _ []string) error {
			if a.config != "" || len(a.brokers) > 0 {
				return errors.New("the demo keeps its made-up news out of real pipelines, so it takes no --config or --brokers")
			}
			config, err := a.settings()
			if err != nil {
				return err
			}
			if config.Kafka.Brokers = nil; a.data == "" {
				if config.Data, err = os.MkdirTemp("", "ensue-demo"); err != nil {
					return err
				}
				defer os.RemoveAll(config.Data)
			}
			l, err := listen.open()
			if err != nil {
				return err
			}
			defer l.Close()
			return engine.With(c.Context(), config, func(p *engine.Pipeline) error {
				server := api.NewServer(p)
				defer server.Close()
				defer l.Serve(server)()
				a.notef("The console is at http://%s. The news is made up. Press Ctrl-C to stop.", l.Addr())
				return p.Run(c.Context(), engine.RunOptions{
					Started: server.WarmUp, Follow: true, Print: func(p *schemas.Prediction) error { return a.show(p) },
					Source: func(ctx context.Context, send func(iter.Seq[schemas.Record]) error) error {
						return send(play(ctx, pace))
					},
				})
			})
		},
	}
	listen.add(c.Flags(), "8080")
	c.Flags().DurationVar(&pace, "pace", 4*time.Second, "the `time` between two articles")
	return c
}

// play dates the articles over the last few days, so that their forecasts are open.
func play(ctx context.Context, pace time.Duration) iter.Seq[schemas.Record] {
	return func(yield func(schemas.Record) bool) {
		now := time.Now().UTC()
		for line := range bytes.Lines(demoNews) {
			var article struct {
				schemas.Document
				HoursAgo float64 `json:"hours_ago"`
			}
			if err := json.Unmarshal(line, &article); err != nil {
				panic(err)
			}
			article.Published = now.Add(-time.Duration(article.HoursAgo * float64(time.Hour))).Format(time.RFC3339)
			if !yield(&article.Document) {
				return
			}
			select {
			case <-time.After(pace):
			case <-ctx.Done():
				return
			}
		}
	}
}
