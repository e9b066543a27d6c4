package cli

import (
	"github.com/spf13/cobra"

	"ensue/internal/lang/kinds"
)

func (a *app) kindsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "kinds",
		Short: "List the kinds of news that an event can be, with any that a glossary adds",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if _, err := a.settings(); err != nil {
				return err
			}
			r, err := a.openReader()
			if err != nil {
				return err
			}
			return a.showKinds(r.Kinds())
		},
	}
}

func (a *app) showKinds(list []kinds.Kind) error {
	if !a.json {
		rows := [][]any{{"KIND", "PLOVER", "IS"}}
		for _, k := range list {
			rows = append(rows, []any{k.Name, k.Plover, k.About})
		}
		return a.print(table(rows))
	}
	for _, k := range list {
		listed := struct {
			Kind   string `json:"kind"`
			Plover string `json:"plover,omitempty"`
			About  string `json:"about"`
		}{k.Name, k.Plover, k.About}
		if err := a.printJSON(listed); err != nil {
			return err
		}
	}
	return nil
}
