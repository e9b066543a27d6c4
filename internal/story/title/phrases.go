package title

import (
	"slices"
	"strings"
	"unicode"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// emptyWords name no subject, either as a noun or before one.
var emptyWords = text.Set(`ability access action activity additional agency amount analyst announcement area authority
	average bank basis billion board body business call case certain chairman chief child citizen city civilian
	comment company concern confirmed country current daily damage day dead deadly death decision decline detail
	director district dlr dollar dozen due early effect effort end entire event executive fall few figure firm first
	following force former fourth full further good government group half head high home hour hundred impact incident
	increase individual information injury interview issue item large last late latest leader least level life local
	lot low main major make man many measure member men million minister mln month move much multiple name nation
	national nationwide net new news next note number office officer official old one other own part party pct people
	percent period person place plan point police position possible president press previous problem proposal proposed
	province reason recent record region report reporter resident response rest result right rise role same second
	series several share sign single situation small source spokesman state statement step subsidiary support system
	term thing third thousand time today toll top total town unit use victim village way week woman women work world
	year yesterday`)

// phrases returns the common nouns that take part in the events of the lead, or that name those events.
func (l lead) phrases() []string {
	var phrases []string
	for _, e := range l.events {
		s := l.sentences[e.Sentence]
		if at := locate(s, e.Text, e.Start); at >= 0 && e.Form == "noun" {
			phrases = l.appendNoun(phrases, strings.Fields(s.Text[:at+len(e.Text)]), s, true)
		}
		for _, slot := range []schemas.Slot{e.Subject, e.Object, e.Modifier} {
			if slot.Type != "ARG" || slot.Kind == "clause" || slot.Kind == "time" {
				continue
			}
			words := strings.Fields(clip(slot.Text))
			head := slices.IndexFunc(words, func(w string) bool { return slices.Contains(lexicon.Stems(w), slot.Word) })
			if head > 0 && isFigure(words[head-1]) && slot.Kind != "person" {
				// What follows a figure is mostly a unit.
				continue
			}
			// One coach or one prison is no subject for a title, though migrants and prisons are.
			alone := slot.Plural || slot.Kind == "abstract" || slot.Kind == "event" || slot.Kind == "substance"
			phrases = l.appendNoun(phrases, words[:head+1], s, alone)
		}
	}
	return phrases[:min(len(phrases), mostPhrases)]
}

// appendNoun appends the last of some words of a sentence, which is a noun, with the word before it.
// It also appends the noun by itself, if that can stand alone.
func (l lead) appendNoun(phrases, words []string, s schemas.Gist, alone bool) []string {
	n := len(words)
	if n == 0 || !isCommon(words[n-1]) {
		return phrases
	}
	add := func(phrase string) {
		if len(phrase) <= longestName && !slices.Contains(phrases, phrase) {
			phrases = append(phrases, phrase)
		}
	}
	if n > 1 && l.describes(words[n-2], s) {
		add(words[n-2] + " " + words[n-1])
	}
	if alone && !isEmpty(words[n-1]) {
		add(words[n-1])
	}
	return phrases
}

// describes reports whether a word of a sentence can stand before a noun in a title.
func (l lead) describes(word string, s schemas.Gist) bool {
	isVerb := func(e schemas.Event) bool { return e.Text == word && e.Form != "noun" }
	return isCommon(word) && !isEmpty(word) && slices.Contains(s.Words, word) && !slices.ContainsFunc(l.events, isVerb)
}

// isCommon reports whether a word is all small letters, and says something.
func isCommon(word string) bool {
	other := func(r rune) bool { return !unicode.IsLower(r) }
	return len(word) > 2 && !strings.ContainsFunc(word, other) && !functionWords[word]
}

func isFigure(word string) bool {
	_, length := text.Number([]string{word})
	return length > 0 || strings.ContainsFunc(word, unicode.IsDigit) || word == "mln"
}

func isEmpty(word string) bool {
	listed := func(stem string) bool { return emptyWords[stem] }
	return isFigure(word) || slices.ContainsFunc(lexicon.Stems(word), listed)
}
