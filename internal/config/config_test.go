package config_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"ensue/internal/config"
	"ensue/schemas"
	"ensue/stages"
)

func init() {
	stages.Register(stages.Kind[struct{}, *schemas.Document, *schemas.Document]{Name: "copy"})
	stages.Register(stages.Kind[struct{}, *schemas.Document, *stages.None]{Name: "drain"})
}

// read lays a file over the default pipeline.
func read(t *testing.T, file string) (config.Pipeline, error) {
	t.Helper()
	base, err := os.ReadFile("../../pipeline.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var c config.Pipeline
	if err := c.Read("default", base); err != nil {
		t.Fatal(err)
	}
	err = c.Read("p.yaml", []byte(file))
	return c, err
}

func TestEveryMistakeIsReportedWithItsLine(t *testing.T) {
	_, err := read(t, `data: ${ENSUE_TEST_UNSET}
colour: red
kafka:
  brokers: nohost
  partitions: many
stages:
  - name: preprocess
    from: documents
    to: annotations
    workers: -1
  - name: guess
    kind: infer
    from: annotations
    to: predictions
    options: {tops: 3, all: maybe, top: 2.5}
  - name: guess
    kind: oracle
    from: nowhere
    to: a b
  - name: mine
    from: events
    from: events
`)
	want := []string{
		"1: the variable ENSUE_TEST_UNSET is not set",
		`2: the file has no field "colour"`,
		`4: the broker "nohost"`,
		"5: partitions must be a whole number",
		"10: workers must be at least 0",
		"13: infer reads Events records",
		`15: the kind infer has no field "tops"`,
		"15: all must be true or false",
		"15: top must be a whole number",
		`16: the name "guess" is taken`,
		`17: there is no kind "oracle"`,
		`18: nothing writes the topic "nowhere"`,
		"19: to may have only",
		`20: the stage needs a "to"`,
		`21: nothing writes the topic "events"`,
		"22: from is already set on line 21",
	}
	got := strings.Split(err.Error(), "\n")
	if !slices.EqualFunc(got, want, func(g, w string) bool { return strings.HasPrefix(g, "p.yaml:"+w) }) {
		t.Errorf("got\n%v\nwant\n%s", err, strings.Join(want, "\n"))
	}
}

func TestFilesThatAreRefused(t *testing.T) {
	for _, test := range []struct{ file, want string }{
		{"version: 2\nnew: field", "p.yaml:1: the file has format 2"},
		{"data: x\n\tkafka: 1", "p.yaml:2: "},
		{"- a list", "p.yaml:1: the file must be a set of fields"},
		{"stages: []", "at least one stage"},
		{"data: ${OPEN", "write a variable as"},
		{"stages: &a [*a]", "p.yaml:1: "},
		{"data: a\n---\ndata: b\n", "p.yaml:2: "},
		{"stages:\n- {name: a, kind: copy, from: x, to: x}", `p.yaml:2: the stage "a" is fed by a loop`},
		{"stages:\n- {name: drain, from: documents, to: x}", `p.yaml:2: the kind drain has no use for a "to"`},
		{"stages:\n- {name: thread, options: {threshold: 3}}", "p.yaml:2: the threshold must be above 0"},
		{"stages:\n- {name: thread, options: {horizon: 24h}}", "p.yaml:2: horizon is now an option of the stage"},
		{"stages:\n- {name: thread, workers: 2}", "p.yaml:2: thread takes its records in order"},
		{"stages:\n- {name: a, kind: sinks/file}", `p.yaml:2: there is no kind "sinks/file"`},
	} {
		if _, err := read(t, test.file); !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%q gave %v, want %q", test.file, err, test.want)
		}
	}
}

func TestMistakesInSinks(t *testing.T) {
	_, err := read(t, `sinks:
  - {name: infer, csv: a}
  - {name: b, csv: ./a}
  - {name: c, webhook: hooks.example/secret}
  - {name: d, when: {probability: 5, list: all}}
source: {poll: 5}`)
	for _, want := range []string{
		":2: the name", ":3: another sink", ":4: webhook must",
		":5: the sink needs exactly", ":5: probability", ":5: list", ":6: poll must be a time",
	} {
		if !strings.Contains(fmt.Sprint(err), want) || strings.Contains(fmt.Sprint(err), "secret") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnEmptyFileIsTheDefault(t *testing.T) {
	for _, file := range []string{"", "# nothing yet\n", "---\n"} {
		if c, err := read(t, file); err != nil || len(c.Stages) != 6 {
			t.Errorf("%q gave %+v and %v", file, c, err)
		}
	}
}

func TestVariables(t *testing.T) {
	t.Setenv("ENSUE_TEST_DIR", "null")
	t.Setenv("ENSUE_TEST_PARTS", "12")
	c, err := read(t, "\ufeffdata: ${ENSUE_TEST_DIR:x}\r\nknowledge: $$${ENSUE_TEST_UNSET:a:b}\r\n"+
		"kafka: {partitions: \"${ENSUE_TEST_PARTS}\", brokers: \"${ENSUE_TEST_UNSET:a:1, b:2}\"}\r\n"+
		"# ${ENSUE_TEST_UNSET}\r\n")
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(c.Data, " ", c.Knowledge, " ", c.Kafka.Partitions, c.Kafka.Brokers, len(c.Stages))
	if want := "null $a:b 12 [a:1 b:2] 6"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAReplayLeavesOutWhatActsOnTheWorld(t *testing.T) {
	c, err := read(t, `stages: [{name: copy, from: documents, to: copies}, {name: drain, from: copies}]
sinks: [{name: out, csv: a}]`)
	if err != nil {
		t.Fatal(err)
	}
	replays := c.ForBackfill()
	if got := replays.InOrder(); len(got) != 1 || got[0].Name != "copy.backfill" || got[0].To != "copies.backfill" {
		t.Errorf("a replay has the stages %+v", replays.Stages)
	}
}
