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
	if err := given.Document.Validate(); err != nil {
		return nil, err
	}
	if err := given.Validate(); err != nil {
		return nil, err
	}
	out, err := imported(given)
	if err != nil {
		return nil, err
	}
	tokens, err := tokensOf(given)
	if err != nil {
		return nil, err
	}
	parsed, err := newParsedText(given.Text, tokens)
	if err != nil {
		return nil, err
	}
	lacks := gapsOf(given)
	if lacks == (gaps{}) {
		return out, nil
	}

	parsed.addPredicates(given.Predicates)
	a.queue.Do(parsed.sentences)
	if given.Names != nil {
		parsed.replaceNames(given.Names)
	}
	if given.Entities != nil {
		parsed.replaceMentions(given.Entities)
	}

	own := parsed.annotation()
	if lacks.syntax {
		out.Sentences = own.Sentences
	}
	if lacks.names {
		out.Names = own.Names
	}
	if lacks.entities {
		out.Entities = own.Entities
	}
	if lacks.predicates {
		out.Predicates = own.Predicates
	} else {
		out.Predicates = parsed.withSenses(given.Predicates)
	}
	return out, nil
}

// imported returns a copy of a valid annotation with its header and the spans of its sentences filled in.
func imported(given *schemas.Annotation) (*schemas.Annotation, error) {
	layers, err := json.Marshal([]any{given.Sum(), given.Sentences, given.Names, given.Predicates, given.Entities})
	if err != nil {
		return nil, err
	}
	out := *given
	out.Version = schemas.Version
	out.Hash = fmt.Sprintf("%.16x", sha256.Sum256(layers))
	out.Annotator = cmp.Or(given.Annotator, "imported")
	out.Sentences = slices.Clone(given.Sentences)
	for n, s := range given.Sentences {
		out.Sentences[n].Span = schemas.Span{Start: s.Tokens[0].Start, End: s.Tokens[len(s.Tokens)-1].End}
	}
	return &out, nil
}

// tokensOf returns the places of an annotation's tokens. It fails if a sentence is too long for the annotator.
func tokensOf(given *schemas.Annotation) ([][]text.Token, error) {
	sentences := make([][]text.Token, len(given.Sentences))
	for n, s := range given.Sentences {
		if len(s.Tokens) > text.MaxSentence {
			return nil, fmt.Errorf("sentence %d has %d tokens and the limit is %d; split it",
				n+1, len(s.Tokens), text.MaxSentence)
		}
		for _, t := range s.Tokens {
			sentences[n] = append(sentences[n], text.Token(t.Span))
		}
	}
	return sentences, nil
}

// gaps says which layers of an annotation are missing or unfinished.
type gaps struct{ syntax, names, entities, predicates, rolesets bool }

func gapsOf(given *schemas.Annotation) gaps {
	untagged := func(t schemas.Token) bool { return t.Text == "" || t.Lemma == "" || t.UPOS == "" || t.Deprel == "" }
	unparsed := func(s schemas.Sentence) bool { return slices.ContainsFunc(s.Tokens, untagged) }
	nameless := func(e schemas.Entity) bool { return e.ID == 0 || e.Name == "" || e.Type == "" }
	senseless := func(p schemas.Predicate) bool { return p.Roleset == "" }
	return gaps{
		syntax:     slices.ContainsFunc(given.Sentences, unparsed),
		names:      given.Names == nil,
		entities:   given.Entities == nil || slices.ContainsFunc(given.Entities, nameless),
		predicates: given.Predicates == nil,
		rolesets:   slices.ContainsFunc(given.Predicates, senseless),
	}
}

// find returns the sentence and the words of a valid span.
func (p *parsedText) find(span schemas.Span) (*parse.Sentence, parse.Span) {
	n, _ := slices.BinarySearchFunc(p.tokens, span.Start, func(sentence []text.Token, start int) int {
		return sentence[len(sentence)-1].Start - start
	})
	first := slices.IndexFunc(p.tokens[n], func(t text.Token) bool { return t.Start == span.Start })
	last := slices.IndexFunc(p.tokens[n], func(t text.Token) bool { return t.End == span.End })
	return p.sentences[n], parse.Span{Start: first, End: last + 1}
}

// addPredicates marks the given predicates, so that the annotator chooses their senses and looks for no others
// in their sentences.
func (p *parsedText) addPredicates(given []schemas.Predicate) {
	for _, predicate := range given {
		s, words := p.find(predicate.Span)
		s.Predicates = append(s.Predicates, parse.Predicate{Word: words.Start, Roleset: predicate.Roleset})
	}
}

// withSenses returns a copy of the predicates that addPredicates marked, with the rolesets and frames that they lacked.
func (p *parsedText) withSenses(given []schemas.Predicate) []schemas.Predicate {
	predicates := slices.Clone(given)
	for i := range predicates {
		out := &predicates[i]
		s, words := p.find(out.Span)
		at := slices.IndexFunc(s.Predicates, func(own parse.Predicate) bool { return own.Word == words.Start })
		out.Roleset = s.Predicates[at].Roleset
		out.Frame = cmp.Or(out.Frame, s.Predicates[at].Frame)
	}
	return predicates
}

// replaceNames puts the given names in place of the annotator's names.
func (p *parsedText) replaceNames(given []schemas.Name) {
	for _, s := range p.sentences {
		for i := range s.Words {
			s.Words[i].Tags[parse.Name] = parse.None
		}
	}
	for _, name := range given {
		s, words := p.find(name.Span)
		s.SetName(words, name.Type)
	}
}

// replaceMentions puts the mentions of the given entities in place of the annotator's mentions.
func (p *parsedText) replaceMentions(given []schemas.Entity) {
	for _, s := range p.sentences {
		s.Mentions = nil
	}
	for i, e := range given {
		for _, m := range e.Mentions {
			s, words := p.find(m.Span)
			anchor := s.AnchorOf(parse.Span{Start: s.Nucleus(words), End: words.End})
			s.Mentions = append(s.Mentions, parse.Mention{Span: words, Anchor: anchor, Entity: i + 1})
		}
	}
}
