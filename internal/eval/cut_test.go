package eval

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ensue/schemas"
)

// readWords takes each word for an event. It keeps the text in the URL, so that the test can see what was read.
func readWords(docs ...*schemas.Document) ([]*schemas.Events, error) {
	d := docs[0]
	out := &schemas.Events{URL: d.Text}
	for n, at := range regexp.MustCompile(`\w[^.]*\.`).FindAllStringIndex(d.Text, -1) {
		out.Sentences = append(out.Sentences, schemas.Gist{Span: schemas.Span{Start: at[0], End: at[1]}})
		for lemma := range strings.FieldsSeq(d.Text[at[0] : at[1]-1]) {
			out.Events = append(out.Events, schemas.Event{Lemma: lemma, Sentence: n})
		}
	}
	return []*schemas.Events{out}, nil
}

func TestRiddlesHideTheSentenceAndWantOnlyItsFreshLemmas(t *testing.T) {
	d := &schemas.Document{Text: "sail. sail say sink sink drown.\n\ndrown search."}
	for cut, want := range map[Cut][]string{
		Next:    {"sail. |drown sink", "sail. sail say sink sink drown.\n\n|search"},
		Lead:    {"sail. sail say sink sink drown.\n\n|search"},
		Last:    {"sail. sail say sink sink drown.\n\n|search"},
		Missing: {"sail. \n\ndrown search.|sink"},
	} {
		riddles, err := cut.riddles(d, 5, readWords)
		var got []string
		for _, r := range riddles {
			got = append(got, r.given.URL+"|"+strings.Join(slices.Sorted(maps.Keys(r.want)), " "))
		}
		slices.Sort(got)
		if err != nil || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%v: got %q and %v, want %q", cut, got, err, want)
		}
	}
}
