//go:build linux

package systemtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ensue/internal/log"
	"ensue/schemas"
)

func TestLagAgreesWithKafkasOwnTool(t *testing.T) {
	needSystem(t, "java")
	const read, unread = 30, 40
	s := sharedBrokerSite(t)
	docs := articles(t, read+unread)
	s.run(t, "run", "--stage=preprocess", newsFile(t, docs[:read]))
	s.run(t, "run", "--stage=source", newsFile(t, docs[read:]))

	lag := objects[schemas.Lag](t, s, "lag", "--stage=preprocess")[0]
	if lag.Messages != unread {
		t.Errorf("the lag is %d messages, want %d", lag.Messages, unread)
	}
	got := map[string]bool{}
	for _, p := range lag.Partitions {
		got[fmt.Sprint(p.Partition, p.Committed, p.End, p.Messages)] = true
	}

	group := s.get("ENSUE_PREFIX") + "preprocess"
	table := kafkaTool(t, "org.apache.kafka.tools.consumer.group.ConsumerGroupCommand",
		"--bootstrap-server", s.get("ENSUE_BROKERS"), "--describe", "--group", group)
	// The table starts with the columns GROUP, TOPIC, PARTITION, CURRENT-OFFSET, LOG-END-OFFSET and LAG.
	const groupColumn, partitionColumn, lagColumn = 0, 2, 5
	want := map[string]bool{}
	for line := range strings.Lines(table) {
		if cells := strings.Fields(line); len(cells) > lagColumn && cells[groupColumn] == group {
			want[strings.Join(cells[partitionColumn:lagColumn+1], " ")] = true
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("ensue has %v, and Kafka has\n%s", got, table)
	}
}

func TestAPythonClientWritesDocumentsAndReadsPredictions(t *testing.T) {
	needSystem(t, "python3")
	needPythonModule(t, "confluent_kafka")
	needPythonModule(t, "msgpack")
	s := sharedBrokerSite(t)
	s.createTopics(t)
	start(t, s.command("run", "--follow"))
	const client = root + "/docs/examples/client.py"
	out := output(t, exec.Command("python3", client, s.get("ENSUE_BROKERS"), s.get("ENSUE_PREFIX")))
	namesBothArticles := strings.Contains(out, "ferry: ") && strings.Contains(out, "dam: ")
	if !namesBothArticles || strings.Count(out, "%") < 2 {
		t.Errorf("the client printed %q", out)
	}
}

// validateLines is a Python program that checks each line of its input against the JSON schema in its argument.
const validateLines = `
import json, jsonschema, sys
schema = json.load(open(sys.argv[1]))
for line in sys.stdin:
    jsonschema.validate(json.loads(line), schema)
`

func TestRecordsFitTheirSchemas(t *testing.T) {
	needSystem(t, "python3")
	needPythonModule(t, "jsonschema")
	// A run, a promotion and a dead letter between them write to every topic.
	s := embeddedSite(t)
	s.run(t, "run", root+"/examples")
	s.run(t, "models", "promote", root+"/internal/model/bundled/shem.model")
	l := s.openLog(t)
	check(t, l.Append(t.Context(), "events", []log.Message{{Key: []byte("junk"), Value: []byte("junk")}}))
	check(t, l.Close())
	// This run fails, as it should when it makes a dead letter.
	<-start(t, s.command("run", "--stage=mine")).ended

	paths, err := filepath.Glob(root + "/docs/schemas/*.json")
	check(t, err)
	if len(paths) == 0 {
		t.Fatal("there are no schemas")
	}
	for _, path := range paths {
		topic := strings.TrimSuffix(filepath.Base(path), ".json")
		records := s.run(t, "tail", topic, "--json")
		if records == "" {
			t.Errorf("nothing was checked against %s", path)
		}
		validate := exec.Command("python3", "-c", validateLines, path)
		validate.Stdin = strings.NewReader(records)
		output(t, validate)
	}
}

func TestTheExampleOfAStageRuns(t *testing.T) {
	needSystem(t, "go")
	const example = root + "/docs/examples/footer"
	program := filepath.Join(t.TempDir(), "footer")
	output(t, exec.Command("go", "build", "-o", program, example))
	data := t.TempDir()
	footer := func(args ...string) *exec.Cmd {
		return exec.Command(program, append(args, "--config", example+"/pipeline.yaml", "--data", data, "--json")...)
	}

	run := footer("run")
	run.Stdin = strings.NewReader("The dam burst. All rights reserved.")
	if out := output(t, run); !strings.Contains(out, `"next"`) {
		t.Errorf("there is no prediction in %q", out)
	}
	if out := output(t, footer("tail", "bodies")); !strings.Contains(out, `"text":"The dam burst. "`) {
		t.Errorf("the footer was not cut from %q", out)
	}
}

func TestAlertsAndTheDashboardUseMetricsThatExist(t *testing.T) {
	needSystem(t, "promtool")
	address := loopback(freePorts(1))
	// Trainings are counted only where there is a schedule for them.
	settings := filepath.Join(t.TempDir(), "pipeline.yaml")
	check(t, os.WriteFile(settings, []byte("train: {documents: 1000000}\n"), 0o600))
	// Forecasts have a skill only once some have settled, which takes more than a week of news.
	var lines bytes.Buffer
	for _, d := range madeUpArticles(80) {
		check(t, json.NewEncoder(&lines).Encode(d))
	}
	news := filepath.Join(t.TempDir(), "news.jsonl")
	check(t, os.WriteFile(news, lines.Bytes(), 0o600))
	start(t, embeddedSite(t).command("run", "--follow", "--config", settings, "--listen", address, news))
	var page []byte
	eventually(t, "a prediction for each article, and a score", func() bool {
		page = scrape(address)
		predicted := bytes.Contains(page, []byte(`ensue_records_total{stage="infer"} 80`))
		return predicted && bytes.Contains(page, []byte("\nensue_forecast_skill{"))
	})
	metricName := regexp.MustCompile(`ensue_\w+`)
	for _, name := range []string{"alerts.yaml", "grafana.json"} {
		text, err := os.ReadFile(root + "/deploy/" + name)
		check(t, err)
		for _, metric := range metricName.FindAllString(string(text), -1) {
			sample := regexp.MustCompile(`\n` + metric + `[ {]`)
			if !sample.Match(page) {
				t.Errorf("%s uses %s, which is not served", name, metric)
			}
		}
	}
	lint := exec.Command("promtool", "check", "metrics")
	lint.Stdin = bytes.NewReader(page)
	output(t, lint)
	output(t, exec.Command("promtool", "test", "rules", root+"/deploy/alerts_test.yaml"))
}

// scrape returns the page of metrics at an address, or nil if nothing answers there yet.
func scrape(address string) []byte {
	answer, err := http.Get("http://" + address + "/metrics")
	if err != nil {
		return nil
	}
	defer answer.Body.Close()
	page, _ := io.ReadAll(answer.Body)
	return page
}
