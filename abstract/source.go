package abstract

import (
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

var (
	// telling verbs give their clause as the word of their subject.
	telling = text.Set(`say tell report claim state announce confirm add allege deny warn insist argue acknowledge admit
		write note explain declare assert maintain estimate testify reveal suggest tweet recall contend stress reply
		comment disclose indicate conclude predict accuse blame continue post find`)
	// charging verbs also give a phrase, as in "accuses it of shelling the town" and "denies the attack".
	charging = text.Set("accuse blame deny allege claim report confirm announce admit")
)

// attribute gives each happening its source: the speaker of the nearest report or quotation that it is in.
func (d *document) attribute(happenings []happening) {
	quoted := d.quotations()
	for events := range bySentence(happenings) {
		s := events.sentence()
		for _, h := range events {
			if speaker := s.speakerOf(h.word); speaker >= 0 {
				h.Source = d.speakerName(s, speaker)
			}
			if words := quoted[s]; h.Source == "" && words != nil && words[h.word].isSpeech() {
				h.Source = words[h.word].speaker
			}
			if words := quoted[s]; words != nil && words[h.word].isSpeech() {
				d.partFromSpeaker(h, &h.Subject, h.subject)
				d.partFromSpeaker(h, &h.Object, h.object)
			}
		}
	}
}

// partFromSpeaker takes the speaker's name off a "he" or a "she" in a quotation. People call themselves "I", so
// coreference has erred, and would have the officer who says "he is in custody" be the one who is held.
func (d *document) partFromSpeaker(h happening, slot *schemas.Slot, head int) {
	s := h.sentence
	if head < 0 || !thirdPersons[s.lower(head)] || slot.Name != h.Source {
		return
	}
	pronoun := parse.Span{Start: head, End: head + 1}
	m := mention{s.bytes(pronoun), d.newEntity(s, head, pronoun, false)}
	s.mentions[head] = []mention{m}
	*slot = m.Slot
	slot.Text = m.Name
	h.respell()
}

var thirdPersons = text.Set("he him his she her")

// speakerOf returns the head word of whoever reports the clause that a word is in, or -1.
func (s *sentence) speakerOf(word int) int {
	// inClause says that the word is in a clause of its own below word i.
	inClause := false
	for i := word; i >= 0; i = s.Words[i].Head {
		if source := s.child(i, s.isAccordingTo); source >= 0 && !s.Under(word, source) {
			return source
		}
		// In "the ferry, police said, sank", the report hangs on what is reported.
		aside := s.child(i, func(j int, w *parse.Word) bool {
			return w.Deprel == "parataxis" && telling[s.lemma(j)] && !s.has(j, "ccomp") && !s.Under(word, j)
		})
		if aside >= 0 {
			return s.speaker(aside)
		}
		// What follows "announces a plan, which" is in the writer's voice.
		writersAside := inClause && s.relationIn(i, "obj")
		if head := s.Words[i].Head; head >= 0 && s.isReported(i) && !writersAside {
			return s.speaker(head)
		}
		inClause = inClause || s.relationIn(i, "acl", "advcl")
	}
	return -1
}

// isAccordingTo reports whether word i heads the phrase after "according to".
func (s *sentence) isAccordingTo(i int, _ *parse.Word) bool {
	return s.hasChild(i, func(j int, w *parse.Word) bool { return w.Deprel == "case" && s.lower(j) == "according" }) &&
		!s.lemmaIn(i, "plan", "law", "rule", "tradition", "schedule", "constitution")
}

// isReported reports whether a phrase is what its head, a verb of telling, tells.
func (s *sentence) isReported(i int) bool {
	verb := s.Words[i].Head
	lemma := s.lemma(verb)
	if !telling[lemma] || !s.isVerb(verb) || s.hasChild(verb, s.isNot) {
		return false
	}
	switch s.Words[i].Relation() {
	case "ccomp":
		return true
	case "parataxis":
		return i < verb
	case "xcomp":
		return charging[lemma] || lemma == "say"
	case "obj":
		// Whoever "denies the attack" is not the one who tells of it.
		return charging[lemma] && s.tokens[i].Kind != "person" && s.lemma(s.Child(i, "det")) != "the" &&
			!s.lemmaIn(i, "responsibility", "life")
	case "advcl", "obl":
		preposition := s.preposition(i)
		return lemma == "accuse" && preposition == "of" || lemma == "blame" && preposition == "for" && s.isVerb(i)
	}
	return false
}

func (s *sentence) isNot(i int, w *parse.Word) bool {
	return w.Deprel == "advmod" && s.lemma(i) == "not"
}

// speaker returns the head word of whoever does the telling of a verb, or -1.
func (s *sentence) speaker(verb int) int {
	head := s.Words[verb].Head
	subject := s.Child(verb, "nsubj")
	agent := s.child(verb, func(i int, w *parse.Word) bool { return w.Relation() == "obl" && s.preposition(i) == "by" })
	relative := subject < 0 || strings.HasPrefix(s.tokens[subject].XPOS, "W")
	switch {
	case s.tokens[verb].XPOS == "VBN" && s.lemma(s.Child(verb, "aux")) != "have",
		subject >= 0 && s.Words[subject].Deprel == "nsubj:pass":
		return agent
	case relative && s.relationIn(verb, "acl"):
		return head
	case subject >= 0:
		return subject
	case s.relationIn(verb, "conj", "advcl", "xcomp"):
		// In "was quoted as saying", the subject of the passive speaks.
		if s.lemma(head) == "quote" {
			return max(s.Child(head, "obj"), s.Child(head, "nsubj"))
		}
		return s.speaker(head)
	}
	return -1
}

// speakerName returns the best name of a speaker. The writer's "I" and "we" have none, and an event does not speak.
func (d *document) speakerName(s *sentence, head int) string {
	isEvent := s.tokens[head].Kind == "event" && !papers[s.lemma(head)]
	if s.lemmaIn(head, "i", "we", "you") || isEvent || strings.HasPrefix(s.tokens[head].XPOS, "W") {
		return ""
	}
	head = s.trueSpeaker(head)
	m := d.mention(s, &parse.Argument{Span: s.NounPhrase(head), Head: head})
	name := m.Name
	// "A spokesman" says little without "for the ministry".
	words := s.Phrase(head, func(child int) bool {
		belongs := s.relationIn(child, "nmod") && s.lemmaIn(s.Child(child, "case"), "of", "for", "from", "at", "with")
		return child < head && !s.relationIn(child, "case", "cc", "mark") || belongs || s.relationIn(child, "flat")
	})
	const mostWords = 12
	if m.Type == "ARG" && s.tokens[head].UPOS != "PRON" && words.End > head+1 && words.End-words.Start <= mostWords {
		name = d.quote(s.bytes(words))
	}
	for _, article := range []string{"The ", "the ", "A ", "a ", "An ", "an "} {
		name = strings.TrimPrefix(name, article)
	}
	return name
}

// papers speak for whoever made them.
var papers = text.Set("statement release report figure datum data study survey investigation inquiry")

// trueSpeaker returns the head of the name that a speaker's phrase holds, as in "the governor, Ivo Brandt" and
// "a statement by the ministry". If the phrase holds none, it returns the phrase's own head.
func (s *sentence) trueSpeaker(head int) int {
	if s.isOnePerson(head) {
		return head
	}
	phrase := s.NounPhrase(head)
	for _, name := range s.names {
		word := s.HeadOf(name.Span)
		follows := name.Start > head && phrase.Contains(name.Start) && s.relationIn(word, "appos", "flat", "dep")
		if follows && (name.Type == "PER" || name.Type == "ORG" && s.isNoun(head) && s.Words[word].Head == head) {
			return word
		}
	}
	maker := s.child(head, func(i int, w *parse.Word) bool {
		return w.Deprel == "nmod" && papers[s.lemma(head)] && s.lemmaIn(s.Child(i, "case"), "from", "by")
	})
	if maker >= 0 {
		return maker
	}
	return head
}

// A quotation is a passage between quotation marks, which may run over sentences.
type quotation struct {
	// speaker is empty if the text names none.
	speaker string
	length  int
}

// isSpeech reports whether there is a quotation, and it is too long to be a name or a phrase in scare quotes.
func (q *quotation) isSpeech() bool {
	const leastTokens = 3
	return q != nil && q.length >= leastTokens
}

// quotations returns the quotation that each word is in, for the sentences that have any.
func (d *document) quotations() map[*sentence][]*quotation {
	quoted := map[*sentence][]*quotation{}
	var open *quotation
	// last is the speaker of the sentence before, to whom a quotation with no speaker of its own belongs.
	last := ""
	end := 0
	for _, s := range d.sentences {
		// A quotation that goes on in the next paragraph opens again there.
		if strings.Contains(d.text[min(end, s.span.Start):s.span.Start], "\n\n") {
			open = nil
		}
		end = s.span.End
		var words []*quotation
		words, open = d.markQuotations(s, open)
		if words != nil {
			quoted[s] = words
		}
		last = d.nameSpeakers(s, words, last)
	}
	return quoted
}

// markQuotations returns the quotation that each word of a sentence is in, or nil if no word is in one.
// It takes the quotation that is open before the sentence, and returns the one that is open after it.
func (d *document) markQuotations(s *sentence, open *quotation) ([]*quotation, *quotation) {
	var words []*quotation
	for i := range s.tokens {
		t := &s.tokens[i]
		touchesNext := i+1 < len(s.tokens) && s.tokens[i+1].Start == t.End
		afterSpace := i == 0 || s.tokens[i-1].End < t.Start || s.lemmaIn(i-1, "(", ":")
		switch {
		case t.Text == "“" || t.Text == "``" || t.Text == `"` && touchesNext && afterSpace:
			open = new(quotation)
		case t.Text == "”" || t.Text == "''" || t.Text == `"`:
			open = nil
		case open != nil:
			if words == nil {
				words = make([]*quotation, len(s.tokens))
			}
			words[i] = open
			open.length++
		}
	}
	return words, open
}

// nameSpeakers names the speaker of the quotations in a sentence, given the speaker of the sentence before.
// It returns the speaker of this sentence, or "".
func (d *document) nameSpeakers(s *sentence, words []*quotation, last string) string {
	speaker := ""
	// bare says that the sentence has no words but those that are quoted.
	bare := words != nil
	for i := range s.tokens {
		if words != nil && words[i] != nil || s.tokens[i].UPOS == "PUNCT" {
			continue
		}
		bare = false
		if speaker != "" || !telling[s.lemma(i)] || !s.isVerb(i) {
			continue
		}
		if head := s.speaker(i); head >= 0 && (words == nil || words[head] == nil) {
			speaker = d.speakerName(s, head)
		}
	}
	for _, q := range words {
		switch {
		case q == nil:
		case speaker != "":
			q.speaker = speaker
		case bare && q.speaker == "":
			q.speaker = last
		}
	}
	if bare {
		return last
	}
	return speaker
}
