package layers

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ensue/internal/eval/gold"
	"ensue/internal/lang/parse"
)

// A lookup is the trivial annotator. It gives a word its commonest label in
// the training splits, and hangs it on the next word. A predicate's ARG0 and
// ARG1 are the nearest nouns before and after it. Capitalised words are names
// of people, and equal names corefer.
type lookup map[[2]string]map[string]int

func newLookup(dir *gold.Dir) lookup {
	l := lookup{}
	learn := func(docs []parse.Document, f func(s *parse.Sentence)) {
		for _, d := range docs {
			for _, s := range d.Sentences {
				f(s)
			}
		}
	}
	learn(dir.PropBank("train"), func(s *parse.Sentence) {
		rolesets := make([]string, len(s.Words))
		for _, p := range s.Predicates {
			rolesets[p.Word] = p.Roleset
			l.countSense("roleset", s.Words[p.Word], p.Roleset)
		}
		for i, w := range s.Words {
			l.count("upos", w, w.Tags[parse.UPOS])
			l.count("lemma", w, w.Lemma)
			l.count("deprel", w, w.Deprel)
			l.count("predicate", w, rolesets[i])
		}
	})
	learn(dir.FrameNet("train"), func(s *parse.Sentence) {
		for _, p := range s.Predicates {
			l.countSense("frame", s.Words[p.Word], p.Frame)
		}
	})
	for _, u := range dir.Units() {
		lemma, _, _ := strings.Cut(u.Name, ".")
		l.count("frame listed", parse.Word{Text: lemma}, u.Frame)
	}
	learn(dir.GUM("train"), func(s *parse.Sentence) {
		for _, w := range s.Words {
			l.count("connective", w, w.Tags[parse.Connective])
		}
	})
	return l
}

func (l lookup) count(layer string, w parse.Word, label string) {
	key := [2]string{layer, strings.ToLower(w.Text)}
	if l[key] == nil {
		l[key] = map[string]int{}
	}
	l[key][label]++
}

// countSense counts a sense for a word, and for its lemma.
func (l lookup) countSense(layer string, w parse.Word, label string) {
	l.count(layer, w, label)
	l.count(layer+" of lemma", parse.Word{Text: cmp.Or(w.Lemma, l.commonest("lemma", &w), w.Text)}, label)
}

// sense returns the most frequent sense of a word, or else of its lemma, or else the first in the lexicon.
func (l lookup) sense(layer string, w *parse.Word) string {
	lemma := &parse.Word{Text: w.Lemma}
	return cmp.Or(l.commonest(layer, w), l.commonest(layer+" of lemma", lemma), l.commonest(layer+" listed", lemma))
}

func (l lookup) commonest(layer string, w *parse.Word) (best string) {
	most := 0
	for label, n := range l[[2]string{layer, strings.ToLower(w.Text)}] {
		if n > most || n == most && label < best {
			best, most = label, n
		}
	}
	return best
}

func (l lookup) read(sentences []*parse.Sentence) {
	entities := map[string]int{}
	for _, s := range sentences {
		for i := range s.Words {
			w := &s.Words[i]
			w.Lemma, w.Deprel, w.Head = cmp.Or(l.commonest("lemma", w), w.Text), l.commonest("deprel", w), i+1
			w.Tags[parse.UPOS], w.Tags[parse.Connective] = cmp.Or(l.commonest("upos", w), "PROPN"), l.commonest("connective", w)
			if r, _ := utf8.DecodeRuneInString(w.Text); unicode.IsUpper(r) && w.Tags[parse.UPOS] == "PROPN" {
				w.Tags[parse.Name] = "I-PER"
			}
		}
		s.Words[len(s.Words)-1].Head = -1
		for i, given := 0, s.Predicates != nil; i < len(s.Words) && !given; i++ {
			if l.commonest("predicate", &s.Words[i]) != "" {
				s.Predicates = append(s.Predicates, parse.Predicate{Word: i})
			}
		}
		for i := range s.Predicates {
			p := &s.Predicates[i]
			w := &s.Words[p.Word]
			p.Roleset, p.Frame = cmp.Or(l.sense("roleset", w), strings.ToLower(w.Lemma)+".01"), l.sense("frame", w)
			p.Arguments = slices.Concat(nearestNoun(s, p.Word, -1, "ARG0"), nearestNoun(s, p.Word, 1, "ARG1"))
		}
		for _, name := range s.Names() {
			key := s.Words[name.End-1].Text
			entities[key] = cmp.Or(entities[key], len(entities)+1)
			s.Mentions = append(s.Mentions, parse.Mention{Span: name.Span, Entity: entities[key]})
		}
	}
}

func nearestNoun(s *parse.Sentence, from, step int, role string) []parse.Argument {
	for i := from + step; i >= 0 && i < len(s.Words); i += step {
		if upos := s.Words[i].Tags[parse.UPOS]; upos == "NOUN" || upos == "PROPN" || upos == "PRON" {
			return []parse.Argument{{Role: role, Head: i}}
		}
	}
	return nil
}
