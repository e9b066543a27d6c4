// Package config reads the pipeline file: it decodes it, fills in defaults, and reports every mistake with its line.
//
// A Pipeline that Read has accepted is whole: each stage has a known kind, reads a topic that holds its type of
// record, and is in no loop. The engine relies on that and checks none of it again.
//
// Each default is stated once: in pipeline.yaml, in the Defaults of a kind, or in defaults.go. Reference reads
// them from there.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

// version is the newest format of the file that this build reads.
const version = 1

// A Pipeline is the content of a pipeline file.
type Pipeline struct {
	Version   int           `yaml:"version" min:"1" doc:"The format of the file."`
	Data      string        `yaml:"data" doc:"The folder for the embedded log and the knowledge base."`
	Knowledge string        `yaml:"knowledge" doc:"The base that the knowledge starts from: a file from ensue train knowledge, or none. Empty is the bundled base."`
	Rules     []string      `yaml:"rules" doc:"Files of declared rules, or sets that ensue kb sets lists, as a list or with commas."`
	Glossary  string        `yaml:"glossary" doc:"A file of your own kinds, actors and places."`
	Coder     string        `yaml:"coder" doc:"A file from ensue train coder. Empty is the bundled model."`
	Device    string        `yaml:"device" doc:"Where the models run: cpu, cuda, or auto, which takes a GPU if one works."`
	Kafka     Kafka         `yaml:"kafka" doc:"Where the topics are, if not in the embedded log."`
	Retention time.Duration `yaml:"retention" doc:"How long a topic keeps a record that can be made again, such as an annotation. Zero is for ever."`
	Keep      time.Duration `yaml:"keep" doc:"How long documents, events, threads, predictions and dead letters are kept. Zero is for ever, as it always is for pairs and models."`
	Topics    []Topic       `yaml:"topics" doc:"Topics with settings of their own."`
	Source    Source        `yaml:"source" doc:"What is read, and how."`
	Stages    []Stage       `yaml:"stages" doc:"The stages. A file that lists any replaces them all."`
	Sinks     []Sink        `yaml:"sinks" doc:"Files and webhooks that predictions are sent to."`
	Train     Train         `yaml:"train" doc:"When to retrain, and how."`

	// backfill is true of the copy that ForBackfill makes.
	backfill bool
}

// FeedsFolder returns the folder that keeps the state of each feed.
func (c *Pipeline) FeedsFolder() string { return filepath.Join(c.Data, "feeds") }

// OnKafka reports whether the topics are on Kafka, and not in the embedded log.
func (c *Pipeline) OnKafka() bool { return len(c.Kafka.Brokers) > 0 }

// Read lays a pipeline file over the settings that c already has. In a value, ${NAME} and
// ${NAME:default} stand for an environment variable, and $$ for a dollar sign.
//
// The error has a line for each mistake, which starts with the file's name and the mistake's line.
func (c *Pipeline) Read(name string, file []byte) error {
	return c.read(name, file, os.LookupEnv)
}

func (c *Pipeline) read(name string, file []byte, lookup func(string) (string, bool)) error {
	var documents []yaml.Node
	err := yaml.Load(file, &documents, yaml.WithAllDocuments())
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		return fmt.Errorf("%s:%d: not YAML: %s", name, max(syntax.Mark.Line, 1), syntax.Message)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}

	d := &decoder{findings: findings{lines: map[any]int{}}, lookup: lookup}
	for i, root := range documents {
		switch {
		case len(root.Content) == 0:
		case i == 0:
			d.decode(root.Content[0], reflect.ValueOf(c).Elem(), "the file")
		case root.Content[0].ShortTag() != "!!null":
			d.fail(root.Line, "a second YAML document starts here; remove the --- line")
		}
	}
	// The other mistakes of a newer file are likely to be no mistakes at all.
	if c.Version > version {
		return fmt.Errorf("%s:%d: the file has format %d and this ensue reads up to %d; upgrade ensue",
			name, d.lines[&c.Version], c.Version, version)
	}
	c.lint(&d.findings)
	return d.report(name)
}

// ReadOptions returns a pointer to the options of a kind, with some YAML laid over the defaults and checked.
func ReadOptions(kind, text string) (any, error) {
	k := KindOf(kind)
	if k == nil {
		return nil, fmt.Errorf("there is no kind %q; %s", kind, OneOf(listedKinds()))
	}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return nil, err
	}
	options := k.Options()
	d := &decoder{findings: findings{lines: map[any]int{}}, lookup: os.LookupEnv}
	if len(root.Content) > 0 {
		d.decode(root.Content[0], reflect.ValueOf(options).Elem(), "the kind "+kind)
	}
	checkOptions(&d.findings, 1, options)
	return options, d.report("options")
}

// A mistake is one fault in a pipeline file.
type mistake struct {
	line int
	text string
}

// findings gathers the mistakes of one file.
type findings struct {
	mistakes []mistake
	// lines has the line of each value that the file set, keyed by a pointer to the value.
	lines map[any]int
}

func (f *findings) fail(line int, format string, args ...any) {
	f.mistakes = append(f.mistakes, mistake{line, fmt.Sprintf(format, args...)})
}

// lineOf returns the line of the first of some values that the file set.
func (f *findings) lineOf(values ...any) int {
	for _, value := range values {
		if line := f.lines[value]; line > 0 {
			return line
		}
	}
	return 0
}

// report returns an error with the mistakes in the order of their lines, or nil if there are none.
func (f *findings) report(name string) error {
	slices.SortStableFunc(f.mistakes, func(a, b mistake) int { return cmp.Compare(a.line, b.line) })
	var errs []error
	for _, m := range f.mistakes {
		errs = append(errs, fmt.Errorf("%s:%d: %s", name, max(m.line, 1), m.text))
	}
	return errors.Join(errs...)
}

// OneOf ends a message about an unknown name by listing the names that are known.
func OneOf(names []string) string {
	if len(names) == 0 {
		return "there are none"
	}
	return "choose from " + strings.Join(slices.Sorted(slices.Values(names)), ", ")
}
