package stages

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"ensue/internal/ingest/web"
	"ensue/internal/nn/device"
	"ensue/schemas"
)

// These name the two ends of a run, where stages are chosen.
const (
	sourceName = "source"
	sinkName   = "sink"
)

// legalName is what Kafka allows in the name of a topic.
var legalName = regexp.MustCompile(`^[a-zA-Z0-9._-]{0,100}$`)

// lint finds the mistakes that lie between fields.
func (c *Config) lint(d *decoder) {
	if c.Data == "" {
		d.fail(d.lines[&c.Data], "data must name a folder")
	}
	if err := device.Valid(c.Device); err != nil {
		d.fail(d.lines[&c.Device], "%v", err)
	}
	if !legalName.MatchString(c.Kafka.Prefix) {
		d.fail(d.lines[&c.Kafka.Prefix], "prefix may have only letters, digits, dots, dashes and underscores")
	}
	for _, broker := range c.Kafka.Brokers {
		if _, _, err := net.SplitHostPort(broker); err != nil {
			d.fail(d.lines[&c.Kafka.Brokers], "the broker %q must be like host:9092", broker)
		}
	}
	if len(c.Stages) == 0 {
		d.fail(d.lines[&c.Stages], "stages must list at least one stage")
	}
	types, written := c.recordTypes(), map[string]bool{documentsTopic: true, deadLettersTopic: true}
	for _, s := range c.Stages {
		written[s.To] = true
	}
	for i := range c.Stages {
		s := &c.Stages[i]
		line := func(field *string) int { return cmp.Or(d.lines[field], d.lines[s]) }
		for j, field := range []*string{&s.Name, &s.From, &s.To} {
			if what := []string{"name", "from", "to"}[j]; *field == "" {
				d.fail(line(field), "the stage needs a %q field", what)
			} else if !legalName.MatchString(*field) {
				d.fail(line(field), "%s may have only letters, digits, dots, dashes and underscores, and 100 at most", what)
			}
		}
		if strings.HasSuffix(s.Name, backfillSuffix) || strings.HasSuffix(s.To, backfillSuffix) {
			d.fail(line(&s.Name), "names that end in %s are kept for replays; choose another", backfillSuffix)
		}
		if s.Name == trainName {
			d.fail(line(&s.Name), "train is not listed among the stages; set every or documents under train, at the top of the file")
			continue
		}
		if s.Name == sourceName || s.Name == sinkName || s.Name != "" && slices.ContainsFunc(c.Stages[:i], func(o StageConfig) bool { return o.Name == s.Name }) {
			d.fail(line(&s.Name), "the name %q is taken; choose another", s.Name)
		}
		if s.From != "" && !written[s.From] {
			d.fail(line(&s.From), "nothing writes the topic %q; %s", s.From, oneOf(slices.DeleteFunc(slices.Collect(maps.Keys(written)), func(t string) bool { return t == "" })))
		}
		k := kinds[s.Kind]
		if k == nil {
			if s.Kind != "" {
				d.fail(line(&s.Kind), "there is no kind %q; %s", s.Kind, oneOf(slices.Collect(maps.Keys(kinds))))
			}
			continue
		}
		if o, ok := s.Options.(interface{ check() error }); ok && o.check() != nil {
			d.fail(d.lines[s], "%v", o.check())
		}
		if s.Kind == threadKind && s.Workers > 1 {
			d.fail(d.lines[s], "thread takes its documents in order, so it has one worker; remove workers")
		}
		if t := types[s.From]; t != nil && t != k.in && s.From != "" {
			d.fail(line(&s.From), "%s reads %s records, and the topic %q holds %s records", k.name, k.in.Name(), s.From, t.Name())
		}
		if t := types[s.To]; t != k.out && s.To != "" {
			d.fail(line(&s.To), "%s writes %s records, and the topic %q holds %s records", k.name, k.out.Name(), s.To, t.Name())
		}
	}
	if err := c.Source.Check(); err != nil {
		d.fail(d.lines[&c.Source], "%v", err)
	}
	if err := c.Train.Check(); err != nil {
		d.fail(d.lines[&c.Train], "%v", err)
	} else if c.Train.scheduled() && types[eventsTopic] != reflect.TypeFor[schemas.Events]() {
		d.fail(d.lines[&c.Train], "train reads the topic events, and no stage writes events to it")
	}
	c.lintSinks(d)
	c.lintTopics(d)
	if _, looped := c.inOrder(); len(looped) > 0 {
		d.fail(d.lines[looped[0]], "the stage %q is fed by a loop of topics; give each step a topic of its own", looped[0].Name)
	}
}

