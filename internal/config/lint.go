package config

import (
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

// legalName matches what Kafka allows in the name of a topic.
var legalName = regexp.MustCompile(`^[a-zA-Z0-9._-]{0,100}$`)

// lint finds the mistakes that decoding cannot: values that are not allowed, and fields that disagree.
func (c *Pipeline) lint(f *findings) {
	if c.Data == "" {
		f.fail(f.lineOf(&c.Data), "data must name a folder")
	}
	if err := device.Valid(c.Device); err != nil {
		f.fail(f.lineOf(&c.Device), "%v", err)
	}
	c.lintKafka(f)
	c.lintStages(f)
	if err := c.Source.Check(); err != nil {
		f.fail(f.lineOf(&c.Source), "%v", err)
	}
	c.lintTrain(f)
	c.lintSinks(f)
	c.lintTopics(f)
	if _, looped := c.sortStages(); len(looped) > 0 {
		f.fail(f.lineOf(looped[0]),
			"the stage %q is fed by a loop of topics; give each step a topic of its own", looped[0].Name)
	}
}

func (c *Pipeline) lintKafka(f *findings) {
	k := &c.Kafka
	if !legalName.MatchString(k.Prefix) {
		f.fail(f.lineOf(&k.Prefix), "prefix may have only letters, digits, dots, dashes and underscores")
	}
	for _, broker := range k.Brokers {
		if _, _, err := net.SplitHostPort(broker); err != nil {
			f.fail(f.lineOf(&k.Brokers), "the broker %q must be like host:9092", broker)
		}
	}
	if !slices.Contains([]string{"", SASLPlain, SASLScram256, SASLScram512}, strings.ToLower(k.SASL)) {
		f.fail(f.lineOf(&k.SASL), "sasl must be %s, %s or %s", SASLPlain, SASLScram256, SASLScram512)
	}
}

func (c *Pipeline) lintStages(f *findings) {
	if len(c.Stages) == 0 {
		f.fail(f.lineOf(&c.Stages), "stages must list at least one stage")
	}
	written := map[string]bool{DocumentsTopic: true, DeadLettersTopic: true}
	for _, s := range c.Stages {
		if s.To != "" {
			written[s.To] = true
		}
	}
	taken := map[string]bool{SourceName: true, SinkName: true}
	for i := range c.Stages {
		s := &c.Stages[i]
		lintNames(f, s)
		if s.Name == TrainName {
			f.fail(f.lineOf(&s.Name, s),
				"train is not listed among the stages; set every or documents under train, at the top of the file")
			continue
		}
		if s.Name != "" && taken[s.Name] {
			f.fail(f.lineOf(&s.Name, s), "the name %q is taken; choose another", s.Name)
		}
		taken[s.Name] = true
		if s.From != "" && !written[s.From] {
			others := OneOf(slices.Collect(maps.Keys(written)))
			f.fail(f.lineOf(&s.From, s), "nothing writes the topic %q; %s", s.From, others)
		}
		c.lintKind(f, s)
	}
}

// lintNames checks the name of a stage, and the names of the topics that its kind needs.
func lintNames(f *findings, s *Stage) {
	check := func(what string, value *string, needed bool) {
		switch {
		case *value == "" && needed:
			f.fail(f.lineOf(value, s), "the stage needs a %q field", what)
		case *value != "" && !needed:
			f.fail(f.lineOf(value, s), "the kind %s has no use for a %q field; remove it", s.Kind, what)
		case !legalName.MatchString(*value):
			f.fail(f.lineOf(value, s),
				"%s may have only letters, digits, dots, dashes and underscores, and 100 at most", what)
		}
	}
	k := listedKind(s.Kind)
	check("name", &s.Name, true)
	check("from", &s.From, k == nil || k.In != nil)
	check("to", &s.To, k == nil || k.Out != nil)
	if strings.HasSuffix(s.Name, BackfillSuffix) || strings.HasSuffix(s.To, BackfillSuffix) {
		f.fail(f.lineOf(&s.Name, s), "names that end in %s are kept for replays; choose another", BackfillSuffix)
	}
}

// lintKind checks a stage against what its kind declares.
func (c *Pipeline) lintKind(f *findings, s *Stage) {
	k := listedKind(s.Kind)
	if k == nil {
		if s.Kind != "" {
			f.fail(f.lineOf(&s.Kind, s), "there is no kind %q; %s", s.Kind, OneOf(listedKinds()))
		}
		return
	}
	checkOptions(f, f.lineOf(s), s.Options)
	if (k.Alone || k.InRounds) && s.Workers > 1 {
		f.fail(f.lineOf(s), "%s takes its records in order, so it has one worker; remove workers", k.Name)
	}
	types := c.RecordTypes()
	check := func(verb string, topic *string, want reflect.Type) {
		held := types[*topic]
		if *topic != "" && want != nil && held != nil && held != want {
			f.fail(f.lineOf(topic, s), "%s %s %s records, and the topic %q holds %s records",
				k.Name, verb, want.Name(), *topic, held.Name())
		}
	}
	check("reads", &s.From, k.In)
	check("writes", &s.To, k.Out)
}

// checkOptions lets options that are a stages.Checker refuse their values.
func checkOptions(f *findings, line int, options any) {
	checker, ok := options.(interface{ Check() error })
	if !ok {
		return
	}
	if err := checker.Check(); err != nil {
		f.fail(line, "%v", err)
	}
}

func (c *Pipeline) lintTrain(f *findings) {
	if err := c.Train.Check(); err != nil {
		f.fail(f.lineOf(&c.Train), "%v", err)
		return
	}
	if c.Train.Scheduled() && c.RecordTypes()[EventsTopic] != reflect.TypeFor[schemas.Events]() {
		f.fail(f.lineOf(&c.Train), "train reads the topic events, and no stage writes events to it")
	}
}

func (c *Pipeline) lintTopics(f *findings) {
	if c.Retention < 0 {
		f.fail(f.lineOf(&c.Retention), "retention cannot be negative; zero is for ever")
	}
	if c.Keep < 0 {
		f.fail(f.lineOf(&c.Keep), "keep cannot be negative; zero is for ever")
	}
	types := c.RecordTypes()
	for i := range c.Topics {
		t := &c.Topics[i]
		switch {
		case types[t.Name] == nil:
			f.fail(f.lineOf(t), "the pipeline has no topic %q; %s", t.Name, OneOf(slices.Collect(maps.Keys(types))))
		case t.Retention < 0 || t.Retention > 0 && Lasting(t.Name):
			f.fail(f.lineOf(t), "retention cannot be negative, and pairs and models never expire")
		case t.Compact && t.Name == DeadLettersTopic:
			f.fail(f.lineOf(t), "compaction would drop dead letters")
		}
	}
}

func (c *Pipeline) lintSinks(f *findings) {
	taken := map[string]bool{SourceName: true, SinkName: true, TrainName: true}
	for _, s := range c.Stages {
		taken[s.Name] = true
	}
	files := map[string]bool{}
	for i := range c.Sinks {
		s := &c.Sinks[i]
		switch {
		case s.Name == "" || !legalName.MatchString(s.Name):
			f.fail(f.lineOf(&s.Name, s), "the sink needs a name of letters, digits, dots, dashes and underscores")
		case taken[s.Name]:
			f.fail(f.lineOf(&s.Name, s), "the name %q is taken; choose another", s.Name)
		}
		taken[s.Name] = true
		lintTarget(f, s, files)

		when := &s.When
		if valid := 0 <= when.Probability && when.Probability <= 1; !valid {
			f.fail(f.lineOf(&when.Probability, s), "probability is from 0 to 1; write 5%% as 0.05")
		}
		if !slices.Contains([]string{"", "next", "missing"}, when.List) {
			f.fail(f.lineOf(&when.List, s), "list must be next or missing")
		}
	}
}

// lintTarget checks where a sink writes. Files has the files of the sinks before it, and gains this sink's.
func lintTarget(f *findings, s *Sink, files map[string]bool) {
	targets := slices.DeleteFunc([]string{s.JSONL, s.CSV, s.Webhook}, func(target string) bool { return target == "" })
	if len(targets) != 1 {
		f.fail(f.lineOf(s), "the sink needs exactly one of jsonl, csv and webhook")
		return
	}
	if s.Webhook != "" {
		// The error is left out, since it would quote an address that may hold a secret.
		if _, err := web.Parse(s.Webhook); err != nil {
			f.fail(f.lineOf(&s.Webhook, s), "webhook must be an address that starts with http:// or https://")
		}
		return
	}
	file := filepath.Clean(targets[0])
	if files[file] {
		f.fail(f.lineOf(s), "another sink writes %s; give each a file of its own", file)
	}
	files[file] = true
}
