package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/device"
	"ensue/internal/eval"
	"ensue/internal/model/similar"
	"ensue/internal/safe"
	"ensue/schemas"
	"ensue/stages"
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
			query, err := readQuery(flags.annotator, args[0])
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
	if len(inputs) == 1 && exists(filepath.Join(inputs[0], "ledger")) {
		return fmt.Errorf("%s is a data folder; name it with --data", inputs[0])
	} else if len(inputs) > 0 {
		err := eachEvents(ctx, a, annotator, inputs, func(d *schemas.Events) (*schemas.Events, error) { return d, d.Validate() },
			func(d *schemas.Events) error { f(d); return nil })
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w; an event of several words needs quotes around it", err)
		}
		return err
	}
	return a.withTopics(ctx, func(p *stages.Pipeline) error {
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
		err := p.Tail(ctx, topic, stages.TailOptions{FromStart: true}, take)
		if replayed := topic + ".backfill"; err == nil && !strings.HasSuffix(topic, ".backfill") {
			err = p.Tail(ctx, replayed, stages.TailOptions{FromStart: true}, take)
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

// readQuery returns the event of a phrase that has most of its parts.
func readQuery(annotator, phrase string) (best similar.Event, err error) {
	const longest = 1000
	words := strings.Fields(phrase)
	if len(words) == 0 || len(phrase) > longest {
		return best, fmt.Errorf(`an event is a few words, such as "troops seize city", and at most %d bytes`, longest)
	} else if parts := strings.Split(phrase, "|"); len(parts) > 1 {
		if len(parts) != len(best) || strings.TrimSpace(parts[similar.Predicate]) == "" {
			return best, errors.New(`an event in parts is "subject | predicate | object", and needs its predicate`)
		}
		return similar.Event{strings.TrimSpace(parts[0]), strings.TrimSpace(parts[1]), strings.TrimSpace(parts[2])}, nil
	}
	// A headline's verb can pass for a noun, as in "court jails man", but not after "will".
	readings, read := [][]string{words}, lazily(device.CPU, annotator)
	if len(words) >= len(best) {
		readings = append(readings, append([]string{"the", words[0], "will", words[1], "the"}, words[2:]...))
	}
	filled := func(e similar.Event) int { return len(slices.DeleteFunc(e[:], func(p string) bool { return p == "" })) }
	for _, reading := range readings {
		d, err := read.document(&schemas.Document{Header: schemas.Header{ID: "query"}, Text: eval.Sentence(strings.Join(reading, " "))})
		if err != nil {
			return best, err
		}
		for i := range d.Events {
			if e := similar.Of(&d.Events[i]); filled(e) > filled(best) {
				best = e
			}
		}
	}
	// Failing that, bare words are taken in their order.
	switch n := filled(best); {
	case len(words) == len(best) && n < 2:
		return similar.Event(words), nil
	case len(words) == 2 && n == 0:
		return similar.Event{words[0], words[1]}, nil
	case len(words) == 1 && n == 0:
		return similar.Event{similar.Predicate: words[0]}, nil
	case n == 0:
		return best, fmt.Errorf(`%q tells of no event; give its parts, as in "troops | seize | city"`, phrase)
	}
	return best, nil
}
