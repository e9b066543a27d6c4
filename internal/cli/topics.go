package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"ensue/stages"
)

// withTopics opens the log of a pipeline that has been run.
func (a *app) withTopics(ctx context.Context, f func(*stages.Pipeline) error) error {
	config, err := a.settings()
	if err == nil {
		err = needData(config)
	}
	if err != nil {
		return err
	}
	return withPipeline(ctx, config, f)
}

func (a *app) tailCommand() *cobra.Command {
	var o stages.TailOptions
	c := &cobra.Command{
		Use:   "tail TOPIC",
		Short: "Print the last records of a topic",
		Long:  "The default topics are documents, annotations, events, pairs, predictions and dead-letters.",
		Args:  cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			return a.withTopics(c.Context(), func(p *stages.Pipeline) error { return p.Tail(c.Context(), args[0], o, a.show) })
		},
	}
	c.Flags().BoolVar(&o.FromStart, "from-start", false, "print every record")
	c.Flags().IntVarP(&o.Last, "last", "n", 10, "how many to print from the end of each partition")
	c.Flags().BoolVarP(&o.Follow, "follow", "f", false, "go on printing records as they come")
	return c
}

func (a *app) lagCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "lag",
		Short: "Show how far each stage is behind its topic",
		Args:  cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			return a.withTopics(c.Context(), func(p *stages.Pipeline) error {
				lags, err := p.Lag(c.Context())
				const row = "%-14s %-14s %9v %10v  %s\n"
				if err == nil && !a.json {
					err = a.print(fmt.Sprintf(row, "STAGE", "TOPIC", "MESSAGES", "OLDEST", "STATUS"))
				}
				for _, l := range lags {
					if err == nil && a.json {
						err = a.printJSON(l)
					} else if err == nil {
						err = a.print(fmt.Sprintf(row, l.Stage, l.Topic, l.Messages, time.Duration(l.Seconds)*time.Second, l.Status))
					}
				}
				return err
			})
		},
	}
}
