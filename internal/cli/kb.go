package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/device"
	"ensue/internal/lexicon"
	"ensue/mine"
	"ensue/schemas"
	"ensue/stages"
)

func (a *app) kbCommand() *cobra.Command {
	var models modelFlags
	command := func(use, short string, args cobra.PositionalArgs, f func(k *mine.Knowledge, args []string) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(c *cobra.Command, args []string) error {
			k, err := a.currentKnowledge(c.Context(), &models)
			if err != nil {
				return err
			}
			return f(k, args)
		}}
	}
	c := group("kb", "Look into the knowledge base",
		command("stats", "Count its documents, pairs and rules", cobra.NoArgs, a.kbStats),
		command("query WORD", "Print the causes and effects of an event, strongest first", cobra.MinimumNArgs(1), a.kbQuery),
		command("export", "Print every rule, sorted", cobra.NoArgs, func(k *mine.Knowledge, _ []string) error {
			return a.showRules(k.Rules(), func(r *schemas.Rule) string { return fmt.Sprintf("%s ⇒ %s", r.Cause, r.Effect) })
		}))
	models.addKnowledge(c.PersistentFlags())
	return c
}

// currentKnowledge returns the knowledge base, up with its topic. Before the first run it is the base.
func (a *app) currentKnowledge(ctx context.Context, models *modelFlags) (k *mine.Knowledge, err error) {
	config, err := models.settings(a)
	if err != nil {
		return nil, err
	}
	if err := needData(config); err != nil {
		if a.data != "" {
			a.notef("There is no data folder %s, so this is the base alone.", config.Data)
		}
		return mine.Load(config.Knowledge)
	}
	err = withPipeline(ctx, config, func(p *stages.Pipeline) error {
		k, err = p.Knowledge(ctx)
		return err
	})
	return k, err
}

func (a *app) kbStats(k *mine.Knowledge, _ []string) error {
	s := k.Stats()
	if a.json {
		return a.printJSON(s)
	}
	return a.print(fmt.Sprintf("documents  %d, and %d in the base\npairs      %d, and %d in the base\nrules      %d, of which %d are derived\nversion    %s\n",
		s.Documents, s.BaseDocuments, s.Pairs, s.BasePairs, s.Rules, s.Derived, plain(s.Version)))
}

func (a *app) kbQuery(k *mine.Knowledge, args []string) error {
	word := strings.ToLower(strings.Join(strings.Fields(strings.Join(args, " ")), " "))
	find := func(word string) []*schemas.Rule {
		is := func(predicate string) bool {
			return word == predicate || word == lexicon.Lemma(predicate) || word == lexicon.Gloss(predicate)
		}
		return slices.DeleteFunc(k.Rules(), func(r *schemas.Rule) bool { return !is(r.Cause.Predicate) && !is(r.Effect.Predicate) })
	}
	rules := find(word)
	// The annotator knows that "exploded" and "explosion" are both explode.
	read := lazily(device.CPU, "")
	for _, frame := range []string{"They %s it.", "The %s happened yesterday."} {
		if len(rules) > 0 {
			break
		}
		d, err := read.document(&schemas.Document{Header: schemas.Header{ID: "query"}, Text: fmt.Sprintf(frame, word)})
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(d.Events, func(e schemas.Event) bool { return e.Text == word }); i >= 0 {
			rules = find(d.Events[i].Lemma)
		}
	}
	if len(rules) == 0 {
		a.notef(`No rule has %q. Try a verb, such as "arrest".`, word)
	}
	slices.SortStableFunc(rules, func(a, b *schemas.Rule) int {
		if len(a.Via) != len(b.Via) {
			return len(a.Via) - len(b.Via)
		}
		return b.Support - a.Support
	})
	return a.showRules(rules, mine.Gloss)
}

func (a *app) showRules(rules []*schemas.Rule, name func(*schemas.Rule) string) (err error) {
	for _, r := range rules {
		source := strings.Join(r.Connectives[:min(len(r.Connectives), 3)], ", ")
		if len(r.Via) > 0 {
			source = "derived through " + strings.Join(r.Via, ", ")
		}
		if a.json {
			err = a.printJSON(r)
		} else {
			err = a.print(plain(fmt.Sprintf("%-36s %4d sentences  %s", name(r), r.Support, source)) + "\n")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
