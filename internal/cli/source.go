package cli

import (
	"cmp"
	"errors"
	"reflect"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ensue/internal/config"
	"ensue/internal/ingest"
	"ensue/internal/ingest/web"
)

// sourceFlags has a flag for each field of the pipeline file's source.
type sourceFlags struct {
	set   *pflag.FlagSet
	given config.Source
	// inForce is set once the settings are read.
	inForce *config.Pipeline
}

func newSourceFlags() *sourceFlags {
	s := &sourceFlags{set: pflag.NewFlagSet("", pflag.ContinueOnError)}
	for field, value := range reflect.ValueOf(&s.given).Elem().Fields() {
		switch target := value.Addr().Interface().(type) {
		case *string:
			s.set.StringVar(target, flagName(field), "", flagHelp(field))
		case *bool:
			s.set.BoolVar(target, flagName(field), false, flagHelp(field))
		case *time.Duration:
			s.set.DurationVar(target, flagName(field), 0, flagHelp(field))
		}
	}
	return s
}

func flagName(field reflect.StructField) string {
	return strings.ReplaceAll(field.Tag.Get("yaml"), "_", "-")
}

// flagHelp turns the sentence that documents a field into a phrase.
func flagHelp(field reflect.StructField) string {
	doc := strings.TrimSuffix(field.Tag.Get("doc"), ".")
	return strings.ToLower(doc[:1]) + doc[1:]
}

// addTo gives the flags to each command under c that takes an INPUT.
func (s *sourceFlags) addTo(c *cobra.Command) {
	if strings.Contains(c.Use, "INPUT") {
		c.Flags().AddFlagSet(s.set)
	}
	for _, sub := range c.Commands() {
		s.addTo(sub)
	}
}

// override lays the flags that the user gave over the section "source" of the pipeline file.
func (s *sourceFlags) override(section *config.Source) error {
	for field, value := range reflect.ValueOf(s.given).Fields() {
		if s.set.Changed(flagName(field)) {
			reflect.ValueOf(section).Elem().FieldByIndex(field.Index).Set(value)
		}
	}
	if section.Poll == 0 {
		return errors.New("poll cannot be zero; give a time such as 5m")
	}
	return section.Check()
}

func (a *app) sourceOptions() (ingest.Options, error) {
	if a.source.inForce == nil {
		if _, err := a.settings(); err != nil {
			return ingest.Options{}, err
		}
	}
	settings := a.source.inForce
	source := settings.Source
	// No request may go without a limit.
	timeout := cmp.Or(source.Timeout, a.defaults.Source.Timeout)
	return ingest.Options{
		Options:  source.InputOptions(),
		Web:      web.Options{Timeout: timeout, HostDelay: source.HostDelay, AllowPrivate: source.AllowPrivate},
		Stdin:    a.Stdin,
		Poll:     source.Poll,
		Articles: source.Articles,
		Own:      writtenPaths(settings),
	}, nil
}

// writtenPaths returns the folder and the files that a pipeline writes, which it must not read back as news.
func writtenPaths(settings *config.Pipeline) []string {
	paths := []string{settings.Data}
	for _, sink := range settings.Sinks {
		// A sink has at most one of the two files.
		paths = append(paths, sink.JSONL+sink.CSV)
	}
	return paths
}

// openInput opens the named inputs, or standard input if there are none. Each change adjusts the options first.
func (a *app) openInput(names []string, changes ...func(*ingest.Options)) (*ingest.Reader, error) {
	if len(names) == 0 {
		if isTerminal(a.Stdin) {
			return nil, errors.New("name a file, a folder or a feed to read, or - to type the text")
		}
		names = []string{"-"}
	}
	o, err := a.sourceOptions()
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		change(&o)
	}
	return ingest.Open(names, o)
}
