package preprocess

import (
	"testing"

	"ensue/schemas"
)

func TestTheWordsAroundANameCorrectItsType(t *testing.T) {
	a, err := Open("")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ text, name, kind string }{
		{"Rebels retook Al-Mansi Al-Dur from the army.", "Al-Mansi Al-Dur", "LOC"},
		{"Police recaptured Peter Hask.", "Peter Hask", "PER"},
		{"Judge Oru Varga fined the firm.", "Oru Varga", "PER"},
	} {
		got, err := a.Annotate(&schemas.Document{Header: schemas.Header{ID: "test"}, Text: c.text})
		if err != nil {
			t.Fatal(err)
		}
		if len(got.Names) != 1 || c.text[got.Names[0].Start:got.Names[0].End] != c.name || got.Names[0].Type != c.kind {
			t.Errorf("%s has the names %v, want %s as %s", c.text, got.Names, c.name, c.kind)
		}
	}
}
