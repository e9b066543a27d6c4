package cli

import (
	"context"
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
		Use:   "export",
		Short: "Print every rule, sorted",
		Long:  `"ensue kb import" reads the formats text and json.`,
		Args:  cobra.NoArgs,
		RunE:  func(c *cobra.Command, _ []string) error { return a.exportKnowledge(c.Context(), models, format) },
	}
	addRuleFormat(c, &format)
	return c
}

func (a *app) exportKnowledge(ctx context.Context, models *modelFlags, formatFlag string) error {
	format, err := a.ruleFormat(formatFlag)
	if err != nil {
		return err
	}
	return a.withKnowledge(ctx, models, func(k *mine.Knowledge, _ *engine.Pipeline) error {
		rules := k.Rules()
		noEvidence := make([][]mine.Evidence, len(rules))
		return a.exportRules(format, rules, noEvidence)
	})
}

func addRuleFormat(c *cobra.Command, format *string) {
	c.Flags().StringVar(format, "format", "text", "text, json, csv, or dot for Graphviz")
}

// ruleFormat returns the format that --format and --json ask for together.
func (a *app) ruleFormat(format string) (string, error) {
	if format == "graphviz" {
		format = "dot"
	}
	switch {
	case !slices.Contains([]string{"text", "json", "csv", "dot"}, format):
		return "", fmt.Errorf("there is no format %q; choose text, json, csv or dot", format)
	case !a.json:
		return format, nil
	case format == "text" || format == "json":
		return "json", nil
	}
	return "", fmt.Errorf("choose one of --json and --format %s", format)
}

// An exportedRule is a rule as JSON shows it.
type exportedRule struct {
	*schemas.Rule
	Text      string          `json:"text"`
	Sentences []mine.Evidence `json:"sentences,omitempty"`
}

// exportRules prints some rules. Evidence has an item for each rule, and only JSON shows it.
func (a *app) exportRules(format string, rules []*schemas.Rule, evidence [][]mine.Evidence) error {
	switch format {
	case "csv":
		return a.print(rulesCSV(rules))
	case "dot":
		return a.print(rulesDot(rules))
	}
	for i, r := range rules {
		if err := a.exportRule(format, r, evidence[i]); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) exportRule(format string, r *schemas.Rule, evidence []mine.Evidence) error {
	if format == "json" {
		return a.printJSON(exportedRule{Rule: r, Text: mine.Gloss(r), Sentences: evidence})
	}
	return a.print(safeLinef("%s  # %s", mine.Format(r), provenance(r)))
}

// provenance says where a rule comes from.
func provenance(r *schemas.Rule) string {
	if r.Source == schemas.Declared {
		return "declared at " + r.Origin
	}
	firstFew := func(words []string) string { return strings.Join(atMost(words, 3), ", ") }
	support := fmt.Sprintf("%4d sentences, %s", r.Support, r.Source)
	switch {
	case len(r.Via) > 0:
		return support + " through " + firstFew(r.Via)
	case len(r.Like) > 0:
		return support + " from " + firstFew(r.Like)
	}
	return support + ": " + firstFew(r.Connectives)
}

var ruleColumns = []string{
	"cause", "effect", "cause_pattern", "effect_pattern", "shared", "source",
	"support", "reverse", "connectives", "via", "like", "origin",
}

func rulesCSV(rules []*schemas.Rule) string {
	rows := [][]string{ruleColumns}
	for _, r := range rules {
		rows = append(rows, ruleCells(r))
	}
	var b strings.Builder
	// Writing to memory cannot fail.
	_ = csv.NewWriter(&b).WriteAll(rows)
	return b.String()
}

// ruleCells returns a cell for each of ruleColumns.
func ruleCells(r *schemas.Rule) []string {
	var shared []string
	for _, s := range r.Shared {
		shared = append(shared, s.Cause+" is "+s.Effect)
	}
	cells := []string{
		lexicon.Gloss(r.Cause.Predicate),
		lexicon.Gloss(r.Effect.Predicate),
		r.Cause.String(),
		r.Effect.String(),
		strings.Join(shared, "; "),
		r.Source,
		strconv.Itoa(r.Support),
		strconv.Itoa(r.Reverse),
		strings.Join(r.Connectives, "; "),
		strings.Join(r.Via, "; "),
		strings.Join(r.Like, "; "),
		r.Origin,
	}
	for i, cell := range cells {
		cells[i] = safe.Cell(cell)
	}
	return cells
}

func rulesDot(rules []*schemas.Rule) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	quote := func(text string) string { return `"` + escape.Replace(safe.Line(text)) + `"` }
	var b strings.Builder
	b.WriteString("digraph rules {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n")
	for _, r := range rules {
		style := "solid"
		label := strconv.Itoa(r.Support)
		switch r.Source {
		case schemas.Derived:
			style = "dashed"
		case schemas.Declared:
			style = "bold"
			label = r.Source
		}
		width := 1 + math.Log10(float64(max(r.Support, 1)))
		fmt.Fprintf(&b, "  %s -> %s [label=%s, style=%s, penwidth=%.1f];\n",
			quote(r.Cause.Predicate), quote(r.Effect.Predicate), quote(label), style, width)
	}
	return b.String() + "}\n"
}
