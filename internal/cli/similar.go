package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/engine"
	"ensue/internal/model/similar"
	"ensue/internal/nn/device"
	"ensue/internal/safe"
	"ensue/schemas"
)

func (a *app) similarCommand() *cobra.Command {
	var flags similarityFlags
	var top int
	var topic string
	c := &cobra.Command{
		Use: "similar EVENT [INPUT...]", Short: "Find the events of your documents that are nearest to one", Args: cobra.MinimumNArgs(1),
		Long: `With no input it searches what run and replay have read. EVENT is a few words in
quotes, or "subject | predicate | object", where a blank part matches anything.`,
		Example: `  ensue similar "troops seize city"` + "\n" + `  ensue similar "| resign |" news.jsonl`,
		RunE: func(c *cobra.Command, args []string) error {
			if top < 1 {
				return errors.New("--top must be at least 1")
			}
			m, err := flags.open(a)
			if err != nil {
				return err
			}
			query, err := lazily(device.CPU, flags.annotator).reader().Event(args[0])
			if err != nil {
				return err
			}
			search := m.Search(query, top)
			if err := a.eachStored(c.Context(), flags.annotator, topic, args[1:], search.Add); err != nil {
				return err
			}
			matches := search.Nearest()
			a.notef("Nearest to %q among %d documents.", strings.Join(query[:], " | "), search.Documents())
			return a.showMatches(matches)
		},
	}
	flags.add(c)
	c.Flags().IntVar(&top, "top", 10, "how many events to list")
	c.Flags().StringVar(&topic, "topic", "events", "the topic to search when there is no input")
	return c
}

// eachStored gives f the valid events of some inputs, or else of a topic.
func (a *app) eachStored(ctx context.Context, annotator, topic string, inputs []string, f func(*schemas.Events)) error {
	if len(inputs) == 1 && engine.IsDataFolder(inputs[0]) {
		return fmt.Errorf("%s is a data folder; name it with --data", inputs[0])
	} else if len(inputs) > 0 {
		err := eachEvents(ctx, a, annotator, inputs, func(d *schemas.Events) (*schemas.Events, error) { return d, d.Validate() },
			func(d *schemas.Events) error { f(d); return nil })
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w; an event of several words needs quotes around it", err)
		}
		return err
	}
	return a.withTopics(ctx, func(p *engine.Pipeline) error {
		take := func(r schemas.Record) error {
			d, ok := r.(*schemas.Events)
			if !ok {
				return fmt.Errorf("the topic %s does not hold events; name the one that the abstract stage writes", topic)
			} else if err := d.Validate(); err != nil {
				a.report(d.ID, err)
			} else {
				f(d)
			}
			return nil
		}
		err := p.Tail(ctx, topic, engine.TailOptions{FromStart: true}, take)
		if replayed := topic + ".backfill"; err == nil && !strings.HasSuffix(topic, ".backfill") {
			err = p.Tail(ctx, replayed, engine.TailOptions{FromStart: true}, take)
		}
		return err
	})
}

func (a *app) showMatches(matches []similar.Match) (err error) {
	if a.json {
		return printEach(a, matches)
	}
	for _, m := range matches {
		if err == nil {
			err = a.print(safe.Line(fmt.Sprintf("%.2f  %s  [%s]", m.Score, m.Text, m.ID)) + "\n" + safe.Line("      "+shorten(m.Sentence, 300)) + "\n")
		}
	}
	return err
}
