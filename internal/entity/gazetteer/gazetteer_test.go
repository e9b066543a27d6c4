package gazetteer_test

import (
	"math"
	"strings"
	"testing"

	"ensue/internal/entity/gazetteer"
	"ensue/internal/model/atlas"
	"ensue/schemas"
)

const kharkiv = "geonames:706483"

func open(t *testing.T) *gazetteer.Gazetteer {
	t.Helper()
	g, err := atlas.Bundled()
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestANameLeadsToAnIDAndTheIDToThePlace(t *testing.T) {
	g := open(t)
	for _, c := range []struct {
		name, id string
		level    gazetteer.Level
	}{
		{"Kharkov", kharkiv, gazetteer.Town},
		{"Rapides Parish", "admin2:US.LA.079", gazetteer.District},
		{"Calif.", "geonames:5332921", gazetteer.Region},
		{"U.S.", "US", gazetteer.Country},
		{"COTE D’IVOIRE", "CI", gazetteer.Country},
		{"black sea", "feature:black-sea", gazetteer.Feature},
	} {
		found := g.Find(c.name)
		if len(found) == 0 || found[0].ID != c.id {
			t.Errorf("%s is %v; want %s first", c.name, found, c.id)
			continue
		}
		if *g.Place(c.id) != found[0] || g.Level(c.id) != c.level {
			t.Errorf("%s is %v, a %s; want %v, a %s", c.id, g.Place(c.id), g.Level(c.id), found[0], c.level)
		}
	}
	for _, unknown := range []string{"", "706483", "geonames:US", "geonames:1", "Tessaly", "Peruvian"} {
		if g.Place(unknown) != nil || g.Level(unknown) != 0 || g.Parent(unknown) != nil || g.Find(unknown) != nil {
			t.Errorf("%q is a place", unknown)
		}
	}
}

func TestContains(t *testing.T) {
	g := open(t)
	for _, c := range []struct {
		outer, inner string
		want         bool
	}{
		{"Ukraine", "Kharkiv", true},
		{"Kharkiv Oblast", "Kharkiv", true},
		{"Europe", "Kharkiv", true},
		{"Donbas", "Bakhmut", true},
		{"Middle East", "Gaza Strip", true},
		{"Donbas", "Kharkiv", false},
		{"Kharkiv", "Ukraine", false},
		{"Ukraine", "Ukraine", false},
	} {
		if got := g.Contains(g.Find(c.outer)[0].ID, g.Find(c.inner)[0].ID); got != c.want {
			t.Errorf("%s contains %s: got %v", c.outer, c.inner, got)
		}
	}
	if g.Contains("nothing", kharkiv) || g.Contains("UA", "nothing") {
		t.Error("an unknown id contains a place or lies in one")
	}
}

func TestAUsersNamesWin(t *testing.T) {
	g := open(t)
	for _, e := range []gazetteer.Entry{
		{Name: "Tarn Mill", Aliases: []string{"Paris"}, Country: "se", Lat: new(59.5), Lon: new(0.0)},
		{Place: kharkiv, Aliases: []string{"Site K"}},
		{Place: "Ukraine", Aliases: []string{"UKR"}},
	} {
		if err := g.Add(e); err != nil {
			t.Fatal(err)
		}
	}
	mill := schemas.Place{ID: "user:tarn-mill", Name: "Tarn Mill", Country: "SE", Lat: 59.5}
	wants := map[string]schemas.Place{"Paris": mill, "Site K": *g.Place(kharkiv), "UKR": *g.Place("UA")}
	for name, want := range wants {
		mention := gazetteer.Mention{Text: name, Clue: gazetteer.Personal, Initials: name == "UKR"}
		if got := g.Resolve([]gazetteer.Mention{mention})[0].Place; got == nil || *got != want {
			t.Errorf("%s is %v; want %v", name, got, want)
		}
	}
	inTexas := []gazetteer.Mention{{Text: "Paris", Within: 1}, {Text: "Texas"}}
	if got := g.Resolve(inTexas)[0].Place; got.Country != "US" {
		t.Errorf("Paris, Texas is %v", got)
	}
	if !g.Contains("SE", mill.ID) || open(t).Has("Tarn Mill") {
		t.Error("the mill must be in Sweden, and in one gazetteer alone")
	}
}

func TestABadEntryIsRefusedWithItsCure(t *testing.T) {
	g := open(t)
	one := new(1.0)
	if err := g.Add(gazetteer.Entry{Name: "Oskby", Lat: one, Lon: one}); err != nil {
		t.Fatal(err)
	}
	aliases := []string{"Tarn"}
	for cure, e := range map[string]gazetteer.Entry{
		"give name for a new place": {Aliases: aliases},
		"give both in degrees":      {Name: "Tarn Mill", Lat: one},
		"from -90":                  {Name: "Tarn Mill", Lat: new(math.NaN()), Lon: one},
		"from -180":                 {Name: "Tarn Mill", Lat: one, Lon: new(181.0)},
		"such as GB":                {Name: "Tarn Mill", Country: "UK", Lat: one, Lon: one},
		"such as SE":                {Name: "Tarn Mill", Country: "Sweden", Lat: one, Lon: one},
		"or remove it":              {Name: "Tarn Mill", Aliases: []string{"?"}, Lat: one, Lon: one},
		"give one a longer name":    {Name: "OSKBY", Lat: one, Lon: one},
		"mixes two forms":           {Place: "UA", Name: "Tarn Mill"},
		"under aliases":             {Place: "UA"},
		"to add it":                 {Place: "Tessaly", Aliases: aliases},
		"(town, Illinois, US)":      {Place: "Springfield", Aliases: aliases},
	} {
		if err := g.Add(e); err == nil || !strings.Contains(err.Error(), cure) {
			t.Errorf("%+v: got %v; want an error with %q", e, err, cure)
		}
	}
	if g.Has("Tarn Mill") {
		t.Error("an entry that was refused left its name")
	}
}
