package abstract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/parse"
	"ensue/schemas"
)

// A toponym is a run of words that may name a place.
type toponym struct {
	gazetteer.Mention
	sentence *sentence
	words    parse.Span
	bytes    schemas.Span
	// whole is the longer name that the words are a part of, or else the words.
	whole parse.Span
	// dateline says that the words are in the dateline, and listed that the next toponym only follows in a list.
	dateline, listed bool
}

// longestInitials is the most bytes that a name in capitals has if it is taken for initials.
const longestInitials = 5

// toponyms returns the runs of words in a document that may name places, in order.
func (d *document) toponyms(g *gazetteer.Gazetteer) []toponym {
	people := d.personalNames()
	var all []toponym
	for n, s := range d.sentences {
		first := len(all)
		for i := 0; i < len(s.tokens); i++ {
			t, ok := d.toponymAt(g, s, i)
			if !ok {
				continue
			}
			// Once a text has named Ivo Jordan, "Jordan" is he unless the words around it say otherwise.
			placed := t.Clue <= gazetteer.Named && (t.Designator != "" || i > 0 && s.Words[i].Relation() != "nsubj")
			personal := t.words.End == i+1 && people[s.lower(i)]
			titled := honorifics[strings.TrimSuffix(s.lower(i-1), ".")] && s.capitalised(i-1)
			if personal && !placed || titled {
				continue
			}
			if t.opensReport() {
				// A headline and a byline may come before the dateline.
				const datelineSentences = 4
				t.dateline = n < datelineSentences
				t.Clue = gazetteer.Located
				t.Initials = false
			}
			all = append(all, t)
			i = t.words.End - 1
		}
		for i := first + 1; i < len(all); i++ {
			all[i-1].join(&all[i])
		}
	}
	return all
}

// personalNames returns the first and the last words of the full names of people, in lower case.
func (d *document) personalNames() map[string]bool {
	words := map[string]bool{}
	for _, s := range d.sentences {
		for _, name := range s.names {
			if name.Type != "PER" || name.End-name.Start < 2 {
				continue
			}
			words[s.lower(name.End-1)] = true
			// A longer name may start with a title, as in "Texas Governor Ivo Brandt".
			if name.End-name.Start == 2 && !s.inCapitals(name.Start) {
				words[s.lower(name.Start)] = true
			}
		}
	}
	return words
}

// toponymAt returns the toponym that starts at a word: the longest known name, or else an unknown name of a place.
func (d *document) toponymAt(g *gazetteer.Gazetteer, s *sentence, start int) (toponym, bool) {
	name, named := parse.NameAt(s.names, start)
	if !s.capitalised(start) && !s.isArticleOfName(start) {
		return d.smallLetterToponym(g, s, name, start)
	}
	// Spaces are no part of a key, so "A U.S." would be "Aus". "US" in a text of capitals may be a pronoun.
	pronoun := s.tokens[start].UPOS == "PRON" && name.Type != "LOC"
	if pronoun || !named && smallWordTags[s.tokens[start].UPOS] {
		return toponym{}, false
	}
	t := toponym{sentence: s, words: parse.Span{Start: start, End: d.longestKnown(g, s, start)}}
	found := t.words.End > start
	if found {
		t.Text = d.written(s, t.words)
		t.addDesignator()
		t.whole = t.words
		if named {
			t.whole = parse.Span{Start: name.Start, End: max(name.End, t.words.End)}
		}
		t.Clue, found = t.clue(name.Type)
	}
	if !found {
		t, found = d.unknownToponym(g, s, start)
	}
	if !found {
		return toponym{}, false
	}
	t.bytes = s.bytes(t.words)
	amongCapitals := s.inCapitals(start-1) || s.inCapitals(t.words.End) || s.inCapitals(t.words.End+1)
	t.Initials = t.Text == strings.ToUpper(t.Text) && len(t.Text) <= longestInitials && !amongCapitals
	// "A Ga. pastor" has its state without a town.
	dotted := strings.HasPrefix(d.text[t.bytes.End-1:], ".") || strings.HasPrefix(d.text[t.bytes.End:], ".")
	t.Trailing = dotted && name.Type == "LOC"
	// "R-Calif." gives a legislator's party and state.
	afterParty := s.lower(start-1) == "-" && (s.lower(start-2) == "r" || s.lower(start-2) == "d")
	if afterParty {
		t.Trailing = true
		t.Clue = gazetteer.Named
	}
	return t, true
}

