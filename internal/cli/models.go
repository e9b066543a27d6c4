package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ensue/infer"
	"ensue/internal/engine"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/safe"
	"ensue/internal/sys"
	"ensue/schemas"
)

// A listed is a model as commands print it. One that is published has no card until it is named.
type listed struct {
	Model  string         `json:"model"`
	Kind   string         `json:"kind"`
	Source string         `json:"source"`
	Bytes  int            `json:"bytes"`
	InUse  bool           `json:"in_use"`
	Time   string         `json:"time,omitempty"`
	Trial  *schemas.Trial `json:"trial,omitempty"`
	*bundle.Card
}

func published(m *schemas.Model, inUse bool) listed {
	return listed{Model: m.ID, Kind: m.Kind, Source: schemas.Published, Bytes: m.Bytes, InUse: inUse, Time: m.Time, Trial: m.Trial}
}

func listFile(source string, file []byte, unread error) (listed, error) {
	if unread != nil {
		return listed{}, unread
	}
	b, err := bundle.Decode(file)
	if err != nil {
		return listed{}, fmt.Errorf("%s: %w", source, err)
	}
	return listed{Model: b.Name, Kind: b.Kind, Source: source, Bytes: len(file), Card: &b.Card}, nil
}

func (a *app) modelsCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "models [MODEL...]",
		Short: "Print the cards of models, and list, promote or roll back those of the pipeline",
		Long:  "A MODEL is a file, or a name that list prints.",
		Args:  cobra.ArbitraryArgs,
		RunE: func(c *cobra.Command, names []string) error {
			models, err := a.namedModels(c.Context(), names)
			for i := 0; i < len(models) && err == nil; i++ {
				err = a.showCard(models[i])
			}
			return err
		},
	}
	c.AddCommand(&cobra.Command{
		Use: "list", Short: "List the bundled and the published models, and mark those in use", Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			models, err := a.allModels(c.Context())
			if err != nil {
				return err
			}
			return a.listModels(models)
		},
	}, &cobra.Command{
		Use: "promote MODEL", Short: "Put a model of events in use on every worker, with no trial", Args: cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			return a.changeModels(c.Context(), schemas.Promoted, func(p *engine.Pipeline) (string, error) { return p.Models().Promote(c.Context(), args[0]) })
		},
	}, &cobra.Command{
		Use: "rollback", Short: "Undo the last promotion", Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			return a.changeModels(c.Context(), schemas.RolledBack, func(p *engine.Pipeline) (string, error) { return p.Models().Rollback(c.Context()) })
		},
	})
	return c
}

func (a *app) changeModels(ctx context.Context, action string, change func(*engine.Pipeline) (string, error)) error {
	config, err := a.settings()
	if err != nil {
		return err
	}
	return engine.With(ctx, config, func(p *engine.Pipeline) error {
		name, err := change(p)
		if err != nil {
			return err
		}
		_, inUse, err := p.Models().List(ctx)
		if err != nil {
			return err
		} else if a.json {
			return a.printJSON(map[string]any{"model": name, "action": action, "in_use": inUse})
		}
		return a.print(fmt.Sprintf("%s %s; in use: %s\n", action, name, strings.Join(inUse, ", ")))
	})
}

// allModels returns the bundled ones, and then those of the pipeline, if there is one.
func (a *app) allModels(ctx context.Context) (models []listed, err error) {
	config, err := a.settings()
	others, inUse := []*schemas.Model(nil), infer.Kinds()
	if err == nil && (a.data != "" || needData(config) == nil) {
		err = a.withTopics(ctx, func(p *engine.Pipeline) (err error) { others, inUse, err = p.Models().List(ctx); return err })
	}
	if err != nil {
		return nil, err
	}
	for _, kind := range bundled.Kinds {
		file, err := bundled.File(kind)
		m, err := listFile("bundled", file, err)
		if m.InUse = slices.Contains(inUse, kind) || !slices.Contains(infer.Kinds(), kind); err != nil {
			return nil, err
		}
		models = append(models, m)
	}
	for _, m := range others {
		models = append(models, published(m, slices.Contains(inUse, m.ID)))
	}
	return models, nil
}

func (a *app) namedModels(ctx context.Context, names []string) (models []listed, err error) {
	var all []listed
	if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return !sys.Exists(name) }) {
		if all, err = a.allModels(ctx); err != nil || len(names) == 0 {
			return all, err
		}
	}
	for _, name := range names {
		m, path := listed{}, name
		if i := slices.IndexFunc(all, func(m listed) bool { return m.Model == name || m.Kind == name }); i >= 0 && !sys.Exists(name) {
			m = all[i]
		} else if !sys.Exists(name) {
			return nil, fmt.Errorf(`there is no file or model %s; see "ensue models list"`, name)
		}
		if m.Source == schemas.Published {
			err = a.withTopics(ctx, func(p *engine.Pipeline) (err error) { path, err = p.Models().File(ctx, name); return err })
		}
		if m.Card == nil {
			file, unread := os.ReadFile(path)
			read, err := listFile(name, file, errors.Join(err, unread))
			if m.Card = read.Card; err != nil {
				return nil, err
			} else if m.Model == "" {
				m = read
			}
		}
		models = append(models, m)
	}
	return models, nil
}

func (a *app) listModels(models []listed) error {
	if a.json {
		return printEach(a, models)
	}
	rows := [][]any{{"MODEL", "IN USE", "PUBLISHED", "RECALL@10", "RIVAL'S"}}
	for _, m := range models {
		row := []any{m.Model, map[bool]string{true: "yes"}[m.InUse], m.Source, "", ""}
		if m.Time != "" {
			row[2] = m.Time
		}
		if t := m.Trial; t != nil {
			row[3], row[4] = fmt.Sprintf("%.1f%%", 100*t.Recall), fmt.Sprintf("%.1f%%", 100*t.RivalRecall)
		}
		rows = append(rows, row)
	}
	return a.print(table(rows))
}

func (a *app) showCard(m listed) error {
	if a.json {
		return a.printJSON(m)
	}
	text := safe.Line(fmt.Sprintf("%s  %s, %.1f MB%s", m.Model, m.Source, float64(m.Bytes)/1e6, map[bool]string{true: ", in use"}[m.InUse])) + "\n"
	row := func(name, value string) {
		if value != "" {
			text += fmt.Sprintf("  %-8s %s\n", name, safe.Line(value))
		}
	}
	if row("time", m.Time); m.Trial != nil {
		row("trial", describeTrial(m.Trial))
	}
	if m.Card != nil {
		row("licence", m.Licence)
		row("command", m.Command)
		for _, credit := range m.Data {
			row("data", credit)
		}
		for _, s := range m.Scores {
			row("score", fmt.Sprintf("%s: %.6g", s.Name, float64(int(s.Value*1e4+0.5))/1e4))
		}
	}
	return a.print(text + "\n")
}
