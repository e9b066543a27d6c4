package preprocess

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"testing"

	"ensue/abstract"
	"ensue/schemas"
)

var bundledAnnotator = sync.OnceValues(func() (*Annotator, error) { return Open("") })

func annotate(t *testing.T, text string) (*schemas.Annotation, error) {
	t.Helper()
	a, err := bundledAnnotator()
	if err != nil {
		t.Fatal(err)
	}
	return a.Annotate(&schemas.Document{Header: schemas.Header{ID: "test"}, Text: text})
}

func TestEveryLayer(t *testing.T) {
	const text = "🌊 Ida Roke visited Paris because she loves it."
	a, err := annotate(t, text)
	if err != nil {
		t.Fatal(err)
	}
	quote := func(s schemas.Span) string { return text[s.Start:s.End] }
	visited, visit, roke := a.Sentences[0].Tokens[3], a.Predicates[0], a.Entities[0]
	got := []any{
		a.Sentences[0].Tokens[1].Span, visited.Lemma, visited.UPOS, visited.Head, a.Sentences[0].Tokens[5].Connective,
		quote(a.Names[0].Span), a.Names[0].Type, a.Names[1].Type, visit.Roleset, visit.Arguments[1].Role, quote(visit.Arguments[1].Span),
		visit.Frame != "", roke.Name, quote(roke.Mentions[len(roke.Mentions)-1].Span),
	}
	want := []any{schemas.Span{Start: 5, End: 8}, "visit", "VERB", 0, "reason", "Ida Roke", "PER", "LOC", "visit.01", "ARG1", "Paris", true, "Ida Roke", "she"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestASentenceIsReadAlikeWhateverSurroundsIt(t *testing.T) {
	const sentence = "The ferry ran aground after its engines failed."
	alone, _ := annotate(t, sentence)
	among, _ := annotate(t, sentence+strings.Repeat(" Voters cheered the new mayor.", 40))
	if !reflect.DeepEqual(alone.Sentences[0], among.Sentences[0]) || !reflect.DeepEqual(alone.Predicates, among.Predicates[:len(alone.Predicates)]) {
		t.Errorf("alone it is %v, and among others %v", alone.Sentences[0], among.Sentences[0])
	}
}

// abstract checks every span and tree, so it serves as the judge.
func TestAnyTextGivesAWellFormedAnnotation(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	words := strings.Fields(`because of after so to not no and or the Roke Corp. he they caused led sank arrested crash , . " ( ) - 's 🌊 北京 have going due ` +
		"\u200b \u0301 \x00 " + strings.Repeat("x", 300))
	for range 40 {
		var b strings.Builder
		for range r.IntN(200) {
			b.WriteString(words[r.IntN(len(words))] + []string{" ", " ", " ", " ", "", "\n"}[r.IntN(6)])
		}
		a, err := annotate(t, b.String())
		if err == nil {
			_, err = abstract.Events(a)
		}
		if err != nil {
			t.Fatalf("%q: %v", b.String(), err)
		}
	}
}

func TestTextPastALimitIsRefused(t *testing.T) {
	for _, text := range []string{strings.Repeat("x", schemas.MaxText+1), strings.Repeat("a ", maxTokens+1)} {
		if _, err := annotate(t, text); err == nil || !strings.Contains(err.Error(), "split it") {
			t.Errorf("got %v", err)
		}
	}
}
