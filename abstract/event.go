package abstract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// compounds returns the predicates of each event of the sentence. A verb and
// its infinitive, as in "wants to buy", are one event.
func (s *sentence) compounds(ties []tie) [][]parse.Predicate {
	var out [][]parse.Predicate
	for i := range s.Words {
		p := parse.Predicate{Word: i, Roleset: s.lemma(i) + ".00"}
		known := slices.IndexFunc(s.Predicates, func(o parse.Predicate) bool { return o.Word == i })
		if known >= 0 {
			p = s.Predicates[known]
		}
		// What a text gives as a cause or an effect is an event, as "the drought" is.
		tied := slices.ContainsFunc(ties, func(t tie) bool { return t.plain && (t.cause == i || t.effect == i) })
		inside := slices.ContainsFunc(ties, func(t tie) bool { return t.words.Start <= i && i < t.words.End })
		if inside || !s.happens(p, known >= 0, tied) {
			continue
		}
		if n := len(out) - 1; n >= 0 && s.completes(i, out[n][len(out[n])-1].Word) {
			out[n] = append(out[n], p)
		} else {
			out = append(out, []parse.Predicate{p})
		}
	}
	return out
}

var (
	deverbal = regexp.MustCompile(`..(tion|sion|ment|ance|ure|ing|age|ery|al)$`)
	// hollow words only stand for an event, or say how sure one is.
	hollow = text.Set(`act action activity addition case count effect event fact incident issue lot nature occasion position problem process
		reason relation series situation step thing time way able unable likely unlikely possible clear unclear due sure`)
)

// happens reports whether a word names an event.
func (s *sentence) happens(p parse.Predicate, known, tied bool) bool {
	t, relation := s.tokens[p.Word], s.Words[p.Word].Relation()
	if relation == "amod" || relation == "compound" || relation == "case" || relation == "mark" || relation == "fixed" || relation == "aux" ||
		strings.ContainsFunc(s.lemma(p.Word), func(r rune) bool { return (r < 'a' || r > 'z') && r != '-' && r < 0x80 }) {
		return false
	}
	switch t.UPOS {
	case "VERB":
		// "Has to", "is going to" and the "makes" of "makes a decision" only help another predicate.
		infinitive := s.lemma(p.Word+1) == "to" && s.tokens[p.Word+1].UPOS == "PART"
		helps := infinitive && (s.lemma(p.Word) == "have" || strings.EqualFold(t.Text, "going"))
		return !helps && !strings.HasSuffix(p.Roleset, ".LV")
	case "NOUN":
		// PropBank has rolesets for things too, such as "price" and "share". So a
		// noun that is not tagged as an event must look like one, or be used as one.
		intangible := t.Kind == "" || t.Kind == "abstract"
		return !hollow[s.lemma(p.Word)] && (known && (t.Kind == "event" || intangible && deverbal.MatchString(s.lemma(p.Word))) ||
			tied && (intangible || t.Kind == "event" || t.Kind == "substance"))
	case "ADJ":
		return (known || tied) && s.Child(p.Word, "cop") >= 0 && !hollow[s.lemma(p.Word)]
	}
	return false
}

// completes reports whether a verb is the complement of the one just before it.
func (s *sentence) completes(verb, first int) bool {
	if w := &s.Words[verb]; w.Head != first || w.Deprel != "xcomp" || s.tokens[verb].UPOS != "VERB" || s.tokens[first].UPOS != "VERB" {
		return false
	}
	return !slices.ContainsFunc(s.tokens[first+1:verb], func(t schemas.Token) bool { return t.UPOS != "PART" && t.UPOS != "AUX" })
}

func argument(p parse.Predicate, role string) *parse.Argument {
	if i := slices.IndexFunc(p.Arguments, func(a parse.Argument) bool { return a.Role == role }); i >= 0 {
		return &p.Arguments[i]
	}
	return nil
}

func (d *document) event(s *sentence, parts []parse.Predicate) schemas.Event {
	first, last := parts[0], parts[len(parts)-1]
	e := schemas.Event{Lemma: lexicon.Lemma(last.Roleset), Roleset: last.Roleset, Frame: last.Frame, Word: s.lemma(last.Word)}
	words := parse.Span{Start: first.Word, End: last.Word + 1}
	var units []string
	for _, p := range parts {
		e.Predicate = p.Roleset
		if i := s.particle(p); i >= 0 {
			if !strings.Contains(p.Roleset, "_") {
				e.Predicate += "(" + s.lemma(i) + ")"
			}
			if p.Word == last.Word {
				e.Word += " " + s.lemma(i)
			}
			if i == words.End {
				words.End++
			}
		}
		units = append(units, e.Predicate)
		if s.negated(p.Word) {
			units[len(units)-1] += lexicon.Not
			e.Negated = !e.Negated
		}
	}
	// "Failed to escape" has no "not", and "did not fail to" has one too many.
	if e.Modality = s.modality(last.Word); e.Modality != schemas.Possible && e.Negated != (e.Modality == schemas.Negated) {
		if e.Negated = !e.Negated; len(parts) == 1 {
			units[0] = e.Predicate + map[bool]string{true: lexicon.Not}[e.Negated]
		}
	}
	if e.Negated {
		e.Predicate += lexicon.Not
	}
	subject, object := argument(last, "ARG0"), argument(last, "ARG1")
	if subject == nil && object == nil {
		subject = argument(first, "ARG0")
	}
	e.Unit, e.Span, e.Form = strings.Join(units, "-"), s.bytes(words), s.form(last.Word, subject, object)
	e.Text, e.Sentiment = d.quote(e.Span), s.sentiment(words, last, e.Negated)
	e.Subject, e.Object, e.Modifier = d.slot(s, subject), d.slot(s, object), d.slot(s, s.modifier(last))
	e.FES = schemas.Pattern{Subject: e.Subject.Abstract(), Predicate: e.Unit, Object: e.Object.Abstract(), Sentiment: e.Sentiment}.String()
	return e
}

