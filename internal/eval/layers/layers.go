package layers

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
)

// syntax counts punctuation, and ignores the subtypes of relations, as CoNLL 2018 did.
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
	return int(las.trials), []Measure{{"las", las.value()}, {"uas", uas.value()}, {"upos", upos.value()}, {"lemma", lemma.value()}}
}

type labelled struct {
	word, other int
	label       string
}

// roles scores the predicates that the reader found. An argument is right if
// its predicate, role and head word are. Particles are not arguments.
func roles(gold, read []parse.Document) (int, []Measure) {
	var arguments, predicates match
	list := func(s *parse.Sentence, head func(parse.Argument) int) (args, words []labelled) {
		for _, p := range s.Predicates {
			words = append(words, labelled{word: p.Word})
			for _, a := range p.Arguments {
				if a.Role != "C-V" {
					args = append(args, labelled{p.Word, head(a), a.Role})
				}
			}
		}
		return args, words
	}
	each(gold, read, func(want, got *parse.Sentence) {
		a, p := list(want, func(a parse.Argument) int { return want.HeadOf(a.Span) })
		b, q := list(got, func(a parse.Argument) int { return a.Head })
		compare(&arguments, a, b)
		compare(&predicates, p, q)
	})
	return int(arguments.recall.trials), []Measure{{"role_f1", arguments.f1()}, {"predicate_f1", predicates.f1()}}
}

// names leaves out MISC, which Universal NER does not mark.
func names(gold, read []parse.Document) (int, []Measure) {
	var m match
	each(gold, read, func(want, got *parse.Sentence) {
		compare(&m, want.Names(), slices.DeleteFunc(got.Names(), func(n parse.ProperName) bool { return n.Type == "MISC" }))
	})
	return int(m.recall.trials), []Measure{{"f1", m.f1()}}
}

// senses scores the roleset or the frame that a reader gives each gold
// predicate, when it is told which words those are.
func senses(of func(parse.Predicate) string) scorer {
	return func(gold, read []parse.Document) (int, []Measure) {
		var right share
		each(gold, read, func(want, got *parse.Sentence) {
			for i, p := range want.Predicates {
				right.add(of(got.Predicates[i]) == of(p))
			}
		})
		return int(right.trials), []Measure{{"accuracy", right.value()}}
	}
}

// connectives scores the first word of each explicit connective, with its
// direction: those of cause alone, and then those of purpose and time too.
func connectives(gold, read []parse.Document) (int, []Measure) {
	var causal, all match
	list := func(s *parse.Sentence) (causes, every []labelled) {
		last := ""
		for i, w := range s.Words {
			tag := w.Tags[parse.Connective]
			// GUM takes "and so" for two connectives.
			if tag != "" && tag != parse.None && (tag != last || strings.EqualFold(s.Words[i-1].Text, "and")) {
				if every = append(every, labelled{word: i, label: tag}); tag == "reason" || tag == "result" {
					causes = append(causes, labelled{word: i, label: tag})
				}
			}
			last = tag
		}
		return causes, every
	}
	each(gold, read, func(want, got *parse.Sentence) {
		a, b := list(want)
		c, d := list(got)
		compare(&causal, a, c)
		compare(&all, b, d)
	})
	return int(causal.recall.trials), []Measure{{"causal_f1", causal.f1()}, {"f1", all.f1()}}
}
