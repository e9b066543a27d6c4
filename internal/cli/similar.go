package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/model/similar"
	"ensue/internal/nn/device"
	"ensue/schemas"
)

type searchOptions struct {
	models similarityFlags
	top    int
	topic  string
}

func (a *app) similarCommand() *cobra.Command {
	var o searchOptions
	c := &cobra.Command{
		Use:   "similar EVENT [INPUT...]",
		Short: "Find the events of your documents that are nearest to one",
		Long: `With no input it searches what run and replay have read. EVENT is a few words in
quotes, or "subject | predicate | object", where a blank part matches anything.`,
		Example: `  ensue similar "troops seize city"
  ensue similar "| resign |" news.jsonl`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return a.findSimilar(c.Context(), &o, args[0], args[1:]) },
	}
	o.models.add(c)
	c.Flags().IntVar(&o.top, "top", 10, "how many events to list")
	c.Flags().StringVar(&o.topic, "topic", config.EventsTopic, "the topic to search when there is no input")
	return c
}

func (a *app) findSimilar(ctx context.Context, o *searchOptions, phrase string, inputs []string) error {
	if o.top < 1 {
		return errors.New("--top must be at least 1")
	}
	m, err := o.models.open(a)
	if err != nil {
		return err
	}
	event, err := a.lazily(device.CPU, o.models.annotator).reader().Event(phrase)
	if err != nil {
		return err
	}
	search := m.Search(event, o.top)
	if len(inputs) > 0 {
		err = a.searchInputs(ctx, o.models.annotator, inputs, search.Add)
	} else {
		err = a.searchTopic(ctx, o.topic, search.Add)
	}
	if err != nil {
		return err
	}
	matches := search.Nearest()
	a.notef("Nearest to %q among %d documents.", strings.Join(event[:], " | "), search.Documents())
	return printItems(a, matches, describeMatch)
}

// searchInputs gives add the valid events of some inputs.
func (a *app) searchInputs(ctx context.Context, annotator string, inputs []string, add func(*schemas.Events)) error {
	if len(inputs) == 1 && engine.IsDataFolder(inputs[0]) {
		return fmt.Errorf("%s is a data folder; name it with --data", inputs[0])
	}
	validate := func(d *schemas.Events) (*schemas.Events, error) { return d, d.Validate() }
	err := eachEvents(ctx, a, annotator, inputs, validate, neverFails(add))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; an event of several words needs quotes around it", err)
	}
	return err
}

// searchTopic gives add the valid events of a topic, and then the events that replays wrote to its backfill topic.
func (a *app) searchTopic(ctx context.Context, topic string, add func(*schemas.Events)) error {
	visit := func(r schemas.Record) error {
		d, ok := r.(*schemas.Events)
		if !ok {
			return fmt.Errorf("the topic %s does not hold events; name the one that the abstract stage writes", topic)
		}
		if err := d.Validate(); err != nil {
			a.report(d.ID, err)
			return nil
		}
		add(d)
		return nil
	}
	topics := []string{topic}
	if !strings.HasSuffix(topic, config.BackfillSuffix) {
		topics = append(topics, topic+config.BackfillSuffix)
	}
	return a.readExisting(ctx, func(p *engine.Pipeline) error {
		for _, name := range topics {
			if err := p.Tail(ctx, name, engine.TailOptions{FromStart: true}, visit); err != nil {
				return err
			}
		}
		return nil
	})
}

func describeMatch(m similar.Match) string {
	return safeLinef("%.2f  %s  [%s]", m.Score, m.Text, m.ID) + safeLinef("      %s", shorten(m.Sentence, 300))
}
