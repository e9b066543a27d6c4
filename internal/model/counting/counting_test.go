package counting

import (
	"slices"
	"strings"
	"testing"

	"ensue/schemas"
)

func TestBaselines(t *testing.T) {
	var docs []*schemas.Events
	for _, story := range []string{"say vote win", "say vote win", "say vote", "sink rescue", "sink"} {
		d := new(schemas.Events)
		for lemma := range strings.FieldsSeq(story) {
			d.Events = append(d.Events, schemas.Event{Lemma: lemma})
		}
		docs = append(docs, d)
	}
	table := Learn(docs)
	fresh := func(lemma string) bool { return lemma != "sink" }
	if got := table.Frequent(2, fresh); !slices.Equal(got, []string{"vote", "win"}) {
		t.Errorf("the most frequent are %v", got)
	}
	if got := table.Cooccurring(docs[4], 2, fresh); !slices.Equal(got, []string{"rescue", "vote"}) {
		t.Errorf("with sink go %v", got)
	}
}
