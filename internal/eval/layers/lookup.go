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

// A lookup is the trivial annotator, which serves as the baseline. It gives each word its commonest
// label in the training splits, and makes the next word its head. A predicate's ARG0 and
// ARG1 are the nearest nouns before and after it. Capitalised words are names
// of people, and names that end in the same word corefer.
type lookup struct {
	upos, lemma, deprel, connective table
	// predicate has a word's rolesets, and the empty label for each time that the word was no predicate.
	predicate      table
	roleset, frame senseTables
}

// A table counts the labels of each word. It ignores the case of words.
type table map[string]map[string]int

func (t table) count(word, label string) {
	key := strings.ToLower(word)
	if t[key] == nil {
		t[key] = map[string]int{}
	}
	t[key][label]++
}

// commonest returns a word's commonest label, or the empty string for an unknown word.
// A tie goes to the label that sorts first.
func (t table) commonest(word string) (best string) {
	most := 0
	for label, n := range t[strings.ToLower(word)] {
		if n > most || n == most && label < best {
			best, most = label, n
		}
	}
	return best
}

// senseTables counts the senses of words and of lemmas in running text, and the senses that a lexicon lists.
type senseTables struct{ ofWord, ofLemma, listed table }

func newSenseTables() senseTables {
	return senseTables{ofWord: table{}, ofLemma: table{}, listed: table{}}
}

// commonest returns the commonest sense of a word, or else of its lemma, or else the first sense in the lexicon.
func (t senseTables) commonest(w *parse.Word) string {
	return cmp.Or(t.ofWord.commonest(w.Text), t.ofLemma.commonest(w.Lemma), t.listed.commonest(w.Lemma))
}

func newLookup(dir *gold.Dir) *lookup {
	l := &lookup{
		upos:       table{},
		lemma:      table{},
		deprel:     table{},
		connective: table{},
		predicate:  table{},
		roleset:    newSenseTables(),
		frame:      newSenseTables(),
	}
	for _, s := range sentencesOf(dir.PropBank("train")) {
		l.learnTreebank(s)
	}
	for _, s := range sentencesOf(dir.FrameNet("train")) {
		for _, p := range s.Predicates {
			l.countSense(l.frame, &s.Words[p.Word], p.Frame)
		}
	}
	for _, u := range dir.Units() {
		lemma, _, _ := strings.Cut(u.Name, ".")
		l.frame.listed.count(lemma, u.Frame)
	}
	for _, s := range sentencesOf(dir.GUM("train")) {
		for _, w := range s.Words {
			l.connective.count(w.Text, w.Tags[parse.Connective])
		}
	}
	return l
}

func sentencesOf(docs []parse.Document) (all []*parse.Sentence) {
	for _, d := range docs {
		all = append(all, d.Sentences...)
	}
	return all
}

func (l *lookup) learnTreebank(s *parse.Sentence) {
	rolesets := make([]string, len(s.Words))
	for _, p := range s.Predicates {
		rolesets[p.Word] = p.Roleset
		l.countSense(l.roleset, &s.Words[p.Word], p.Roleset)
	}
	for i, w := range s.Words {
		l.upos.count(w.Text, w.Tags[parse.UPOS])
		l.lemma.count(w.Text, w.Lemma)
		l.deprel.count(w.Text, w.Deprel)
		l.predicate.count(w.Text, rolesets[i])
	}
}

// countSense counts a sense for a word, and for the word's lemma, which is guessed if the corpus has none.
func (l *lookup) countSense(t senseTables, w *parse.Word, sense string) {
	t.ofWord.count(w.Text, sense)
	t.ofLemma.count(cmp.Or(w.Lemma, l.lemma.commonest(w.Text), w.Text), sense)
}

// read annotates the sentences of one document.
func (l *lookup) read(sentences []*parse.Sentence) {
	entities := map[string]int{}
	for _, s := range sentences {
		l.readWords(s)
		l.readPredicates(s)
		for _, name := range s.Names() {
			lastWord := s.Words[name.End-1].Text
			if entities[lastWord] == 0 {
				entities[lastWord] = len(entities) + 1
			}
			s.Mentions = append(s.Mentions, parse.Mention{Span: name.Span, Entity: entities[lastWord]})
		}
	}
}

func (l *lookup) readWords(s *parse.Sentence) {
	for i := range s.Words {
		w := &s.Words[i]
		w.Lemma = cmp.Or(l.lemma.commonest(w.Text), w.Text)
		w.Deprel = l.deprel.commonest(w.Text)
		w.Head = i + 1
		w.Tags[parse.UPOS] = cmp.Or(l.upos.commonest(w.Text), "PROPN")
		w.Tags[parse.Connective] = l.connective.commonest(w.Text)
		first, _ := utf8.DecodeRuneInString(w.Text)
		if unicode.IsUpper(first) && w.Tags[parse.UPOS] == "PROPN" {
			w.Tags[parse.Name] = "I-PER"
		}
	}
	// The last word is the root.
	s.Words[len(s.Words)-1].Head = -1
}

// readPredicates finds the predicates of a sentence, unless they are given, and then their senses and arguments.
func (l *lookup) readPredicates(s *parse.Sentence) {
	if s.Predicates == nil {
		for i := range s.Words {
			if l.predicate.commonest(s.Words[i].Text) != "" {
				s.Predicates = append(s.Predicates, parse.Predicate{Word: i})
			}
		}
	}
	const before, after = -1, 1
	for i := range s.Predicates {
		p := &s.Predicates[i]
		w := &s.Words[p.Word]
		p.Roleset = cmp.Or(l.roleset.commonest(w), strings.ToLower(w.Lemma)+".01")
		p.Frame = l.frame.commonest(w)
		p.Arguments = slices.Concat(nearestNoun(s, p.Word, before, "ARG0"), nearestNoun(s, p.Word, after, "ARG1"))
	}
}

// nearestNoun returns, as an argument, the first noun or pronoun in one direction from a word, if there is any.
func nearestNoun(s *parse.Sentence, from, direction int, role string) []parse.Argument {
	for i := from + direction; i >= 0 && i < len(s.Words); i += direction {
		if upos := s.Words[i].Tags[parse.UPOS]; upos == "NOUN" || upos == "PROPN" || upos == "PRON" {
			return []parse.Argument{{Role: role, Head: i}}
		}
	}
	return nil
}
