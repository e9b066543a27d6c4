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

func openBundled(t testing.TB) *similar.Model {
	t.Helper()
	openAnnotator := func() (*annotator.Model, error) {
		return bundled.Open(annotator.Kind, "", annotator.Open)
	}
	m, err := bundled.Open(similar.Kind, "", func(b *bundle.Bundle) (*similar.Model, error) {
		return similar.Open(b, openAnnotator)
	})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// document returns a document with n events of one lemma. Its only sentence is its id and its revision.
func document(h schemas.Header, lemma string, n int) *schemas.Events {
	return &schemas.Events{
		Header:    h,
		Events:    slices.Repeat([]schemas.Event{{Lemma: lemma}}, n),
		Sentences: []schemas.Gist{{Text: fmt.Sprint(h.ID, h.Revision)}},
	}
}

func TestASearchKeepsOnlyTheLatestOfEachDocument(t *testing.T) {
	s := openBundled(t).Search(similar.Event{similar.Predicate: "arrest"}, 3)
	// The first revision overfills the shortlist.
	s.Add(document(schemas.Header{ID: "a"}, "arrest", 5000))
	s.Add(document(schemas.Header{ID: "a", Revision: 1}, "detain", 2))
	s.Add(document(schemas.Header{ID: "a"}, "arrest", 1))
	s.Add(document(schemas.Header{ID: "b", Deleted: true}, "arrest", 1))

	if got := s.Nearest(); len(got) != 1 || got[0].Sentence != "a1" {
		t.Errorf("the matches are %+v, want only the sentence a1", got)
	}
	if got := s.Documents(); got != 1 {
		t.Errorf("the search counts %d documents, want 1", got)
	}
}

func TestASearchWithNoLimitKeepsAnEventWithNoWords(t *testing.T) {
	s := openBundled(t).Search(similar.Event{similar.Predicate: "arrest"}, math.MaxInt)
	s.Add(document(schemas.Header{ID: "blank"}, " ", 1))
	if got := s.Nearest(); len(got) != 1 {
		t.Errorf("the matches are %+v, want the blank event", got)
	}
}
