package abstract

import (
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/parse"
	"ensue/schemas"
)

// event returns the event of a compound of predicates. It marks the entities in the event's slots as used.
func (d *document) event(s *sentence, parts []parse.Predicate) happening {
	last := parts[len(parts)-1]
	e := schemas.Event{
		Lemma:    lexicon.Lemma(last.Roleset),
		Roleset:  last.Roleset,
		Frame:    last.Frame,
		Kind:     s.kinds[last.Word],
		Modality: s.modality(last.Word),
	}
	e.Unit, e.Predicate, e.Negated = s.spell(parts, e.Modality)

	e.Word = s.lemma(last.Word)
	if i := s.particle(last); i >= 0 {
		e.Word += " " + s.lemma(i)
	}
	words := s.predicateWords(parts)
	e.Span = s.bytes(words)
	e.Text = d.quote(e.Span)
	e.Sentiment = s.sentiment(words, last, e.Negated)

	who := s.participantsOf(parts)
	e.Form = s.form(last.Word, who.subject, who.object)
	e.Subject = d.slot(s, who.subject)
	e.Object = d.slot(s, who.object)
	e.Modifier = d.slot(s, who.modifier)

	h := happening{
		Event:    &e,
		sentence: s,
		word:     last.Word,
		subject:  headOf(who.subject),
		object:   headOf(who.object),
		modifier: headOf(who.modifier),
		scene:    who.place,
	}
	h.respell()
	return h
}

// spell returns the Unit, Predicate and Negated of the event of a compound.
func (s *sentence) spell(parts []parse.Predicate, modality string) (unit, predicate string, negated bool) {
	var units []string
	for _, p := range parts {
		predicate = p.Roleset
		// A roleset such as take_off.19 has its particle already.
		if i := s.particle(p); i >= 0 && !strings.Contains(p.Roleset, "_") {
			predicate += "(" + s.lemma(i) + ")"
		}
		if s.negated(p.Word) {
			units = append(units, predicate+lexicon.Not)
			negated = !negated
		} else {
			units = append(units, predicate)
		}
	}
	// The modality knows better than a count of "not": "failed to escape" has none, and "did not fail to" one too many.
	if modality != schemas.Possible {
		negated = modality == schemas.Negated
	}
	if negated {
		predicate += lexicon.Not
	}
	if len(parts) == 1 {
		return predicate, predicate, negated
	}
	return strings.Join(units, "-"), predicate, negated
}

// predicateWords returns the span from a compound's first predicate to its last, with a particle that directly follows.
func (s *sentence) predicateWords(parts []parse.Predicate) parse.Span {
	words := parse.Span{Start: parts[0].Word, End: parts[len(parts)-1].Word + 1}
	for _, p := range parts {
		if s.particle(p) == words.End {
			words.End++
		}
	}
	return words
}

// particle returns the "off" of "took off", or -1.
func (s *sentence) particle(p parse.Predicate) int {
	i := s.child(p.Word, func(_ int, w *parse.Word) bool { return w.Deprel == "compound:prt" })
	// PropBank marks the rest of a phrasal verb as C-V.
	if rest := argument(p, "C-V"); i < 0 && rest != nil {
		if class := s.tokens[rest.Head].UPOS; class == "ADV" || class == "ADP" {
			i = rest.Head
		}
	}
	// A dot or a bracket in a particle would spoil the spelling of the predicate.
	if i < p.Word || strings.ContainsAny(s.lemma(i), ".()") {
		return -1
	}
	return i
}

// form returns the Form of an event: how its last predicate is put.
func (s *sentence) form(word int, subject, object *parse.Argument) string {
	objectFirst := object != nil && object.Head < word && !s.isVerb(object.Head)
	switch {
	case s.isNoun(word), s.tokens[word].UPOS == "PROPN":
		return "noun"
	case s.tokens[word].UPOS == "ADJ":
		return "adjective"
	case s.passive(word, subject):
		return "passive"
	case subject == nil && objectFirst:
		return "middle"
	}
	return "active"
}

// passive reports whether a verb is in the passive. A bare participle is, unless its agent comes before it.
func (s *sentence) passive(verb int, agent *parse.Argument) bool {
	if s.tokens[verb].XPOS != "VBN" {
		return false
	}
	if s.hasChild(verb, func(_ int, w *parse.Word) bool { return w.Deprel == "aux:pass" }) {
		return true
	}
	perfect := s.hasChild(verb, func(i int, w *parse.Word) bool { return w.Deprel == "aux" && s.lemma(i) == "have" })
	return !perfect && (agent == nil || agent.Head > verb)
}

// modifierRoles are the roles that can fill an event's modifier, from the most telling down.
var modifierRoles = []string{"ARG2", "ARG4", "ARG3", "ARGM-LOC", "ARGM-GOL", "ARGM-DIR", "ARGM-MNR"}

// modifier returns the argument that best completes an event after its subject and object, or nil.
func modifier(p parse.Predicate) *parse.Argument {
	for _, role := range modifierRoles {
		if a := argument(p, role); a != nil {
			return a
		}
	}
	return nil
}

// sentiment says whether positive or negative words prevail in a predicate's words, its core arguments and its manner.
// Negation turns the result round.
func (s *sentence) sentiment(words parse.Span, p parse.Predicate, negated bool) string {
	sum := s.polarity(words)
	for _, a := range p.Arguments {
		counts := !strings.HasPrefix(a.Role, "ARGM") || a.Role == "ARGM-MNR"
		if counts && !s.isVerb(a.Head) {
			sum += s.polarity(a.Span)
		}
	}
	if negated {
		sum = -sum
	}
	switch {
	case sum > 0:
		return "POS"
	case sum < 0:
		return "NEG"
	}
	return "NEU"
}

// polarity counts the positive words of a span, less the negative words. Names and determiners do not count.
func (s *sentence) polarity(words parse.Span) int {
	sum := 0
	for _, t := range s.tokens[words.Start:words.End] {
		if t.UPOS == "PROPN" || t.UPOS == "DET" {
			continue
		}
		switch t.Polarity {
		case "POS":
			sum++
		case "NEG":
			sum--
		}
	}
	return sum
}
