package abstract

import (
	"slices"
	"strings"

	"ensue/internal/lang/kinds"
	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/model/coder"
)

// openingSentences is how many sentences open a report: a headline and a lead, or an item of a digest.
const openingSentences = 3

// wholeSentences is how many sentences keep their whole coding, so that a very long text takes little more memory.
const wholeSentences = 500

// code has the coder read every sentence, and finds the words that tell of a kind of news.
func (r *Reader) code(d *document) {
	// senses has the kind that each lemma first told of.
	senses := map[string]string{}
	parsed := make([]*parse.Sentence, len(d.sentences))
	for n, s := range d.sentences {
		parsed[n] = &s.Sentence
	}
	for n, coding := range r.coder.Code(parsed) {
		s := d.sentences[n]
		s.coding = coding
		s.kinds = make([]string, len(s.Words))
		for _, e := range coding.Kinds(n < openingSentences, senses) {
			if s.isUndone(e) {
				continue
			}
			s.kinds[e.Word] = e.Kind
			s.coded = append(s.coded, e)
			if senses[s.lemma(e.Word)] == "" {
				senses[s.lemma(e.Word)] = e.Kind
			}
		}
		if n >= wholeSentences {
			s.coding = coding.Lean()
		}
		// The user's kinds overrule the coder's, and the first of them that fits a word overrules the rest.
		for _, k := range slices.Backward(r.ownKinds) {
			k.mark(s)
		}
	}
}

var (
	// measures are the kinds of event that stay in force until they are undone.
	measures = text.Set("sanction tariff ban emergency ceasefire strike")
	undoing  = text.Set("lift ease end relax remove repeal revoke overturn waive violate breach break")
)

// isUndone reports whether a measure is spoken of only because it ends. To list "lifted sanctions" as a sanction
// would report the opposite of the news.
func (s *sentence) isUndone(e coder.Event) bool {
	w := &s.Words[e.Word]
	return measures[e.Kind] && (w.Deprel == "obj" || w.Deprel == "nsubj:pass") && undoing[s.lemma(w.Head)]
}

// castOf returns the word that plays each part in the event of a word that has a kind.
func (s *sentence) castOf(word int) [coder.Parts]int {
	for _, e := range s.coded {
		if e.Word == word && e.Kind == s.kinds[word] {
			return e.Cast
		}
	}
	return s.coding.Cast(word, s.kinds[word])
}

// An ownKind is a kind that a user has declared, and that is told by its words alone.
type ownKind struct {
	name                 string
	words, with, without []pattern
}

// A pattern is a phrase. For each of its words it has the spellings that match.
type pattern [][]string

func newOwnKind(k kinds.Kind) ownKind {
	return ownKind{name: k.Name, words: patterns(k.Words), with: patterns(k.With), without: patterns(k.Without)}
}

func patterns(phrases []string) []pattern {
	list := make([]pattern, len(phrases))
	for i, phrase := range phrases {
		for _, word := range text.Words(phrase, text.Tokens(phrase)) {
			list[i] = append(list[i], lexicon.Stems(strings.ToLower(word)))
		}
	}
	return list
}

// mark gives the kind to the head of each of its phrases in a sentence.
func (k ownKind) mark(s *sentence) {
	found := s.find(k.words)
	if len(found) == 0 || len(s.find(k.without)) > 0 || len(k.with) > 0 && len(s.find(k.with)) == 0 {
		return
	}
	for _, words := range found {
		head := s.HeadOf(words)
		// The "recall" of "a recall notice" tells what sort of notice it is, and is no event.
		if s.relationIn(head, "compound", "amod") {
			continue
		}
		clear(s.kinds[words.Start:words.End])
		s.kinds[head] = k.name
	}
}

// find returns the spans of a sentence that have any of some phrases, in any inflection.
func (s *sentence) find(phrases []pattern) []parse.Span {
	var found []parse.Span
	for _, p := range phrases {
		for start := 0; start+len(p) <= len(s.Words); start++ {
			if s.matches(p, start) {
				found = append(found, parse.Span{Start: start, End: start + len(p)})
			}
		}
	}
	return found
}

func (s *sentence) matches(p pattern, start int) bool {
	for i, spellings := range p {
		asWritten := strings.EqualFold(s.Words[start+i].Text, spellings[0])
		if !asWritten && !slices.Contains(spellings, s.lemma(start+i)) {
			return false
		}
	}
	return true
}
