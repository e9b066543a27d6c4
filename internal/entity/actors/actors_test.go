package actors_test

import (
	"strings"
	"testing"

	"ensue/internal/entity/actors"
	"ensue/internal/model/atlas"
	"ensue/internal/model/whoswho"
)

func openTable(t *testing.T) *actors.Table {
	t.Helper()
	places, err := atlas.Bundled()
	if err != nil {
		t.Fatal(err)
	}
	table, err := whoswho.Bundled(places)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestLookup(t *testing.T) {
	table := openTable(t)
	for want, names := range map[string]string{
		"US/US":              "US; U.S.; us; American; the United States; Washington; the Pentagon; U.S. Navy",
		"RU/RU":              "Russia; Kremlin; Russian Defence Ministry; Russia's Ministry of Defense",
		"GA/GA":              "Gabon; Republic of Gabon; Supreme Court of Gabon",
		"hezbollah/LB":       "Hezbollah; HIZBULLAH",
		"islamic-state/":     "Islamic State; ISIS; isil; Daesh",
		"boeing/US":          "Boeing; Boeing Co.; The Boeing Corporation",
		"vladimir-putin/RU":  "Putin; President Vladimir Putin; Mr Putin; Vladimir V. Putin",
		"labour-party-gb/GB": "British Labour Party; UK Labour Party",
		"brask-air/":         "Brask Air; BRASK AIR; Brask Air, Inc.; the Brask Air Ltd",
		"asa-lovgren/":       "\u00c5sa L\u00f6vgren; A\u030asa Lo\u0308vgren; Dr Asa Lovgren; Asa K. Lovgren",
		"/":                  "; ?; Supreme Court; Ministry of Health; Green Party",
	} {
		for name := range strings.SplitSeq(names, "; ") {
			if a := table.Lookup(name); a.ID+"/"+a.Country != want {
				t.Errorf("%q is %+v, want %s", name, a, want)
			}
		}
	}
}

func TestASharedNameNeedsItsContext(t *testing.T) {
	table := openTable(t)
	cricket := func() map[string]bool { return map[string]bool{"cricket": true} }
	tests := []struct {
		name    string
		context actors.Context
		want    string
	}{
		{"RSF", actors.Context{Countries: map[string]bool{"SD": true}}, "rapid-support-forces"},
		{"RSF", actors.Context{Countries: map[string]bool{"BY": true}}, "reporters-without-borders"},
		{"ICC", actors.Context{}, "international-criminal-court"},
		{"ICC", actors.Context{Words: cricket}, "international-cricket-council"},
		{"Labour Party", actors.Context{Home: "NZ"}, "labour-party-nz"},
		{"Labour Party", actors.Context{Country: "MT", Home: "GB"}, "labour-party-mt"},
		{"Senate", actors.Context{Home: "MX", Countries: map[string]bool{"MX": true, "US": true}}, "MX"},
		{"CDC", actors.Context{Country: "NG"}, "NG"},
		{"Jordan", actors.Context{Type: "PER"}, "jordan"},
	}
	for _, test := range tests {
		if got := table.Identify(test.name, test.context).ID; got != test.want {
			t.Errorf("%s in %+v is %q, want %q", test.name, test.context, got, test.want)
		}
	}
}

func TestAdd(t *testing.T) {
	table := openTable(t)
	for _, d := range []actors.Declared{
		{Name: "Kalda Dockers Union", Aliases: []string{"KDU", "IDF"}, Country: "no"},
		{Name: "Hamas", Aliases: []string{"Islamic Resistance Movement"}},
		{Name: "France", Aliases: []string{"the Hexagon"}},
		{Name: "Airbus", Country: "FR"},
	} {
		if err := table.Add(d); err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]string{
		"KDU":                         "kalda-dockers-union/NO",
		"IDF":                         "kalda-dockers-union/NO",
		"Islamic Resistance Movement": "hamas/PS",
		"Hexagon":                     "FR/FR",
		"Airbus":                      "airbus/FR",
	} {
		if a := table.Lookup(name); a.ID+"/"+a.Country != want {
			t.Errorf("%q is %+v, want %s", name, a, want)
		}
	}
	if a := openTable(t).Lookup("Airbus"); a.Country != "" {
		t.Errorf("one table has changed another: %+v", a)
	}

	for cure, d := range map[string]actors.Declared{
		"give it a name":        {Name: " "},
		"write NO for":          {Name: "Brask", Country: "Norway"},
		"write GB for":          {Name: "Brask", Country: "UK"},
		"two-letter code":       {Name: "Brask", Country: "ZZ"},
		"remove it, or give":    {Name: "Brask", Aliases: []string{"Tarn Air", "?"}},
		"remove it from one":    {Name: "Brask", Aliases: []string{"Tarn Air", "KDU"}},
		"give it a fuller name": {Name: "Pentagon", Country: "FR"},
	} {
		if err := table.Add(d); err == nil || !strings.Contains(err.Error(), cure) {
			t.Errorf("%+v: got the error %v, want one with %q", d, err, cure)
		}
	}
	if a := table.Lookup("Tarn Air"); a.ID != "tarn-air" {
		t.Errorf("a refused actor has left an alias: %+v", a)
	}
}
