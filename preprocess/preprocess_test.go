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

func TestADocumentIsReadAlikeWhateverSharesItsBatch(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	sentences := []string{"Ida Roke sold the farm. ", "She left town. ", "Roke and Jon Sayer met after the storm. ", "They said that it may close. "}
	var docs []*schemas.Document
	var want []*schemas.Annotation
	for range 12 {
		var text strings.Builder
		for range r.IntN(20) {
			text.WriteString(sentences[r.IntN(len(sentences))])
		}
		alone, _ := annotate(t, text.String())
		docs, want = append(docs, &alone.Document), append(want, alone)
	}
	a, _ := bundledAnnotator()
	if got, err := a.AnnotateAll(docs); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the batch differs from its documents read alone (%v)", err)
	}
}

func TestAnotherSystemsLayersAreKept(t *testing.T) {
	own, _ := annotate(t, "The tall mayor met Ida Roke. She left.")
	span := func(start, end int) schemas.Mention {
		return schemas.Mention{Span: schemas.Span{Start: start, End: end}}
	}
	given := &schemas.Annotation{
		Document:   own.Document,
		Predicates: []schemas.Predicate{{Span: span(33, 37).Span, Roleset: "leave.02", Arguments: []schemas.Argument{{Role: "ARG1", Mention: span(29, 32)}}}},
		Entities:   []schemas.Entity{{Mentions: []schemas.Mention{span(0, 14), span(29, 32)}}},
	}
	for _, s := range own.Sentences {
		var bare schemas.Sentence
		for _, token := range s.Tokens {
			bare.Tokens = append(bare.Tokens, schemas.Token{Span: token.Span})
		}
		given.Sentences = append(given.Sentences, bare)
	}
	a, _ := bundledAnnotator()
	whole, err := a.Complete(given)
	if err != nil {
		t.Fatal(err)
	}
	d, err := abstract.Events(whole)
	if err != nil {
		t.Fatal(err)
	}
	if e := d.Events[len(d.Events)-1]; e.Roleset != "leave.02" || e.Object.Name != "The tall mayor" || !reflect.DeepEqual(whole.Names, own.Names) {
		t.Errorf("got %+v, and the names %v", e, whole.Names)
	}
	if again, _ := a.Complete(own); again.Hash == whole.Hash || !reflect.DeepEqual(again.Entities, own.Entities) {
		t.Errorf("a whole annotation became %+v", again)
	}
}

func TestOnlyEnglishIsRead(t *testing.T) {
	a, err := Open("")
	if err != nil {
		t.Fatal(err)
	}
	for skipped, texts := range map[string][]string{
		"": {
			"REBELS SEIZE PORT OF KALDA", "Oru Penn quits", "José de la Peña beat Zoë van der Dunmere.", "Varnell Q3 EBITDA slips", "🌊 12:30",
			`The mayor of Kalda said "on ne passe pas" and closed the bridge.`,
		},
		NotEnglish: {
			"Die Fähre lief am Dienstag vor Kalda auf Grund.", "Le ferry a coulé près de Kalda, selon la police.", "El puerto cerró tras la tormenta del martes.",
			"Kapal feri itu tenggelam dekat pelabuhan Kalda.", "Паром сел на мель", "渡轮在港口附近搁浅",
		},
	} {
		for _, text := range texts {
			got, err := a.Annotate(&schemas.Document{Header: schemas.Header{ID: "a"}, Text: text})
			if err != nil || got.Skipped != skipped || (len(got.Sentences) == 0) != (skipped != "") || got.Text != text {
				t.Errorf("%q gave %+v, %v", text, got, err)
			}
		}
	}
}
