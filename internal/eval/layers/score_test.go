package layers

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ensue/internal/lang/parse"
)

func documentOf(s *parse.Sentence) []parse.Document {
	return []parse.Document{{Sentences: []*parse.Sentence{s}}}
}

// treeOf returns a sentence in which each word has the head with the given index.
func treeOf(words string, heads ...int) *parse.Sentence {
	s := parse.NewSentence(strings.Fields(words))
	for i, head := range heads {
		s.Words[i].Head = head
	}
	return s
}

// chained returns a document with a mention for each letter, and an entity for each string.
func chained(entities ...string) []parse.Document {
	s := new(parse.Sentence)
	for id, letters := range entities {
		for _, l := range letters {
			span := parse.Span{Start: int(l), End: int(l) + 1}
			s.Mentions = append(s.Mentions, parse.Mention{Span: span, Entity: id + 1})
		}
	}
	return documentOf(s)
}

// The worked example of Pradhan and others (2014), who wrote the reference scorer.
func TestCoreferenceAgreesWithTheReferenceScorer(t *testing.T) {
	_, got := coreference(chained("abc", "defg"), chained("ab", "cd", "fghi"))
	for i, want := range []float64{0.458, 0.4, 0.455, 0.52} {
		if math.Abs(got[i].Value-want) > 0.001 {
			t.Errorf("%s is %.3f, want %.3f", got[i].Name, got[i].Value, want)
		}
	}
}

func TestBestAssignmentAgreesWithSearch(t *testing.T) {
	// tryAll tries every assignment. Taken has a bit for each column that an earlier row has.
	var tryAll func(gain [][]float64, taken int) float64
	tryAll = func(gain [][]float64, taken int) float64 {
		if len(gain) == 0 {
			return 0
		}
		best := tryAll(gain[1:], taken)
		for col, g := range gain[0] {
			if taken&(1<<col) == 0 {
				best = max(best, g+tryAll(gain[1:], taken|1<<col))
			}
		}
		return best
	}
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		gain := make([][]float64, r.IntN(6))
		columns := r.IntN(6)
		for i := range gain {
			for range columns {
				gain[i] = append(gain[i], float64(r.IntN(4)))
			}
		}
		want := tryAll(gain, 0)
		if got := bestAssignment(gain, columns); got != want {
			t.Fatalf("the best of %v is %v, want %v", gain, got, want)
		}
	}
}

func TestRolesAreScoredOnHeadWords(t *testing.T) {
	want := treeOf("The ferry hit rocks", 1, 2, -1, 2)
	got := want.Bare()
	want.Predicates = []parse.Predicate{{Word: 2, Roleset: "hit.01", Arguments: []parse.Argument{
		{Role: "ARG0", Span: parse.Span{Start: 0, End: 2}},
		{Role: "ARG1", Span: parse.Span{Start: 3, End: 4}},
	}}}
	got.Predicates = []parse.Predicate{{Word: 2, Roleset: "hit.02", Arguments: []parse.Argument{
		{Role: "ARG0", Head: 1},
		{Role: "ARG2", Head: 3},
	}}}
	items, measures := roles(documentOf(want), documentOf(got))
	if items != 2 || !slices.Equal(measures, []Measure{{"role_f1", 0.5}, {"predicate_f1", 1}}) {
		t.Errorf("got %d items and %v; want 2, and F1 of 0.5 and 1", items, measures)
	}
}

func TestAnArcOfRawTextNeedsBothItsWords(t *testing.T) {
	// Only "It" and "sink" are cut rightly, so 2 arcs are right, of 4 that are gold and of 3 that were read.
	want := treeOf("It did n't sink", 3, 3, 3, -1)
	got := treeOf("It didn't sink", 2, 2, -1)
	_, measures := rawSyntax(documentOf(want), documentOf(got))
	las, sentenceF1 := measures[0].Value, measures[2].Value
	if math.Abs(las-4.0/7) > 1e-9 || sentenceF1 != 1 {
		t.Errorf("got %v", measures)
	}
}
