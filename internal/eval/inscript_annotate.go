package eval

import (
	"slices"

	"ensue/abstract"
	"ensue/preprocess"
	"ensue/schemas"
)

// An annotatedScript is a script with the annotator's view of it.
type annotatedScript struct {
	*script
	// tokens has the annotator's token for each word.
	tokens []schemas.Token
	// phraseStarts has, for each word, the first word of the phrase that it heads. The whole phrase is hidden from
	// the features, since "a" or "the" would tell whether the entity is new.
	phraseStarts []int
	events       []scriptEvent
}

// A scriptEvent is an event, with its places given as indexes of the script's words.
type scriptEvent struct {
	schemas.Event
	// word is the predicate, and lastWord is where the last of its arguments ends.
	word, lastWord int
	// heads has the head word of the "subject" and of the "object".
	heads map[string]int
}

var slotOfRole = map[string]string{"ARG0": "subject", "ARG1": "object"}

// annotateScript reads a script. It also returns the script's events as a document.
func annotateScript(annotator *preprocess.Annotator, s *script) (*annotatedScript, *schemas.Events, error) {
	text, wordAt := s.text()
	a, err := annotator.AnnotateTokens(&schemas.Document{Header: schemas.Header{ID: s.name}, Text: text})
	if err != nil {
		return nil, nil, err
	}
	d, err := abstract.Events(a)
	if err != nil {
		return nil, nil, err
	}
	annotated := &annotatedScript{
		script:       s,
		tokens:       make([]schemas.Token, len(s.words)),
		phraseStarts: make([]int, len(s.words)),
	}
	for _, sentence := range a.Sentences {
		for n, t := range sentence.Tokens {
			first := sentence.Tokens[phraseStart(sentence.Tokens, n)]
			annotated.tokens[wordAt[t.Start]] = t
			annotated.phraseStarts[wordAt[t.Start]] = wordAt[first.Start]
		}
	}
	for _, e := range d.Events {
		annotated.events = append(annotated.events, annotated.locate(e, a, wordAt))
	}
	return annotated, d, nil
}

// phraseStart returns the index of the first token of the phrase that a token heads.
func phraseStart(tokens []schemas.Token, head int) int {
	if tokens[head].UPOS == "PRON" {
		return head
	}
	first := head
	for first > 0 && premodifies(tokens[first-1]) {
		first--
	}
	return first
}

func premodifies(t schemas.Token) bool {
	switch t.Deprel {
	case "det", "det:predet", "amod", "compound", "nummod", "nmod:poss":
		return true
	}
	return t.Text == "'s" || t.UPOS == "DET" || slices.Contains([]string{"very", "really"}, t.Lemma)
}

// locate finds the words of an event and of its arguments.
func (s *annotatedScript) locate(e schemas.Event, a *schemas.Annotation, wordAt map[int]int) scriptEvent {
	event := scriptEvent{Event: e, word: wordAt[e.Start], lastWord: wordAt[e.Start], heads: map[string]int{}}
	for _, p := range a.Predicates {
		if p.Start < e.Start || p.Start >= e.End {
			continue
		}
		for _, argument := range p.Arguments {
			if slot, ok := slotOfRole[argument.Role]; ok {
				event.heads[slot] = wordAt[argument.HeadStart]
			}
			for event.lastWord+1 < len(s.words) && s.tokens[event.lastWord+1].Start < argument.End {
				event.lastWord++
			}
		}
	}
	return event
}
