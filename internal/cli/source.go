package cli

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ensue/internal/config"
	"ensue/internal/ingest"
	"ensue/internal/ingest/web"
	"ensue/internal/safe"
	"ensue/stages"
)

// sourceFlags has a flag for each field of the pipeline file's source.
type sourceFlags struct {
	set   *pflag.FlagSet
	given config.Source
	// inForce is set once the settings are read.
	inForce *stages.Config
}

func flagName(f reflect.StructField) string { return strings.ReplaceAll(f.Tag.Get("yaml"), "_", "-") }

func newSourceFlags() *sourceFlags {
	s := &sourceFlags{set: pflag.NewFlagSet("", pflag.ContinueOnError)}
	for f, v := range reflect.ValueOf(&s.given).Elem().Fields() {
		doc := strings.TrimSuffix(f.Tag.Get("doc"), ".")
		doc = strings.ToLower(doc[:1]) + doc[1:]
		switch p := v.Addr().Interface().(type) {
		case *string:
			s.set.StringVar(p, flagName(f), "", doc)
		case *bool:
			s.set.BoolVar(p, flagName(f), false, doc)
		case *time.Duration:
			s.set.DurationVar(p, flagName(f), 0, doc)
		}
	}
	return s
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

func (s *sourceFlags) override(c *config.Source) error {
	for f, v := range reflect.ValueOf(s.given).Fields() {
		if s.set.Changed(flagName(f)) {
			reflect.ValueOf(c).Elem().FieldByIndex(f.Index).Set(v)
		}
	}
	if c.Poll == 0 {
		return errors.New("poll cannot be zero; give a time such as 5m")
	}
	return c.Check()
}

func (a *app) sourceOptions() (ingest.Options, error) {
	if a.source.inForce == nil {
		if _, err := a.settings(); err != nil {
			return ingest.Options{}, err
		}
	}
	c, own := a.source.inForce.Source, []string{a.source.inForce.Data}
	for _, sink := range a.source.inForce.Sinks {
		own = append(own, sink.JSONL+sink.CSV)
	}
	return ingest.Options{
		Options: c.InputOptions(),
		Web:     web.Options{Timeout: c.Timeout, HostDelay: c.HostDelay, AllowPrivate: c.AllowPrivate},
		Stdin:   a.Stdin, Poll: c.Poll, Articles: c.Articles, Own: own,
	}, nil
}

// openInput opens the named inputs, or standard input if there are none. A change may adjust how.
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

func (a *app) feedsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "feeds",
		Short: "Show the last success and the last error of each address that run has read",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			config, err := a.settings()
			if config.Kafka.Brokers = nil; err != nil {
				return err
			} else if err := needData(config); err != nil {
				return err
			}
			statuses, bad := ingest.Statuses(config.FeedsFolder())
			if len(statuses) == 0 && bad == nil {
				a.notef(`No address has been read into %s. "ensue run --follow ADDRESS" follows a feed.`, config.Data)
			}
			for _, s := range statuses {
				if a.json {
					err = a.printJSON(s)
				} else {
					err = a.print(describeFeed(s))
				}
				if err != nil {
					return err
				}
			}
			return bad
		},
	}
}

func describeFeed(s ingest.Status) string {
	when := func(t time.Time) string {
		if t.IsZero() {
			return "never"
		}
		return t.Local().Format(time.DateTime)
	}
	state := "ok"
	if s.Failures > 0 {
		state = fmt.Sprintf("FAILING, %d in a row", s.Failures)
	}
	text := fmt.Sprintf("%s  %s\n  last success  %s, %d items; %d sent in all\n", safe.Line(s.Address), state, when(s.LastSuccess), s.Items, s.Sent)
	if s.LastError != "" {
		text += fmt.Sprintf("  last error    %s, %s\n", when(s.LastFailure), safe.Line(s.LastError))
	}
	if s.NextPoll.After(time.Now()) {
		text += fmt.Sprintf("  next poll     %s\n", when(s.NextPoll))
	}
	return text
}
