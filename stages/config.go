package stages

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

const configVersion = 1

// A Config is the content of a pipeline file.
type Config struct {
	Version   int           `yaml:"version" min:"1" doc:"The format of the file, which is 1."`
	Data      string        `yaml:"data" doc:"The folder for the embedded log and the knowledge base."`
	Knowledge string        `yaml:"knowledge" doc:"The base that the knowledge starts from: a file from ensue train knowledge, or none. Empty is the bundled base."`
	Rules     []string      `yaml:"rules" doc:"Files of declared rules, or sets that ensue kb sets lists, as a list or with commas."`
	Device    string        `yaml:"device" doc:"Where the models run: cpu, cuda, or auto, which takes a GPU if one works. Empty is auto."`
	Kafka     KafkaConfig   `yaml:"kafka" doc:"Where the topics are, if not in the embedded log."`
	Retention time.Duration `yaml:"retention" doc:"How long a topic keeps a record. Zero is for ever, as it always is for pairs and models. On Kafka it is set when a topic is made."`
	Topics    []TopicConfig `yaml:"topics" doc:"Topics with settings of their own."`
	Source    SourceConfig  `yaml:"source" doc:"What is read, and how."`
	Stages    []StageConfig `yaml:"stages" doc:"The stages. A file that lists any replaces them all."`
	Sinks     []SinkConfig  `yaml:"sinks" doc:"Files and webhooks that predictions are sent to."`
	Train     TrainConfig   `yaml:"train" doc:"When to retrain, and how."`
	// backfill is set in the config of a replay.
	backfill bool
}

// FeedsFolder is where the state of each feed is kept.
func (c *Config) FeedsFolder() string { return filepath.Join(c.Data, "feeds") }

// A StageConfig places a stage between two topics.
type StageConfig struct {
	Name    string `yaml:"name" doc:"Names the stage and its consumer group."`
	Kind    string `yaml:"kind" doc:"One of the kinds below. Empty is the same as the name."`
	From    string `yaml:"from" doc:"The topic that it reads."`
	To      string `yaml:"to" doc:"The topic that it writes."`
	Workers int    `yaml:"workers" min:"0" doc:"How many batches it processes at once. Zero is one for each core, or four for a model on a GPU."`
	Batch   int    `yaml:"batch" min:"0" doc:"The most records in a batch. Zero is 8."`
	// Options points to the kind's struct of options.
	Options any `yaml:"options" doc:"The options of its kind."`
	// sink is set if the stage stands for one.
	sink *SinkConfig
}

// A mistake is one fault in a pipeline file.
type mistake struct {
	line int
	text string
}

// Read lays a pipeline file over the config. In a value, ${NAME} and
// ${NAME:default} stand for an environment variable, and $$ for a dollar sign.
// The error has a line for each mistake, which starts with name and its line.
func (c *Config) Read(name string, file []byte) error {
	var documents []yaml.Node
	var syntax *yaml.LoadError
	if err := yaml.Load(file, &documents, yaml.WithAllDocuments()); errors.As(err, &syntax) {
		return fmt.Errorf("%s:%d: not YAML: %s", name, max(syntax.Mark.Line, 1), syntax.Message)
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	d := &decoder{lines: map[any]int{}}
	for i, root := range documents {
		if i == 0 && len(root.Content) > 0 {
			d.decode(root.Content[0], reflect.ValueOf(c).Elem(), "the file")
		} else if len(root.Content) > 0 && root.Content[0].ShortTag() != "!!null" {
			d.fail(root.Line, "a second YAML document starts here; remove the --- line")
		}
	}
	if c.Version > configVersion {
		return fmt.Errorf("%s:%d: the file has format %d and this ensue reads up to %d; upgrade ensue", name, d.lines[&c.Version], c.Version, configVersion)
	}
	c.lint(d)
	slices.SortStableFunc(d.mistakes, func(a, b mistake) int { return cmp.Compare(a.line, b.line) })
	var errs []error
	for _, m := range d.mistakes {
		errs = append(errs, fmt.Errorf("%s:%d: %s", name, max(m.line, 1), m.text))
	}
	return errors.Join(errs...)
}

// inOrder returns the stages and the sinks, each after those that feed it, and then those
// that are in a loop or behind one.
func (c *Config) inOrder() (ordered, looped []*StageConfig) {
	for i := range c.Stages {
		looped = append(looped, &c.Stages[i])
	}
	for i := range c.Sinks {
		looped = append(looped, c.Sinks[i].stage())
	}
	for {
		i := slices.IndexFunc(looped, func(s *StageConfig) bool {
			return !slices.ContainsFunc(looped, func(o *StageConfig) bool { return o.To == s.From && o.To != "" })
		})
		if i < 0 {
			return ordered, looped
		}
		ordered = append(ordered, looped[i])
		looped = slices.Delete(looped, i, i+1)
	}
}

// oneOf ends a message about an unknown name with those that are known.
func oneOf(names []string) string {
	if len(names) == 0 {
		return "there are none"
	}
	return "choose from " + strings.Join(slices.Sorted(slices.Values(names)), ", ")
}
