package abstract

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

var (
	markers = text.Set(`after although because before but despite following however if meanwhile once since so then
		therefore though thus unless until when while`)
	contentClasses = text.Set("NOUN PROPN VERB ADJ ADV")
)

// gist returns what the models read of a sentence, apart from its vector and its names.
func (s *sentence) gist(written string) schemas.Gist {
	g := schemas.Gist{Span: s.span, Text: text.OneLine(written), Hash: s.hash(), Words: []string{}}
	for i := range s.tokens {
		t := &s.tokens[i]
		switch {
		case s.isMarker(i):
			g.Markers = append(g.Markers, schemas.Marker{Word: strings.ToLower(t.Text), Start: t.Start})
		case contentClasses[t.UPOS]:
			g.Words = append(g.Words, s.lemma(i))
		}
	}
	return g
}

// isMarker reports whether a word is a discourse connective, and not the same word in "so big" or "the following day".
func (s *sentence) isMarker(i int) bool {
	w := &s.Words[i]
	if !markers[strings.ToLower(w.Text)] {
		return false
	}
	switch s.tokens[i].UPOS {
	case "ADJ":
		return false
	case "ADV":
		return w.Head >= 0 && s.isVerb(w.Head)
	}
	return true
}

// hash is the same for sentences that differ only in case, spacing and punctuation.
func (s *sentence) hash() string {
	letters := sha256.New()
	for i := range s.Words {
		letters.Write([]byte(strings.Map(foldLetter, s.Words[i].Text)))
	}
	return fmt.Sprintf("%.8x", letters.Sum(nil))
}

// foldLetter makes strings.Map lower letters, keep digits and drop all else.
func foldLetter(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return unicode.ToLower(r)
	}
	return -1
}

func (d *document) properNames(s *sentence) []schemas.ProperName {
	var names []schemas.ProperName
	for _, name := range s.names {
		span := s.bytes(name.Span)
		names = append(names, schemas.ProperName{Name: schemas.Name{Span: span, Type: name.Type}, Text: d.quote(span)})
	}
	return names
}
