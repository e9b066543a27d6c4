package cli

import (
	"context"

	"ensue/internal/engine"

	"github.com/spf13/cobra"
)

// withTopics opens the log of a pipeline that has been run.
func (a *app) withTopics(ctx context.Context, f func(*engine.Pipeline) error) error {
	config, err := a.settings()
	if err == nil {
		err = needData(config)
	}
	if err != nil {
		return err
	}
	return engine.With(ctx, config, f)
}

func (a *app) tailCommand() *cobra.Command {
	var o engine.TailOptions
	c := &cobra.Command{
		Use:   "tail TOPIC",
		Short: "Print the last records of a topic",
		Long:  "The default topics are documents, annotations, events, pairs, threads, predictions,\nmodels and dead-letters. Those of replays are like events.backfill.",
		Args:  cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			return a.withTopics(c.Context(), func(p *engine.Pipeline) error { return p.Tail(c.Context(), args[0], o, a.show) })
		},
	}
	c.Flags().BoolVar(&o.FromStart, "from-start", false, "print every record")
	c.Flags().IntVarP(&o.Last, "last", "n", 10, "how many to print from the end of each partition")
	c.Flags().BoolVarP(&o.Follow, "follow", "f", false, "go on printing records as they come")
	return c
}
