package lexicon

import (
	"strings"
	"testing"

	"ensue/schemas"
)

func TestWhatATitleTellsIsNotFresh(t *testing.T) {
	fresh := Fresh(&schemas.Events{Title: "Minister resigns, denies BRIBING judge; rally banned as two died"})
	for lemma := range strings.FieldsSeq("resign deny bribe rally ban die") {
		if fresh(lemma) {
			t.Errorf("%s is fresh", lemma)
		}
	}
	if !fresh("sign") || !fresh("arrest") {
		t.Error("a word that the title lacks is stale")
	}
}
