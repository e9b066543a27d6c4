package cli

import (
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/engine"
	"ensue/internal/lang/lexicon"
	"ensue/internal/safe"
	"ensue/mine"
	"ensue/schemas"
)

func (a *app) kbExport(models *modelFlags) *cobra.Command {
	var format string
	c := &cobra.Command{
		Use: "export", Short: "Print every rule, sorted", Long: `"ensue kb import" reads the formats text and json.`, Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			if err := a.checkRuleFormat(&format); err != nil {
				return err
			}
			return a.withKnowledge(c.Context(), models, func(k *mine.Knowledge, _ *engine.Pipeline) error {
				rules := k.Rules()
				return a.exportRules(format, rules, make([][]mine.Evidence, len(rules)))
			})
		},
	}
	addRuleFormat(c, &format)
	return c
}

func addRuleFormat(c *cobra.Command, format *string) {
	c.Flags().StringVar(format, "format", "text", "text, json, csv, or dot for Graphviz")
}

func (a *app) checkRuleFormat(format *string) error {
	switch {
	case *format == "graphviz":
		*format = "dot"
	case !slices.Contains([]string{"text", "json", "csv", "dot"}, *format):
		return fmt.Errorf("there is no format %q; choose text, json, csv or dot", *format)
	}
	if a.json && *format != "text" && *format != "json" {
		return fmt.Errorf("choose one of --json and --format %s", *format)
	} else if a.json {
		*format = "json"
	}
	return nil
}

func (a *app) exportRules(format string, rules []*schemas.Rule, evidence [][]mine.Evidence) (err error) {
	switch format {
	case "csv":
		return a.print(rulesCSV(rules))
	case "dot":
		return a.print(rulesDot(rules))
	}
	for i := 0; i < len(rules) && err == nil; i++ {
		if format == "json" {
			err = a.printJSON(struct {
				*schemas.Rule
				Text      string          `json:"text"`
				Sentences []mine.Evidence `json:"sentences,omitempty"`
			}{rules[i], mine.Gloss(rules[i]), evidence[i]})
		} else {
			err = a.print(safe.Line(mine.Format(rules[i])+"  # "+provenance(rules[i])) + "\n")
		}
	}
	return err
}

// provenance says where a rule comes from.
func provenance(r *schemas.Rule) string {
	if r.Source == schemas.Declared {
		return "declared at " + r.Origin
	}
	how, words := ":", r.Connectives
	if len(r.Via) > 0 {
		how, words = " through", r.Via
	} else if len(r.Like) > 0 {
		how, words = " from", r.Like
	}
	return fmt.Sprintf("%4d sentences, %s%s %s", r.Support, r.Source, how, strings.Join(words[:min(len(words), 3)], ", "))
}

func rulesCSV(rules []*schemas.Rule) string {
	rows := [][]string{strings.Fields("cause effect cause_pattern effect_pattern shared source support reverse connectives via like origin")}
	for _, r := range rules {
		var shared []string
		for _, s := range r.Shared {
			shared = append(shared, s.Cause+" is "+s.Effect)
		}
		row := []string{
			lexicon.Gloss(r.Cause.Predicate), lexicon.Gloss(r.Effect.Predicate), r.Cause.String(), r.Effect.String(), strings.Join(shared, "; "),
			r.Source, strconv.Itoa(r.Support), strconv.Itoa(r.Reverse), strings.Join(r.Connectives, "; "), strings.Join(r.Via, "; "), strings.Join(r.Like, "; "), r.Origin,
		}
		for i := range row {
			row[i] = safe.Cell(row[i])
		}
		rows = append(rows, row)
	}
	var b strings.Builder
	// Writing to memory cannot fail.
	_ = csv.NewWriter(&b).WriteAll(rows)
	return b.String()
}

func rulesDot(rules []*schemas.Rule) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	quote := func(text string) string { return `"` + escape.Replace(safe.Line(text)) + `"` }
	var b strings.Builder
	b.WriteString("digraph rules {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n")
	for _, r := range rules {
		style, label := "solid", strconv.Itoa(r.Support)
		switch r.Source {
		case schemas.Derived:
			style = "dashed"
		case schemas.Declared:
			style, label = "bold", r.Source
		}
		fmt.Fprintf(&b, "  %s -> %s [label=%s, style=%s, penwidth=%.1f];\n",
			quote(r.Cause.Predicate), quote(r.Effect.Predicate), quote(label), style, 1+math.Log10(float64(max(r.Support, 1))))
	}
	return b.String() + "}\n"
}
