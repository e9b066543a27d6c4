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
		a.kbStats(&models), a.kbQuery(&models), a.kbExport(&models), a.kbImport(&models), a.kbSets())
	models.addKnowledge(c.PersistentFlags())
	return c
}

// withKnowledge gives f the knowledge base, up with its topic. Before the first
// run it is the base, and there is no pipeline.
func (a *app) withKnowledge(ctx context.Context, models *modelFlags, f func(*mine.Knowledge, *engine.Pipeline) error) error {
	config, err := models.settings(a)
	if err != nil {
		return err
	}
	if err := needData(config); err != nil {
		if a.data != "" {
			a.notef("There is no data folder %s, so this is the base alone.", config.Data)
		}
		k, err := mine.Load(config.Knowledge, config.Rules...)
		if err != nil {
			return err
		}
		return f(k, nil)
	}
	return engine.With(ctx, config, func(p *engine.Pipeline) error {
		k, err := p.Knowledge(ctx)
		if err != nil {
			return err
		}
		return f(k, p)
	})
}

func (a *app) kbStats(models *modelFlags) *cobra.Command {
	return &cobra.Command{Use: "stats", Short: "Count its documents, pairs and rules", Args: cobra.NoArgs, RunE: func(c *cobra.Command, _ []string) error {
		return a.withKnowledge(c.Context(), models, func(k *mine.Knowledge, _ *engine.Pipeline) error {
			s := k.Stats()
			if a.json {
				return a.printJSON(s)
			}
			return a.print(fmt.Sprintf("documents  %d, and %d in the base; besides, %d duplicates and %d set aside\npairs      %d, and %d in the base\nrules      %d: %d mined, %d derived, %d declared\nversion    %s\n",
				s.Documents, s.BaseDocuments, s.Duplicates, s.Skipped, s.Pairs, s.BasePairs, s.Rules, s.Mined, s.Derived, s.Declared, safe.Line(s.Version)))
		})
	}}
}

func (a *app) kbImport(models *modelFlags) *cobra.Command {
	var remove bool
	c := &cobra.Command{
		Use: "import FILE...", Short: "Add the rules of a file, in place of those that it had before", Args: cobra.MinimumNArgs(1),
		Long: `A FILE has a rule a line, such as "X kill * => * arrest X". It may also be - for
standard input, or a set that "ensue kb sets" lists. It is known by its name
without the folder. If any file has a mistake, nothing is imported.`,
		RunE: func(c *cobra.Command, names []string) error {
			config, err := models.settings(a)
			if err != nil {
				return err
			}
			return engine.With(c.Context(), config, func(p *engine.Pipeline) error {
				k, err := p.Knowledge(c.Context())
				if err != nil {
					return err
				}
				files, errs := make([]*schemas.Pairs, len(names)), make([]error, len(names))
				for i, name := range names {
					switch {
					case slices.ContainsFunc(names[:i], func(o string) bool { return mine.RulesID(o) == mine.RulesID(name) }):
						errs[i] = fmt.Errorf("%s would replace another file of its name; rename one", name)
					case remove:
						files[i] = &schemas.Pairs{Header: schemas.Header{ID: mine.RulesID(name), Deleted: true}}
					case name == "-":
						files[i], errs[i] = k.ParseRules(name, a.Stdin)
					default:
						files[i], errs[i] = k.ReadRules(name)
					}
				}
				err = errors.Join(errs...)
				for i := 0; i < len(files) && err == nil; i++ {
					err = a.declare(c.Context(), p, names[i], files[i])
				}
				return err
			})
		},
	}
	c.Flags().BoolVar(&remove, "remove", false, "retract the rules that were imported under these names")
	return c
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
		Use: "sets [NAME]", Short: "List the model-written rule sets that ensue ships, or print one", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			sets := mine.Sets()
			names := slices.Sorted(maps.Keys(sets))
			if len(args) > 0 && sets[args[0]] == "" {
				return fmt.Errorf("there is no set %q; choose from %s", args[0], strings.Join(names, ", "))
			}
			for _, name := range names {
				about, _, _ := strings.Cut(strings.TrimPrefix(sets[name], "# "), "\n")
				switch {
				case err != nil || len(args) > 0 && args[0] != name:
				case a.json:
					err = a.printJSON(map[string]string{"name": name, "about": about, "text": sets[name]})
				case len(args) > 0:
					err = a.print(sets[name])
				default:
					err = a.print(fmt.Sprintf("%-10s %s\n", name, about))
				}
			}
			return err
		},
	}
}
