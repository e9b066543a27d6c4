package cli

import (
	"cmp"
	"errors"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"ensue/abstract"
	"ensue/infer"
	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/stages"
)

const defaultPipelineName = "the default pipeline"

// statedDefaults returns the settings of the default pipeline file as they are with no environment variable set,
// so that help reads the same everywhere.
func statedDefaults(file []byte) (defaults config.Pipeline) {
	withoutVariables := os.Expand(string(file), func(variable string) string {
		_, fallback, _ := strings.Cut(variable, ":")
		return fallback
	})
	// A mistake in the file is reported when a command reads its settings.
	_ = defaults.Read(defaultPipelineName, []byte(withoutVariables))
	return defaults
}

// settings returns the default pipeline, with the user's file and the shared flags laid over it.
func (a *app) settings() (settings config.Pipeline, err error) {
	if err := settings.Read(defaultPipelineName, a.Pipeline); err != nil {
		return settings, err
	}
	if a.config != "" {
		file, err := os.ReadFile(a.config)
		if err != nil {
			return settings, err
		}
		if err := settings.Read(a.config, file); err != nil {
			return settings, err
		}
	}
	settings.Data = cmp.Or(a.data, settings.Data)
	if len(a.brokers) > 0 {
		settings.Kafka.Brokers = a.brokers
	}
	settings.Device = cmp.Or(a.device, settings.Device)
	a.device = settings.Device
	settings.Glossary = cmp.Or(a.reading.Glossary, settings.Glossary)
	a.reading = abstract.Options{Coder: settings.Coder, Glossary: settings.Glossary}
	if err := a.source.override(&settings.Source); err != nil {
		return settings, err
	}
	a.source.inForce = new(settings)
	return settings, nil
}

// override sets an option to the value of a flag, if the user gave that flag.
func override[T any](set *pflag.FlagSet, flag string, option *T, value T) {
	if set.Changed(flag) {
		*option = value
	}
}

// modelFlags override the options of the stages that have models.
type modelFlags struct {
	set                  *pflag.FlagSet
	annotator, knowledge string
	rules                []string
	infer                stages.InferOptions
	// lists says that --top sets the length of the lists of predictions. Some commands have a --top of their own.
	lists bool
}

func (m *modelFlags) addAnnotator(set *pflag.FlagSet, name string) {
	m.set = set
	set.StringVar(&m.annotator, name, "", "an annotator's `file`, in place of the bundled one")
}

func (m *modelFlags) addKnowledge(set *pflag.FlagSet) {
	m.set = set
	set.StringVar(&m.knowledge, "knowledge", "", "a base `file` or none, in place of the bundled knowledge")
	set.StringSliceVar(&m.rules, "rules", nil,
		"`files` of declared rules, or sets that \"ensue kb sets\" lists, besides those of the pipeline file")
}

func (m *modelFlags) addModels(set *pflag.FlagSet) {
	m.addAnnotator(set, "annotator")
	m.addKnowledge(set)
	set.StringVar(&m.infer.Model, "model", "",
		"the event `models`, in place of those in use: knowsemlm, shem, a name or a file, or two with a comma between")
}

func (m *modelFlags) addLists(set *pflag.FlagSet) {
	m.addModels(set)
	m.lists = true
	set.IntVar(&m.infer.Top, "top", infer.DefaultTop, "how many next events, and how many missing ones, to list")
	set.BoolVar(&m.infer.All, "all", false, `list events that the text already has, and those as common as "say"`)
	set.BoolVar(&m.infer.NamePeople, "name-people", false,
		"allow a person's name in a predicted crime, arrest or death")
}

// settings lays the flags over the app's settings. The flags then hold the
// options in force, for a command that runs no pipeline.
func (m *modelFlags) settings(a *app) (config.Pipeline, error) {
	settings, err := a.settings()
	if err != nil {
		return settings, err
	}
	if m.lists && m.infer.Top < 1 {
		return settings, errors.New("--top must be at least 1")
	}
	settings.Knowledge = cmp.Or(m.knowledge, settings.Knowledge)
	settings.Rules = append(settings.Rules, m.rules...)

	// The loop overwrites the flags, and a second stage of a kind must still see what the user gave.
	given := *m
	for _, stage := range settings.Stages {
		switch o := stage.Options.(type) {
		case *stages.PreprocessOptions:
			o.Model = cmp.Or(given.annotator, o.Model)
			m.annotator = o.Model
		case *stages.InferOptions:
			override(m.set, "top", &o.Top, given.infer.Top)
			override(m.set, "all", &o.All, given.infer.All)
			override(m.set, "name-people", &o.NamePeople, given.infer.NamePeople)
			o.Model, err = a.findModels(settings, cmp.Or(given.infer.Model, o.Model))
			if err != nil {
				return settings, err
			}
			m.infer = *o
		}
	}
	return settings, nil
}

// findModels takes a list of models with commas, and replaces the name of each published model with its file's path.
func (a *app) findModels(settings config.Pipeline, list string) (string, error) {
	ctx := a.command.Context()
	names := strings.Split(list, ",")
	for i, name := range names {
		if !engine.MayBePublished(name) || !hasData(settings) {
			continue
		}
		path, err := a.publishedFile(ctx, settings, name)
		if err != nil {
			return "", err
		}
		names[i] = path
	}
	return strings.Join(names, ","), nil
}
