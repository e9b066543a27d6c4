package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/scoreboard"
	"ensue/schemas"
	"ensue/stages"
)

type pruneOptions struct {
	olderThan string
	yes       bool
}

func (a *app) pruneCommand() *cobra.Command {
	var o pruneOptions
	c := &cobra.Command{
		Use:   "prune --older-than AGE",
		Short: "Remove old records, to free the disk",
		Long: `Removes the records that arrived before a time, whatever their own dates, from the topics of
live news and of replays, with their stories and forecasts. It first lists what it will
remove, and then asks. Away from a terminal it removes nothing without --yes.

It never removes a record that a stage or a sink has yet to read, nor pairs, models or a stage's
state. So the rules that were mined from pruned documents stay. A pruned document can be loaded again.

A run that is serving the console keeps its own copies of those. To prune them too, stop the run first.`,
		Example: "  ensue prune --older-than 90d\n  ensue prune --older-than 2026-01-01 --yes",
		Args:    cobra.NoArgs,
		RunE:    func(c *cobra.Command, _ []string) error { return a.prune(c.Context(), o) },
	}
	c.Flags().StringVar(&o.olderThan, "older-than", "", "an `age` such as 90d or 36h, or a date such as 2026-01-01")
	c.Flags().BoolVarP(&o.yes, "yes", "y", false, "remove the records without asking")
	return c
}

func (a *app) prune(ctx context.Context, o pruneOptions) error {
	before, err := parseMoment(o.olderThan)
	switch {
	case err != nil:
		return err
	case before.IsZero():
		return errors.New("say what to remove, such as --older-than 90d")
	case before.After(time.Now()):
		return fmt.Errorf("%s is in the future; to remove all that has been read, give --older-than 0s", o.olderThan)
	}
	// The pipeline is opened for writing only once the user has agreed.
	var removals []*engine.Removal
	err = a.readExisting(ctx, func(p *engine.Pipeline) (err error) {
		removals, err = p.PlanPrune(ctx, before)
		return err
	})
	if err != nil {
		return err
	}
	if err := a.showRemovals(removals, before); err != nil {
		return err
	}
	if !o.yes && !a.confirm(ctx, "Remove them? Type yes to do so.") {
		a.notef("Nothing was removed. To remove them, give --yes.")
		return ctx.Err()
	}
	settings, err := a.existingSettings()
	if err != nil {
		return err
	}
	return a.writePipeline(ctx, settings, func(p *engine.Pipeline) error { return a.remove(ctx, p, removals, before) })
}

func (a *app) showRemovals(removals []*engine.Removal, before time.Time) error {
	var err error
	if a.json {
		err = printEach(a, removals)
	} else if len(removals) > 0 {
		err = a.print(removalTable(removals))
	}
	if len(removals) == 0 {
		a.notef("No topic has a record that old.")
	}
	a.notef("The scoreboard loses what came before %s. Rules and models stay.", before.UTC().Format(time.RFC3339))
	return err
}

func removalTable(removals []*engine.Removal) string {
	rows := [][]any{{"TOPIC", "RECORDS", "ABOUT", "OLDEST", "NEWEST", "THE REST WAITS FOR"}}
	for _, r := range removals {
		oldest, newest := "-", "-"
		if r.Records > 0 {
			oldest = r.Oldest.Format(time.RFC3339)
			newest = r.Newest.Format(time.RFC3339)
		}
		waitsFor := strings.Join(r.UnreadBy, ", ")
		rows = append(rows, []any{r.Topic, r.Records, describeBytes(r.Bytes), oldest, newest, waitsFor})
	}
	return table(rows)
}

// confirm reports whether the user, at a terminal, answers a question with a yes.
func (a *app) confirm(ctx context.Context, question string) bool {
	if !isTerminal(a.Stdin) {
		return false
	}
	a.notef("%s", question)
	// A read from a terminal cannot be cancelled, and Ctrl-C must not wait for it.
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.Stdin).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return answer == "yes" || answer == "y"
	case <-ctx.Done():
		return false
	}
}

func (a *app) remove(ctx context.Context, p *engine.Pipeline, removals []*engine.Removal, before time.Time) error {
	var records int64
	for _, r := range removals {
		if err := p.Remove(ctx, r); err != nil {
			return err
		}
		records += r.Records
	}
	use, err := p.DiskUse(ctx)
	if err != nil {
		return err
	}
	for _, lane := range []*engine.Pipeline{p, p.Backfill()} {
		// A lane that has never run has no scoreboard, and must not be given one.
		predictions := lane.Config().Lane(config.PredictionsTopic)
		if !slices.ContainsFunc(use.Topics, func(t schemas.TopicSize) bool { return t.Topic == predictions }) {
			continue
		}
		if err := pruneBoard(ctx, lane, before); err != nil {
			return err
		}
	}
	if err := pruneIndexes(ctx, p, before); err != nil {
		return err
	}
	a.notef("Records removed: %d.", records)
	return nil
}

// pruneBoard drops from a lane's scoreboard what came before a time.
func pruneBoard(ctx context.Context, p *engine.Pipeline, before time.Time) error {
	view, err := p.View(config.StoriesKind)
	if err != nil {
		return err
	}
	if err := view.CatchUp(ctx); err != nil {
		return err
	}
	if err := view.Stage.(*stages.Stories).Expire(before); err != nil {
		return err
	}
	return ifForecasting(ctx, p, func(b *scoreboard.Board) error { return b.Expire(before) })
}
