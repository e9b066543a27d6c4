package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/engine"
	"ensue/internal/nn/device"
	"ensue/mine"
	"ensue/schemas"
)

type queryOptions struct {
	models         *modelFlags
	format         string
	top, sentences int
}

func (a *app) kbQuery(models *modelFlags) *cobra.Command {
	o := queryOptions{models: models}
	c := &cobra.Command{
		Use:   "query WORD",
		Short: "Print the causes and effects of an event, strongest first",
		Args:  cobra.MinimumNArgs(1),
		RunE:  func(c *cobra.Command, words []string) error { return a.queryKnowledge(c.Context(), o, words) },
	}
	addRuleFormat(c, &o.format)
	c.Flags().IntVar(&o.top, "top", 20,
		"how many causes, and how many effects, to list; zero is all, which is the default in formats other than text")
	c.Flags().IntVar(&o.sentences, "sentences", 3, "how many sentences of your own documents to give for each rule")
	return c
}

func (a *app) queryKnowledge(ctx context.Context, o queryOptions, words []string) (err error) {
	o.format, err = a.ruleFormat(o.format)
	if err != nil {
		return err
	}
	if o.top < 0 || o.sentences < 0 {
		return errors.New("--top and --sentences must be at least 0")
	}
	if o.format != "text" && !a.command.Flags().Changed("top") {
		o.top = 0
	}
	return a.withKnowledge(ctx, o.models, func(k *mine.Knowledge, p *engine.Pipeline) error {
		return a.showRulesOf(ctx, o, k, p, strings.Join(words, " "))
	})
}

// showRulesOf prints the causes and the effects of a word. With no pipeline, the rules have no sentences.
func (a *app) showRulesOf(
	ctx context.Context, o queryOptions, k *mine.Knowledge, p *engine.Pipeline, word string,
) error {
	sides, err := a.lazily(device.CPU, "").reader().Rules(k, word)
	if err != nil {
		return err
	}
	allCauses, allEffects := sides[0], sides[1]
	if len(allCauses)+len(allEffects) == 0 {
		a.notef(`No rule has %q. Try a verb, such as "arrest".`, word)
	}
	causes := o.strongest(allCauses)
	effects := o.strongest(allEffects)
	rules := slices.Concat(causes, effects)
	evidence := make([][]mine.Evidence, len(rules))
	if p != nil {
		evidence, err = p.Evidence(ctx, rules, o.sentences)
		if err != nil {
			return err
		}
	}
	if o.format != "text" {
		return a.exportRules(o.format, rules, evidence)
	}
	causeTable := ruleTable("Causes", causes, evidence[:len(causes)], len(allCauses))
	effectTable := ruleTable("Effects", effects, evidence[len(causes):], len(allEffects))
	return a.print(causeTable + effectTable)
}

// strongest returns as many of some sorted rules as --top allows.
func (o queryOptions) strongest(rules []*schemas.Rule) []*schemas.Rule {
	if o.top == 0 {
		return rules
	}
	return atMost(rules, o.top)
}

// ruleTable lists some rules with their sentences. Total also counts the rules that were left out.
func ruleTable(heading string, rules []*schemas.Rule, evidence [][]mine.Evidence, total int) string {
	if total == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString(heading + "\n")
	for i, r := range rules {
		b.WriteString(safeLinef("  %-36s %s", mine.Sketch(r), provenance(r)))
		for _, e := range evidence[i] {
			b.WriteString(safeLinef("      %s  [%s]", shorten(e.Text, 300), e.ID))
		}
	}
	if total > len(rules) {
		fmt.Fprintf(&b, "  and %d more, which --top 0 lists\n", total-len(rules))
	}
	return b.String()
}
