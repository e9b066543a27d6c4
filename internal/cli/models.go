package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ensue/internal/engine"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/sys"
	"ensue/schemas"
)

func (a *app) modelsCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "models [MODEL...]",
		Short: "Print the cards of models, and list, promote or roll back those of the pipeline",
		Long:  "A MODEL is a file, or a name that list prints.",
		Args:  cobra.ArbitraryArgs,
		RunE:  func(c *cobra.Command, names []string) error { return a.showCards(c.Context(), names) },
	}
	c.AddCommand(&cobra.Command{
		Use:   "list",
		Short: "List the bundled and the published models, and mark those in use",
		Args:  cobra.NoArgs,
		RunE:  func(c *cobra.Command, _ []string) error { return a.listModels(c.Context()) },
	})
	c.AddCommand(&cobra.Command{
		Use:   "promote MODEL",
		Short: "Put a model of events or a rate model in use on every worker, with no trial",
		Args:  cobra.ExactArgs(1),
		RunE:  func(c *cobra.Command, args []string) error { return a.promoteModel(c.Context(), args[0]) },
	})
	c.AddCommand(&cobra.Command{
		Use:   "rollback",
		Short: "Undo the last promotion",
		Args:  cobra.NoArgs,
		RunE:  func(c *cobra.Command, _ []string) error { return a.rollBackModel(c.Context()) },
	})
	return c
}

func (a *app) showCards(ctx context.Context, names []string) error {
	models, err := a.namedModels(ctx, names)
	if err != nil {
		return err
	}
	return printItems(a, models, describeCard)
}

func (a *app) listModels(ctx context.Context) error {
	models, err := a.allModels(ctx)
	if err != nil {
		return err
	}
	if a.json {
		return printEach(a, models)
	}
	return a.print(modelTable(models))
}

func (a *app) promoteModel(ctx context.Context, model string) error {
	return a.changeModels(ctx, schemas.Promoted, func(m engine.Models) (string, error) { return m.Promote(ctx, model) })
}

func (a *app) rollBackModel(ctx context.Context) error {
	return a.changeModels(ctx, schemas.RolledBack, func(m engine.Models) (string, error) { return m.Rollback(ctx) })
}

// changeModels makes a change that returns the name of a model, and then prints which models are in use.
func (a *app) changeModels(ctx context.Context, action string, change func(engine.Models) (string, error)) error {
	settings, err := a.settings()
	if err != nil {
		return err
	}
	return a.writePipeline(ctx, settings, func(p *engine.Pipeline) error {
		name, err := change(p.Models())
		if err != nil {
			return err
		}
		_, inUse, err := p.Models().List(ctx)
		if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(map[string]any{"model": name, "action": action, "in_use": inUse})
		}
		return a.print(fmt.Sprintf("%s %s; in use: %s\n", action, name, strings.Join(inUse, ", ")))
	})
}

// A modelEntry is a model as commands print it. A published model has no card unless the user names it, because
// the card is in the model's file.
type modelEntry struct {
	Model  string         `json:"model"`
	Kind   string         `json:"kind"`
	Source string         `json:"source"`
	Bytes  int            `json:"bytes"`
	InUse  bool           `json:"in_use"`
	Time   string         `json:"time,omitempty"`
	Trial  *schemas.Trial `json:"trial,omitempty"`
	*bundle.Card
}

func publishedEntry(m *schemas.Model, inUse bool) modelEntry {
	return modelEntry{
		Model:  m.ID,
		Kind:   m.Kind,
		Source: schemas.Published,
		Bytes:  m.Bytes,
		InUse:  inUse,
		Time:   m.Time,
		Trial:  m.Trial,
	}
}

// decodeEntry describes the content of a model's file. Source says where the content came from.
func decodeEntry(source string, file []byte) (modelEntry, error) {
	b, err := bundle.Decode(file)
	if err != nil {
		return modelEntry{}, fmt.Errorf("%s: %w", source, err)
	}
	return modelEntry{Model: b.Name, Kind: b.Kind, Source: source, Bytes: len(file), Card: &b.Card}, nil
}

func readEntry(source, path string) (modelEntry, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return modelEntry{}, err
	}
	return decodeEntry(source, file)
}

// allModels returns the bundled models, and then the published models if there is a pipeline.
func (a *app) allModels(ctx context.Context) ([]modelEntry, error) {
	published, inUse, err := a.publishedModels(ctx)
	if err != nil {
		return nil, err
	}
	var models []modelEntry
	for _, kind := range bundled.Kinds {
		file, err := bundled.File(kind)
		if err != nil {
			return nil, err
		}
		m, err := decodeEntry("bundled", file)
		if err != nil {
			return nil, err
		}
		replaceable := slices.Contains(engine.PromotedKinds(), kind)
		m.InUse = !replaceable || slices.Contains(inUse, kind)
		models = append(models, m)
	}
	for _, m := range published {
		models = append(models, publishedEntry(m, slices.Contains(inUse, m.ID)))
	}
	return models, nil
}

// publishedModels returns a pipeline's own models, and the names of those in use that a promotion can replace.
// The default data folder need not exist, but a folder that the user named must.
func (a *app) publishedModels(ctx context.Context) (models []*schemas.Model, inUse []string, err error) {
	settings, err := a.settings()
	if err != nil {
		return nil, nil, err
	}
	if a.data == "" && !hasData(settings) {
		return nil, engine.PromotedKinds(), nil
	}
	if err := needData(settings); err != nil {
		return nil, nil, err
	}
	err = a.readPipeline(ctx, settings, func(p *engine.Pipeline) (err error) {
		models, inUse, err = p.Models().List(ctx)
		return err
	})
	return models, inUse, err
}

// namedModels returns the models that some files, names or kinds stand for, or all models if there are no names.
func (a *app) namedModels(ctx context.Context, names []string) (models []modelEntry, err error) {
	if len(names) == 0 {
		return a.allModels(ctx)
	}
	// Files alone are described without opening a pipeline.
	var known []modelEntry
	if slices.ContainsFunc(names, func(name string) bool { return !sys.Exists(name) }) {
		known, err = a.allModels(ctx)
		if err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		m, err := a.namedModel(ctx, name, known)
		if err != nil {
			return nil, err
		}
		models = append(models, m)
	}
	return models, nil
}

// namedModel returns a model with its card. A file wins over a known model of the same name.
func (a *app) namedModel(ctx context.Context, name string, known []modelEntry) (modelEntry, error) {
	if sys.Exists(name) {
		return readEntry(name, name)
	}
	i := slices.IndexFunc(known, func(m modelEntry) bool { return m.Model == name || m.Kind == name })
	if i < 0 {
		return modelEntry{}, fmt.Errorf(`there is no file or model %s; see "ensue models list"`, name)
	}
	m := known[i]
	if m.Source != schemas.Published {
		return m, nil
	}
	card, err := a.publishedCard(ctx, name)
	m.Card = card
	return m, err
}

func (a *app) publishedCard(ctx context.Context, name string) (*bundle.Card, error) {
	settings, err := a.existingSettings()
	if err != nil {
		return nil, err
	}
	path, err := a.publishedFile(ctx, settings, name)
	if err != nil {
		return nil, err
	}
	m, err := readEntry(name, path)
	return m.Card, err
}
