package stages

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"ensue/internal/device"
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
		if t := types[s.From]; t != nil && t != k.in && s.From != "" {
			d.fail(line(&s.From), "%s reads %s records, and the topic %q holds %s records", k.name, k.in.Name(), s.From, t.Name())
		}
		if t := types[s.To]; t != k.out && s.To != "" {
			d.fail(line(&s.To), "%s writes %s records, and the topic %q holds %s records", k.name, k.out.Name(), s.To, t.Name())
		}
	}
	if _, looped := c.inOrder(); len(looped) > 0 {
		d.fail(d.lines[looped[0]], "the stage %q is fed by a loop of topics; give each step a topic of its own", looped[0].Name)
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
	table("In each item of `stages`:", reflect.ValueOf(StageConfig{}), false)
	b.WriteString("\n## Kinds\n")
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		k := kinds[name]
		table(fmt.Sprintf("### %s\n\n%s Reads `%s`, writes `%s`.", name, k.doc, k.in.Name(), k.out.Name()), reflect.ValueOf(k.options()).Elem(), true)
	}
	return b.String()
}
