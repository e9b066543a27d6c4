package train

import (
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

func treebankOf(s *parse.Sentence, layers parse.Layer) []corpus {
	doc := parse.Document{Layers: layers, Sentences: []*parse.Sentence{s}}
	return []corpus{{docs: []parse.Document{doc}}}
}

func TestModelLabelledNamesYieldToGoldAndStayOutOfHeldOutText(t *testing.T) {
	gold := tagged("Brask Air left Kalda", "B-ORG|I-ORG B-ORG|I-ORG O ")
	labelled := []parse.Document{{Sentences: []*parse.Sentence{
		tagged("Brask Air left Kalda", "B-PER I-PER B-MISC B-LOC"),
		tagged("Roke did n't go", "B-PER"),
		tagged("Adair went", "B-PER"),
	}}}
	held := map[string]bool{letters(tagged("Roke didn't go.", "")): true}
	others := addNames(treebankOf(gold, parse.Syntax), without(labelled, held))
	var got []string
	for _, w := range gold.Words {
		got = append(got, w.Tags[parse.Name])
	}
	if want := []string{"B-ORG", "I-ORG", "O", "B-LOC"}; !slices.Equal(got, want) {
		t.Errorf("the tags are %v, want %v", got, want)
	}
	if len(others) != 1 || others[0].Words[0].Text != "Adair" {
		t.Errorf("the other sentences are %v", others)
	}
}

func TestHeadlinesKeepTheirTreesAndRoles(t *testing.T) {
	s := &parse.Sentence{Words: []parse.Word{
		{Text: "The", Lemma: "the", Head: 1, Deprel: "det"},
		{Text: "dam", Lemma: "dam", Head: 3, Deprel: "nsubj:pass"},
		{Text: "was", Lemma: "be", Head: 3, Deprel: "aux:pass"},
		{Text: "opened", Lemma: "open", Head: -1, Deprel: "root"},
		{Text: ".", Lemma: ".", Head: 3, Deprel: "punct"},
	}}
	s.Words[3].Tags[parse.UPOS] = "VERB"
	s.Predicates = []parse.Predicate{
		{Word: 2},
		{Word: 3, Arguments: []parse.Argument{{Role: "ARG1", Span: parse.Span{Start: 0, End: 2}}}},
	}
	const withRoles = 1
	h := headlines(treebankOf(s, parse.Roles))[withRoles].Sentences[0]
	if len(h.Words) != 2 || h.Words[0].Text != "dam" || h.Words[0].Head != 1 {
		t.Errorf(`the words are %+v, want "dam" under "opened"`, h.Words)
	}
	dam := parse.Span{Start: 0, End: 1}
	if len(h.Predicates) != 1 || h.Predicates[0].Word != 1 || h.Predicates[0].Arguments[0].Span != dam {
		t.Errorf(`the predicates are %+v, want only "opened" with "dam"`, h.Predicates)
	}
}
