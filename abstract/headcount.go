package abstract

import (
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

var (
	// qualifiers come before a figure, and leave it the best figure that there is.
	qualifiers = text.Set(`at least more than over about around nearly almost approximately roughly some up to as many
		estimated further another additional total all only just between close fewer`)
	// people are nouns for persons, whatever the annotator takes them for.
	people = text.Set(`people person other more man woman child civilian soldier troop police policeman officer
		personnel passenger worker member militant fighter rebel insurgent resident student pilgrim migrant miner
		tourist protester guard boy girl baby infant teenager victim bystander pedestrian driver pilot national
		citizen serviceman peacekeeper villager patient suspect gunman attacker firefighter journalist occupant
		marine marines forces`)
	// beasts are nouns for animals, which the annotator may take for persons.
	beasts = text.Set(`animal dog cat horse cow cattle sheep goat pig bird chicken fish whale dolphin elephant lion
		tiger bear wolf deer shark pet livestock turkey duck poultry rhino gorilla monkey koala seal`)
	// crowds are singular nouns for more persons than one.
	crowds = text.Set(`family crew group team crowd staff police people personnel number majority lot rest score
		everyone everybody anyone couple most`)
	// selves are the pronouns for one person.
	selves = text.Set("he she him her himself herself")
)

// isNumber reports whether word i is a number or a part of one.
func (s *sentence) isNumber(i int) bool {
	return i >= 0 && i < len(s.Words) && s.tokens[i].XPOS == "CD"
}

// number returns the number that starts at word i, and how many words spell it.
func (s *sentence) number(i int) (n, length int) {
	const longest = 8
	var words []string
	for at := i; at < min(i+longest, len(s.Words)); at++ {
		words = append(words, s.lower(at))
	}
	return text.Number(words)
}

// numberOf returns the number that counts a noun, as in "25 new deaths".
func (s *sentence) numberOf(noun int) (int, bool) {
	at := s.Child(noun, "nummod")
	if at < 0 || at > noun || s.isAge(at) {
		return 0, false
	}
	for s.isNumber(at-1) || s.lower(at-1) == "-" && s.isNumber(at-2) {
		at--
	}
	n, length := s.number(at)
	// "The 2013 deaths" are those of a year.
	isYear := s.tokens[at].Kind == "time" || len(s.lower(at)) == len("2013") && n > 1900 && s.lower(at-1) == "the"
	return n, length > 0 && !isYear && s.lower(at-1) != "-"
}

// isAge reports whether word i is the number of "16-year-old" or "16 year old".
func (s *sentence) isAge(i int) bool {
	return s.isNumber(i) && (s.lemmaIn(i+1, "year", "month") || s.lower(i+1) == "-" && s.lemmaIn(i+2, "year", "month"))
}

func (s *sentence) isDeterminer(i int) bool {
	return s.tokens[i].UPOS == "DET" || s.tokens[i].XPOS == "PRP$"
}

// pastQualifiers returns the place of the figure in "at least 12" or "a total of 12", or else i.
func (s *sentence) pastQualifiers(i int) int {
	at := i
	for qualifiers[s.lower(at)] || s.lemmaIn(at, "a", "an", "the") && qualifiers[s.lower(at+1)] ||
		s.lower(at) == "of" && s.lower(at-1) == "total" {
		at++
	}
	if s.lower(at) == "the" {
		at++
	}
	if _, length := s.number(at); length == 0 {
		return i
	}
	return at
}

// inNounPhrase reports whether word i is a noun, or a word that stands before one.
func (s *sentence) inNounPhrase(i int) bool {
	if i >= len(s.Words) || harms[s.lower(i)] != noHarm && !s.relationIn(i, "compound") {
		return false
	}
	switch t := &s.tokens[i]; t.UPOS {
	case "NOUN", "PROPN", "ADJ":
		return t.Kind != "time" || s.lower(i-1) == "-" || s.lower(i+1) == "-"
	case "VERB":
		return s.relationIn(i, "amod")
	}
	return s.lower(i) == "more" || s.tokens[i].XPOS == "HYPH" || s.tokens[i].XPOS == "POS"
}

// countPeople adds up the people in the list of phrases that starts at a word and ends before a limit.
// There is no sum if the list has no people, or an item such as "dozens" that has no figure.
func (s *sentence) countPeople(start, limit int) (int, bool) {
	if s.lemmaIn(start, "nobody", "none") || s.lower(start) == "no" && s.lemmaIn(start+1, "one", "-") {
		return 0, s.lower(start+1) != "else" && s.lower(start+2) != "else" && s.lower(start+1) != "of"
	}
	sum, found := 0, false
	for at := start; at >= 0 && at < limit; {
		item := s.readItem(at, limit)
		switch {
		case item.end == at:
			return sum, found
		case item.arePeople && item.count < 0:
			return 0, false
		case item.arePeople:
			sum += item.count
			found = true
		}
		at = s.nextItem(item, limit)
	}
	return sum, found
}

// An item is one phrase of a list, such as "two soldiers".
type item struct {
	head, end int
	// count is negative if the phrase has no figure.
	count     int
	arePeople bool
}

// readItem reads the phrase that starts at a word.
func (s *sentence) readItem(start, limit int) item {
	if selves[s.lower(start)] && s.tokens[start].XPOS == "PRP" {
		return item{head: start, end: start + 1, count: 1, arePeople: true}
	}
	at := s.pastQualifiers(start)
	n, length := s.number(at)
	if s.isAge(at) {
		length = 0
	}
	it := item{head: at + length - 1, end: at + length, count: n}
	switch {
	case length > 0 && s.isRange(start, it.end):
		// Of "10 to 15" the lower figure is the one that is sure.
		it.end += 2
	case length > 0:
	case s.lower(at) == "both" && s.tokens[at].UPOS == "DET":
		it = item{head: at, end: at + 1, count: 2}
	case s.lower(at) == "another" && !s.inNounPhrase(at+1):
		return item{head: at, end: at + 1, count: 1, arePeople: true}
	case s.lower(at) == "no":
		it = item{head: at, end: at + 1}
	default:
		return s.readUncounted(at, limit)
	}
	if s.lower(it.end) == "of" {
		whole := s.readItem(it.end+1, limit)
		it.arePeople = whole.arePeople || s.lemmaIn(it.end+1, "they", "them", "those")
		it.end = max(whole.end, it.end+1)
		return it
	}
	noun, end := s.readNoun(it.end, limit)
	if noun < 0 {
		it.arePeople = length > 0 && s.tokens[at].Kind != "time" && s.lower(it.end) != "%"
		return it
	}
	it.head, it.end = noun, end
	it.arePeople = s.isPerson(noun)
	// "No other people" and "no civilians" leave room for some.
	if length == 0 && it.count == 0 && (noun > at+1 || !s.lemmaIn(noun, "people", "person")) {
		it.count = -1
	}
	return it
}

// isRange reports whether the word after a number joins it to the upper end of a range.
func (s *sentence) isRange(start, link int) bool {
	between := s.lower(start) == "between" || s.lower(start-1) == "between"
	return s.isNumber(link+1) && (s.lemmaIn(link, "to", "or", "-", "–") || between && s.lower(link) == "and")
}

// readUncounted reads a phrase that has no number before its noun: "a man", "a family of five", "soldiers".
func (s *sentence) readUncounted(start, limit int) item {
	at := start
	for at < limit && s.isDeterminer(at) {
		at++
	}
	noun, end := s.readNoun(at, limit)
	if noun < 0 {
		vague := s.lemmaIn(start, "several", "many", "some", "more", "they", "them")
		if vague {
			return item{head: start, end: start + 1, count: -1, arePeople: true}
		}
		return item{end: start}
	}
	it := item{head: noun, end: end, count: -1, arePeople: s.isPerson(noun)}
	n, length := s.number(end + 1)
	switch tag := s.tokens[noun].XPOS; {
	case s.lemmaIn(noun, "family", "crew", "group") && s.lower(end) == "of" && length > 0:
		return item{head: noun, end: end + 1 + length, count: n, arePeople: true}
	case s.lemmaIn(noun, "dozen", "score", "hundred", "thousand", "ten"):
		it.arePeople = true
	case s.lower(noun) == "couple" && s.lower(end) != "of":
		it.count, it.arePeople = 2, true
	case (tag == "NN" || tag == "NNP") && !crowds[s.lower(noun)], s.lower(noun) == "old":
		it.count = 1
	}
	// In "his two sons" the number does not come first.
	if n, ok := s.numberOf(noun); ok && it.count < 0 {
		it.count = n
	}
	return it
}

// readNoun returns the last noun of the run of nouns and adjectives that starts at a word, and the run's end.
// The noun is -1 if there is none.
func (s *sentence) readNoun(start, limit int) (noun, end int) {
	noun = -1
	if s.isAge(start) {
		// The age may stand for the person, as in "a 16-year-old".
		for start < limit-1 && s.lower(start) != "old" && (s.isAge(start) || s.lemmaIn(start, "-", "year", "month")) {
			start++
		}
	}
	for end = start; end < limit && (s.inNounPhrase(end) || s.isNumber(end) && s.Words[end].Head > end); end++ {
		if class := s.tokens[end].UPOS; class == "NOUN" || class == "PROPN" || s.lemmaIn(end, "more", "other", "old") {
			noun = end
		}
		// A plural ends the phrase, unless it describes the next noun.
		if s.tokens[end].XPOS == "NNS" && !s.relationIn(end, "compound", "nmod") && s.lower(end+1) != "'" {
			return noun, end + 1
		}
	}
	if noun < 0 {
		return -1, start
	}
	return noun, noun + 1
}

// isPerson reports whether a noun stands for people.
func (s *sentence) isPerson(noun int) bool {
	if beasts[s.lemma(noun)] && s.tokens[noun].UPOS == "NOUN" {
		return false
	}
	name, _ := parse.NameAt(s.names, noun)
	// "Three Israelis" are people, and so is "a 16-year-old".
	named := name.Type == "PER" || name.Type == "MISC" && s.tokens[noun].XPOS == "NNPS"
	listed := people[s.lemma(noun)] || people[s.lower(noun)]
	return named || listed || s.tokens[noun].Kind == "person" || s.lower(noun) == "old"
}

// nextItem returns the start of the item after one, or -1 if the list has ended.
func (s *sentence) nextItem(last item, limit int) int {
	at := last.end
	if s.lower(at) == "of" {
		at = s.readItem(at+1, limit).end
	}
	switch {
	case s.lower(at) == "and":
		at++
	case s.lower(at) == "," && s.lower(at+1) == "and" && s.relationIn(last.head, "conj"):
		at += 2
	case s.lower(at) == "," && s.continuesList(last, at):
		at++
	default:
		// The item may have a phrase of its own, as in "a man from Kalda and his wife".
		next := s.child(last.head, func(i int, w *parse.Word) bool { return w.Deprel == "conj" && i > at && i < limit })
		conjunction := s.Child(max(next, 0), "cc")
		if next < 0 || conjunction < at || s.includesBetween(at, conjunction) {
			return -1
		}
		at = conjunction + 1
	}
	// In "kills 12 and 30 others are hurt" the last phrase is the subject of another clause.
	if end := s.readItem(at, limit).end; limit == len(s.Words) && s.opensClause(end) {
		return -1
	}
	return at
}

// continuesList reports whether the comma after an item leads to another, and not to a gloss on the item.
func (s *sentence) continuesList(last item, comma int) bool {
	next := s.readItem(comma+1, len(s.Words))
	if s.lemmaIn(last.head, "people", "person", "other") || !next.arePeople || next.count <= 0 {
		return false
	}
	return s.lower(next.end) == "and" || s.lower(next.end) == "," && s.relationIn(next.head, "conj")
}

// includesBetween reports whether the words from one place up to another open a part of what came before.
func (s *sentence) includesBetween(start, end int) bool {
	return slices.ContainsFunc(s.Words[start:end], func(w parse.Word) bool {
		return w.Text == "including" || w.Text == "among"
	})
}

// opensClause reports whether the word after a noun phrase makes the phrase a subject.
func (s *sentence) opensClause(i int) bool {
	if i >= len(s.Words) {
		return false
	}
	state := s.harm(i) != noHarm && s.tokens[i].XPOS != "VBG" || s.lower(i) == "missing"
	return s.tokens[i].UPOS == "AUX" || s.Finite(i) || state
}
