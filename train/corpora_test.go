package train

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ensue/internal/lang/parse"
)

func tagged(words, names string) *parse.Sentence {
	s := parse.NewSentence(strings.Fields(words))
	for i, tag := range strings.Split(names, " ") {
		s.Words[i].Tags[parse.Name] = tag
	}
	return s
}

func TestModelLabelledNamesYieldToGoldAndStayOutOfHeldOutText(t *testing.T) {
	gold := tagged("Brask Air left Kalda", "B-ORG|I-ORG B-ORG|I-ORG O ")
	labelled := []parse.Document{{Sentences: []*parse.Sentence{
		tagged("Brask Air left Kalda", "B-PER I-PER B-MISC B-LOC"), tagged("Roke did n't go", "B-PER"), tagged("Adair went", "B-PER"),
	}}}
	held := map[string]bool{letters(tagged("Roke didn't go.", "")): true}
	others := addNames([]corpus{{docs: []parse.Document{{Sentences: []*parse.Sentence{gold}}}}}, without(labelled, held))
	var got []string
	for _, w := range gold.Words {
		got = append(got, w.Tags[parse.Name])
	}
	if !slices.Equal(got, []string{"B-ORG", "I-ORG", "O", "B-LOC"}) || len(others) != 1 || others[0].Words[0].Text != "Adair" {
		t.Errorf("the tags are %v, and the other sentences %v", got, others)
	}
}

func TestHeadlinesKeepTheirTreesAndRoles(t *testing.T) {
	s := parse.NewSentence(strings.Fields("The dam was opened ."))
	for i, deprel := range []string{"det", "nsubj:pass", "aux:pass", "root", "punct"} {
		s.Words[i].Deprel, s.Words[i].Head, s.Words[i].Lemma = deprel, []int{1, 3, 3, -1, 3}[i], []string{"the", "dam", "be", "open", "."}[i]
	}
	s.Words[3].Tags[parse.UPOS] = "VERB"
	s.Predicates = []parse.Predicate{{Word: 2}, {Word: 3, Arguments: []parse.Argument{{Role: "ARG1", Span: parse.Span{End: 2}}}}}
	h := headlines([]corpus{{docs: []parse.Document{{Layers: parse.Roles, Sentences: []*parse.Sentence{s}}}}})[1].Sentences[0]
	got := fmt.Sprintln(len(h.Words), h.Words[0].Text, h.Words[0].Head, len(h.Predicates), h.Predicates[0].Word, h.Predicates[0].Arguments[0].Span)
	if want := "2 dam 1 1 1 {0 1}\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
