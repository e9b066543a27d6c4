package score

import (
	"slices"
	"strings"

	"ensue/internal/parse"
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
	var arguments, predicates, rolesets match
	list := func(s *parse.Sentence, head func(parse.Argument) int) (args, words, senses []labelled) {
		for _, p := range s.Predicates {
			words, senses = append(words, labelled{word: p.Word}), append(senses, labelled{word: p.Word, label: p.Roleset})
			for _, a := range p.Arguments {
				if a.Role != "C-V" {
					args = append(args, labelled{p.Word, head(a), a.Role})
				}
			}
		}
		return args, words, senses
	}
	each(gold, read, func(want, got *parse.Sentence) {
		a, p, s := list(want, func(a parse.Argument) int { return want.HeadOf(a.Span) })
		b, q, t := list(got, func(a parse.Argument) int { return a.Head })
		compare(&arguments, a, b)
		compare(&predicates, p, q)
		compare(&rolesets, s, t)
	})
	return int(arguments.recall.trials), []Measure{{"role_f1", arguments.f1()}, {"predicate_f1", predicates.f1()}, {"roleset_f1", rolesets.f1()}}
}

// names leaves out MISC, which Universal NER does not mark.
func names(gold, read []parse.Document) (int, []Measure) {
	var m match
	each(gold, read, func(want, got *parse.Sentence) {
		compare(&m, want.Names(), slices.DeleteFunc(got.Names(), func(n parse.ProperName) bool { return n.Type == "MISC" }))
	})
	return int(m.recall.trials), []Measure{{"f1", m.f1()}}
}

// frames scores the gold targets. One that the reader gave no frame, as it
// does with nouns that are not predicates, costs only recall.
func frames(gold, read []parse.Document) (int, []Measure) {
	var m match
	each(gold, read, func(want, got *parse.Sentence) {
		for _, p := range want.Predicates {
			frame := ""
			if i := slices.IndexFunc(got.Predicates, func(o parse.Predicate) bool { return o.Word == p.Word }); i >= 0 {
				frame = got.Predicates[i].Frame
			}
			m.recall.add(frame == p.Frame)
			if frame != "" {
				m.precision.add(frame == p.Frame)
			}
		}
	})
	return int(m.recall.trials), []Measure{{"precision", m.precision.value()}, {"recall", m.recall.value()}}
}

// connectives scores the words of connectives, each with its direction.
func connectives(gold, read []parse.Document) (int, []Measure) {
	var m match
	list := func(s *parse.Sentence) (out []labelled) {
		for i, w := range s.Words {
			if tag := w.Tags[parse.Connective]; tag != "" && !strings.HasPrefix(tag, parse.None) {
				out = append(out, labelled{word: i, label: tag})
			}
		}
		return out
	}
	each(gold, read, func(want, got *parse.Sentence) { compare(&m, list(want), list(got)) })
	return int(m.recall.trials), []Measure{{"f1", m.f1()}}
}
