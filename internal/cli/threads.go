package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/eval"
	"ensue/internal/ingest/input"
	"ensue/internal/story"
	"ensue/schemas"
	"ensue/stages"
)

// threadOptions returns those of the pipeline's stage.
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
		Use: "threads FILE", Short: "Score the grouping of documents into stories, by B-cubed", Args: cobra.ExactArgs(1),
		Long: `A line is {"id", "text", "gold_story"}, and may have a title and a date in RFC 3339. They are threaded in order.`,
		RunE: func(c *cobra.Command, args []string) error {
			config, err := models.settings(a)
			if err != nil {
				return err
			}
			docs, gold, err := readThreads(args[0], topics)
			if err != nil {
				return err
			}
			read, events := lazily(a.device, models.annotator), make([]*schemas.Events, len(docs))
			for i, d := range docs {
				if events[i], err = read.document(d); err != nil || c.Context().Err() != nil {
					return errors.Join(err, c.Context().Err())
				}
				a.progress("documents", i+1, len(docs))
			}
			a.endBar()
			figures, err := eval.Threads(events, gold, threadOptions(config))
			if err != nil {
				return err
			}
			return a.showResult(result{task: "threads", data: args[0], model: events[0].Annotator, items: len(docs), figures: figures})
		},
	}
	models.addAnnotator(c.Flags(), "annotator")
	c.Flags().StringVar(&topics, "topics", "", "only the stories whose label starts with a number in this `range`, such as 21-35")
	return c
}

func readThreads(name, topics string) (docs []*schemas.Document, gold []string, err error) {
	var first, last int
	if _, err := fmt.Sscanf(topics, "%d-%d", &first, &last); topics != "" && err != nil {
		return nil, nil, errors.New("--topics is a range, such as 21-35")
	}
	err = input.EachLine(name, func(n int, line string) error {
		var r struct {
			Title, Text, Published string
			Gold                   json.RawMessage `json:"gold_story"`
		}
		if strings.TrimSpace(line) == "" {
			return nil
		} else if err := json.Unmarshal([]byte(line), &r); err != nil || r.Gold == nil || r.Text == "" {
			return fmt.Errorf(`line %d is not a JSON object with "text" and "gold_story"`, n)
		}
		label, topic := strings.Trim(string(r.Gold), `"`), 0
		if _, _ = fmt.Sscanf(label, "%d", &topic); topics == "" || first <= topic && topic <= last {
			docs, gold = append(docs, &schemas.Document{Header: schemas.Header{ID: fmt.Sprint(n)}, Title: r.Title, Text: r.Text, Published: r.Published}), append(gold, label)
		}
		return nil
	})
	if err == nil && len(docs) == 0 {
		err = fmt.Errorf("%s has no document to score; check --topics", name)
	}
	return docs, gold, err
}
