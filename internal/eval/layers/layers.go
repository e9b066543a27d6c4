package layers

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
)

// each calls visit with every gold sentence, and with the same sentence as it was read.
func each(gold, read []parse.Document, visit func(want, got *parse.Sentence)) {
	for i := range gold {
		for j, want := range gold[i].Sentences {
			visit(want, read[i].Sentences[j])
		}
	}
}

// syntax scores trees, parts of speech and lemmas. As CoNLL 2018 did, it counts
// punctuation, and ignores the subtypes of relations.
func syntax(gold, read []parse.Document) (int, []Measure) {
	var upos, lemma, uas, las share
	each(gold, read, func(want, got *parse.Sentence) {
		for i := range want.Words {
			w, g := &want.Words[i], &got.Words[i]
			upos.add(w.Tags[parse.UPOS] == g.Tags[parse.UPOS])
			lemma.add(w.Lemma == g.Lemma)
			uas.add(w.Head == g.Head)
			las.add(w.Head == g.Head && w.Relation() == g.Relation())
		}
	})
	return int(las.trials), []Measure{
		{"las", las.value()},
		{"uas", uas.value()},
		{"upos", upos.value()},
		{"lemma", lemma.value()},
	}
}

// roles scores the predicates that the reader found, and their arguments. An argument
// is right if its predicate, its role and its head word are all right.
func roles(gold, read []parse.Document) (int, []Measure) {
	var arguments, predicates match
	each(gold, read, func(want, got *parse.Sentence) {
		// The corpus gives an argument's span, and a reader gives its head.
		goldHead := func(a parse.Argument) int { return want.HeadOf(a.Span) }
		readHead := func(a parse.Argument) int { return a.Head }
		compare(&arguments, listArguments(want, goldHead), listArguments(got, readHead))
		compare(&predicates, listPredicates(want), listPredicates(got))
	})
	return arguments.goldItems(), []Measure{{"role_f1", arguments.f1()}, {"predicate_f1", predicates.f1()}}
}

type argument struct {
	predicate, head int
	role            string
}

// listArguments returns the arguments of a sentence. A particle, whose role is C-V, is not an argument.
func listArguments(s *parse.Sentence, headOf func(parse.Argument) int) (list []argument) {
	for _, p := range s.Predicates {
		for _, a := range p.Arguments {
			if a.Role != "C-V" {
				list = append(list, argument{predicate: p.Word, head: headOf(a), role: a.Role})
			}
		}
	}
	return list
}

func listPredicates(s *parse.Sentence) (words []int) {
	for _, p := range s.Predicates {
		words = append(words, p.Word)
	}
	return words
}

// names scores proper names. It leaves out the type MISC, which Universal NER does not mark.
func names(gold, read []parse.Document) (int, []Measure) {
	var m match
	each(gold, read, func(want, got *parse.Sentence) {
		found := slices.DeleteFunc(got.Names(), func(n parse.ProperName) bool { return n.Type == "MISC" })
		compare(&m, want.Names(), found)
	})
	return m.goldItems(), []Measure{{"f1", m.f1()}}
}

// senses scores the roleset or the frame that a reader gives each gold
// predicate, when the reader is told which words are the predicates.
func senses(senseOf func(parse.Predicate) string) scorer {
	return func(gold, read []parse.Document) (int, []Measure) {
		var right share
		each(gold, read, func(want, got *parse.Sentence) {
			for i, p := range want.Predicates {
				right.add(senseOf(got.Predicates[i]) == senseOf(p))
			}
		})
		return int(right.trials), []Measure{{"accuracy", right.value()}}
	}
}

// connectives scores the first word of each explicit connective, with its direction. The first
// measure is of the causal connectives alone, and the second adds the connectives of purpose and time.
func connectives(gold, read []parse.Document) (int, []Measure) {
	var causal, all match
	each(gold, read, func(want, got *parse.Sentence) {
		wantCausal, wantAll := listConnectives(want)
		gotCausal, gotAll := listConnectives(got)
		compare(&causal, wantCausal, gotCausal)
		compare(&all, wantAll, gotAll)
	})
	return causal.goldItems(), []Measure{{"causal_f1", causal.f1()}, {"f1", all.f1()}}
}

type connective struct {
	firstWord int
	sense     string
}

func listConnectives(s *parse.Sentence) (causal, all []connective) {
	for i, w := range s.Words {
		sense := w.Tags[parse.Connective]
		if sense == "" || sense == parse.None {
			continue
		}
		if i > 0 {
			// A run of words with one sense is one connective, but GUM takes "and so" for two.
			previous := &s.Words[i-1]
			if previous.Tags[parse.Connective] == sense && !strings.EqualFold(previous.Text, "and") {
				continue
			}
		}
		c := connective{firstWord: i, sense: sense}
		all = append(all, c)
		if sense == "reason" || sense == "result" {
			causal = append(causal, c)
		}
	}
	return causal, all
}
