package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ensue/internal/eval"
	"ensue/internal/story"
	"ensue/schemas"
	"ensue/stages"
)

// threadOptions returns the options of the pipeline's thread stage, or the defaults if it has no such stage.
func threadOptions(c stages.Config) story.Options {
	for _, s := range c.Stages {
		if o, ok := s.Options.(*stages.ThreadOptions); ok {
			return story.Options(*o)
		}
	}
	return story.Defaults
}

func (a *app) evalThreads() *cobra.Command {
	var models modelFlags
	var topics string
	c := &cobra.Command{
		Use:   "threads FILE",
		Short: "Score the grouping of documents into stories, by B-cubed",
		Long: `A line is {"id", "text", "gold_story"}, and may have a title and a date in RFC 3339. ` +
			"They are threaded in order.",
		Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			return a.scoreThreads(c.Context(), &models, args[0], topics)
		},
	}
	models.addAnnotator(c.Flags(), "annotator")
	c.Flags().StringVar(&topics, "topics", "",
		"only the stories whose label starts with a number in this `range`, such as 21-35")
	return c
}

func (a *app) scoreThreads(ctx context.Context, models *modelFlags, file, topics string) error {
	config, err := models.settings(a)
	if err != nil {
		return err
	}
	inRange, err := parseTopicRange(topics)
	if err != nil {
		return err
	}
	docs, gold, err := eval.ReadThreads(file, inRange)
	if err != nil {
		return err
	}
	if len(docs) == 0 {
		return fmt.Errorf("%s has no document to score; check --topics", file)
	}
	read := a.lazily(a.device, models.annotator)
	events := make([]*schemas.Events, len(docs))
	for i, d := range docs {
		events[i], err = read.document(d)
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		a.progress("documents", i+1, len(docs))
	}
	a.endBar()
	figures, err := eval.Threads(events, gold, threadOptions(config))
	if err != nil {
		return err
	}
	r := result{task: "threads", data: file, model: events[0].Annotator, items: len(docs), figures: figures}
	return a.showResult(r)
}

// parseTopicRange returns the test that --topics stands for. An empty flag accepts every topic.
func parseTopicRange(flag string) (inRange func(topic int) bool, err error) {
	if flag == "" {
		return func(int) bool { return true }, nil
	}
	var first, last int
	if _, err := fmt.Sscanf(flag, "%d-%d", &first, &last); err != nil {
		return nil, errors.New("--topics is a range, such as 21-35")
	}
	return func(topic int) bool { return first <= topic && topic <= last }, nil
}
