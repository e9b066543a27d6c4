package cli

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ensue/internal/model/bundled"
)

func TestLagThresholds(t *testing.T) {
	data := "--data=" + t.TempDir()
	objects(t, "", "run", examples, "--stage=source", data)
	has(t, objects(t, "", "lag", "--stage=preprocess", data)[0],
		"stage topic messages seconds status rate partitions.end")
	for args, want := range map[string]int{
		"--max-messages=3":               0,
		"--max-messages=2":               2,
		"--max-age=1h":                   0,
		"--max-age=1ns":                  2,
		"--fail-on=stalled":              0,
		"--fail-on=Not-Started --watch":  2,
		"--max-messages=0 --stage=infer": 0,
		"--fail-on=late":                 1,
		"--stage=x":                      1,
	} {
		if o := ensue(t, "", append([]string{"lag", data}, strings.Fields(args)...)...); o.status != want {
			t.Errorf("%s: got %+v, want the status %d", args, o, want)
		}
	}
}

func TestReplayThenTrainAndPromote(t *testing.T) {
	dir := t.TempDir()
	data := "--data=" + dir
	file := filepath.Join(dir, "small")
	if n := objects(t, "", "replay", examples, "--stage=preprocess,abstract,mine", data)[0]["replayed"]; n != 3.0 {
		t.Errorf("%v documents were replayed, want 3", n)
	}
	if n := objects(t, "", "kb", "stats", data)[0]["documents"]; n != 3.0 {
		t.Errorf("%v documents reached the knowledge base, want 3", n)
	}
	if found := objects(t, "", "similar", "ferry runs aground", data); len(found) == 0 {
		t.Error("similar does not search what was replayed")
	}
	card := objects(t, "", "train", "knowsemlm", "-o", file,
		"--min-count=1", "--epochs=200", "--width=8", "--state=8", data)[0]
	name := card["model"].(string)
	model := func(args ...string) string {
		return objects(t, "The dam burst.", append([]string{"predict", data}, args...)...)[0]["model"].(string)
	}
	objects(t, "", "models", "promote", file, data)
	// The published models follow the bundled ones.
	bundledRow := slices.Index(bundled.Kinds, "knowsemlm")
	promotedRow := len(bundled.Kinds)
	rows := objects(t, "", "models", "list", data)
	promoted := rows[promotedRow]
	if promoted["model"] != name || promoted["in_use"] != true || rows[bundledRow]["in_use"] != false {
		t.Errorf("after a promotion the models are %v", rows)
	}
	if got := model(); !strings.HasPrefix(got, name) {
		t.Errorf("after a promotion predict uses %s", got)
	}
	has(t, objects(t, "", "models", name, data)[0], "model time command")
	objects(t, "", "models", "rollback", data)
	if strings.HasPrefix(model(), name) || model("--model="+name) != name {
		t.Errorf("after a rollback predict uses %s, and by name %s", model(), model("--model="+name))
	}
	for args, want := range map[string]string{
		"train":                              "training needs 20",
		"train x":                            "choose from annotator",
		"replay":                             "either a corpus",
		"replay --topic events --since soon": "is no time",
		"replay --topic events --stage preprocess": "nothing in this replay writes it",
		"models promote knowsemlm-00000000":        "has been published",
		"dlq retry":                                "--all",
		"dlq show x":                               "no dead letter",
		"run --follow --listen news.example:80":    "ENSUE_TOKEN",
	} {
		wantFailure(t, args, ensue(t, "", append(strings.Fields(args), data)...), want)
	}
}

func TestEveryLineOfAJSONLogIsJSON(t *testing.T) {
	o := ensue(t, "{\"id\": \"a\", \"text\": \"It rained.\"}\n{\"id\"", "events", "--log-format=json")
	for line := range strings.Lines(o.stderr) {
		if !json.Valid([]byte(line)) || !strings.Contains(line, `"level":"ERROR"`) {
			t.Errorf("the log has %q", line)
		}
	}
	if o.stderr == "" {
		t.Error("nothing was logged")
	}
}
