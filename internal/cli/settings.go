package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"ensue/internal/engine"
	"ensue/internal/sys"
	"ensue/stages"
)

// settings returns the default pipeline, under the user's file and flags.
func (a *app) settings() (c stages.Config, err error) {
	if err := c.Read("the default pipeline", a.Pipeline); err != nil {
		return c, err
	}
	if a.config != "" {
		file, err := os.ReadFile(a.config)
		if err != nil {
			return c, err
		}
		if err := c.Read(a.config, file); err != nil {
			return c, err
		}
	}
	if c.Data = cmp.Or(a.data, c.Data); len(a.brokers) > 0 {
		c.Kafka.Brokers = a.brokers
	}
	c.Device = cmp.Or(a.device, c.Device)
	a.device = c.Device
	err = a.source.override(&c.Source)
	a.source.inForce = new(c)
	return c, err
}

// needData fails if the data folder is missing, so that a mistyped one is not taken for empty.
func needData(c stages.Config) error {
	if len(c.Kafka.Brokers) == 0 && !sys.Exists(c.Data) {
		return fmt.Errorf(`there is no data folder %s; "ensue run" makes one, and --data or --brokers names another`, c.Data)
	}
	return nil
}

// modelFlags override the options of the stages that have models.
type modelFlags struct {
	set                  *pflag.FlagSet
	annotator, knowledge string
	rules                []string
	infer                stages.InferOptions
	// lists says that --top is that of infer, and not the command's own.
	lists bool
}

func (m *modelFlags) addAnnotator(set *pflag.FlagSet, name string) {
	m.set = set
	set.StringVar(&m.annotator, name, "", "an annotator's `file`, in place of the bundled one")
}

func (m *modelFlags) addKnowledge(set *pflag.FlagSet) {
	m.set = set
	set.StringVar(&m.knowledge, "knowledge", "", "a base `file` or none, in place of the bundled knowledge")
	set.StringSliceVar(&m.rules, "rules", nil, "`files` of declared rules, or sets that \"ensue kb sets\" lists, besides those of the pipeline file")
}

func (m *modelFlags) addModels(set *pflag.FlagSet) {
	m.addAnnotator(set, "annotator")
	m.addKnowledge(set)
	set.StringVar(&m.infer.Model, "model", "", "the event `models`, in place of those in use: knowsemlm, shem, a name or a file, or two with a comma between")
}

func (m *modelFlags) addLists(set *pflag.FlagSet) {
	m.addModels(set)
	m.lists = true
	set.IntVar(&m.infer.Top, "top", 10, "how many next events, and how many missing ones, to list")
	set.BoolVar(&m.infer.All, "all", false, `list events that the text already has, and those as common as "say"`)
	set.BoolVar(&m.infer.NamePeople, "name-people", false, "allow a person's name in a predicted crime, arrest or death")
}

// settings lays the flags over the app's settings. The flags then hold the
// options in force, for a command that runs no pipeline.
func (m *modelFlags) settings(a *app) (stages.Config, error) {
	c, err := a.settings()
	if err != nil {
		return c, err
	}
	if m.lists && m.infer.Top < 1 {
		return c, errors.New("--top must be at least 1")
	}
	c.Knowledge, c.Rules = cmp.Or(m.knowledge, c.Knowledge), append(c.Rules, m.rules...)
	given := *m
	for _, s := range c.Stages {
		switch o := s.Options.(type) {
		case *stages.PreprocessOptions:
			o.Model = cmp.Or(given.annotator, o.Model)
			m.annotator = o.Model
		case *stages.InferOptions:
			override(m.set, "top", &o.Top, given.infer.Top)
			override(m.set, "all", &o.All, given.infer.All)
			override(m.set, "name-people", &o.NamePeople, given.infer.NamePeople)
			if o.Model, err = a.findModels(c, cmp.Or(given.infer.Model, o.Model)); err != nil {
				return c, err
			}
			m.infer = *o
		}
	}
	return c, nil
}

// findModels puts the path of its file in place of each name of a published model.
func (a *app) findModels(c stages.Config, list string) (_ string, err error) {
	ctx, names := a.command.Context(), strings.Split(list, ",")
	for i, name := range names {
		if err == nil && engine.MayBePublished(name) && needData(c) == nil {
			err = engine.With(ctx, c, func(p *engine.Pipeline) (err error) { names[i], err = p.Models().File(ctx, name); return err })
		}
	}
	return strings.Join(names, ","), err
}

func override[T any](set *pflag.FlagSet, flag string, option *T, value T) {
	if set.Changed(flag) {
		*option = value
	}
}
