package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"ensue/internal/config"
	"ensue/internal/sys"
	"ensue/mine"
)

func (a *app) lintCommand() *cobra.Command {
	var printDefault, reference bool
	c := &cobra.Command{
		Use:   "lint [FILE...]",
		Short: "Report every mistake in a pipeline file and its rule files, with its line",
		Long:  "With no file, lint checks that of --config, or else pipeline.yaml in this folder, or else the default.",
		RunE: func(_ *cobra.Command, files []string) error {
			switch {
			case printDefault:
				return a.print(string(a.Pipeline))
			case reference:
				reference, err := config.Reference(a.Pipeline)
				if err != nil {
					return err
				}
				return a.print(reference)
			case len(files) == 0 && a.config == "" && sys.Exists("pipeline.yaml"):
				files = []string{"pipeline.yaml"}
			case len(files) == 0:
				files = []string{a.config}
			}
			var errs []error
			for _, a.config = range files {
				c, err := a.settings()
				if err == nil && len(c.Rules) > 0 {
					_, err = mine.Load(c.Knowledge, c.Rules...)
				}
				if err != nil {
					errs = append(errs, err)
				} else if a.config == "" {
					a.notef("The default pipeline has no mistakes.")
				} else {
					a.notef("%s has no mistakes.", a.config)
				}
			}
			return errors.Join(errs...)
		},
	}
	c.Flags().BoolVar(&printDefault, "default", false, "print the default pipeline file")
	c.Flags().BoolVar(&reference, "reference", false, "print every field and kind of stage, in Markdown")
	return c
}