func (c *Config) lintTopics(d *decoder) {
	if name := strings.ToLower(c.Kafka.SASL); name != "" && name != "plain" && scrams[name] == nil {
		d.fail(d.lines[&c.Kafka.SASL], "sasl must be plain, scram-sha-256 or scram-sha-512")
	}
	if c.Retention < 0 {
		d.fail(d.lines[&c.Retention], "retention cannot be negative; zero is for ever")
	}
	types := c.recordTypes()
	for i := range c.Topics {
		switch t := &c.Topics[i]; {
		case types[t.Name] == nil:
			d.fail(d.lines[t], "the pipeline has no topic %q; %s", t.Name, oneOf(slices.Collect(maps.Keys(types))))
		case t.Retention < 0 || t.Retention > 0 && lasting(t.Name):
			d.fail(d.lines[t], "retention cannot be negative, and pairs and models never expire")
		case t.Compact && t.Name == deadLettersTopic:
			d.fail(d.lines[t], "compaction would drop dead letters")
		}
	}
}

func (c *Config) lintSinks(d *decoder) {
	taken := map[string]bool{sourceName: true, sinkName: true, trainName: true}
	for _, s := range c.Stages {
		taken[s.Name] = true
	}
	files := map[string]bool{}
	for i := range c.Sinks {
		s := &c.Sinks[i]
		line := func(field any) int { return cmp.Or(d.lines[field], d.lines[s]) }
		if s.Name == "" || !legalName.MatchString(s.Name) {
			d.fail(line(&s.Name), "the sink needs a name of letters, digits, dots, dashes and underscores")
		} else if taken[s.Name] {
			d.fail(line(&s.Name), "the name %q is taken; choose another", s.Name)
		}
		taken[s.Name] = true
		file := filepath.Clean(s.JSONL + s.CSV)
		switch _, err := web.Parse(s.Webhook); {
		case len(slices.DeleteFunc([]string{s.JSONL, s.CSV, s.Webhook}, func(v string) bool { return v == "" })) != 1:
			d.fail(line(s), "the sink needs exactly one of jsonl, csv and webhook")
		case s.Webhook != "" && err != nil:
			d.fail(line(&s.Webhook), "webhook must be an address that starts with http:// or https://")
		case s.Webhook == "" && files[file]:
			d.fail(line(s), "another sink writes %s; give each a file of its own", file)
		}
		files[file] = true
		if p := s.When.Probability; !(0 <= p && p <= 1) {
			d.fail(line(&s.When.Probability), "probability is from 0 to 1; write 5%% as 0.05")
		}
		if !slices.Contains([]string{"", "next", "missing"}, s.When.List) {
			d.fail(line(&s.When.List), "list must be next or missing")
		}
	}
}

// Reference describes the fields of a pipeline file and the registered kinds, in Markdown.
func Reference() string {
	var b strings.Builder
	table := func(title string, v reflect.Value, defaults bool) {
		fmt.Fprintf(&b, "\n%s\n", title)
		for i, f := range reflect.VisibleFields(v.Type()) {
			if i == 0 {
				b.WriteString("\n| Field | Value | Meaning |\n|---|---|---|\n")
			}
			if name, value := yamlName(f), describe(f.Type); name != "" {
				if field := v.FieldByIndex(f.Index); defaults && !field.IsZero() {
					value += fmt.Sprintf(", by default %v", field)
				}
				fmt.Fprintf(&b, "| `%s` | %s | %s |\n", name, value, f.Tag.Get("doc"))
			}
		}
	}
	b.WriteString("## Fields\n")
	table("At the top:", reflect.ValueOf(Config{}), false)
	table("Under `kafka`:", reflect.ValueOf(KafkaConfig{}), false)
	table("In each item of `topics`:", reflect.ValueOf(TopicConfig{}), false)
	table("Under `source`:", reflect.ValueOf(SourceConfig{}), false)
	table("In each item of `stages`:", reflect.ValueOf(StageConfig{}), false)
	table("In each item of `sinks`:", reflect.ValueOf(SinkConfig{}), false)
	table("Under a sink's `when`:", reflect.ValueOf(Filter{}), false)
	table("Under `train`:", reflect.ValueOf(TrainConfig{}), false)
	b.WriteString("\n## Kinds\n")
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		k := kinds[name]
		table(fmt.Sprintf("### %s\n\n%s Reads `%s`, writes `%s`.", name, k.doc, k.in.Name(), k.out.Name()), reflect.ValueOf(k.options()).Elem(), true)
	}
	return b.String()
}
