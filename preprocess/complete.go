package preprocess

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// Complete returns another system's annotation with what it lacks filled in:
// the tags and trees if any token has none, and the names, predicates or
// entities if they are nil. Its hash covers the layers given, so that a new
// annotation of an old text counts as a correction.
func (a *Annotator) Complete(given *schemas.Annotation) (*schemas.Annotation, error) {
	if err := cmp.Or(given.Document.Validate(), given.Validate()); err != nil {
		return nil, err
	}
	out := *given
	layers, err := json.Marshal([]any{given.Sum(), given.Sentences, given.Names, given.Predicates, given.Entities})
	if err != nil {
		return nil, err
	}
	out.Version, out.Hash, out.Annotator = schemas.Version, fmt.Sprintf("%.16x", sha256.Sum256(layers)), cmp.Or(given.Annotator, "imported")

	var sentences [][]text.Token
	parsed := true
	out.Sentences = slices.Clone(given.Sentences)
	for n, s := range given.Sentences {
		if len(s.Tokens) > text.MaxSentence {
			return nil, fmt.Errorf("sentence %d has %d tokens and the limit is %d; split it", n+1, len(s.Tokens), text.MaxSentence)
		}
		sentences, out.Sentences[n].Span = append(sentences, nil), schemas.Span{Start: s.Tokens[0].Start, End: s.Tokens[len(s.Tokens)-1].End}
		for _, t := range s.Tokens {
			sentences[n], parsed = append(sentences[n], text.Token(t.Span)), parsed && t.Text != "" && t.Lemma != "" && t.UPOS != "" && t.Deprel != ""
		}
	}
	r, err := newReading(given.Text, sentences)
	if err != nil {
		return nil, err
	}
	nameless := slices.ContainsFunc(given.Entities, func(e schemas.Entity) bool { return e.ID == 0 || e.Name == "" || e.Type == "" })
	senseless := slices.ContainsFunc(given.Predicates, func(p schemas.Predicate) bool { return p.Roleset == "" })
	if parsed && given.Names != nil && given.Predicates != nil && given.Entities != nil && !nameless && !senseless {
		return &out, nil
	}

	for _, p := range given.Predicates {
		s, words := r.find(p.Span)
		s.Predicates = append(s.Predicates, parse.Predicate{Word: words.Start, Roleset: p.Roleset})
	}
	a.queue.Do(r.sentences)
	r.adopt(given)
	own := r.annotation()
	if !parsed {
		out.Sentences = own.Sentences
	}
	if given.Names == nil {
		out.Names = own.Names
	}
	if given.Entities == nil || nameless {
		out.Entities = own.Entities
	}
	if out.Predicates = slices.Clone(given.Predicates); given.Predicates == nil {
		out.Predicates = own.Predicates
	}
	for i := range given.Predicates {
		p := &out.Predicates[i]
		s, words := r.find(p.Span)
		read := s.Predicates[slices.IndexFunc(s.Predicates, func(o parse.Predicate) bool { return o.Word == words.Start })]
		p.Roleset, p.Frame = read.Roleset, cmp.Or(p.Frame, read.Frame)
	}
	return &out, nil
}

// find returns the words of a valid span.
func (r *reading) find(span schemas.Span) (*parse.Sentence, parse.Span) {
	n, _ := slices.BinarySearchFunc(r.tokens, span.Start, func(s []text.Token, at int) int { return s[len(s)-1].Start - at })
	return r.sentences[n], parse.Span{
		Start: slices.IndexFunc(r.tokens[n], func(t text.Token) bool { return t.Start == span.Start }),
		End:   slices.IndexFunc(r.tokens[n], func(t text.Token) bool { return t.End == span.End }) + 1,
	}
}

// adopt replaces the network's names and mentions with any that are given.
func (r *reading) adopt(given *schemas.Annotation) {
	for _, s := range r.sentences {
		for i := 0; i < len(s.Words) && given.Names != nil; i++ {
			s.Words[i].Tags[parse.Name] = parse.None
		}
		if given.Entities != nil {
			s.Mentions = nil
		}
	}
	for _, n := range given.Names {
		s, words := r.find(n.Span)
		for i := words.Start; i < words.End; i++ {
			s.Words[i].Tags[parse.Name] = "I-" + n.Type
		}
		s.Words[words.Start].Tags[parse.Name] = "B-" + n.Type
	}
	for i, e := range given.Entities {
		for _, m := range e.Mentions {
			s, words := r.find(m.Span)
			anchor := s.AnchorOf(parse.Span{Start: s.Nucleus(words), End: words.End})
			s.Mentions = append(s.Mentions, parse.Mention{Span: words, Anchor: anchor, Entity: i + 1})
		}
	}
}
