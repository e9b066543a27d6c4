package annotator

import (
	"testing"

	"ensue/internal/lang/parse"
)

func TestDictionariesOutvoteAWrongEdit(t *testing.T) {
	v := &Vocabulary{Pieces: []string{"rally", "loss"}, Irregular: [][3]string{{"fled", "VBD", "flead"}}}
	v.Tags[parse.Edit] = []string{"L/", "Ls/", "Led/"}
	for _, lemma := range []string{"brag", "criticize", "occupy"} {
		v.Rolesets = append(v.Rolesets, Sense{Units: []Unit{{Lemma: lemma, POS: "v"}}})
	}
	l := newLemmatiser(v)
	for _, c := range [][4]string{
		{"Rallies", "NOUN", "NNS", "rally"}, {"losses", "NOUN", "NNS", "loss"}, {"zorbs", "NOUN", "NNS", "zorb"},
		{"bragged", "VERB", "VBD", "brag"}, {"criticised", "VERB", "VBN", "criticise"}, {"occupied", "VERB", "VBD", "occupy"}, {"fled", "VERB", "VBD", "flee"},
	} {
		w := parse.Word{Text: c[0]}
		w.Tags[parse.UPOS], w.Tags[parse.XPOS] = c[1], c[2]
		if got := l.lemma(&w, []float32{0, 1, 1}); got != c[3] {
			t.Errorf("the lemma of %s is %s, want %s", c[0], got, c[3])
		}
	}
}
