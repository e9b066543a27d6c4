package similar_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"ensue/internal/model/annotator"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/model/similar"
	"ensue/schemas"
)

func TestASearchKeepsOnlyTheLatestOfEachDocument(t *testing.T) {
	m, err := bundled.Open(similar.Kind, "", func(b *bundle.Bundle) (*similar.Model, error) {
		return similar.Open(b, func() (*annotator.Model, error) { return bundled.Open(annotator.Kind, "", annotator.Open) })
	})
	if err != nil {
		t.Fatal(err)
	}
	add := func(s *similar.Search, h schemas.Header, lemma string, n int) {
		s.Add(&schemas.Events{Header: h, Events: slices.Repeat([]schemas.Event{{Lemma: lemma}}, n), Sentences: []schemas.Gist{{Text: fmt.Sprint(h.ID, h.Revision)}}})
	}
	s := m.Search(similar.Event{similar.Predicate: "arrest"}, 3)
	// The first revision overfills the shortlist.
	add(s, schemas.Header{ID: "a"}, "arrest", 5000)
	add(s, schemas.Header{ID: "a", Revision: 1}, "detain", 2)
	add(s, schemas.Header{ID: "a"}, "arrest", 1)
	add(s, schemas.Header{ID: "b", Deleted: true}, "arrest", 1)
	if got := s.Nearest(); len(got) != 1 || got[0].Sentence != "a1" || s.Documents() != 1 {
		t.Errorf("got %+v", got)
	}
	s = m.Search(similar.Event{similar.Predicate: "arrest"}, math.MaxInt)
	if add(s, schemas.Header{ID: "blank"}, " ", 1); len(s.Nearest()) != 1 {
		t.Error("an event with no words is lost")
	}
}
