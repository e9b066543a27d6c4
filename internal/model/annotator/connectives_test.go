package annotator

import (
	"strings"
	"testing"

	"ensue/internal/lang/parse"
)

func TestConnectivesAreMendedByTheirNeighbours(t *testing.T) {
	for tagged, want := range map[string]string{
		"it rained and so/result we left":     "it rained and/result so/result we left",
		"it rained and so/purpose we left":    "it rained and so/purpose we left",
		"we left because/result it rained":    "we left because/reason it rained",
		"we left as early as/reason we could": "we left as early as we could",
		"we left as/reason it rained":         "we left as/reason it rained",
	} {
		s := new(parse.Sentence)
		for field := range strings.FieldsSeq(tagged) {
			word, sense, _ := strings.Cut(field, "/")
			w := parse.Word{Text: word, Lemma: word, Head: -1}
			w.Tags[parse.Connective] = sense
			s.Words = append(s.Words, w)
		}
		mendConnectives(s)
		var fields []string
		for _, w := range s.Words {
			field := w.Text
			if sense := w.Tags[parse.Connective]; sense != "" && sense != parse.None {
				field += "/" + sense
			}
			fields = append(fields, field)
		}
		if got := strings.Join(fields, " "); got != want {
			t.Errorf("%q became %q, want %q", tagged, got, want)
		}
	}
}
