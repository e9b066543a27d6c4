package cli

import (
	"bytes"
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ensue/internal/story/export"
	"ensue/schemas"
)

func madeUpEvents() *schemas.Events {
	return &schemas.Events{
		Header:    schemas.Header{ID: "-1"},
		Published: "2026-03-04T09:30:00Z",
		Sentences: []schemas.Gist{{Text: `=SUM(A1), "he" said`}},
		Events: []schemas.Event{{Word: "say"}, {
			Kind:     "attack",
			Word:     "storm",
			FES:      "ARG[new]-storm.01-ARG[new](NEG)",
			Modality: schemas.Asserted,
			Subject:  schemas.Slot{Name: "@rebels"},
			Place:    &schemas.Place{ID: "1", Name: "Kalda", Country: "NA", Lat: -22.5, Lon: 17},
			Time:     &schemas.Period{From: "2026-03-02", To: "2026-03-03"},
			Killed:   new(0),
			Source:   "police",
		}},
	}
}

func TestARowKeepsTextAsTextAndNumbersAsNumbers(t *testing.T) {
	rows, err := csv.NewReader(bytes.NewReader(export.Events(madeUpEvents()).CSV())).ReadAll()
	const want = `2026-03-02|2026-03-03|2026-03-04|attack|'@rebels||||||Kalda|1|NA|-22.5|17|0||asserted|police|` +
		`'=SUM(A1), "he" said||'-1|||NAM`
	if err != nil || len(rows) != 2 || strings.Join(rows[1], "|") != want {
		t.Errorf("got %q (%v); want a header and one row, %s", rows, err, want)
	}
}

func TestAnEventAsText(t *testing.T) {
	var out paragraph
	writeEvents(&out, madeUpEvents())
	wantText(t, "the events", out.String(), "ARG[new]-storm.01-ARG[new](NEG)",
		"attack ", "storm(@rebels, _)  in Kalda (NA); 2026-03-02 to 2026-03-03; 0 killed; asserted; source: police")
}

func TestATableHasOneHeader(t *testing.T) {
	header := string(export.Events(&schemas.Events{}).CSV())
	if o := ensue(t, "It is blue.", "events", "--format=csv"); o.status != 0 || o.stdout != header {
		t.Errorf("a text with no events gives %+v", o)
	}
	o := ensue(t, "", "events", "--format=csv", examples)
	_, err := csv.NewReader(strings.NewReader(o.stdout)).ReadAll()
	if err != nil || strings.Count(o.stdout, header) != 1 {
		t.Errorf("three texts give %+v (%v)", o, err)
	}
	for _, flags := range [][]string{{"--format=xml"}, {"--format=csv", "--json"}} {
		if o := ensue(t, "It is blue.", append([]string{"events"}, flags...)...); o.status == 0 || o.stdout != "" {
			t.Errorf("%v gives %+v", flags, o)
		}
	}
}

func TestTimesAreScoredBesideWrittenDates(t *testing.T) {
	labels := filepath.Join(t.TempDir(), "labels.tsv")
	if err := os.WriteFile(labels, []byte("a\t8\t17\t2026-03-03\na\t37\t41\t2020\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const document = `{"id": "a", "published": "2026-03-04", "text": "It shut yesterday. It opened here in 2020."}`
	r := objects(t, document, "eval", "times", "--labels", labels, "-")[0]
	baseline := r["baselines"].(map[string]any)["written"].(map[string]any)
	if r["recall"] != 1.0 || r["precision"] != 1.0 || baseline["recall"] != 0.5 {
		t.Errorf("got %v", r)
	}
}

func TestATableCountsATollOnce(t *testing.T) {
	const text = `{"id": "a", "published": "2026-03-04", ` +
		`"text": "Twelve people were killed in an earthquake in Peru on Monday, police said."}`
	rows, err := csv.NewReader(strings.NewReader(ensue(t, text, "events", "--format=csv").stdout)).ReadAll()
	if err != nil || len(rows) != 2 {
		t.Fatalf("got %q (%v); want a header and one row", rows, err)
	}
	want := map[string]string{"date": "2026-03-02", "kind": "earthquake", "killed": "12", "source": "police"}
	for i, column := range rows[0] {
		if value, ok := want[column]; ok && rows[1][i] != value {
			t.Errorf("%s is %q; want %q", column, rows[1][i], value)
		}
	}
}
