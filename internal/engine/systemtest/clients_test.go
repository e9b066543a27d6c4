//go:build linux

package systemtest

import (
	"bytes"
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

	topics "ensue/internal/log"
	"ensue/schemas"
)

func TestLagAgreesWithKafkasOwnTool(t *testing.T) {
	s, docs := oneBroker(t), articles(t, 70)
	s.run(t, "run", "--stage=preprocess", file(t, docs[:30]))
	s.run(t, "run", "--stage=source", file(t, docs[30:]))
	lag, got, want := objects[schemas.Lag](t, s, "lag", "--stage=preprocess")[0], map[string]bool{}, map[string]bool{}
	for _, p := range lag.Partitions {
		got[fmt.Sprint(p.Partition, p.Committed, p.End, p.Messages)] = true
	}
	jars, group := strings.TrimSpace(output(t, exec.Command("bash", root+"/.ci/kafka"))), s.get("ENSUE_PREFIX")+"preprocess"
	described := output(t, exec.Command("java", "-cp", jars+"/*", "org.apache.kafka.tools.consumer.group.ConsumerGroupCommand",
		"--bootstrap-server", s.get("ENSUE_BROKERS"), "--describe", "--group", group))
	for line := range strings.Lines(described) {
		if cells := strings.Fields(line); len(cells) > 5 && cells[0] == group {
			want[strings.Join(cells[2:6], " ")] = true
		}
	}
	if lag.Messages != 40 || !maps.Equal(got, want) {
		t.Errorf("ensue has %v, and Kafka has\n%s", got, described)
	}
}

func TestAPythonClientWritesDocumentsAndReadsPredictions(t *testing.T) {
	s := oneBroker(t)
	s.run(t, "run", "--stage=source")
	start(t, s.command("run", "--follow"))
	out := output(t, exec.Command("python3", root+"/docs/examples/client.py", s.get("ENSUE_BROKERS"), s.get("ENSUE_PREFIX")))
	if !strings.Contains(out, "ferry: ") || !strings.Contains(out, "dam: ") || strings.Count(out, "%") < 2 {
		t.Errorf("the client printed %q", out)
	}
}

func TestRecordsFitTheirSchemas(t *testing.T) {
	s := site{}.folder(t)
	s.run(t, "run", root+"/examples")
	s.run(t, "models", "promote", root+"/internal/model/bundled/shem.model")
	log := s.open(t)
	check(t, log.Append(t.Context(), "events", []topics.Message{{Key: []byte("junk"), Value: []byte("junk")}}))
	check(t, log.Close())
	start(t, s.command("run", "--stage=mine")).status()
	paths, _ := filepath.Glob(root + "/docs/schemas/*.json")
	for _, path := range paths {
		records := s.run(t, "tail", strings.TrimSuffix(filepath.Base(path), ".json"), "--json")
		c := exec.Command("python3", "-c", "import json, jsonschema, sys\nfor line in sys.stdin: jsonschema.validate(json.loads(line), json.load(open(sys.argv[1])))", path)
		if c.Stdin = strings.NewReader(records); records == "" {
			t.Errorf("nothing was checked against %s", path)
		}
		output(t, c)
	}
}

func TestTheExampleOfAStageRuns(t *testing.T) {
	const example = root + "/docs/examples/footer"
	program, flags := filepath.Join(t.TempDir(), "footer"), []string{"--config", example + "/pipeline.yaml", "--data", t.TempDir(), "--json"}
	output(t, exec.Command("go", "build", "-o", program, example))
	run := exec.Command(program, append([]string{"run"}, flags...)...)
	run.Stdin = strings.NewReader("The dam burst. All rights reserved.")
	if !strings.Contains(output(t, run), `"next"`) || !strings.Contains(output(t, exec.Command(program, append([]string{"tail", "bodies"}, flags...)...)), `"text":"The dam burst. "`) {
		t.Error("there was no prediction, or the footer was not cut")
	}
}

