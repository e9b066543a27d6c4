package train

import (
	"fmt"
	"slices"
	"testing"

	"ensue/schemas"
)

func TestBoilerplateIsLearntTwiceAtMost(t *testing.T) {
	filter := boilerplate{}
	type size struct{ sentences, events, links int }
	var got []size
	for i := range 4 {
		// A sign-off, a formula with other names, and a sentence of the document's own.
		d := &schemas.Events{Sentences: []schemas.Gist{
			{Hash: "same"},
			{Hash: fmt.Sprint("formula", i)},
			{Hash: fmt.Sprint("own", i)},
		}}
		for _, sentence := range []int{0, 1, 1, 1, 1, 2, 2} {
			d.Events = append(d.Events, schemas.Event{Unit: fmt.Sprint(len(d.Events)), Sentence: sentence})
		}
		d.Links = []schemas.Link{{Cause: 1, Effect: 2}, {Cause: 5, Effect: 6}}
		out := filter.strip(d)
		check(t, out.Validate())
		if last := out.Links[len(out.Links)-1]; out.Events[last.Cause].Unit != "5" {
			t.Errorf("document %d became %+v", i, out)
		}
		got = append(got, size{len(out.Sentences), len(out.Events), len(out.Links)})
	}
	if want := []size{{3, 7, 2}, {3, 7, 2}, {1, 2, 1}, {1, 2, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
