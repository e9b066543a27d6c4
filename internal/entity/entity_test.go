package entity

import (
	"slices"
	"strings"
	"testing"

	"ensue/schemas"
)

// slot reads "PER:Ivo Brandt" as a proper name, and any other phrase as a common noun that its last word heads.
func slot(phrase string) schemas.Slot {
	if kind, name, typed := strings.Cut(phrase, ":"); typed {
		return schemas.Slot{Text: name, Name: name, Type: kind}
	}
	head := strings.ToLower(phrase[strings.LastIndex(phrase, " ")+1:])
	return schemas.Slot{Text: phrase, Name: phrase, Type: commonNoun, Word: head}
}

func TestNamesWithinADocument(t *testing.T) {
	tests := []struct {
		kind, tokens string
		key, surname string
		ambiguous    bool
	}{
		{kind: person, tokens: "Ivo BRANDT", key: "ivo brandt", surname: "brandt"},
		{kind: person, tokens: "Brandt", key: "brandt", surname: "brandt", ambiguous: true},
		{kind: organisation, tokens: "Brask Air", key: "brask air"},
		{kind: place, tokens: "Kalda", key: "kalda"},
	}
	for _, test := range tests {
		name := NewName(test.kind, strings.Fields(test.tokens))
		if got := name.Key(); got != test.key {
			t.Errorf("%s: the key is %q, want %q", test.tokens, got, test.key)
		}
		if got, _ := name.Surname(); got != test.surname {
			t.Errorf("%s: the surname is %q, want %q", test.tokens, got, test.surname)
		}
		if got := name.Ambiguous(); got != test.ambiguous {
			t.Errorf("%s: ambiguous is %v", test.tokens, got)
		}
	}
}

func TestSame(t *testing.T) {
	tests := []struct {
		a, b string
		want bool
	}{
		{"PER:Ivo Brandt", "PER:IVO BRANDT", true},
		{"PER:Ivo Brandt", "PER:Mr. Brandt", true},
		{"PER:Ivo Brandt", "PER:Nessa Brandt", false},
		{"PER:Ivo Brandt", "PER:Ivo", false},
		{"PER:Ivo Brandt", "LOC:Brandt", false},
		{"ORG:Brask Air", "ORG:Brask", true},
		{"ORG:Brask Air", "PER:Brask", false},
		{"ORG:Brask Air", "ORG:Air", false},
		{"ORG:Kalda Dockers Union", "ORG:KDU", true},
		{"ORG:the Union of Kalda Dockers", "ORG:U.K.D.", true},
		{"ORG:Kalda Dockers Union", "ORG:Kdu", false},
		{"LOC:South Kalda", "LOC:Kalda", false},
		{"LOC:Kalda", "ORG:Kalda", true},
		{"PER:Mr.", "PER:Dr.", false},
		{"the ferry", "a passenger ferry", true},
		{"the ferry", "the boat", false},
		{"the ferry", "MISC:Ferry", false},
		{"Troops", "Kaldan troops", true},
		{"Kaldan troops", "Tessalian troops", false},
		{"five people", "12 people", false},
		{"", "", false},
	}
	for _, test := range tests {
		a := Identify(slot(test.a))
		b := Identify(slot(test.b))
		if a.Same(b) != test.want || b.Same(a) != test.want {
			t.Errorf("%q and %q: want %v in both orders", test.a, test.b, test.want)
		}
		shareKey := slices.ContainsFunc(a.Keys(), func(key string) bool { return slices.Contains(b.Keys(), key) })
		if test.want && !shareKey {
			t.Errorf("%q and %q share no key", test.a, test.b)
		}
	}
}

func TestOccurs(t *testing.T) {
	tests := []struct {
		name, passage string
		want          bool
	}{
		{"ivo brandt", "Police hold Ivo Brandt.", true},
		{"Brandt", "Brandt's ferry", true},
		{"Jean Luc", "Jean-Luc Quill", true},
		{"Åsa", "ÅSA VARGA", true},
		{"Bran", "Ivo Brandt", false},
		{"Brandt Ivo", "Ivo Brandt", false},
		{"Ivo Brandt", "Ivo and Nessa Brandt", false},
		{"", "", false},
		{"?", "Who?", false},
	}
	for _, test := range tests {
		if got := Occurs(test.name, test.passage); got != test.want {
			t.Errorf("%q in %q: got %v", test.name, test.passage, got)
		}
	}
}

func TestDistinct(t *testing.T) {
	tests := []struct{ names, want string }{
		{"Ivo Brandt, Brandt", "Ivo Brandt"},
		{"Brandt, Ivo Brandt", "Brandt"},
		{"Ivo Brandt, Nessa Brandt", "Ivo Brandt, Nessa Brandt"},
		{"Kalda, Kaldan", "Kalda, Kaldan"},
		{"K.D.U., KDU", "K.D.U."},
		{"Kalda Dockers Union, KDU", "Kalda Dockers Union"},
		{"KDU, Tessaly, Kalda Dockers Union, KDU Youth", "Kalda Dockers Union, Tessaly"},
		{"Kalda, Tessaly, Orrin, Dunmere", "Kalda, Tessaly, Orrin"},
	}
	for _, test := range tests {
		got := strings.Join(Distinct(strings.Split(test.names, ", "), 3), ", ")
		if got != test.want {
			t.Errorf("%q: got %q, want %q", test.names, got, test.want)
		}
	}
}

func TestSameGoesByIDs(t *testing.T) {
	with := func(phrase, id, country string) Identity {
		s := slot(phrase)
		s.ID, s.Country = id, country
		return Identify(s)
	}
	tests := []struct {
		a, b Identity
		want bool
	}{
		{with("LOC:Britain", "GB", "GB"), with("LOC:United Kingdom", "GB", "GB"), true},
		{with("ORG:Daesh", "islamic-state", ""), with("MISC:ISIL", "islamic-state", ""), true},
		{with("ORG:Senate", "US", "US"), with("ORG:Navy", "US", "US"), false},
		{with("the French police", "FR", "FR"), with("the French army", "FR", "FR"), false},
		{with("LOC:Georgia", "GE", "GE"), with("LOC:Georgia", "geonames:4197000", "US"), false},
		{with("PER:Brandt", "brandt", ""), with("PER:Ivo Brandt", "ivo-brandt", "DK"), true},
	}
	for _, test := range tests {
		a, b := test.a, test.b
		if a.Same(b) != test.want || b.Same(a) != test.want {
			t.Errorf("%q and %q: want %v in both orders", a.Name, b.Name, test.want)
		}
		shareKey := slices.ContainsFunc(a.Keys(), func(key string) bool { return slices.Contains(b.Keys(), key) })
		if test.want && !shareKey {
			t.Errorf("%q and %q share no key", a.Name, b.Name)
		}
	}
}
