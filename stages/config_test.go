package stages

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func read(t *testing.T, file string) (Config, error) {
	t.Helper()
	var c Config
	base, err := os.ReadFile("../pipeline.yaml")
	if err == nil {
		err = c.Read("default", base)
	}
	if err != nil {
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
		"1: the variable ENSUE_TEST_UNSET is not set", `2: the file has no field "colour"`, `4: the broker "nohost"`,
		"5: partitions must be a whole number", "10: workers must be at least 0", "13: infer reads Events records",
		`15: the kind infer has no field "tops"`, "15: all must be true or false", "15: top must be a whole number",
		`16: the name "guess" is taken`, `17: there is no kind "oracle"`, `18: nothing writes the topic "nowhere"`, "19: to may have only",
		`20: the stage needs a "to"`, `21: nothing writes the topic "events"`, "22: from is already set on line 21",
	}
	got := strings.Split(err.Error(), "\n")
	if !slices.EqualFunc(got, want, func(g, w string) bool { return strings.HasPrefix(g, "p.yaml:"+w) }) {
		t.Errorf("got\n%v\nwant\n%s", err, strings.Join(want, "\n"))
	}
}

func TestFilesThatAreRefused(t *testing.T) {
	for file, want := range map[string]string{
		"version: 2\nnew: field":  "p.yaml:1: the file has format 2",
		"data: x\n\tkafka: 1":     "p.yaml:2: ",
		"- a list":                "p.yaml:1: the file must be a set of fields",
		"stages: []":              "at least one stage",
		"data: ${OPEN":            "write a variable as",
		"stages: &a [*a]":         "p.yaml:1: ",
		"data: a\n---\ndata: b\n": "p.yaml:2: ",
		"stages:\n- {name: a, kind: echo, from: x, to: x}": `p.yaml:2: the stage "a" is fed by a loop`,
	} {
		if _, err := read(t, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", file, err, want)
		}
	}
}

func TestAnEmptyFileIsTheDefault(t *testing.T) {
	for _, file := range []string{"", "# nothing yet\n", "---\n"} {
		if c, err := read(t, file); err != nil || len(c.Stages) != 5 {
			t.Errorf("%q gave %+v and %v", file, c, err)
		}
	}
}

func TestVariables(t *testing.T) {
	t.Setenv("ENSUE_TEST_DIR", "null")
	t.Setenv("ENSUE_TEST_PARTS", "12")
	c, err := read(t, "\ufeffdata: ${ENSUE_TEST_DIR:x}\r\nknowledge: $$${ENSUE_TEST_UNSET:a:b}\r\n"+
		"kafka: {partitions: \"${ENSUE_TEST_PARTS}\", brokers: \"${ENSUE_TEST_UNSET:a:1, b:2}\"}\r\n# ${ENSUE_TEST_UNSET}\r\n")
	if err != nil || c.Data != "null" || c.Knowledge != "$a:b" || c.Kafka.Partitions != 12 || !slices.Equal(c.Kafka.Brokers, []string{"a:1", "b:2"}) || len(c.Stages) != 5 {
		t.Errorf("got %+v and %v", c, err)
	}
}
