package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/sys"
)

type replayOptions struct {
	engine.ReplayOptions
	models modelFlags
	// since is the text of --since.
	since string
}

func (a *app) replayCommand() *cobra.Command {
	var o replayOptions
	c := &cobra.Command{
		Use:   "replay [INPUT...]",
		Short: "Send a corpus or a topic through stages, beside live news",
		Long: `A replay has topics of its own, which end in .backfill, and runs at a low priority.
Its pairs reach the knowledge base and count once. No sink is sent its predictions.
If it is stopped, the same command goes on from there.`,
		Example: `  ensue replay archive.jsonl.zst --stage preprocess,abstract,mine
  ensue replay --topic events --since 24h --stage infer`,
		RunE: func(c *cobra.Command, inputs []string) error { return a.replay(c.Context(), &o, inputs) },
	}
	flags := c.Flags()
	o.models.addLists(flags)
	flags.StringSliceVar(&o.Stages, "stage", nil, "go through only the stages with these `names`")
	flags.StringVar(&o.Topic, "topic", "", "replay the topic with this `name`, up to its present end")
	flags.StringVar(&o.since, "since", "",
		"start at this `time`: 2026-12-01, 2026-12-01T08:00:00Z, or 24h for so long ago")
	flags.Int64Var(&o.Offset, "offset", 0, "start at this `offset` of each partition")
	flags.Float64Var(&o.Rate, "rate", 0, "the most `records` a second")
	flags.BoolVar(&o.Restart, "restart", false, "forget how far a stopped replay had come")
	return c
}

func (o *replayOptions) check(inputs []string) error {
	hasTopic := o.Topic != ""
	hasCorpus := len(inputs) > 0
	switch {
	case hasTopic == hasCorpus:
		return errors.New("name either a corpus, or a topic with --topic")
	case hasCorpus && (o.since != "" || o.Offset != 0):
		return errors.New("--since and --offset are places in a topic; name one with --topic")
	case o.Rate < 0 || math.IsNaN(o.Rate) || o.Offset < 0:
		return errors.New("--rate and --offset cannot be negative")
	}
	return nil
}

func (a *app) replay(ctx context.Context, o *replayOptions, inputs []string) error {
	settings, err := o.models.settings(a)
	if err != nil {
		return err
	}
	if err := o.check(inputs); err != nil {
		return err
	}
	if o.Topic != "" {
		err = a.prepareTopicReplay(o, settings)
	} else {
		err = a.prepareCorpusReplay(o, inputs)
	}
	if err != nil {
		return err
	}
	o.Progress = a.replayProgress
	if a.Yield != nil {
		a.Yield()
	}
	return a.writePipeline(ctx, settings, func(p *engine.Pipeline) error {
		sent, err := p.Replay(ctx, o.ReplayOptions)
		a.endBar()
		// A replay that left dead letters has still come to its end, so its count is shown with the error.
		if err != nil && !errors.Is(err, engine.ErrDeadLetters) {
			return err
		}
		return errors.Join(err, a.showReplayed(sent))
	})
}

func (a *app) prepareTopicReplay(o *replayOptions, settings config.Pipeline) (err error) {
	o.Since, err = parseMoment(o.since)
	if err != nil {
		return err
	}
	// The name has the text and not the time, so that "24h" resumes the same replay whenever it is given.
	o.Name = o.since
	return needData(settings)
}

func (a *app) prepareCorpusReplay(o *replayOptions, inputs []string) error {
	reader, err := a.openInput(inputs)
	if err != nil {
		return err
	}
	in := &countedInput{Reader: reader}
	o.Source = a.sourceOf(in, a.lazily(a.device, o.models.annotator))
	o.Name = corpusName(inputs)
	o.Endless = readsPipe(inputs)
	return nil
}

// corpusName names the replay of some inputs. Paths are absolute, so that it can be resumed from another folder.
func corpusName(inputs []string) (name string) {
	for _, item := range inputs {
		if path, err := filepath.Abs(item); err == nil && sys.Exists(item) {
			item = path
		}
		name += item + "\n"
	}
	return name
}

func (a *app) replayProgress(passed, waiting, total int64) {
	a.progress("replayed", int(max(passed-waiting, 0)), int(total))
}

func (a *app) showReplayed(sent int64) error {
	if a.json {
		return a.printJSON(map[string]int64{"replayed": sent})
	}
	return a.print(fmt.Sprintf("replayed %d records\n", sent))
}

var momentLayouts = []string{
	time.RFC3339, time.DateTime, time.DateOnly, "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02 15:04",
}

// parseMoment reads a time, which is local unless it names a zone, or a duration, which counts back from now.
// Empty text is the zero time.
func parseMoment(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if ago, err := config.ParseDuration(text); err == nil {
		return time.Now().Add(-ago.Abs()), nil
	}
	for _, layout := range momentLayouts {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return t, nil
		}
	}
	const cure = "write it as 2026-12-01, 2026-12-01T08:00:00Z, or 24h or 90d for so long ago"
	return time.Time{}, fmt.Errorf("%q is no time; %s", text, cure)
}
