package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/engine"
	"ensue/internal/safe"
	"ensue/mine"
	"ensue/schemas"
)

func (a *app) kbCommand() *cobra.Command {
	var models modelFlags
	c := group("kb", "Look into the knowledge base, and add rules to it",
		a.kbStats(&models), a.kbQuery(&models), a.kbAfter(), a.kbExport(&models), a.kbImport(&models), a.kbSets())
	models.addKnowledge(c.PersistentFlags())
	return c
}

// withKnowledge gives use the knowledge base, once that has caught up with its topic.
// Before the first run there is only the base, and the pipeline that use gets is nil.
func (a *app) withKnowledge(
	ctx context.Context, models *modelFlags, use func(*mine.Knowledge, *engine.Pipeline) error,
) error {
	settings, err := models.settings(a)
	if err != nil {
		return err
	}
	if !hasData(settings) {
		if a.data != "" {
			a.notef("There is no data folder %s, so this is the base alone.", settings.Data)
		}
		k, err := mine.Load(settings.Knowledge, settings.Rules...)
		if err != nil {
			return err
		}
		return use(k, nil)
	}
	return a.readPipeline(ctx, settings, func(p *engine.Pipeline) error {
		k, err := p.Knowledge(ctx)
		if err != nil {
			return err
		}
		return use(k, p)
	})
}

func (a *app) kbStats(models *modelFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "stats",
		Short: "Count its documents, pairs and rules",
		Args:  cobra.NoArgs,
		RunE:  func(c *cobra.Command, _ []string) error { return a.withKnowledge(c.Context(), models, a.showStats) },
	}
}

func (a *app) showStats(k *mine.Knowledge, _ *engine.Pipeline) error {
	s := k.Stats()
	if a.json {
		return a.printJSON(s)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "documents  %d, and %d in the base; besides, %d duplicates and %d set aside\n",
		s.Documents, s.BaseDocuments, s.Duplicates, s.Skipped)
	fmt.Fprintf(&b, "pairs      %d, and %d in the base\n", s.Pairs, s.BasePairs)
	fmt.Fprintf(&b, "rules      %d: %d mined, %d derived, %d declared\n", s.Rules, s.Mined, s.Derived, s.Declared)
	fmt.Fprintf(&b, "version    %s\n", safe.Line(s.Version))
	return a.print(b.String())
}

type importOptions struct {
	models *modelFlags
	remove bool
}

func (a *app) kbImport(models *modelFlags) *cobra.Command {
	o := importOptions{models: models}
	c := &cobra.Command{
		Use:   "import FILE...",
		Short: "Add the rules of a file, in place of those that it had before",
		Long: `A FILE has a rule a line, such as "X kill * => * arrest X". It may also be - for
standard input, or a set that "ensue kb sets" lists. It is known by its name
without the folder. If any file has a mistake, nothing is imported.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(c *cobra.Command, names []string) error { return a.importRules(c.Context(), o, names) },
	}
	c.Flags().BoolVar(&o.remove, "remove", false, "retract the rules that were imported under these names")
	return c
}

func (a *app) importRules(ctx context.Context, o importOptions, names []string) error {
	settings, err := o.models.settings(a)
	if err != nil {
		return err
	}
	return a.writePipeline(ctx, settings, func(p *engine.Pipeline) error {
		k, err := p.Knowledge(ctx)
		if err != nil {
			return err
		}
		files, err := a.readRuleFiles(k, names, o.remove)
		if err != nil {
			return err
		}
		for i, file := range files {
			if err := a.declare(ctx, p, names[i], file); err != nil {
				return err
			}
		}
		return nil
	})
}

// readRuleFiles returns a record for each file: its rules, or its retraction if remove is set.
// The error tells of the mistakes in all the files.
func (a *app) readRuleFiles(k *mine.Knowledge, names []string, remove bool) ([]*schemas.Pairs, error) {
	files := make([]*schemas.Pairs, len(names))
	errs := make([]error, len(names))
	seen := map[string]bool{}
	for i, name := range names {
		id := mine.RulesID(name)
		switch {
		case seen[id]:
			errs[i] = fmt.Errorf("%s would replace another file of its name; rename one", name)
		case remove:
			files[i] = &schemas.Pairs{Header: schemas.Header{ID: id, Deleted: true}}
		case name == "-":
			files[i], errs[i] = k.ParseRules(name, a.Stdin)
		default:
			files[i], errs[i] = k.ReadRules(name)
		}
		seen[id] = true
	}
	return files, errors.Join(errs...)
}

func (a *app) declare(ctx context.Context, p *engine.Pipeline, name string, file *schemas.Pairs) error {
	if err := p.Declare(ctx, file); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if a.json {
		return a.printJSON(map[string]any{"file": name, "rules": len(file.Rules)})
	}
	return a.print(fmt.Sprintf("%s: %d rules in force\n", safe.Line(name), len(file.Rules)))
}

func (a *app) kbSets() *cobra.Command {
	return &cobra.Command{
		Use:   "sets [NAME]",
		Short: "List the model-written rule sets that ensue ships, or print one",
		Args:  cobra.MaximumNArgs(1),
		RunE:  func(_ *cobra.Command, args []string) error { return a.showRuleSets(args) },
	}
}

// A ruleSet is a bundled set of rules, as it is printed.
type ruleSet struct {
	// About is the comment on the first line of Text.
	About string `json:"about"`
	Name  string `json:"name"`
	Text  string `json:"text"`
}

func newRuleSet(name, text string) ruleSet {
	about, _, _ := strings.Cut(strings.TrimPrefix(text, "# "), "\n")
	return ruleSet{About: about, Name: name, Text: text}
}

// showRuleSets prints the set that an argument names, or else lists all the sets.
func (a *app) showRuleSets(args []string) error {
	texts := mine.Sets()
	names := slices.Sorted(maps.Keys(texts))
	if len(args) == 0 {
		var sets []ruleSet
		for _, name := range names {
			sets = append(sets, newRuleSet(name, texts[name]))
		}
		return printItems(a, sets, func(s ruleSet) string { return fmt.Sprintf("%-10s %s\n", s.Name, s.About) })
	}
	name := args[0]
	if texts[name] == "" {
		return fmt.Errorf("there is no set %q; choose from %s", name, strings.Join(names, ", "))
	}
	if a.json {
		return a.printJSON(newRuleSet(name, texts[name]))
	}
	return a.print(texts[name])
}
