package cli

import (
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"

	"ensue/internal/api"
	"ensue/schemas"
)

// disasters has three incidents, of which the last has no place.
const disasters = `{"id": "a", "published": "2026-03-04", "url": "https://news.example/a", ` +
	`"title": "=Quake\u001b[2J", "text": "An earthquake struck Arequipa in Peru on Wednesday, killing 12 people."}
{"id": "b", "published": "2026-03-10", "text": "Police arrested a union leader in Oslo on Tuesday."}
{"id": "c", "published": "2026-03-11", "events": [{"lemma": "resign", "kind": "resignation", "subject": "@minister"}]}`

func TestSearchingIncidentsStoriesAndSituations(t *testing.T) {
	data := "--data=" + t.TempDir()
	parse(t, ensue(t, disasters, "run", "-", "--json", data))
	quake := objects(t, "", "incidents", "--country=Peru", "--search=earthquakes", "--until=2026-03", data)[0]
	wantText(t, "the incidents", printed(t, "incidents --sort=importance --top=1", data),
		"2026-03-04  earthquake", "in Arequipa (PE)", "12 killed; 1 source", "struck Arequipa",
		"https://news.example/a")
	id := quake["id"].(string)
	story := quake["story"].(string)
	wantText(t, "the incident", printed(t, "incidents", id, data), story, "=Quake\ufffd[2J  [a]")
	wantText(t, "the story", printed(t, "stories", story, data), "earthquake  in Arequipa (PE)", id)

	for _, command := range []string{"incidents", "stories", "situations"} {
		if found := objects(t, "", command, "--place=Norway", "--kind=arrests", data); len(found) != 1 {
			t.Errorf("%s finds %v in Norway", command, found)
		}
		checkFormats(t, printed(t, command, "--format=csv", data), printed(t, command, "--format=geojson", data))
	}
	for flags, cure := range map[string]string{
		"--format=xml":        "choose text, json, csv or geojson",
		"--format=csv --json": "choose one of",
		"--sort=size":         "choose date or importance",
		"--kind=quake":        "try earthquake",
		"i-1 --kind=arrest":   "not both",
		"i-1":                 `"ensue incidents" lists them`,
	} {
		o := ensue(t, "", append([]string{"incidents", data}, strings.Fields(flags)...)...)
		if o.status == 0 || !strings.Contains(o.stderr, cure) {
			t.Errorf("%s gives %+v", flags, o)
		}
	}
	checkSearchOverHTTP(t, serve(t, "run", "--stage=thread", data), id)
}

// checkFormats checks a table and a map of the disasters.
func checkFormats(t *testing.T, table, geoJSON string) {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	if err != nil || len(rows) != 4 || strings.ContainsRune(table, '\x1b') {
		t.Errorf("the table is %q (%v)", table, err)
	}
	for _, row := range rows {
		for _, cell := range row {
			if strings.IndexAny(cell, "=@") == 0 {
				t.Errorf("the cell %q is a formula", cell)
			}
		}
	}
	var collection struct {
		Features []struct {
			Geometry struct{ Coordinates [2]float64 }
		}
	}
	must(t, json.Unmarshal([]byte(geoJSON), &collection))
	if len(collection.Features) != 2 || int(collection.Features[1].Geometry.Coordinates[0]) != -71 {
		t.Errorf("the map is %s", geoJSON)
	}
}

func checkSearchOverHTTP(t *testing.T, s site, quake string) {
	s.await("/v1/incidents?format=csv", "first_reported")
	first := call[api.IncidentList](s, "/v1/incidents?top=2", "")
	last := call[api.IncidentList](s, "/v1/incidents?top=2&offset=2", "")
	if first.Matches != 3 || first.NextOffset != 2 || last.NextOffset != 0 || last.Incidents[0].ID != quake {
		t.Errorf("the pages are %+v and %+v", first, last)
	}
	in := call[schemas.Incident](s, "/v1/incidents/"+quake, "")
	if situation := call[schemas.Situation](s, "/v1/situations/"+in.Situation, ""); situation.StoryIDs[0] != in.Story {
		t.Errorf("the situation of %+v is %+v", in, situation)
	}
	if found := call[api.StoryList](s, "/v1/stories?country=PER", ""); found.Matches != 1 || found.Total != 3 {
		t.Errorf("the stories of Peru are %+v", found)
	}
	_, table := s.text("GET", "/v1/situations?format=csv", "")
	_, geoJSON := s.text("GET", "/v1/incidents?format=geojson", "")
	checkFormats(t, table, geoJSON)
}
