package layers

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"ensue/internal/lang/parse"
)

// chained returns a document with a mention for each letter, and an entity for each string.
func chained(entities ...string) []parse.Document {
	s := new(parse.Sentence)
	for id, letters := range entities {
		for _, l := range letters {
			s.Mentions = append(s.Mentions, parse.Mention{Span: parse.Span{Start: int(l), End: int(l) + 1}, Entity: id + 1})
		}
	}
	return []parse.Document{{Sentences: []*parse.Sentence{s}}}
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
	var search func(gain [][]float64, taken int) float64
	search = func(gain [][]float64, taken int) float64 {
		if len(gain) == 0 {
			return 0
		}
		best := search(gain[1:], taken)
		for col, g := range gain[0] {
			if taken&(1<<col) == 0 {
				best = max(best, g+search(gain[1:], taken|1<<col))
			}
		}
		return best
	}
	r := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		gain, columns := make([][]float64, r.IntN(6)), r.IntN(6)
		for i := range gain {
			for range columns {
				gain[i] = append(gain[i], float64(r.IntN(4)))
			}
		}
		if got, want := bestAssignment(gain, columns), search(gain, 0); got != want {
			t.Fatalf("the best of %v is %v, want %v", gain, got, want)
		}
	}
}

func TestRolesAreScoredOnHeadWords(t *testing.T) {
	want := parse.NewSentence([]string{"The", "ferry", "hit", "rocks"})
	for i, head := range []int{1, 2, -1, 2} {
		want.Words[i].Head = head
	}
	got := want.Bare()
	want.Predicates = []parse.Predicate{{Word: 2, Roleset: "hit.01", Arguments: []parse.Argument{
		{Role: "ARG0", Span: parse.Span{Start: 0, End: 2}}, {Role: "ARG1", Span: parse.Span{Start: 3, End: 4}},
	}}}
	got.Predicates = []parse.Predicate{{Word: 2, Roleset: "hit.02", Arguments: []parse.Argument{{Role: "ARG0", Head: 1}, {Role: "ARG2", Head: 3}}}}
	items, m := roles([]parse.Document{{Sentences: []*parse.Sentence{want}}}, []parse.Document{{Sentences: []*parse.Sentence{got}}})
	if items != 2 || m[0].Value != 0.5 || m[1].Value != 1 {
		t.Errorf("got %d items and %v; want 2, and F1 of 0.5 and 1", items, m)
	}
}

func TestAnArcOfRawTextNeedsBothItsWords(t *testing.T) {
	document := func(words string, heads ...int) []parse.Document {
		s := parse.NewSentence(strings.Fields(words))
		for i, head := range heads {
			s.Words[i].Head = head
		}
		return []parse.Document{{Sentences: []*parse.Sentence{s}}}
	}
	// Only "It" and "sink" are cut rightly, so 2 arcs are right of 4 and of 3.
	_, m := rawSyntax(document("It did n't sink", 3, 3, 3, -1), document("It didn't sink", 2, 2, -1))
	if math.Abs(m[0].Value-4.0/7) > 1e-9 || m[2].Value != 1 {
		t.Errorf("got %v", m)
	}
}
