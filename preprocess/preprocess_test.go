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

func open(t testing.TB) *Annotator {
	t.Helper()
	a, err := bundledAnnotator()
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func document(text string) *schemas.Document {
	return &schemas.Document{Header: schemas.Header{ID: "test"}, Text: text}
}

func annotate(t *testing.T, text string) *schemas.Annotation {
	t.Helper()
	a, err := open(t).Annotate(document(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return a
}

func TestEveryLayer(t *testing.T) {
	const text = "🌊 Ida Roke visited Paris because she loves it."
	a := annotate(t, text)
	quote := func(s schemas.Span) string { return text[s.Start:s.End] }
	tokens := a.Sentences[0].Tokens
	ida, visited, because := tokens[1], tokens[3], tokens[5]
	visit := a.Predicates[0]
	roke := a.Entities[0]
	for _, c := range []struct {
		what      string
		got, want any
	}{
		{"the span of Ida", ida.Span, schemas.Span{Start: 5, End: 8}},
		{"the verb's lemma", visited.Lemma, "visit"},
		{"the verb's class", visited.UPOS, "VERB"},
		{"the verb's head", visited.Head, 0},
		{"the connective", because.Connective, "reason"},
		{"the first name", quote(a.Names[0].Span), "Ida Roke"},
		{"the first name's type", a.Names[0].Type, "PER"},
		{"the second name's type", a.Names[1].Type, "LOC"},
		{"the roleset", visit.Roleset, "visit.01"},
		{"the second role", visit.Arguments[1].Role, "ARG1"},
		{"the second argument", quote(visit.Arguments[1].Span), "Paris"},
		{"having a frame", visit.Frame != "", true},
		{"the entity's name", roke.Name, "Ida Roke"},
		{"the entity's last mention", quote(roke.Mentions[len(roke.Mentions)-1].Span), "she"},
	} {
		if c.got != c.want {
			t.Errorf("%s is %v, want %v", c.what, c.got, c.want)
		}
	}
}

func TestASentenceIsReadAlikeWhateverSurroundsIt(t *testing.T) {
	const sentence = "The ferry ran aground after its engines failed."
	alone := annotate(t, sentence)
	among := annotate(t, sentence+strings.Repeat(" Voters cheered the new mayor.", 40))
	if !reflect.DeepEqual(alone.Sentences[0], among.Sentences[0]) {
		t.Errorf("alone it is %v, and among others %v", alone.Sentences[0], among.Sentences[0])
	}
	if first := among.Predicates[:len(alone.Predicates)]; !reflect.DeepEqual(alone.Predicates, first) {
		t.Errorf("alone it has the predicates %v, and among others %v", alone.Predicates, first)
	}
}

// Package abstract checks every span and tree, so it serves as the judge.
func TestAnyTextGivesAWellFormedAnnotation(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	words := strings.Fields(`because of after so to not no and or the Roke Corp. he they caused led sank arrested crash
		, . " ( ) - 's 🌊 北京 have going due`)
	words = append(words, "\u200b", "\u0301", "\x00", strings.Repeat("x", 300))
	gaps := []string{" ", " ", " ", " ", "", "\n"}
	for range 40 {
		var text strings.Builder
		for range r.IntN(200) {
			text.WriteString(words[r.IntN(len(words))])
			text.WriteString(gaps[r.IntN(len(gaps))])
		}
		if _, err := abstract.Events(annotate(t, text.String())); err != nil {
			t.Fatalf("%q: %v", text.String(), err)
		}
	}
}

func TestTextPastALimitIsRefused(t *testing.T) {
	for _, text := range []string{strings.Repeat("x", schemas.MaxText+1), strings.Repeat("a ", maxTokens+1)} {
		if _, err := open(t).Annotate(document(text)); err == nil || !strings.Contains(err.Error(), "split it") {
			t.Errorf("got %v", err)
		}
	}
}

func TestADocumentIsReadAlikeWhateverSharesItsBatch(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	sentences := []string{
		"Ida Roke sold the farm. ",
		"She left town. ",
		"Roke and Jon Sayer met after the storm. ",
		"They said that it may close. ",
	}
	var docs []*schemas.Document
	var want []*schemas.Annotation
	for range 12 {
		var text strings.Builder
		for range r.IntN(20) {
			text.WriteString(sentences[r.IntN(len(sentences))])
		}
		alone := annotate(t, text.String())
		docs = append(docs, &alone.Document)
		want = append(want, alone)
	}
	got, err := open(t).AnnotateAll(docs)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, want) {
		t.Error("the batch differs from its documents read alone")
	}
}

// untagged returns sentences whose tokens have nothing but their spans.
func untagged(sentences []schemas.Sentence) []schemas.Sentence {
	bare := make([]schemas.Sentence, len(sentences))
	for n, s := range sentences {
		for _, token := range s.Tokens {
			bare[n].Tokens = append(bare[n].Tokens, schemas.Token{Span: token.Span})
		}
	}
	return bare
}

func TestAnotherSystemsLayersAreKept(t *testing.T) {
	const text = "The tall mayor met Ida Roke. She left."
	mention := func(words string) schemas.Mention {
		start := strings.Index(text, words)
		return schemas.Mention{Span: schemas.Span{Start: start, End: start + len(words)}}
	}
	own := annotate(t, text)
	given := &schemas.Annotation{
		Document:  own.Document,
		Sentences: untagged(own.Sentences),
		Predicates: []schemas.Predicate{{
			Span:      mention("left").Span,
			Roleset:   "leave.02",
			Arguments: []schemas.Argument{{Role: "ARG1", Mention: mention("She")}},
		}},
		Entities: []schemas.Entity{{Mentions: []schemas.Mention{mention("The tall mayor"), mention("She")}}},
	}
	whole, err := open(t).Complete(given)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(whole.Names, own.Names) {
		t.Errorf("the names are %v, want %v", whole.Names, own.Names)
	}
	d, err := abstract.Events(whole)
	if err != nil {
		t.Fatal(err)
	}
	if e := d.Events[len(d.Events)-1]; e.Roleset != "leave.02" || e.Object.Name != "The tall mayor" {
		t.Errorf("the last event is %+v", e)
	}

	again, err := open(t).Complete(own)
	if err != nil {
		t.Fatal(err)
	}
	if again.Hash == whole.Hash || !reflect.DeepEqual(again.Entities, own.Entities) {
		t.Errorf("a whole annotation became %+v", again)
	}
}

func TestOnlyEnglishIsRead(t *testing.T) {
	for skipped, texts := range map[string][]string{
		"": {
			"REBELS SEIZE PORT OF KALDA",
			"Oru Penn quits",
			"José de la Peña beat Zoë van der Dunmere.",
			"Varnell Q3 EBITDA slips",
			"🌊 12:30",
			`The mayor of Kalda said "on ne passe pas" and closed the bridge.`,
		},
		NotEnglish: {
			"Die Fähre lief am Dienstag vor Kalda auf Grund.",
			"Le ferry a coulé près de Kalda, selon la police.",
			"El puerto cerró tras la tormenta del martes.",
			"Kapal feri itu tenggelam dekat pelabuhan Kalda.",
			"Паром сел на мель",
			"渡轮在港口附近搁浅",
		},
	} {
		for _, text := range texts {
			got := annotate(t, text)
			read := len(got.Sentences) > 0
			if got.Skipped != skipped || read != (skipped == "") || got.Text != text {
				t.Errorf("%q gave %+v", text, got)
			}
		}
	}
}
