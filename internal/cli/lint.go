package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"ensue/internal/config"
	"ensue/internal/sys"
	"ensue/mine"
)

type lintOptions struct {
	printDefault, printReference bool
}

func (a *app) lintCommand() *cobra.Command {
	var o lintOptions
	c := &cobra.Command{
		Use:   "lint [FILE...]",
		Short: "Report every mistake in a pipeline file and its rule files, with its line",
		Long:  "With no file, lint checks that of --config, or else pipeline.yaml in this folder, or else the default.",
		RunE:  func(_ *cobra.Command, files []string) error { return a.lint(o, files) },
	}
	c.Flags().BoolVar(&o.printDefault, "default", false, "print the default pipeline file")
	c.Flags().BoolVar(&o.printReference, "reference", false, "print every field and kind of stage, in Markdown")
	return c
}

func (a *app) lint(o lintOptions, files []string) error {
	switch {
	case o.printDefault:
		return a.print(string(a.Pipeline))
	case o.printReference:
		return a.printReference()
	case len(files) == 0 && a.config == "" && sys.Exists("pipeline.yaml"):
		files = []string{"pipeline.yaml"}
	case len(files) == 0:
		files = []string{a.config}
	}
	var errs []error
	for _, file := range files {
		errs = append(errs, a.lintFile(file))
	}
	return errors.Join(errs...)
}

func (a *app) printReference() error {
	reference, err := config.Reference(a.Pipeline)
	if err != nil {
		return err
	}
	return a.print(reference)
}

// lintFile checks a pipeline file as if --config had named it. An empty name stands for the default pipeline.
func (a *app) lintFile(name string) error {
	a.config = name
	settings, err := a.settings()
	if err != nil {
		return err
	}
	if len(settings.Rules) > 0 {
		if _, err := mine.Load(settings.Knowledge, settings.Rules...); err != nil {
			return err
		}
	}
	if name == "" {
		name = "The default pipeline"
	}
	a.notef("%s has no mistakes.", name)
	return nil
}
