package abstract

import (
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

// A harm is what befalls a casualty.
type harm int

const (
	noHarm harm = iota
	death
	injury
)

// harms has the words that tell of casualties, as they are written, since a tagger takes "wounds" for a noun.
var harms = func() map[string]harm {
	words := map[string]harm{}
	for word := range text.Set(`kill kills killed killing die dies died dying dead death deaths fatality fatalities
		perish perishes perished drown drowns drowned drowning slain slay slays murder murders murdered murdering
		assassinate assassinates assassinated assassination massacre massacres massacred behead beheads beheaded lynch
		lynches lynched execute executes executed`) {
		words[word] = death
	}
	for word := range text.Set(`injure injures injured injuring injury injuries wound wounds wounded wounding hurt
		hurts hurting`) {
		words[word] = injury
	}
	return words
}()

// harm returns the harm that a word tells of.
func (s *sentence) harm(i int) harm {
	head := s.Words[i].Head
	switch word := s.lower(i); {
	case word == "life" || word == "lives":
		if s.lemmaIn(head, "claim", "lose", "cost", "take") && s.relationIn(i, "obj", "nsubj") {
			return death
		}
	case word == "bodies":
		if s.lemmaIn(head, "recover", "find", "retrieve", "pull") && s.relationIn(i, "obj", "nsubj") {
			return death
		}
	case word == "toll":
		if !s.isVerb(i) && (s.lemma(i-1) == "death" || s.relationIn(i, "nsubj") && !s.has(i, "compound")) {
			return death
		}
	case s.lemma(i+1) == "toll":
		// The word after this one stands for both.
	case s.lemma(i) == "shoot" || s.lemma(i) == "stab":
		if s.lower(i-1) == "fatally" {
			return death
		}
	case s.lemma(i) == "gun":
		if s.isVerb(i) && s.lower(i+1) == "down" {
			return death
		}
	case s.lower(i-1) == "fatally" || s.lower(i-1) == "mortally":
		return min(harms[word], death)
	default:
		return harms[word]
	}
	return noHarm
}

// victims returns how many people a word of harm befalls, and whether the text gives a figure.
func (s *sentence) victims(word int) (int, bool) {
	head := s.Words[word].Head
	switch written := s.lower(word); {
	case written == "toll" || s.lower(word-1) == "of" && s.lemma(word-2) == "number":
		return s.tollFigure(word)
	case written == "death" && s.lower(word-1) == "to":
		// "Stabbed to death" kills, and "sentenced to death" does not.
		if !s.lemmaIn(head, "beat", "stab", "shoot", "burn", "crush", "hack", "stone", "trample", "freeze", "maul") {
			return 0, false
		}
		return s.undergoers(head)
	case s.countsHarm(word):
		return s.harmCount(word)
	case written == "dead" && s.lemmaIn(word-1, "shoot", "find", "declare", "pronounce", "confirm", "report"):
		if n, ok := s.countAfter(word); ok && !s.has(word-1, "aux") {
			return n, true
		}
		return s.undergoers(word - 1)
	}
	return s.undergoers(word)
}

// countsHarm reports whether a word is a noun for the harm itself, as in "14 deaths" and "the death of a judge".
func (s *sentence) countsHarm(word int) bool {
	switch s.lower(word) {
	case "death", "deaths", "fatality", "fatalities", "injury", "injuries", "life", "lives", "assassination", "bodies":
		return true
	case "killing", "murder", "murders", "massacre", "wounding", "drowning":
		return s.lower(word+1) == "of"
	}
	return false
}

// harmCount is victims for a noun.
func (s *sentence) harmCount(noun int) (int, bool) {
	verb := s.Words[noun].Head
	if s.lower(noun+1) == "of" {
		if head := s.Words[noun+1].Head; head > noun && s.isOnePerson(head) && !s.has(head, "conj") {
			return 1, true
		}
		return s.countPeople(noun+2, len(s.Words))
	}
	if n, ok := s.numberOf(noun); ok && !s.relationIn(noun, "compound") {
		return n, true
	}
	start := noun
	for start > 0 && s.relationIn(start-1, "amod", "compound") {
		start--
	}
	switch {
	case s.relationIn(noun, "compound"):
		return 0, false
	case s.lower(start-1) == "no":
		// "No serious injuries" leaves room for slight ones.
		return 0, start == noun || s.lemmaIn(start, "report", "immediate", "human", "known")
	case s.lemmaIn(verb, "suffer", "sustain", "receive", "lose") && s.relationIn(noun, "obj"):
		return s.countSubject(verb)
	case s.saysNoneOf(noun):
		return 0, start == noun
	}
	return 0, false
}

// saysNoneOf reports whether a noun is in "no reports of injuries" or "no deaths or injuries".
func (s *sentence) saysNoneOf(noun int) bool {
	head := s.Words[noun].Head
	if head < 0 || !s.relationIn(noun, "conj") && !s.lemmaIn(head, "report") {
		return false
	}
	return s.hasChild(head, s.isNo) || s.saysNoneOf(head)
}

// tollOpeners are the words before the figure that a toll stands at.
var tollOpeners = text.Set("to at of be reach hit top pass surpass exceed past above")

// tollFigure returns the 12 of "the toll rose from 5 to 12", "the toll is 12" and "a toll of 12".
func (s *sentence) tollFigure(toll int) (int, bool) {
	for i := toll + 1; i < len(s.Words) && s.lower(i) != ";"; i++ {
		if s.harm(i) != noHarm {
			break
		}
		at := s.pastQualifiers(i + 1)
		n, length := s.number(at)
		if !tollOpeners[s.lemma(i)] || length == 0 || s.tokens[at].Kind == "time" && !s.lemmaIn(i, "to", "at") {
			continue
		}
		next := at + length
		if next == len(s.Words) || !s.inNounPhrase(next) && s.lower(next) != "-" && s.lower(next) != "%" {
			return n, true
		}
		if n, ok := s.countPeople(at, len(s.Words)); ok {
			return n, true
		}
	}
	return 0, false
}

// undergoers counts the people whom a verb or an adjective befalls.
func (s *sentence) undergoers(word int) (int, bool) {
	written := s.lower(word)
	head := s.Words[word].Head
	drowns := s.lemma(word) == "drown" && !s.has(word, "obj")
	intransitive := written == "dead" || s.lemmaIn(word, "die", "perish") || drowns
	participle := strings.HasSuffix(written, "ed") || written == "hurt" || s.tokens[word].XPOS == "VBN"
	passive := s.hasChild(word, func(i int, _ *parse.Word) bool { return s.lemmaIn(i, "be", "get") && i < word })
	suffered := intransitive || participle && passive
	if !suffered {
		if n, ok := s.countAfter(word); ok {
			return n, true
		}
		// In "killed and wounded 12" the figure is that of both harms together.
		// A tagger takes "four killed in a strike" for the active, though the verb has no object.
		objectless := word+1 < len(s.tokens) && s.tokens[word+1].XPOS == "IN" && !qualifiers[s.lower(word+1)]
		active := s.tokens[word].XPOS == "VBD" && !s.isHeadline() && !s.relationIn(word, "conj") && !objectless
		if !participle || active || s.has(word, "obj") {
			return 0, false
		}
	}
	// "An injured man" tells of no new harm.
	if s.relationIn(word, "amod") && head > word && s.inNounPhrase(word+1) {
		return 0, false
	}
	if start := s.phraseBefore(word); start < word && s.opensCount(start) && !s.hasPreposition(start) {
		return s.countPeople(start, word)
	}
	if s.relationIn(word, "xcomp") && s.has(head, "obj") {
		return s.countPhrase(s.Child(head, "obj"), word)
	}
	return s.countSubject(word)
}

// countAfter counts the people in the phrase that follows a verb.
func (s *sentence) countAfter(verb int) (int, bool) {
	at := verb + 1
	if s.lower(at) == "down" {
		at++
	}
	return s.countPeople(at, len(s.Words))
}

// countSubject counts the people in the subject of a clause, which may be that of the clause above it.
func (s *sentence) countSubject(word int) (int, bool) {
	head := s.Words[word].Head
	subject := s.Child(word, "nsubj")
	relative := subject < 0 || s.tokens[subject].XPOS == "WP" || s.tokens[subject].XPOS == "WDT"
	switch {
	case relative && s.relationIn(word, "acl"):
		return s.countPhrase(head, word)
	case subject >= 0:
		return s.countPhrase(subject, word)
	case s.relationIn(word, "conj") && s.harm(head) != noHarm && s.harm(head) != s.harm(word):
		// In "12 were killed or injured" the figure is that of both harms together.
		n, ok := s.countSubject(head)
		return 0, ok && n == 0
	case s.relationIn(word, "conj", "xcomp"):
		return s.countSubject(head)
	}
	return 0, false
}

// countPhrase counts the people in the phrase of a head word, which ends before a limit.
func (s *sentence) countPhrase(head, limit int) (int, bool) {
	if head > limit {
		limit = len(s.Words)
	}
	start := s.Phrase(head, func(child int) bool {
		return child < head && !s.relationIn(child, "case", "cc", "mark", "cop", "nsubj")
	}).Start
	// The parser may hang a figure, or the start of a range, elsewhere.
	if s.isNumber(start-1) && s.tokens[start-1].Kind != "time" {
		start--
	}
	if s.isNumber(start-2) && s.isRange(start-2, start-1) {
		start -= 2
	}
	if s.isOnePerson(head) && !s.has(head, "conj") {
		return 1, true
	}
	return s.countPeople(start, limit)
}

// isOnePerson reports whether a word heads the name of a person.
func (s *sentence) isOnePerson(head int) bool {
	name, ok := parse.NameAt(s.names, head)
	return ok && name.Type == "PER" && s.tokens[head].XPOS == "NNP"
}

// phraseBefore returns the start of the plain noun phrase before a word, as "30 others" is before "badly hurt".
func (s *sentence) phraseBefore(word int) int {
	end := word
	for end > 0 && (s.tokens[end-1].UPOS == "AUX" || s.tokens[end-1].UPOS == "ADV" && s.lower(end-1) != "more") {
		end--
	}
	start := end
	for start > 0 && (s.inNounPhrase(start-1) || s.isNumber(start-1)) {
		start--
		if s.isNumber(start) && !s.isNumber(start-1) && s.lower(start-1) != "-" && s.lower(start+1) != "-" {
			break
		}
	}
	if s.lower(start-1) == "a" {
		start--
	}
	if start == end {
		return word
	}
	return start
}

// opensCount reports whether a phrase starts with a number that stands alone, and not with the end of a range or
// a later item of a list.
func (s *sentence) opensCount(start int) bool {
	if _, length := s.number(start); length == 0 || s.isAge(start) {
		return false
	}
	before := start - 1
	for before >= 0 && (qualifiers[s.lower(before)] && s.lower(before) != "to" || s.isDeterminer(before)) {
		before--
	}
	if !s.lemmaIn(before, "and", ",", "to", "or") {
		return true
	}
	if s.isNumber(before-1) && s.lower(before) != "," && s.harm(max(before-2, 0)) == noHarm {
		return false
	}
	// In "nine dead and 14 injured" the list has ended, as it has after any verb.
	for i := range before {
		if s.harm(i) != noHarm {
			return true
		}
	}
	return false
}

// hasPreposition reports whether a phrase follows a preposition that makes it part of a longer phrase.
func (s *sentence) hasPreposition(start int) bool {
	before := start - 1
	for before >= 0 && qualifiers[s.lower(before)] {
		before--
	}
	return s.lemmaIn(before, "include", "including", "of", "in", "on", "age", "aged", "from", "among")
}