// unknownToponym returns a name of a place that the gazetteer lacks, which is kept for the sake of its container.
// It leaves a name that has a known name in it to that part.
func (d *document) unknownToponym(g *gazetteer.Gazetteer, s *sentence, start int) (toponym, bool) {
	name, named := parse.NameAt(s.names, start)
	if !named {
		name.Span = parse.Span{Start: start, End: start + 1}
	}
	opensDateline := start == 0 && s.inCapitals(start) && s.lower(name.End) == ","
	designated := gazetteer.IsDesignator(s.lower(name.End)) && s.tokens[start].UPOS == "PROPN"
	placelike := name.Type == "LOC" || opensDateline || designated || named && s.afterLocative(start)
	if !placelike || name.Start != start || d.holdsKnown(g, s, name.Span) {
		return toponym{}, false
	}
	t := toponym{sentence: s, words: name.Span, whole: name.Span}
	t.Text = d.written(s, name.Span)
	t.Clue = gazetteer.Named
	t.addDesignator()
	return t, !g.Has(t.Text)
}

// smallLetterToponym returns a name that has no capital, if the annotator took it for a place and it is known.
func (d *document) smallLetterToponym(
	g *gazetteer.Gazetteer, s *sentence, name parse.ProperName, start int,
) (toponym, bool) {
	if name.Type != "LOC" || name.Start != start {
		return toponym{}, false
	}
	t := toponym{sentence: s, words: name.Span, whole: name.Span, bytes: s.bytes(name.Span)}
	t.Text = d.written(s, name.Span)
	t.Clue = gazetteer.Unmarked
	return t, t.Text == strings.ToLower(t.Text) && g.Has(t.Text)
}

func (d *document) written(s *sentence, words parse.Span) string {
	span := s.bytes(words)
	return d.text[span.Start:span.End]
}

// longestKnown returns the end of the longest name in the gazetteer that starts at a word, or start if none does.
func (d *document) longestKnown(g *gazetteer.Gazetteer, s *sentence, start int) int {
	const mostTokens, mostSmallWords = 8, 3
	longest, small := start, 0
	for i := start; i < min(len(s.tokens), start+mostTokens) && small <= mostSmallWords; i++ {
		if strings.ContainsAny(s.tokens[i].Text, `,;:()"“”/–—$`) {
			break
		}
		// A name ends in a word with a capital, or in a number, as "Area 51" does.
		if !strings.ContainsFunc(s.tokens[i].Text, isCapitalOrDigit) {
			small++
			continue
		}
		small = 0
		if g.Has(d.written(s, parse.Span{Start: start, End: i + 1})) {
			longest = i + 1
		}
	}
	return longest
}

func isCapitalOrDigit(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) }

// holdsKnown reports whether a known name starts after a bearing or an "of" in a longer name.
func (d *document) holdsKnown(g *gazetteer.Gazetteer, s *sentence, name parse.Span) bool {
	for i := name.Start + 1; i < name.End; i++ {
		if s.opensPart(i) && s.capitalised(i) && d.longestKnown(g, s, i) > i {
			return true
		}
	}
	return false
}

// lower returns word i as written but in lower case, or "" if there is no such word.
func (s *sentence) lower(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return strings.ToLower(s.tokens[i].Text)
}

// capitalised reports whether there is a word i, and it starts with a capital.
func (s *sentence) capitalised(i int) bool {
	if i < 0 || i >= len(s.tokens) {
		return false
	}
	first, _ := utf8.DecodeRuneInString(s.tokens[i].Text)
	return unicode.IsUpper(first)
}

// inCapitals reports whether word i is a word of two or more letters, which are all capitals.
func (s *sentence) inCapitals(i int) bool {
	return s.capitalised(i) && len(s.tokens[i].Text) > 1 && s.tokens[i].Text == strings.ToUpper(s.tokens[i].Text)
}

// isArticleOfName reports whether a word is the Arabic article that starts a name such as "al-Bab".
func (s *sentence) isArticleOfName(i int) bool {
	word := s.tokens[i].Text
	return strings.HasPrefix(word, "al-") || strings.HasPrefix(word, "el-") ||
		(word == "al" || word == "el") && s.lower(i+1) == "-"
}
