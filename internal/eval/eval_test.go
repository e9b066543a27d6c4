package eval

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"ensue/schemas"
)

// read takes each word for an event.
func read(d *schemas.Document) (*schemas.Events, error) {
	out := &schemas.Events{Title: d.Text}
	for n, at := range regexp.MustCompile(`\w[^.]*\.`).FindAllStringIndex(d.Text, -1) {
		out.Sentences = append(out.Sentences, schemas.Gist{Span: schemas.Span{Start: at[0], End: at[1]}})
		for lemma := range strings.FieldsSeq(d.Text[at[0] : at[1]-1]) {
			out.Events = append(out.Events, schemas.Event{Lemma: lemma, Sentence: n})
		}
	}
	return out, nil
}

func TestCasesHideTheSentenceAndWantOnlyItsFreshLemmas(t *testing.T) {
	d := &schemas.Document{Text: "sail. sail say sink sink drown.\n\ndrown search."}
	for task, want := range map[string][]string{
		Next:    {"sail. |sink drown", "sail. sail say sink sink drown.\n\n|search"},
		Missing: {"sail. \n\ndrown search.|sink"},
	} {
		cases, err := Cases(task, d, 5, read)
		var got []string
		for _, c := range cases {
			got = append(got, c.Given.Title+"|"+strings.Join(c.Want, " "))
		}
		if slices.Sort(got); err != nil || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%s: got %q and %v, want %q", task, got, err, want)
		}
	}
}
