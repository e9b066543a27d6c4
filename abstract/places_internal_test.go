package abstract

import (
	"slices"
	"testing"

	"ensue/preprocess"
	"ensue/schemas"
)

// locator returns a function that annotates a text and resolves its places.
func locator(t *testing.T) func(text string) (*document, geography) {
	t.Helper()
	annotator, err := preprocess.Open("")
	if err != nil {
		t.Fatal(err)
	}
	r, err := bundledReader()
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) (*document, geography) {
		a, err := annotator.Annotate(&schemas.Document{Header: schemas.Header{ID: "test"}, Text: text})
		if err != nil {
			t.Fatal(err)
		}
		d := newDocument(a, r.english)
		return d, d.locate(r.places)
	}
}

func nameOfPlace(p *schemas.Place) string {
	if p == nil {
		return ""
	}
	return p.Name
}

func TestThePlaceOfAWord(t *testing.T) {
	locate := locator(t)
	for _, c := range []struct{ text, word, want string }{
		{"Peruvian police held two men.", "Peruvian", "Peru"},
		{"A bomb exploded in Qarzeel, Idlib Governorate, Syria.", "Qarzeel", "Idlib Governorate"},
		{"A bomb exploded in Qarzeel, Tessaly District, Syria.", "Qarzeel", "Syria"},
		{"Gunmen raided the village of Dorawu in northern Nigeria.", "Dorawu", "Nigeria"},
		{"Gunmen raided the village of Dorawu, in the state of Borno.", "Dorawu", "Borno"},
		{"Gunmen raided the Nigerian village of Dorawu.", "Dorawu", "Nigeria"},
		{"Gunmen raided Dorawu, a village in Nigeria.", "Dorawu", "Nigeria"},
		{"Troops entered Dorawu village near Maiduguri.", "Dorawu", "Maiduguri"},
		{"Shells hit Ukraine's Tessalivka district.", "Tessalivka", "Ukraine"},
		{"A bomb exploded in Norland, Syria.", "Norland", "Syria"},
		{"A fire closed Heathrow Airport.", "Airport", "Heathrow Airport"},
		{"Gunmen stormed Kabul University.", "University", "Kabul"},
		{"Students left the University of Leeds.", "University", "Leeds"},
		{"Floods hit Oskby, Peru and Chile.", "Oskby", ""},
		{"Ivo Brandt was held in Peru.", "Brandt", ""},
		{"A ferry sank off Oskby.", "Oskby", ""},
	} {
		d, _ := locate(c.text)
		s := d.sentences[0]
		word := slices.IndexFunc(s.tokens, func(token schemas.Token) bool { return token.Text == c.word })
		if got := nameOfPlace(s.placeAt(word)); got != c.want {
			t.Errorf("%s %s is in %q; want %q", c.text, c.word, got, c.want)
		}
	}
}

func TestTheDatelineAndTheChiefPlace(t *testing.T) {
	locate := locator(t)
	for _, c := range []struct{ text, dateline, chief string }{
		{"KABUL, Afghanistan (Wire) - A bomb killed two people.", "Kabul", "Kabul"},
		{"Mill closes\n\nLIMA — A mill closed on Monday.", "Lima", "Lima"},
		{"OSLO, May 4 (Wire) - Floods hit Bergen and Trondheim.", "Oslo", "Norway"},
		{"LONDON (Wire) - A bomb exploded in Mogadishu on Monday.", "London", "Mogadishu"},
		{"OSKBY, Sweden — A ferry sank.", "Sweden", "Sweden"},
		{"Paris-based Brask Air cut jobs.", "", ""},
		{"Ukraine: Russian drones hit Kharkiv.", "", "Kharkiv"},
		{"A mill closed in Lima.\n\nReporting by Lena Voss in London.", "", "Lima"},
		{"Peru and Japan signed a treaty.", "", ""},
		{"Nobody was hurt.", "", ""},
	} {
		_, geo := locate(c.text)
		if nameOfPlace(geo.dateline) != c.dateline || nameOfPlace(geo.chief) != c.chief {
			t.Errorf("%s The dateline is %q and the chief place is %q; want %q and %q",
				c.text, nameOfPlace(geo.dateline), nameOfPlace(geo.chief), c.dateline, c.chief)
		}
	}
}
