package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"ensue/internal/engine"
	"ensue/schemas"
)

type dlqOptions struct {
	stage    string
	all, raw bool
}

func (a *app) dlqCommand() *cobra.Command {
	var o dlqOptions
	list := &cobra.Command{
		Use:   "list [LETTER...]",
		Short: "List them, oldest first",
		RunE:  func(c *cobra.Command, names []string) error { return a.listLetters(c.Context(), o, names) },
	}
	show := &cobra.Command{
		Use:   "show LETTER...",
		Short: "Print some with their messages",
		Args:  cobra.MinimumNArgs(1),
		RunE:  func(c *cobra.Command, names []string) error { return a.showLetters(c.Context(), o, names) },
	}
	show.Flags().BoolVar(&o.raw, "raw", false, "write only the bytes of the message, as they came")
	retry := &cobra.Command{
		Use:   "retry [LETTER...]",
		Short: "Send some back to the stage that failed on them",
		Args:  o.checkChoice,
		RunE:  func(c *cobra.Command, names []string) error { return a.retryLetters(c.Context(), o, names) },
	}
	retry.Flags().BoolVar(&o.all, "all", false, "retry every letter")
	dismiss := &cobra.Command{
		Use:   "dismiss [LETTER...]",
		Short: "Take some off the list, and do nothing with their messages",
		Args:  o.checkChoice,
		RunE:  func(c *cobra.Command, names []string) error { return a.dismissLetters(c.Context(), o, names) },
	}
	dismiss.Flags().BoolVar(&o.all, "all", false, "dismiss every letter")

	c := group("dlq", "List, show, retry and dismiss the records that a stage failed on", list, show, retry, dismiss)
	c.Long = `A LETTER is the ref that list prints, or a document's id. A letter leaves the list by itself
once its document is corrected or retracted, or once its stage has succeeded on it.`
	c.PersistentFlags().StringVar(&o.stage, "stage", "", "only the letters of the stage with this `name`")
	return c
}

// checkChoice keeps a bare "dlq retry" or "dlq dismiss" from acting on every letter.
func (o *dlqOptions) checkChoice(c *cobra.Command, names []string) error {
	if len(names) == 0 && !o.all && o.stage == "" {
		return fmt.Errorf("name the letters to %s, or give --stage or --all", c.Name())
	}
	return nil
}

// findLetters returns the letters that some refs or ids name, or all letters if there are no names. A stage that is
// not empty narrows the choice. If there is no letter, it tells the user so.
func (a *app) findLetters(
	ctx context.Context, p *engine.Pipeline, stage string, names []string,
) ([]engine.Letter, error) {
	letters, err := p.Letters(ctx, func(l engine.Letter) bool {
		ofStage := stage == "" || l.Stage == stage
		named := len(names) == 0 || slices.Contains(names, l.Ref) || slices.Contains(names, l.ID)
		return ofStage && named
	})
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		hasName := func(l engine.Letter) bool { return l.Ref == name || l.ID == name }
		if !slices.ContainsFunc(letters, hasName) {
			return nil, fmt.Errorf(`no dead letter has the ref or the id %q; see "ensue dlq list"`, name)
		}
	}
	if len(letters) == 0 {
		a.notef("There are no dead letters.")
	}
	return letters, nil
}

func (a *app) listLetters(ctx context.Context, o dlqOptions, names []string) error {
	return a.readExisting(ctx, func(p *engine.Pipeline) error {
		letters, err := a.findLetters(ctx, p, o.stage, names)
		if err != nil || len(letters) == 0 {
			return err
		}
		if a.json {
			return printEach(a, letters)
		}
		return a.print(letterTable(letters))
	})
}

func letterTable(letters []engine.Letter) string {
	rows := [][]any{{"REF", "TIME", "STAGE", "ID", "REASON"}}
	for _, l := range letters {
		rows = append(rows, []any{l.Ref, l.Time, l.Stage, shorten(l.ID, 40), shorten(l.Reason, 120)})
	}
	return table(rows)
}

