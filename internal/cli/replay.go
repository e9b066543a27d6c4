package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"ensue/internal/engine"
	"ensue/internal/ingest"
	"ensue/internal/sys"
)

func (a *app) replayCommand() *cobra.Command {
	var models modelFlags
	var o engine.ReplayOptions
	var since string
	c := &cobra.Command{
		Use:   "replay [INPUT...]",
		Short: "Send a corpus or a topic through stages, beside live news",
		Long: `A replay has topics of its own, which end in .backfill, and runs at a low priority.
Its pairs reach the knowledge base and count once. No sink is sent its predictions.
If it is stopped, the same command goes on from there.`,
		Example: "  ensue replay archive.jsonl.zst --stage preprocess,abstract,mine\n  ensue replay --topic events --since 24h --stage infer",
		RunE: func(c *cobra.Command, args []string) error {
			config, err := models.settings(a)
			switch {
			case err != nil:
				return err
			case (o.Topic == "") == (len(args) == 0):
				return errors.New("name either a corpus, or a topic with --topic")
			case o.Topic == "" && (since != "" || o.Offset != 0):
				return errors.New("--since and --offset are places in a topic; name one with --topic")
			case !(o.Rate >= 0) || o.Offset < 0:
				return errors.New("--rate and --offset cannot be negative")
			}
			var in *ingest.Reader
			var read atomic.Int64
			if o.Topic != "" {
				if o.Since, err = moment(since); err == nil {
					err = needData(config)
				}
			} else if in, err = a.openInput(args); err == nil {
				o.Source = a.sourceOf(in, lazily(a.device, models.annotator), &read)
			}
			if err != nil {
				return err
			}
			// A length of time names the same replay whenever it is given.
			o.Name = since
			for _, name := range args {
				if path, err := filepath.Abs(name); err == nil && sys.Exists(name) {
					name = path
				}
				o.Name += name + "\n"
			}
			o.Progress = func(sent, waiting, total int64) {
				if in != nil {
					sent, total = read.Load(), int64(estimate(in, read.Load()))
				}
				a.progress("replayed", int(max(sent-waiting, 0)), int(total))
			}
			if a.Yield != nil {
				a.Yield()
			}
			return engine.With(c.Context(), config, func(p *engine.Pipeline) error {
				sent, err := p.Replay(c.Context(), o)
				if a.endBar(); err != nil && !errors.Is(err, engine.ErrDeadLetters) {
					return err
				} else if a.json {
					return errors.Join(err, a.printJSON(map[string]int64{"replayed": sent}))
				}
				return errors.Join(err, a.print(fmt.Sprintf("replayed %d records\n", sent)))
			})
		},
	}
	models.addLists(c.Flags())
	c.Flags().StringSliceVar(&o.Stages, "stage", nil, "go through only the stages with these `names`")
	c.Flags().StringVar(&o.Topic, "topic", "", "replay the topic with this `name`, up to its present end")
	c.Flags().StringVar(&since, "since", "", "start at this `time`: 2026-12-01, 2026-12-01T08:00:00Z, or 24h for so long ago")
	c.Flags().Int64Var(&o.Offset, "offset", 0, "start at this `offset` of each partition")
	c.Flags().Float64Var(&o.Rate, "rate", 0, "the most `records` a second")
	c.Flags().BoolVar(&o.Restart, "restart", false, "forget how far a stopped replay had come")
	return c
}

// moment reads a time, which is local unless it names a zone, or how long ago one was.
func moment(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	} else if ago, err := time.ParseDuration(text); err == nil {
		return time.Now().Add(-ago.Abs()), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, time.DateOnly, "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02 15:04"} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is no time; write it as 2026-12-01, 2026-12-01T08:00:00Z, or 24h for so long ago", text)
}
