package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const madeUpGlossary = `# The names are made up.
kinds:
  - name: product_recall
    about: A product is taken off the market
    words: [recall, pull from the shelves]
    without: [ambassador]
actors:
  - name: Brask Air
    aliases: [Braskair]
    country: NO
places:
  - {name: Kalda, country: EE, lat: 58.1, lon: 26.2}
`

func glossaryFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "glossary.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// firstOfKind returns the first event of a kind in a record of events, or nil.
func firstOfKind(record map[string]any, kind string) map[string]any {
	for _, e := range record["events"].([]any) {
		if e := e.(map[string]any); e["kind"] == kind {
			return e
		}
	}
	return nil
}

func TestKindsListsTheBundledKindsAndTheUsers(t *testing.T) {
	var names []string
	for _, k := range objects(t, "", "kinds", "--glossary", glossaryFile(t, madeUpGlossary)) {
		names = append(names, k["kind"].(string))
	}
	const promised = `airstrike attack protest election resignation talks ceasefire sanction arrest charge sentence
		earthquake flood crash evacuation rescue layoff acquisition product_recall`
	for name := range strings.FieldsSeq(promised) {
		if !slices.Contains(names, name) {
			t.Errorf("%s is not among %v", name, names)
		}
	}
}

func TestAGlossaryServesCommandsAndPipelines(t *testing.T) {
	const news = "Braskair recalled 300 meals in Kalda."
	glossary := glossaryFile(t, madeUpGlossary)
	data := t.TempDir()
	objects(t, news, "run", "-", "--glossary", glossary, "--data", data)
	records := map[string]map[string]any{
		"events": objects(t, news, "events", "--glossary", glossary)[0],
		"run":    objects(t, "", "tail", "events", "--data", data)[0],
	}
	for command, record := range records {
		e := firstOfKind(record, "product_recall")
		if e == nil {
			t.Fatalf("%s found no recall in %v", command, record["events"])
		}
		place, _ := e["place"].(map[string]any)
		actor := e["subject"].(map[string]any)
		if place["country"] != "EE" || actor["id"] != "brask-air" || actor["country"] != "NO" {
			t.Errorf("%s gave the actor %v and the place %v", command, actor, place)
		}
	}
	other := objects(t, "Norland recalled its ambassador.", "events", "--glossary", glossary)[0]
	if e := firstOfKind(other, "product_recall"); e != nil {
		t.Errorf("a sentence with a word of \"without\" gave %v", e)
	}
}

func TestABadGlossaryIsRefusedWithItsCause(t *testing.T) {
	for content, want := range map[string]string{
		"kinds:\n  - {name: Big News, words: [x]}":              `kind 1: give it a "name"`,
		"kinds:\n  - {name: recall}":                            `"words"`,
		"kinds:\n  - {name: recall, words: [x], plover: OTHER}": "PLOVER has no type",
		"kind:\n  - {name: recall}":                             "line 1",
		"places:\n  - {name: Kalda, country: EE}":               "place 1",
		"actors:\n  - {name: Brask Air, country: Nowhere}":      "actor 1",
	} {
		o := ensue(t, "It rained.", "events", "--glossary", glossaryFile(t, content))
		if o.status == 0 || o.stdout != "" || !strings.Contains(o.stderr, want) {
			t.Errorf("%q gave %+v; want an error with %q", content, o, want)
		}
	}
}