func (a *app) showLetters(ctx context.Context, o dlqOptions, names []string) error {
	return a.readExisting(ctx, func(p *engine.Pipeline) error {
		letters, err := a.findLetters(ctx, p, o.stage, names)
		if err != nil {
			return err
		}
		if !o.raw {
			return p.OpenLetters(ctx, letters, a.showLetter)
		}
		if len(letters) > 1 || isTerminal(a.Stdout) {
			return errors.New("--raw writes one letter, to a file or a pipe; name its ref, and redirect the output")
		}
		return p.OpenLetters(ctx, letters, a.showRawLetter)
	})
}

const omittedNote = "the message was too large for its letter, and is on no topic"

func (a *app) showRawLetter(l engine.Letter) error {
	if l.Omitted {
		return errors.New(omittedNote)
	}
	return a.print(string(l.Value))
}

func (a *app) showLetter(l engine.Letter) error {
	if a.json {
		return a.printJSON(l)
	}
	place := "none"
	if l.HasPlace() {
		place = fmt.Sprintf("%s, partition %d, offset %d", l.Topic, l.Partition, l.Offset)
	}
	message := describeMessage(l.Value)
	if l.Omitted {
		message = omittedNote
	}
	rows := [][]any{
		{"ref", l.Ref},
		{"id", l.ID},
		{"stage", l.Stage},
		{"reason", l.Reason},
		{"time", l.Time},
		{"place", place},
		{"bytes", len(l.Value)},
		{"message", message},
	}
	return a.print(table(rows) + "\n")
}

// describeMessage shows the start of a message: as a document if it is one, or else as text, or else as quoted bytes.
func describeMessage(value []byte) string {
	const mostRunes, mostBytes = 2000, 500
	var d schemas.Document
	err := schemas.Unmarshal(value, &d)
	switch {
	case err == nil && d.Title+d.Text != "":
		return fmt.Sprintf("title %q, text %q", d.Title, shorten(d.Text, mostRunes))
	case utf8.Valid(value):
		return shorten(string(value), mostRunes)
	}
	return fmt.Sprintf("%q", atMost(value, mostBytes))
}

// changeLetters gives change the letters that the user has chosen, if there are any.
func (a *app) changeLetters(
	ctx context.Context, o dlqOptions, names []string, change func(*engine.Pipeline, []engine.Letter) error,
) error {
	settings, err := a.existingSettings()
	if err != nil {
		return err
	}
	return a.writePipeline(ctx, settings, func(p *engine.Pipeline) error {
		letters, err := a.findLetters(ctx, p, o.stage, names)
		if err != nil || len(letters) == 0 {
			return err
		}
		return change(p, letters)
	})
}

func (a *app) retryLetters(ctx context.Context, o dlqOptions, names []string) error {
	return a.changeLetters(ctx, o, names, func(p *engine.Pipeline, letters []engine.Letter) error {
		return p.OpenLetters(ctx, letters, func(l engine.Letter) error { return a.retryLetter(ctx, p, l) })
	})
}

// retryLetter reports a letter that cannot be retried, so that it does not keep the others from being retried.
func (a *app) retryLetter(ctx context.Context, p *engine.Pipeline, l engine.Letter) error {
	err := p.Retry(ctx, l)
	switch {
	case errors.Is(err, engine.ErrNoRetry):
		a.report(l.ID, err)
		return nil
	case err != nil:
		return err
	case a.json:
		l.Value = nil
		return a.printJSON(l)
	}
	return a.print(safeLinef("%s is back on %s, for %s", l.ID, l.Topic, l.Stage))
}

func (a *app) dismissLetters(ctx context.Context, o dlqOptions, names []string) error {
	return a.changeLetters(ctx, o, names, func(p *engine.Pipeline, letters []engine.Letter) error {
		if err := p.Dismiss(ctx, letters); err != nil {
			return err
		}
		if a.json {
			return printEach(a, letters)
		}
		var lines strings.Builder
		for _, l := range letters {
			lines.WriteString(safeLinef("%s is dismissed, for %s", l.ID, l.Stage))
		}
		return a.print(lines.String())
	})
}
