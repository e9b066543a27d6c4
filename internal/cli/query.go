package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/engine"
	"ensue/internal/nn/device"
	"ensue/internal/safe"
	"ensue/mine"
	"ensue/schemas"
)

func (a *app) kbQuery(models *modelFlags) *cobra.Command {
	var format string
	var top, sentences int
	c := &cobra.Command{
		Use: "query WORD", Short: "Print the causes and effects of an event, strongest first", Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			if err := a.checkRuleFormat(&format); err != nil {
				return err
			} else if top < 0 || sentences < 0 {
				return errors.New("--top and --sentences must be at least 0")
			} else if format != "text" && !c.Flags().Changed("top") {
				top = 0
			}
			return a.withKnowledge(c.Context(), models, func(k *mine.Knowledge, p *engine.Pipeline) error {
				word := strings.Join(args, " ")
				sides, err := lazily(device.CPU, "").reader().Rules(k, word)
				totals := [2]int{len(sides[0]), len(sides[1])}
				if err == nil && totals == [2]int{} {
					a.notef(`No rule has %q. Try a verb, such as "arrest".`, word)
				}
				for i := range sides {
					if top > 0 {
						sides[i] = sides[i][:min(top, totals[i])]
					}
				}
				rules := slices.Concat(sides[:]...)
				evidence := make([][]mine.Evidence, len(rules))
				if err == nil && p != nil {
					evidence, err = p.Evidence(c.Context(), rules, sentences)
				}
				if err != nil {
					return err
				} else if format != "text" {
					return a.exportRules(format, rules, evidence)
				}
				n := len(sides[0])
				return a.print(ruleTable("Causes", sides[0], evidence[:n], totals[0]) + ruleTable("Effects", sides[1], evidence[n:], totals[1]))
			})
		},
	}
	addRuleFormat(c, &format)
	c.Flags().IntVar(&top, "top", 20, "how many causes, and how many effects, to list; zero is all, which is the default in formats other than text")
	c.Flags().IntVar(&sentences, "sentences", 3, "how many sentences of your own documents to give for each rule")
	return c
}

func ruleTable(heading string, rules []*schemas.Rule, evidence [][]mine.Evidence, total int) string {
	if total == 0 {
		return ""
	}
	lines := []string{heading}
	for i, r := range rules {
		lines = append(lines, safe.Line(fmt.Sprintf("  %-36s %s", mine.Sketch(r), provenance(r))))
		for _, e := range evidence[i] {
			lines = append(lines, safe.Line(fmt.Sprintf("      %s  [%s]", shorten(e.Text, 300), e.ID)))
		}
	}
	if total > len(rules) {
		lines = append(lines, fmt.Sprintf("  and %d more, which --top 0 lists", total-len(rules)))
	}
	return strings.Join(lines, "\n") + "\n"
}
