package config_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestRetentionIsOnlyForWhatCanBeMadeAgain(t *testing.T) {
	const own = `
stages:
  - {name: a, kind: copy, from: documents, to: between}
  - {name: b, kind: copy, from: between, to: product}`
	// Each limit is in days, and zero is for ever.
	for file, want := range map[string]string{
		"":                            "annotations=30 documents=0 events=0 threads=0 predictions=0 dead-letters=0",
		"keep: 90d":                   "annotations=30 documents=90 threads=90 dead-letters=90 pairs=0 models=0",
		"keep: 1w":                    "annotations=7 documents=7",
		"{retention: 0, keep: 2160h}": "annotations=90",
		"retention: 0":                "annotations=0",
		own:                           "between=30 product=0",
		"topics: [{name: threads, retention: 5d}, {name: annotations, retention: 60d}]": "threads=5 annotations=60",
	} {
		live, err := read(t, file)
		if err != nil {
			t.Fatal(err)
		}
		replays := live.ForBackfill()
		for limit := range strings.FieldsSeq(want) {
			topic, days, _ := strings.Cut(limit, "=")
			got := live.Topic(topic).Retention
			if fmt.Sprint(got.Hours()/24) != days || replays.Topic(replays.Lane(topic)).Retention != got {
				t.Errorf("with %q, %s is kept for %v, want %s days in both lanes", file, topic, got, days)
			}
		}
	}
}

func TestMistakesInKeep(t *testing.T) {
	for file, want := range map[string]string{"keep: -1h": "cannot be negative", "keep: 90": "must be a time"} {
		if _, err := read(t, file); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v, want %q", file, err, want)
		}
	}
}
