// Package abstract turns annotations into events, and finds the links of cause
// and effect that the text draws between them.
//
// An event has the view of KnowSemLM (Peng, Ning and Roth 2019, section 2.1): a
// predicate, the types of two entities and a sentiment. It also has that of
// SHEM (Roy Dipta, Rezaee and Ferraro 2023, section 3.2): a predicate, subject,
// object and modifier, and a FrameNet frame.
package abstract

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// Events returns the events of an annotation. It fails if a span or a tree is malformed.
func Events(a *schemas.Annotation) (*schemas.Events, error) {
	if err := a.Validate(); err != nil {
		return nil, err
	}
	d := newDocument(a)
	out := &schemas.Events{
		Header: a.Header, Title: a.Title, URL: a.URL, Published: a.Published, Story: a.Story,
		Events: []schemas.Event{}, Links: []schemas.Link{}, Sentences: []schemas.Gist{},
	}
	previous := -1
	for n, s := range d.sentences {
		written := a.Text[s.tokens[0].Start:s.tokens[len(s.tokens)-1].End]
		out.Sentences = append(out.Sentences, s.gist(written))
		out.Sentences[n].Vector = a.Sentences[n].Vector
		if text.Credit(written) {
			continue
		}
		for _, name := range s.names {
			span := s.bytes(name.Span)
			out.Sentences[n].Names = append(out.Sentences[n].Names, schemas.ProperName{Name: schemas.Name{Span: span, Type: name.Type}, Text: d.quote(span)})
		}
		ties := s.ties()
		at := map[int]int{}
		for _, parts := range s.compounds(ties) {
			for _, p := range parts {
				at[p.Word] = len(out.Events)
			}
			e := d.event(s, parts)
			e.Sentence = n
			out.Events = append(out.Events, e)
		}
		out.Links = append(out.Links, s.links(ties, at, previous)...)
		previous = s.eventOf(at, s.root())
	}
	return out, nil
}

var markers = text.Set(`after although because before but despite following however if meanwhile once since so then
	therefore though thus unless until when while`)

func (s *sentence) gist(written string) schemas.Gist {
	g := schemas.Gist{Span: s.span, Text: strings.Join(strings.Fields(written), " "), Words: []string{}}
	letters := sha256.New()
	for i, w := range s.Words {
		lemma := strings.ToLower(w.Lemma)
		letters.Write([]byte(strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, w.Text)))
		switch upos := w.Tags[parse.UPOS]; {
		case markers[strings.ToLower(w.Text)] && upos != "ADJ" && (upos != "ADV" || w.Head >= 0 && s.Words[w.Head].Tags[parse.UPOS] == "VERB"):
			g.Markers = append(g.Markers, schemas.Marker{Word: strings.ToLower(w.Text), Start: s.tokens[i].Start})
		case upos == "NOUN" || upos == "PROPN" || upos == "VERB" || upos == "ADJ" || upos == "ADV":
			g.Words = append(g.Words, lemma)
		}
	}
	g.Hash = fmt.Sprintf("%.8x", letters.Sum(nil))
	return g
}
