package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/safe"
)

func (a *app) modelsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "models [FILE...]",
		Short: "Print the cards of the bundled models, or of model files",
		RunE: func(_ *cobra.Command, paths []string) error {
			read, source := os.ReadFile, ""
			if len(paths) == 0 {
				read, source, paths = bundled.File, "bundled", bundled.Kinds
			}
			for _, path := range paths {
				file, err := read(path)
				if err == nil {
					err = a.showCard(cmp.Or(source, path), file)
				}
				if err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func (a *app) showCard(source string, file []byte) error {
	b, err := bundle.Decode(file)
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	if a.json {
		return a.printJSON(struct {
			Model  string `json:"model"`
			Kind   string `json:"kind"`
			Source string `json:"source"`
			Bytes  int    `json:"bytes"`
			bundle.Card
		}{b.Name, b.Kind, source, len(file), b.Card})
	}
	text := safe.Line(fmt.Sprintf("%s  %s, %.1f MB", b.Name, source, float64(len(file))/1e6)) + "\n"
	row := func(name, value string) {
		if value != "" {
			text += fmt.Sprintf("  %-8s %s\n", name, safe.Line(value))
		}
	}
	row("licence", b.Card.Licence)
	row("command", b.Card.Command)
	for _, credit := range b.Card.Data {
		row("data", credit)
	}
	for _, s := range b.Card.Scores {
		row("score", fmt.Sprintf("%s: %.6g", s.Name, float64(int(s.Value*1e4+0.5))/1e4))
	}
	return a.print(text + "\n")
}
