package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ensue/internal/eval"
	"ensue/internal/eval/gold"
	"ensue/internal/model/bundled"
	"ensue/internal/model/likeness"
	"ensue/stages"
	"ensue/train"
)

const threadsNote = `A line is {"id", "text", "gold_story"}, and may have a "gold_situation", a title and a
date in RFC 3339. In place of those labels it may have "topics", as Current Events does. With
--corpus it needs no text. The lines of a file are threaded in order.`

// threadsFlags say how files of labelled stories are read.
type threadsFlags struct {
	models modelFlags
	topics string
	corpus []string
}

func (f *threadsFlags) add(c *cobra.Command) {
	f.models.addAnnotator(c.Flags(), "annotator")
	c.Flags().StringVar(&f.topics, "topics", "",
		"only the stories whose label starts with a number in this `range`, such as 21-35")
	c.Flags().StringSliceVar(&f.corpus, "corpus", nil, "`files` with the documents or the events of the lines, by id")
}

func (a *app) evalThreads() *cobra.Command {
	var f threadsFlags
	var model string
	c := &cobra.Command{
		Use:   "threads FILE",
		Short: "Score the grouping of documents into stories and situations, by B-cubed",
		Long:  threadsNote,
		Args:  cobra.ExactArgs(1),
		RunE:  func(c *cobra.Command, args []string) error { return a.scoreThreads(c.Context(), &f, model, args[0]) },
	}
	f.add(c)
	c.Flags().StringVar(&model, "model", "", "a `file` from ensue train threads, in place of the bundled model")
	return c
}

func (a *app) scoreThreads(ctx context.Context, f *threadsFlags, model, file string) error {
	config, err := f.models.settings(a)
	if err != nil {
		return err
	}
	m, err := bundled.Open(likeness.Kind, model, likeness.Open)
	if err != nil {
		return err
	}
	streams, err := a.readThreads(ctx, f, []string{file})
	if err != nil {
		return err
	}
	stories, situations, err := eval.Threads(streams[0], stages.ThreadingOf(&config), m)
	if err != nil {
		return err
	}
	r := result{task: "threads", data: file, model: m.Name, figures: stories}
	for _, d := range streams[0] {
		if d.Story != "" {
			r.items++
		}
	}
	if err := a.showResult(r); err != nil || situations == nil {
		return err
	}
	r.task = "situations"
	r.figures = situations
	return a.showResult(r)
}

func (a *app) trainThreads() *cobra.Command {
	var f threadsFlags
	var o train.ThreadsOptions
	c := &cobra.Command{
		Use:   "threads FILE...",
		Short: "Train the model that groups documents into stories and situations",
		Long:  threadsNote + " --topics applies to the files that have no situations.",
		Args:  cobra.MinimumNArgs(1),
	}
	f.add(c)
	c.Flags().Float64Var(&o.Epochs, "epochs", 4, "passes over the comparisons, in each round")
	c.Flags().Uint64Var(&o.Seed, "seed", 1, "the seed of all randomness")
	return a.trainer(c, &o.Options, func(ctx context.Context, files []string) ([]byte, error) {
		if _, err := f.models.settings(a); err != nil {
			return nil, err
		}
		streams, err := a.readThreads(ctx, &f, files)
		if err != nil {
			return nil, err
		}
		return train.Threads(ctx, streams, o)
	})
}

// readThreads returns the labelled documents of each file, with their events.
func (a *app) readThreads(ctx context.Context, f *threadsFlags, files []string) ([][]gold.Threaded, error) {
	topics, err := parseTopicRange(f.topics)
	if err != nil {
		return nil, err
	}
	streams := make([][]gold.Threaded, len(files))
	for i, file := range files {
		streams[i], err = gold.Threads(file, topics)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(streams[i], func(d gold.Threaded) bool { return d.Story != "" }) {
			return nil, fmt.Errorf("%s has no document with a story; check --topics", file)
		}
	}
	var all []*gold.Threaded
	for _, stream := range streams {
		for i := range stream {
			all = append(all, &stream[i])
		}
	}
	if err := a.findInCorpus(ctx, f.corpus, all); err != nil {
		return nil, err
	}
	return streams, a.readEvents(ctx, f.models.annotator, all)
}

// findInCorpus gives each labelled document what some inputs have under its id, which is a document or its events.
func (a *app) findInCorpus(ctx context.Context, inputs []string, labelled []*gold.Threaded) error {
	if len(inputs) == 0 {
		return nil
	}
	byID := map[string][]*gold.Threaded{}
	for _, d := range labelled {
		byID[d.Document.ID] = append(byID[d.Document.ID], d)
	}
	in, err := a.openInput(inputs)
	if err != nil {
		return err
	}
	for r := range in.Records(ctx) {
		switch {
		case r.Err != nil:
			return fmt.Errorf("%s: %w", r.Place, r.Err)
		case r.Events != nil:
			for _, d := range byID[r.Events.ID] {
				d.Events = r.Events
			}
		case r.Document != nil:
			for _, d := range byID[r.Document.ID] {
				d.Document = r.Document
			}
		}
	}
	return ctx.Err()
}

// readEvents finds the events of the labelled documents that have none yet.
func (a *app) readEvents(ctx context.Context, annotator string, labelled []*gold.Threaded) (err error) {
	read := a.lazily(a.device, annotator)
	defer a.endBar()
	for i, d := range labelled {
		if d.Events == nil && d.Document.Text == "" {
			return fmt.Errorf("the document %q has no text; name a file that has it with --corpus", d.Document.ID)
		}
		if d.Events == nil {
			d.Events, err = read.document(d.Document)
		}
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if err := d.Events.Validate(); err != nil {
			return fmt.Errorf("the document %q: %w", d.Document.ID, err)
		}
		a.progress("documents", i+1, len(labelled))
	}
	return nil
}

// parseTopicRange returns the first and the last topic of --topics, or nil if the flag is empty.
func parseTopicRange(flag string) (*[2]int, error) {
	if flag == "" {
		return nil, nil
	}
	var topics [2]int
	if _, err := fmt.Sscanf(flag, "%d-%d", &topics[0], &topics[1]); err != nil {
		return nil, errors.New("--topics is a range, such as 21-35")
	}
	return &topics, nil
}
