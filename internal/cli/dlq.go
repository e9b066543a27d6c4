package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"ensue/internal/engine"
	"ensue/internal/safe"
	"ensue/schemas"
)

func (a *app) dlqCommand() *cobra.Command {
	var stage string
	var all, raw bool
	// with gives f the letters that some refs or ids name, or else all.
	with := func(f func(context.Context, *engine.Pipeline, []engine.Letter) error) func(*cobra.Command, []string) error {
		return func(c *cobra.Command, names []string) error {
			return a.withTopics(c.Context(), func(p *engine.Pipeline) error {
				letters, err := p.Letters(c.Context(), func(l engine.Letter) bool {
					return (stage == "" || l.Stage == stage) && (len(names) == 0 || slices.Contains(names, l.Ref) || slices.Contains(names, l.ID))
				})
				for _, name := range names {
					if err == nil && !slices.ContainsFunc(letters, func(l engine.Letter) bool { return l.Ref == name || l.ID == name }) {
						err = fmt.Errorf(`no dead letter has the ref or the id %q; see "ensue dlq list"`, name)
					}
				}
				if err != nil {
					return err
				} else if len(letters) == 0 {
					a.notef("There are no dead letters.")
					return nil
				}
				return f(c.Context(), p, letters)
			})
		}
	}
	list := &cobra.Command{Use: "list [LETTER...]", Short: "List them, oldest first", RunE: with(a.listLetters)}
	show := &cobra.Command{Use: "show LETTER...", Short: "Print some with their messages", Args: cobra.MinimumNArgs(1)}
	show.Flags().BoolVar(&raw, "raw", false, "write only the bytes of the message, as they came")
	show.RunE = with(func(ctx context.Context, p *engine.Pipeline, letters []engine.Letter) error {
		if raw && (len(letters) > 1 || isTerminal(a.Stdout)) {
			return errors.New("--raw writes one letter, to a file or a pipe; name its ref, and redirect the output")
		}
		return p.OpenLetters(ctx, letters, func(l engine.Letter) error {
			if raw {
				return a.print(string(l.Value))
			}
			return a.showLetter(l)
		})
	})
	retry := &cobra.Command{Use: "retry [LETTER...]", Short: "Send some back to the stage that failed on them", Args: func(_ *cobra.Command, names []string) error {
		if len(names) == 0 && !all && stage == "" {
			return errors.New("name the letters to retry, or give --stage or --all")
		}
		return nil
	}}
	retry.Flags().BoolVar(&all, "all", false, "retry every letter")
	retry.RunE = with(a.retryLetters)
	c := group("dlq", "List, show and retry the records that a stage failed on", list, show, retry)
	c.Long = "A LETTER is the ref that list prints, or a document's id."
	c.PersistentFlags().StringVar(&stage, "stage", "", "only the letters of the stage with this `name`")
	return c
}

func (a *app) listLetters(_ context.Context, _ *engine.Pipeline, letters []engine.Letter) error {
	if a.json {
		return printEach(a, letters)
	}
	rows := [][]any{{"REF", "TIME", "STAGE", "ID", "REASON"}}
	for _, l := range letters {
		rows = append(rows, []any{l.Ref, l.Time, l.Stage, shorten(l.ID, 40), shorten(l.Reason, 120)})
	}
	return a.print(table(rows))
}

func (a *app) showLetter(l engine.Letter) error {
	if a.json {
		return a.printJSON(l)
	}
	message := fmt.Sprintf("%q", l.Value[:min(len(l.Value), 500)])
	if d := new(schemas.Document); schemas.Unmarshal(l.Value, d) == nil && d.Title+d.Text != "" {
		message = fmt.Sprintf("title %q, text %q", d.Title, shorten(d.Text, 2000))
	} else if utf8.Valid(l.Value) {
		message = shorten(string(l.Value), 2000)
	}
	return a.print(table([][]any{
		{"ref", l.Ref}, {"id", l.ID}, {"stage", l.Stage}, {"reason", l.Reason}, {"time", l.Time},
		{"place", fmt.Sprintf("%s, partition %d, offset %d", l.Topic, l.Partition, l.Offset)}, {"bytes", len(l.Value)}, {"message", message},
	}) + "\n")
}

func (a *app) retryLetters(ctx context.Context, p *engine.Pipeline, letters []engine.Letter) error {
	return p.OpenLetters(ctx, letters, func(l engine.Letter) error {
		if err := p.Retry(ctx, l); err != nil {
			return err
		} else if l.Value = nil; a.json {
			return a.printJSON(l)
		}
		return a.print(safe.Line(fmt.Sprintf("%s is back on %s, for %s", l.ID, l.Topic, l.Stage)) + "\n")
	})
}
