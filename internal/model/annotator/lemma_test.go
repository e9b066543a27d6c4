package annotator

import (
	"testing"

	"ensue/internal/lang/parse"
	"ensue/internal/model/dictionary"
)

func TestDictionariesOutvoteAWrongEdit(t *testing.T) {
	v := &Vocabulary{Pieces: []string{"rally", "loss"}, Irregular: [][3]string{{"fled", "VBD", "flead"}}}
	v.Tags[parse.Edit] = []string{"L/", "Ls/", "Led/"}
	for _, lemma := range []string{"brag", "criticize", "occupy"} {
		v.Rolesets = append(v.Rolesets, Sense{Units: []Unit{{Lemma: lemma, POS: "v"}}})
	}
	d, err := dictionary.Bundled()
	if err != nil {
		t.Fatal(err)
	}
	l := newLemmatiser(v, d)
	// The edits that cut "s" and "ed" score the same, whatever the word.
	scores := []float32{0, 1, 1}
	for _, c := range []struct{ word, upos, xpos, want string }{
		{"Rallies", "NOUN", "NNS", "rally"},
		{"losses", "NOUN", "NNS", "loss"},
		{"zorbs", "NOUN", "NNS", "zorb"},
		{"bragged", "VERB", "VBD", "brag"},
		{"criticised", "VERB", "VBN", "criticise"},
		{"occupied", "VERB", "VBD", "occupy"},
		{"fled", "VERB", "VBD", "flee"},
		{"raped", "VERB", "VBD", "rape"},
		{"rapped", "VERB", "VBD", "rap"},
		{"staring", "VERB", "VBG", "stare"},
		{"misbranded", "VERB", "VBN", "misbrand"},
		{"deplatformed", "VERB", "VBN", "deplatform"},
		{"weaponised", "VERB", "VBN", "weaponise"},
		{"geotagged", "VERB", "VBN", "geotag"},
		{"injured", "ADJ", "JJ", "injured"},
		{"crises", "NOUN", "NNS", "crisis"},
	} {
		w := parse.Word{Text: c.word}
		w.Tags[parse.UPOS] = c.upos
		w.Tags[parse.XPOS] = c.xpos
		if got := l.lemma(&w, scores); got != c.want {
			t.Errorf("the lemma of %s is %s, want %s", c.word, got, c.want)
		}
	}
}
