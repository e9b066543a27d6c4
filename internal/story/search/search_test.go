package search

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ensue/internal/story/board"
	"ensue/schemas"
)

const glossary = `
kinds: [{name: product_recall, words: [recall]}]
actors: [{name: Kalda Dockers Union, aliases: [KDU]}]
places: [{name: Tarn Mill, aliases: [Tarn Works], country: SE, lat: 59.5, lon: 15.2}]
`

// incidents has made-up incidents by their ids. Each is on the day of March 2026 that its position gives.
var incidents = []struct {
	id string
	schemas.Facts
}{
	{"texas", schemas.Facts{Kind: "fire", Place: &schemas.Place{ID: "geonames:4717560", Country: "US"}}},
	{"kharkiv", schemas.Facts{Kind: "airstrike", Place: &schemas.Place{ID: "geonames:706483", Country: "UA"}}},
	{"pentagon", schemas.Facts{Kind: "talks", Subject: &schemas.Party{Name: "the Pentagon", ID: "US"}}},
	{"south", schemas.Facts{Kind: "talks", Subject: &schemas.Party{Name: "South Sudan", ID: "SS"}}},
	{"dockers", schemas.Facts{Kind: "strike", Subject: &schemas.Party{Name: "Dockers", ID: "kalda-dockers-union"}}},
	{"mill", schemas.Facts{Kind: "product_recall", Place: &schemas.Place{ID: "user:tarn-mill", Country: "SE"}}},
	{"own", schemas.Facts{Kind: "Regatta", Place: &schemas.Place{ID: "1,2", Name: "Quill Reef"}}},
	{"brandt", schemas.Facts{Kind: "arrest", Object: &schemas.Party{Name: "Ivo Brandt", ID: "ivo-brandt"}}},
	{"states", schemas.Facts{Kind: "sanction", Subject: &schemas.Party{Name: "United States", ID: "US"}}},
}

func setUp(t *testing.T) (*Reader, *board.Board) {
	dir := t.TempDir()
	path := filepath.Join(dir, "glossary.yaml")
	if err := os.WriteFile(path, []byte(glossary), 0o600); err != nil {
		t.Fatal(err)
	}
	b, err := board.Open(filepath.Join(dir, "board"), time.Now)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.Close() })
	for i, in := range incidents {
		when := fmt.Sprintf("2026-03-%02dT00:00:00Z", i+1)
		reports := []schemas.Report{{Incident: in.id, Facts: in.Facts}}
		d := &schemas.Events{
			Header: schemas.Header{ID: in.id},
			Story:  in.id,
			Thread: &schemas.Thread{Joined: int64(i + 1), Time: when, Clock: when, Reports: reports},
		}
		if err := b.Apply([]*schemas.Events{d}, nil, "threads", nil); err != nil {
			t.Fatal(err)
		}
	}
	return NewReader(path), b
}

func TestWhatFiltersFind(t *testing.T) {
	const note = "The place is Paris, United States (town geonames:4717560)."
	r, b := setUp(t)
	for f, want := range map[Filters]string{
		{Kind: "Airstrikes, fire"}:                    "kharkiv texas",
		{Kind: "product recall"}:                      "mill",
		{Kind: "regatta"}:                             "own",
		{Kind: "flood"}:                               "",
		{Actor: "U.S."}:                               "states pentagon",
		{Actor: "us"}:                                 "states pentagon",
		{Actor: "the United States"}:                  "states pentagon",
		{Actor: "Sudan"}:                              "",
		{Actor: "SS"}:                                 "south",
		{Actor: "KDU"}:                                "dockers",
		{Actor: "brandt"}:                             "brandt",
		{Actor: "ivo-brandt"}:                         "brandt",
		{Place: "Paris"}:                              "texas " + note,
		{Place: "Paris", Country: "FR"}:               "",
		{Place: "Paris, Texas"}:                       "texas",
		{Place: "texas"}:                              "texas",
		{Place: "USA"}:                                "texas",
		{Place: "Kharkov"}:                            "kharkiv",
		{Place: "Kharkiv province"}:                   "kharkiv",
		{Place: "Europe"}:                             "mill kharkiv",
		{Place: "Tarn Works"}:                         "mill",
		{Place: "quill reef"}:                         "own",
		{Country: "ukr,Sweden"}:                       "mill kharkiv",
		{Country: "UK"}:                               "",
		{Since: "1d"}:                                 "states brandt",
		{Until: "1w"}:                                 "kharkiv texas",
		{Since: "2026-03", Until: "2026-03-01"}:       "texas",
		{Since: "2026-03-08T23:00:00-05:00"}:          "states",
		{Since: "9999y", Until: "2026", Story: "own"}: "own",
		{Words: "U.S."}:                               "states",
		{Story: "x"}:                                  `There is no story "x".`,
	} {
		q, notes, err := r.Query(b, f)
		if err != nil {
			t.Errorf("%+v: %v", f, err)
			continue
		}
		page, err := b.Incidents(q)
		var found []string
		for _, in := range page.Items {
			found = append(found, in.ID)
		}
		if got := strings.Join(append(found, notes...), " "); got != want || err != nil {
			t.Errorf("%+v finds %q (%v), want %q", f, got, err, want)
		}
	}
}

func TestARefusalNamesTheCure(t *testing.T) {
	r, b := setUp(t)
	for f, want := range map[Filters]string{
		{Kind: "airstirke"}:                  "try airstrike",
		{Kind: "shooting"}:                   "try attack",
		{Kind: "zzz"}:                        `"ensue kinds" lists them`,
		{Country: "Ukrane"}:                  "try Ukraine",
		{Country: "Kharkiv"}:                 "look for it as a place",
		{Country: "XX"}:                      "ISO 3166",
		{Place: "Zzyzzaly"}:                  "add it to a glossary",
		{Since: "2026-02-30"}:                "give a day as",
		{Since: "-7d"}:                       "give a day as",
		{Since: "2026-04", Until: "2026-03"}: "swap",
	} {
		_, _, err := r.Query(b, f)
		if refusal, ok := errors.AsType[Refusal](err); !ok || !strings.Contains(string(refusal), want) {
			t.Errorf("%+v gives %v, want %q", f, err, want)
		}
	}
}
