package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// recordsOf returns how many records "lag --disk" finds on a topic.
func recordsOf(t *testing.T, topic, data string) float64 {
	t.Helper()
	for _, item := range objects(t, "", "lag", "--disk", data)[0]["topics"].([]any) {
		if size := item.(map[string]any); size["topic"] == topic {
			return size["records"].(float64)
		}
	}
	return -1
}

func TestDocumentsOutlastTheRetention(t *testing.T) {
	short := filepath.Join(t.TempDir(), "short.yaml")
	if err := os.WriteFile(short, []byte("retention: 1ms"), 0o600); err != nil {
		t.Fatal(err)
	}
	data := "--data=" + t.TempDir()
	settings := "--config=" + short
	objects(t, "", "run", examples, "--stage=source", settings, data)
	s := serve(t, "run", "--follow", settings, data)
	s.await("/metrics", `ensue_records_total{stage="infer"} 3`)
	for recordsOf(t, "annotations", data) > 0 {
		s.await("/readyz", "ready")
	}
	s.stop()

	if len(objects(t, "", "stories", settings, data)) == 0 {
		t.Error("the stories are gone")
	}
	if len(objects(t, "", "similar", "ferry runs aground", settings, data)) == 0 {
		t.Error("similar finds nothing")
	}
	wantFailure(t, "train", ensue(t, "", "train", settings, data), " 3 ")
	if n := objects(t, "", "replay", "--topic=documents", "--stage=preprocess", data)[0]["replayed"]; n != 3.0 {
		t.Errorf("%v documents were replayed, want 3", n)
	}
}

func TestPrune(t *testing.T) {
	data := "--data=" + t.TempDir()
	objects(t, "", "run", examples, data)
	stories := len(objects(t, "", "stories", data))
	rules := ensue(t, "", "kb", "export", data)
	has(t, objects(t, "", "lag", data)[0], "stage topic_bytes data_bytes")
	wantText(t, "lag", ensue(t, "", "lag", data).stdout, "ON DISK", "pairs", "the data folder")

	for _, age := range []string{"90d", "2001-01-01"} {
		if plan := objects(t, "", "prune", "--older-than", age, "--yes", data); len(plan) != 0 {
			t.Errorf("with %s the plan is %v", age, plan)
		}
	}
	// A yes that is not typed at a terminal is none.
	asked := ensue(t, "yes\n", "prune", "--older-than=0s", data)
	wantText(t, "the plan", asked.stdout+asked.stderr, "documents", "OLDEST", "Nothing was removed")
	if recordsOf(t, "documents", data) != 3 || len(objects(t, "", "stories", data)) != stories {
		t.Fatal("records were removed without consent")
	}

	pruned := ensue(t, "", "prune", "--older-than=0s", "--yes", "--json", data)
	has(t, parse(t, pruned)[0], "topic records bytes oldest newest")
	if strings.Contains(pruned.stderr, "level=") {
		t.Errorf("the pruning was taken for a loss: %s", pruned.stderr)
	}
	if recordsOf(t, "documents", data) != 0 || len(objects(t, "", "stories", data)) != 0 {
		t.Error("documents or stories are left")
	}
	if found := objects(t, "", "similar", "| run |", data); len(found) != 0 {
		t.Errorf("similar still finds %v", found)
	}
	if ensue(t, "", "kb", "export", data) != rules {
		t.Error("the rules have changed")
	}

	again := ensue(t, "", "run", examples, data)
	if again.status != 0 || strings.Contains(again.stderr, "level=") || recordsOf(t, "documents", data) != 3 {
		t.Errorf("the pruned documents were not loaded again: %+v", again)
	}
	if n := len(objects(t, "", "stories", data)); n != stories {
		t.Errorf("there are %d stories again, want %d", n, stories)
	}
	for args, want := range map[string]string{
		"prune":                         "--older-than 90d",
		"prune --older-than=90":         "is no time",
		"prune --older-than=2999-01-01": "future",
		"dlq dismiss":                   "--all",
		"dlq dismiss x":                 "no dead letter",
	} {
		wantFailure(t, args, ensue(t, "", append(strings.Fields(args), data)...), want)
	}
}
