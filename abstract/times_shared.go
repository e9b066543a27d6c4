package abstract

import (
	"slices"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/lang/when"
	"ensue/schemas"
)

// share passes times between the words that the grammar gives as happening together, until no word can gain one.
func (t *timetable) share() {
	for changed := len(t.days) > 0; changed; {
		changed = false
		for word, w := range t.Words {
			own, hasOwn := t.days[word]
			above, hasAbove := t.days[w.Head]
			if w.Head < 0 || hasOwn == hasAbove {
				continue
			}
			down, up := t.together(word, above)
			switch {
			case hasAbove && down:
				t.days[word] = above
				changed = true
			case hasOwn && up && !t.isAside(w.Head, own):
				t.days[w.Head] = own
				changed = true
			}
		}
	}
}

var (
	// occurring verbs say only that their subject happens, as in "an earthquake struck".
	occurring = text.Set(`occur happen strike hit erupt break take come begin start rock shake sweep rip tear go
		unfold ensue hold report record target destroy damage cause leave claim`)
	// staging verbs say only that their object happens, as in "launched an attack".
	staging = text.Set(`launch carry hold stage conduct mount make begin start commit suffer impose declare sign reach
		issue file win lose open cause trigger spark attend host perform pay give announce receive`)
)

// together says whether a word takes the time of its head, and whether its head takes the word's.
// Above is the time of the head, if it has one.
func (t *timetable) together(word int, above when.Period) (down, up bool) {
	w := &t.Words[word]
	head := w.Head
	switch w.Relation() {
	case "conj":
		return t.conjunctsTogether(word, above)
	case "advcl":
		return t.clausesTogether(word)
	case "xcomp":
		// What is planned on Monday is not done on Monday.
		done := t.happened(word)
		return done, done
	case "nsubj":
		both := t.isEventNoun(word) && (t.isOccurrence(head) || w.Deprel == "nsubj:pass" && t.stages(head, word))
		return both, both
	case "obj":
		both := t.isEventNoun(word) && t.stages(head, word)
		return both, both
	case "acl":
		if t.isEventNoun(head) {
			both := t.isOccurrence(word) || staging[t.lemma(word)] && t.tokens[word].XPOS == "VBN"
			return both, both
		}
	case "obl", "nmod":
		return t.settingTogether(word)
	}
	return false, false
}

func (t *timetable) isEventNoun(word int) bool {
	return !t.isPredicate(word) && (t.events.at(word) != nil || t.tokens[word].Kind == "event")
}

// isOccurrence reports whether a verb tells what its subject, an event, did while it lasted.
func (t *timetable) isOccurrence(verb int) bool {
	return occurring[t.lemma(verb)] || t.harm(verb) != noHarm
}

// stages reports whether a verb brings about a noun at the verb's own time.
func (t *timetable) stages(verb, noun int) bool {
	return staging[t.lemma(verb)] && t.happened(verb) == t.happened(noun)
}

// happened reports whether the text gives a word's event as happening. A word that is no event did.
func (t *timetable) happened(word int) bool {
	h := t.events.at(word)
	return h == nil || h.Modality != schemas.Possible
}

// conjunctsTogether is together for the later part of a coordination.
func (t *timetable) conjunctsTogether(word int, above when.Period) (down, up bool) {
	first := t.Words[word].Head
	if t.harm(word) != noHarm && t.harm(first) != noHarm {
		return true, true
	}
	if !t.isPredicate(word) {
		both := !t.has(word, "det") && !t.has(word, "case") && !t.isPredicate(first)
		return both, both
	}
	if t.tense(word) != t.tense(first) || t.lemma(t.Child(word, "cc")) == "but" && t.has(word, "nsubj") {
		return false, false
	}
	// Whoever "was born in 1950 and studied law" did not do both in one year.
	const mostDays = 3
	brief := above.Known() && above.To.Before(above.From.AddDate(0, 0, mostDays))
	// In "shot and robbed him on Monday" nothing comes between the two verbs.
	adjacent := word-first <= 2
	return brief || adjacent, adjacent
}

// clausesTogether is together for an adverbial clause.
func (t *timetable) clausesTogether(word int) (down, up bool) {
	head := t.Words[word].Head
	opener := t.child(word, func(i int, w *parse.Word) bool {
		return w.Deprel == "mark" || w.Deprel == "advmod" && t.lemma(i) == "when"
	})
	switch t.lemma(opener) {
	case "when", "as", "while":
		both := t.tense(word) == t.tense(head)
		return both, both
	case "after":
		// People are most often killed at once, but may die long after.
		both := t.harm(head) != noHarm && t.lemma(head) != "die"
		return both, both
	case "with":
		return t.harm(word) != noHarm, false
	case "":
		speaking := t.lower(word) == "speaking"
		result := word > head && !t.has(word, "aux") && t.tokens[word].XPOS == "VBG"
		return result || speaking, result && t.isOccurrence(word) || speaking
	}
	return false, false
}

