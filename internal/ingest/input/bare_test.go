package input

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"ensue/schemas"
)

func mustParseBare(t *testing.T, raw string) schemas.Event {
	t.Helper()
	e, err := parseBareEvent([]byte(raw), map[string]int{})
	if err != nil {
		t.Fatalf("%s: %v", raw, err)
	}
	return e
}

func TestAnInflectedLemmaIsReadAsMeant(t *testing.T) {
	for given, want := range map[string]string{
		"Arrested": "arrest", "raped": "rape", "singing": "sing", "took off": "take_off", "shot": "shoot",
		"found": "found", "crisis": "crisis", "earthquakes": "earthquake", "geotagged": "geotag", "kill.01": "kill",
	} {
		if got := mustParseBare(t, `{"lemma": "`+given+`"}`).Lemma; got != want {
			t.Errorf("the lemma %q was read as %q, want %q", given, got, want)
		}
	}
}

func TestABareEventKeepsItsSetting(t *testing.T) {
	e := mustParseBare(t, `{"lemma": "bomb", "kind": "Airstrike", "killed": 0, "source": "police",
		"subject": {"name": "Jose\u0301 Roke", "id": "roke", "country": "pe"}, "place": "Lima", "time": "2026-03-04"}`)
	day := schemas.Period{From: "2026-03-04", To: "2026-03-04"}
	if e.Kind != "airstrike" || *e.Killed != 0 || e.Injured != nil || e.Place.Country != "PE" || *e.Time != day {
		t.Errorf("got %+v", e)
	}
	if s := e.Subject; s.Name != "José Roke" || s.ID != "roke" || s.Country != "PE" {
		t.Errorf("the subject is %+v", s)
	}
	printed, _ := json.Marshal(e)
	if again := mustParseBare(t, string(printed)); !reflect.DeepEqual(again, e) {
		t.Errorf("the printed event was read as %+v, want %+v", again, e)
	}
}

func TestABadBareEventIsRefusedWithTheCause(t *testing.T) {
	for field, want := range map[string]string{
		`"subjet": "police"`:                            `no key "subjet"`,
		`"subject": {"label": "Roke"}`:                  `no key "label"`,
		`"subject": 3`:                                  "cannot be a JSON number",
		`"object": {"name": "Roke", "country": "Peru"}`: `no country "Peru"`,
		`"lemma": "was arrested"`:                       "the verb alone",
		`"killed": "12"`:                                `"killed" cannot be a JSON string; write a whole number`,
		`"injured": -1`:                                 "below 0",
		`"kind": "?"`:                                   "no name",
		`"time": "2026-02-30"`:                          `"2026-02-30" for a day`,
		`"time": {"from": "2026-03-04", "to": "2026-03-01"}`: "runs back",
		`"place": "Qqqville"`:                                "no such place",
		`"place": {"name": "Kalda", "lat": 91, "lon": 0}`:    "from -90 to 90",
	} {
		_, err := parseBareEvent([]byte(`{"lemma": "arrest", `+field+`}`), map[string]int{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave the error %v, want %s", field, err, want)
		}
	}
}
