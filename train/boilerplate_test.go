package train

import (
	"fmt"
	"slices"
	"testing"

	"ensue/schemas"
)

func TestBoilerplateIsLearntTwiceAtMost(t *testing.T) {
	filter := boilerplate{}
	var got [][3]int
	for i := range 4 {
		// A sign-off, a formula with other names, and a sentence of the document's own.
		d := &schemas.Events{Sentences: []schemas.Gist{{Hash: "same"}, {Hash: fmt.Sprint("formula", i)}, {Hash: fmt.Sprint("own", i)}}}
		for _, sentence := range []int{0, 1, 1, 1, 1, 2, 2} {
			d.Events = append(d.Events, schemas.Event{Unit: fmt.Sprint(len(d.Events)), Sentence: sentence})
		}
		d.Links = []schemas.Link{{Cause: 1, Effect: 2}, {Cause: 5, Effect: 6}}
		out := filter.strip(d)
		if last := out.Links[len(out.Links)-1]; out.Validate() != nil || out.Events[last.Cause].Unit != "5" {
			t.Errorf("document %d became %+v", i, out)
		}
		got = append(got, [3]int{len(out.Sentences), len(out.Events), len(out.Links)})
	}
	if want := [][3]int{{3, 7, 2}, {3, 7, 2}, {1, 2, 1}, {1, 2, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v sentences, events and links, want %v", got, want)
	}
}
