package cli

import (
	"context"

	"github.com/spf13/cobra"

	"ensue/internal/engine"
)

func (a *app) tailCommand() *cobra.Command {
	var o engine.TailOptions
	c := &cobra.Command{
		Use:   "tail TOPIC",
		Short: "Print the last records of a topic",
		Long: `The default topics are documents, annotations, events, pairs, threads, predictions,
forecasts, models and dead-letters. Those of replays are like events.backfill.`,
		Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error { return a.tail(c.Context(), o, args[0]) },
	}
	flags := c.Flags()
	flags.BoolVar(&o.FromStart, "from-start", false, "print every record")
	flags.IntVarP(&o.Last, "last", "n", 10, "how many to print from the end of each partition")
	flags.BoolVarP(&o.Follow, "follow", "f", false, "go on printing records as they come")
	return c
}

func (a *app) tail(ctx context.Context, o engine.TailOptions, topic string) error {
	return a.readExisting(ctx, func(p *engine.Pipeline) error { return p.Tail(ctx, topic, o, a.show) })
}
