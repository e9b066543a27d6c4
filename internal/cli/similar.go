package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"ensue/internal/api/query"
	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/model/annotator"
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
	if _, err := o.models.settings(a); err != nil {
		return err
	}
	// To load the models takes longer than the search, so the data folder is opened meanwhile.
	ask := sync.OnceValues(func() (question, error) { return a.readQuestion(&o.models, phrase) })
	go func() { _, _ = ask() }()

	var found answer
	var err error
	if len(inputs) > 0 {
		found, err = scanFor(ask, o.top, func(add func(*schemas.Events)) error {
			return a.searchInputs(ctx, o.models.annotator, inputs, add)
		})
	} else {
		err = a.readExisting(ctx, func(p *engine.Pipeline) (err error) {
			found, err = a.searchPipeline(ctx, p, o, ask)
			return err
		})
	}
	q, unasked := ask()
	if err := cmp.Or(unasked, err); err != nil {
		return err
	}
	a.notef("Nearest to %q among %d documents.", strings.Join(q.event[:], " | "), found.documents)
	return printItems(a, found.matches, describeMatch)
}

// A question is the event that is looked for, with the model that compares others with it.
type question struct {
	model *similar.Model
	event similar.Event
}

// An answer is the nearest events among so many documents.
type answer struct {
	matches   []similar.Match
	documents int
}

// readQuestion opens the model and reads the phrase. The two share one copy of the annotator.
func (a *app) readQuestion(models *similarityFlags, phrase string) (q question, err error) {
	open := a.lazily(device.CPU, models.annotator)
	if query.NeedsReading(phrase) {
		go func() { _, _ = open.abstract() }()
	}
	q.model, err = models.openOn(func() (*annotator.Model, error) {
		base, err := open.annotator()
		if err != nil {
			return nil, err
		}
		return base.Model(), nil
	})
	if err != nil {
		return q, err
	}
	q.event, err = open.reader().Event(phrase)
	return q, err
}

// scanFor answers a question from all the documents that scan gives.
func scanFor(ask func() (question, error), top int, scan func(add func(*schemas.Events)) error) (answer, error) {
	q, err := ask()
	if err != nil {
		return answer{}, err
	}
	search := q.model.Search(q.event, top)
	if err := scan(search.Add); err != nil {
		return answer{}, err
	}
	return answer{search.Nearest(), search.Documents()}, nil
}

// searchPipeline answers a question from a topic and its backfill topic. Only the topic events has an index.
func (a *app) searchPipeline(
	ctx context.Context, p *engine.Pipeline, o *searchOptions, ask func() (question, error),
) (found answer, err error) {
	lanes := []*engine.Pipeline{p, p.Backfill()}
	if strings.HasSuffix(o.topic, config.BackfillSuffix) {
		lanes = lanes[1:]
	}
	topic := config.LiveName(o.topic)
	if topic != config.EventsTopic || p.Config().RecordTypes()[topic] == nil {
		scan := func(add func(*schemas.Events)) error { return a.searchTopic(ctx, lanes, topic, add) }
		return scanFor(ask, o.top, scan)
	}
	indexes, err := query.Indexes(ctx, catchUpView, lanes...)
	if err != nil {
		return found, err
	}
	q, err := ask()
	if err != nil {
		return found, err
	}
	found.matches, found.documents, err = q.model.Lookup(q.event, o.top, indexes...)
	return found, err
}

func catchUpView(ctx context.Context, view *engine.View) error { return view.CatchUp(ctx) }

// pruneIndexes drops from the indexes of the events what arrived before a time.
func pruneIndexes(ctx context.Context, p *engine.Pipeline, before time.Time) error {
	indexes, err := query.Indexes(ctx, catchUpView, p, p.Backfill())
	for _, index := range indexes {
		err = errors.Join(err, index.Expire(before))
	}
	return err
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

// searchTopic gives add the valid events of a topic in each of some lanes.
func (a *app) searchTopic(
	ctx context.Context, lanes []*engine.Pipeline, topic string, add func(*schemas.Events),
) error {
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
	for _, lane := range lanes {
		if err := lane.Tail(ctx, lane.Config().Lane(topic), engine.TailOptions{FromStart: true}, visit); err != nil {
			return err
		}
	}
	return nil
}

func describeMatch(m similar.Match) string {
	return safeLinef("%.2f  %s  [%s]", m.Score, m.Text, m.ID) + safeLinef("      %s", shorten(m.Sentence, 300))
}