func TestTLSAndSASL(t *testing.T) {
	const secret = "made-up-Secret-1"
	dir, port := t.TempDir(), freePorts(4)
	cert, key := filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")
	output(t, exec.Command("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-out", cert, "-keyout", key))
	both, err := exec.Command("cat", key, cert).Output()
	check(t, err)
	check(t, os.WriteFile(dir+"/both.pem", both, 0o600))
	const module = "org.apache.kafka.common.security."
	c := newCluster(t, 1, port, fmt.Sprintf(`listeners=PLAINTEXT://127.0.0.1:%d,CONTROLLER://127.0.0.1:%d,SSL://127.0.0.1:%d,SASL_SSL://127.0.0.1:%d
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SSL:SSL,SASL_SSL:SASL_SSL
ssl.keystore.type=PEM
ssl.keystore.location=%s/both.pem
ssl.truststore.type=PEM
ssl.truststore.location=%s
listener.name.ssl.ssl.client.auth=required
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512
listener.name.sasl_ssl.plain.sasl.jaas.config=%splain.PlainLoginModule required user_ida="%s";
listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config=%[7]sscram.ScramLoginModule required;
listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=%[7]sscram.ScramLoginModule required;
`, port, port+1, port+2, port+3, dir, cert, module, secret))
	jars := strings.TrimSpace(output(t, exec.Command("bash", root+"/.ci/kafka")))
	for _, mechanism := range []string{"SCRAM-SHA-256", "SCRAM-SHA-512"} {
		output(t, exec.Command("java", "-cp", jars+"/*", "kafka.admin.ConfigCommand", "--bootstrap-server", c.address(0),
			"--alter", "--entity-type", "users", "--entity-name", "ida", "--add-config", mechanism+"=[password="+secret+"]"))
	}
	mutual := c.site().with(fmt.Sprint("ENSUE_BROKERS=127.0.0.1:", port+2), "ENSUE_TLS_CA="+cert)
	sasl := mutual.with(fmt.Sprint("ENSUE_BROKERS=127.0.0.1:", port+3), "ENSUE_SASL_USER=ida", "ENSUE_SASL_PASSWORD="+secret)
	docs := articles(t, 4)
	for i, s := range []site{
		mutual.with("ENSUE_TLS_CERT="+cert, "ENSUE_TLS_KEY="+key), sasl.with("ENSUE_SASL=plain"), sasl.with("ENSUE_SASL=scram-sha-256"), sasl.with("ENSUE_SASL=SCRAM-SHA-512"),
	} {
		var out strings.Builder
		command := s.command("run", "--verbose", "--json", file(t, docs[i:i+1]))
		command.Stdout = &out
		if p := start(t, command); p.status() != 0 || !strings.Contains(out.String(), `"next"`) || strings.Contains(p.stderr(), secret) {
			t.Errorf("%v gave %s", s, p.stderr())
		}
	}
	for want, s := range map[string]site{
		"need TLS or SASL": mutual, "certificate": sasl.with("ENSUE_TLS=true", "ENSUE_TLS_CA=", "ENSUE_SASL=plain"),
		"user name and password": sasl.with("ENSUE_SASL=plain", "ENSUE_SASL_PASSWORD="+secret+"x"),
		"does not allow":         sasl.with("ENSUE_SASL=scram-sha-256", "ENSUE_SASL_PASSWORD="+secret+"\a"),
	} {
		if p := start(t, s.command("lag", "--verbose")); p.status() != 1 || !strings.Contains(p.stderr(), want) || strings.Contains(p.stderr(), secret) {
			t.Errorf("%v gave %s, want %q", s, p.stderr(), want)
		}
	}
}

func TestAlertsAndTheDashboardUseMetricsThatExist(t *testing.T) {
	s, address := site{}.folder(t), fmt.Sprint("127.0.0.1:", freePorts(1))
	start(t, s.command("run", "--follow", "--listen", address, root+"/examples"))
	var page []byte
	eventually(t, "a prediction", func() bool {
		if answer, err := http.Get("http://" + address + "/metrics"); err == nil {
			page, _ = io.ReadAll(answer.Body)
			_ = answer.Body.Close()
		}
		return bytes.Contains(page, []byte(`ensue_records_total{stage="infer"} 3`))
	})
	for _, name := range []string{"alerts.yaml", "grafana.json"} {
		text, err := os.ReadFile(root + "/deploy/" + name)
		check(t, err)
		for _, metric := range regexp.MustCompile(`ensue_\w+`).FindAll(text, -1) {
			if !regexp.MustCompile(`\n` + string(metric) + `[ {]`).Match(page) {
				t.Errorf("%s uses %s, which is not served", name, metric)
			}
		}
	}
	lint := exec.Command("promtool", "check", "metrics")
	lint.Stdin = bytes.NewReader(page)
	output(t, lint)
	output(t, exec.Command("promtool", "test", "rules", root+"/deploy/alerts_test.yaml"))
}