// particle returns the "off" of "took off", or -1.
func (s *sentence) particle(p parse.Predicate) int {
	i := s.child(p.Word, func(_ int, w *parse.Word) bool { return w.Deprel == "compound:prt" })
	if a := argument(p, "C-V"); i < 0 && a != nil && (s.tokens[a.Head].UPOS == "ADV" || s.tokens[a.Head].UPOS == "ADP") {
		i = a.Head
	}
	if i < p.Word || strings.ContainsAny(s.lemma(i), ".()") {
		return -1
	}
	return i
}

var (
	negators = text.Set("not never neither nor without")
	nobodies = text.Set("nobody nothing none")
)

// negated reports whether the text says that an event did not happen.
func (s *sentence) negated(word int) bool {
	no := func(i int, w *parse.Word) bool {
		return w.Deprel == "det" && (s.lemma(i) == "no" || s.lemma(i) == "neither")
	}
	if w := &s.Words[word]; w.Deprel == "conj" && s.Child(word, "aux") < 0 && s.Child(word, "nsubj") < 0 {
		// In "was not killed or hurt", one "not" serves both.
		if cc := s.lemma(s.Child(word, "cc")); cc == "or" && s.negated(w.Head) {
			return true
		}
	}
	return s.child(word, func(i int, w *parse.Word) bool {
		switch w.Relation() {
		case "advmod", "cc", "mark", "case":
			next := s.lemma(i + 1)
			return negators[s.lemma(i)] && next != "only" && next != "just" && next != "because" ||
				s.lemma(i) == "no" && next == "long" || s.lemma(i) == "long" && s.lemma(i-1) == "no" || s.lemma(i) == "longer" && s.lemma(i-1) == "no"
		case "nsubj", "obj":
			return nobodies[s.lemma(i)] && s.tokens[i].UPOS != "PROPN" || s.child(i, no) >= 0
		}
		return no(i, w)
	}) >= 0
}

func (s *sentence) form(word int, subject, object *parse.Argument) string {
	t := s.tokens[word]
	perfect := s.child(word, func(i int, w *parse.Word) bool { return w.Deprel == "aux" && s.lemma(i) == "have" }) >= 0
	passive := s.child(word, func(_ int, w *parse.Word) bool { return w.Deprel == "aux:pass" }) >= 0
	switch {
	case t.UPOS == "NOUN":
		return "noun"
	case t.UPOS == "ADJ":
		return "adjective"
	case t.XPOS == "VBN" && (passive || !perfect && (subject == nil || subject.Head > word)):
		return "passive"
	case subject == nil && object != nil && object.Head < word && s.tokens[object.Head].UPOS != "VERB":
		return "middle"
	}
	return "active"
}

// modifier returns the argument that best completes an event after its subject and object.
func (s *sentence) modifier(p parse.Predicate) *parse.Argument {
	return cmp.Or(argument(p, "ARG2"), argument(p, "ARG4"), argument(p, "ARG3"), argument(p, "ARGM-LOC"), argument(p, "ARGM-GOL"),
		argument(p, "ARGM-DIR"), argument(p, "ARGM-MNR"))
}

// sentiment is the sign of the positive less the negative words of a clause.
func (s *sentence) sentiment(words parse.Span, p parse.Predicate, negated bool) string {
	spans := []parse.Span{words}
	for _, a := range p.Arguments {
		if s.tokens[a.Head].UPOS != "VERB" && (!strings.HasPrefix(a.Role, "ARGM") || a.Role == "ARGM-MNR") {
			spans = append(spans, a.Span)
		}
	}
	sum := 0
	for _, span := range spans {
		for _, t := range s.tokens[span.Start:span.End] {
			if t.UPOS != "PROPN" && t.UPOS != "DET" {
				sum += map[string]int{"POS": 1, "NEG": -1}[t.Polarity]
			}
		}
	}
	switch {
	case sum == 0:
		return "NEU"
	case sum > 0 != negated:
		return "POS"
	}
	return "NEG"
}