// settingTogether is together for a noun after a preposition, as in "killed in a strike".
func (t *timetable) settingTogether(word int) (down, up bool) {
	head := t.Words[word].Head
	if !t.isEventNoun(word) {
		return false, false
	}
	hurts := t.harm(head) != noHarm
	indefinite := t.lemmaIn(t.Child(word, "det"), "a", "an")
	switch t.preposition(word) {
	case "in", "by":
		// Whoever is "charged in the killing" is charged later.
		both := hurts || indefinite && t.isPredicate(head) && !t.lemmaIn(head, "charge", "convict", "sentence")
		return both, both
	case "during", "at":
		// What happens on one day of a long event does not date that event.
		return hurts || indefinite, true
	case "of":
		both := t.lemmaIn(head, "series", "wave", "string", "round", "spate", "barrage")
		return both, both
	}
	return false, false
}

// isDigest reports whether a text is an item of a digest, which tells the day's news in the present tense.
func (d *document) isDigest() bool {
	const mostSentences = 6
	if len(d.sentences) == 0 || len(d.sentences) > mostSentences {
		return false
	}
	first := d.sentences[0]
	return first.isPresent(first.root()) || first.isHeadline()
}

// isHeadline reports whether a sentence is short, and ends in no full stop.
func (s *sentence) isHeadline() bool {
	const mostWords = 25
	last := len(s.Words) - 1
	return last < mostWords && s.tokens[last].XPOS != "." && s.tokens[max(last-1, 0)].XPOS != "."
}

// isPresent reports whether a clause is in the present tense, and not in the perfect.
func (s *sentence) isPresent(verb int) bool {
	carrier := s.tenseCarrier(verb)
	tag := s.tokens[carrier].XPOS
	// A tagger takes the verb of "a bomb wounds nine" for a noun.
	if s.lower(verb) == "wounds" && s.isNumber(s.pastQualifiers(verb+1)) {
		return true
	}
	return (tag == "VBZ" || tag == "VBP") && (carrier == verb || s.lemma(carrier) != "have")
}

// lasting verbs tell of a state, which has no day.
var lasting = text.Set(`be have remain include contain own live lie belong consist know believe mean seem appear
	depend exist stand serve operate use cost want need locate base consider think expect`)

// enterPresent gives the document's day to the main events in the present tense.
// A digest files each item under the day of its event, but a morning's headline may tell of the day before.
func (t *timetable) enterPresent(isHeadline bool) {
	if !t.today.IsDay() {
		return
	}
	days := t.today
	if isHeadline {
		days = days.WithEve()
	}
	for word := range t.Words {
		_, dated := t.days[word]
		if dated || !t.isMain(word) || !t.happened(word) || lasting[t.lemma(word)] {
			continue
		}
		// A headline leaves out "is" and "are", as in "Five killed in crash".
		clipped := isHeadline && !t.has(word, "aux") && t.isClipped(word)
		if t.isPresent(word) && !t.has(word, "cop") || clipped || t.harm(word) != noHarm && t.isPresent(word) {
			t.days[word] = days
		}
	}
}

// isClipped reports whether a word of a headline is a participle or an adjective that stands for a whole verb.
func (t *timetable) isClipped(word int) bool {
	tag := t.tokens[word].XPOS
	return tag == "VBN" || t.harm(word) != noHarm || tag == "VBD" && !t.has(word, "obj") && !t.has(word, "ccomp")
}

// companions open a clause that tells what went with the clause above it. "When" and a participle have no opener.
var companions = []string{"", "when", "as", "after", "while", "with", "before"}

// isMain reports whether a word heads a main clause, or a clause that tells what went with one.
func (s *sentence) isMain(word int) bool {
	for ; s.Words[word].Head >= 0; word = s.Words[word].Head {
		goesWith := s.relationIn(word, "advcl") && slices.Contains(companions, s.preposition(word))
		reported := s.relationIn(word, "ccomp") && s.harm(word) != noHarm
		if !goesWith && !reported && !slices.Contains([]string{"conj", "parataxis"}, s.Words[word].Deprel) {
			return false
		}
	}
	return true
}
