package abstract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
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

var (
	// locatives come before the name of a place far more often than before the name of anything else.
	locatives = text.Set("in near outside across throughout inside around")
	// bearings may come before the name of a place and leave it the same place, or a part of it.
	bearings = text.Set(`north south east west northern southern eastern western central northeast northwest southeast
		southwest northeastern northwestern southeastern southwestern greater metro downtown upstate mainland the`)
	// namesakes follow the name of a place in the name of something that is as likely to be elsewhere.
	namesakes = text.Set(`street st road rd avenue ave drive dr boulevard blvd lane way place square highway pike
		parkway circle terrace trail river creek lake hotel restaurant cafe convention conventions protocol treaty
		agreement accord accords cup prize award awards ocean`)
	// institutions follow the name of the place where they are.
	institutions = text.Set(`airport international university college polytechnic high middle elementary school schools
		public hospital medical regional general central police sheriff fire city town county district municipal council
		court superior circuit crown magistrates state zoo museum library cathedral harbor harbour port station air
		naval army base nuclear power prison jail metro stock chamber department board national supreme parliament
		embassy consulate government ministry valley bay island islands mountains border area mayor governor gov
		senator sen democrat democrats republican republicans legislature`)
	// thingsOfStyle follow a demonym that tells a style or a breed, and nothing of a country.
	thingsOfStyle = text.Set("language languages speaking speaker speakers fries shepherd translation word")
	honorifics    = text.Set(`mr mrs ms miss dr sir lord lady mayor judge president gov sen rep
		hurricane typhoon cyclone storm uss hms`)
	smallWordTags = text.Set("DET ADP AUX CCONJ SCONJ")
	dashes        = text.Set("- -- --- – — ― :")
)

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
	known := t.words.End > start
	if known {
		t.Text = d.written(s, t.words)
		t.addDesignator()
		t.whole = t.words
		if named {
			t.whole = parse.Span{Start: name.Start, End: max(name.End, t.words.End)}
		}
		t.Clue, known = t.clue(name.Type)
	}
	if !known {
		// An unknown name is kept for the sake of its container, unless a known name is a part of it.
		if !named {
			name.Span = parse.Span{Start: start, End: start + 1}
		}
		opensDateline := start == 0 && s.inCapitals(start) && s.lower(name.End) == ","
		designated := gazetteer.IsDesignator(s.lower(name.End)) && s.tokens[start].UPOS == "PROPN"
		placelike := name.Type == "LOC" || opensDateline || designated || named && s.afterLocative(start)
		if !placelike || name.Start != start || d.holdsKnown(g, s, name.Span) {
			return toponym{}, false
		}
		t = toponym{sentence: s, words: name.Span, whole: name.Span}
		t.Text = d.written(s, name.Span)
		t.Clue = gazetteer.Named
		t.addDesignator()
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
		if !s.capitalised(i) && !strings.ContainsFunc(s.tokens[i].Text, unicode.IsUpper) {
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

// holdsKnown reports whether a known name starts after a bearing or an "of" in a longer name.
func (d *document) holdsKnown(g *gazetteer.Gazetteer, s *sentence, name parse.Span) bool {
	for i := name.Start + 1; i < name.End; i++ {
		if s.opensPart(i) && s.capitalised(i) && d.longestKnown(g, s, i) > i {
			return true
		}
	}
	return false
}

// addDesignator notes a word beside a toponym that tells its level. A word with a capital is a part of the name.
func (t *toponym) addDesignator() {
	s := t.sentence
	after := s.lower(t.words.End)
	before := s.lower(t.words.Start - 1)
	// In "Leeds City Council", the word goes with what follows it.
	modifies := t.words.End+1 < len(s.tokens) && s.Words[t.words.End].Deprel == "compound"
	switch {
	case after == "co" || after == "co.":
		t.Designator = "county"
	case s.pluralDesignator(t.words.End) != "":
		t.Designator = s.pluralDesignator(t.words.End)
	case after == "state" && modifies:
		t.Designator = after
	case gazetteer.IsDesignator(after) && (!modifies || after == "county" || after == "parish"):
		// The word tells nothing of the name in "the Syrian city" or "the Texas town of Reno".
		opensName := s.lower(t.words.End+1) == "of" && (after == "department" || !s.capitalised(t.words.End))
		if s.tokens[t.words.End-1].UPOS == "ADJ" && !s.capitalised(t.words.End) || opensName {
			return
		}
		if s.capitalised(t.words.End) {
			t.Designator = after
			t.words.End++
		} else if !smallPlaces[after] {
			t.Designator = after
		}
	case before == "of" && s.lower(t.words.Start-2) != "capital" && gazetteer.IsDesignator(s.lower(t.words.Start-2)):
		// "The state of Oaxaca" is Oaxaca, but neither "a region of Peru" nor "the Puno region of Peru" is Peru.
		opener := t.words.Start - 3
		named := s.capitalised(opener) && s.tokens[opener].UPOS == "PROPN" && !smallPlaces[s.lower(opener+1)]
		if named || s.lower(opener) == "a" {
			return
		}
		t.Designator = s.lower(t.words.Start - 2)
	case before == "county":
		t.Designator = before
	}
}

var pluralDesignators = map[string]string{
	"counties": "county", "parishes": "parish", "districts": "district",
	"provinces": "province", "oblasts": "oblast", "governorates": "governorate", "regions": "region",
}

// pluralDesignator returns the designator that ends a list of names, as in "Clay and Grant counties", or "".
func (s *sentence) pluralDesignator(i int) string {
	const mostTokens = 20
	end := i + mostTokens
	for i < end && pluralDesignators[s.lower(i)] == "" && (s.lemmaIn(i, ",", "and") || s.capitalised(i)) {
		i++
	}
	return pluralDesignators[s.lower(i)]
}

// smallPlaces are designators that follow the name of their container, as in "a Texas town".
var smallPlaces = text.Set("town village capital port suburb department territory")

// clue tells how likely a toponym is to be a place, given the type of the name that it starts in.
// It reports false if the toponym cannot be one.
func (t *toponym) clue(nameType string) (gazetteer.Clue, bool) {
	s := t.sentence
	next := s.lower(t.words.End)
	if next == "-" {
		next = s.lower(t.words.End + 1)
	}
	// "US$" is a currency, and "Native American" and "African American" name no country.
	people := s.lemmaIn(t.words.Start-1, "native", "african") && strings.HasPrefix(t.Text, "American") ||
		strings.HasPrefix(next, "american") && t.Text == "African"
	language := s.lemmaIn(s.Words[t.words.Start].Head, "speak", "translate") && nameType == "MISC" &&
		s.relationIn(t.words.Start, "obj")
	if thingsOfStyle[next] || next == "$" || people || language {
		return 0, false
	}
	// "Douglas County Road 4" is in Douglas County, but "Dublin Road" is not in Dublin.
	designated := t.Designator != "" || gazetteer.IsDesignator(s.lower(t.words.End-1)) && t.words.End > t.words.Start+1
	for i := t.words.End; i < max(t.whole.End, t.words.End+1) && !designated; i++ {
		if namesakes[s.lower(i)] && s.capitalised(i) {
			return 0, false
		}
	}
	start := t.words.Start
	for start > 0 && (bearings[s.lower(start-1)] || s.lower(start-1) == "-") {
		start--
	}
	located := locatives[s.lower(start-1)] && next != "'s" && next != "’s" || designated
	inside := t.whole.Start < start
	followed := t.whole.End > t.words.End
	switch {
	case (inside || followed) && nameType == "PER" && !designated:
		// The annotator often takes a whole title, as in "US President", for a name.
		return gazetteer.Borrowed, !inside && s.inCapitals(t.words.Start) && !s.inCapitals(t.words.End)
	case inside && !s.opensPart(t.words.Start) && !designated:
		return gazetteer.Borrowed, !followed && nameType == "ORG"
	case followed && !designated && !institutions[next] && s.lower(t.words.End) != "-" && s.capitalised(t.words.End):
		return gazetteer.Borrowed, true
	case (inside || followed) && !designated:
		return gazetteer.Part, true
	case nameType == "" && !s.mayBeName(t.words):
		return 0, false
	case nameType == "LOC" && located:
		return gazetteer.Located, true
	case nameType == "LOC" || located:
		return gazetteer.Named, true
	case nameType == "PER" || nameType == "ORG":
		return gazetteer.Personal, true
	}
	return gazetteer.Unmarked, true
}

// afterLocative reports whether word i follows words such as "in" or "the village of".
func (s *sentence) afterLocative(i int) bool {
	return locatives[s.lower(i-1)] || s.lower(i-1) == "of" && s.lemmaIn(i-2, "city", "town", "village")
}

// opensPart reports whether a place may start at a word within a longer name, as it may in "University of Leeds"
// and may not in "George Washington University".
func (s *sentence) opensPart(i int) bool {
	before := s.lower(i - 1)
	return bearings[before] || before == "of" || before == "in" || before == "at" || before == "-" || before == ","
}

// mayBeName reports whether some words that are in no name are tagged as a name or a demonym would be.
func (s *sentence) mayBeName(words parse.Span) bool {
	tag := s.tokens[words.End-1].UPOS
	return tag == "PROPN" || tag == "ADJ"
}

// join notes whether the text gives one of two toponyms in a row as lying in the other.
func (t *toponym) join(next *toponym) {
	s := t.sentence
	if next.whole.End > next.words.End && next.whole != t.whole {
		return
	}
	start := t.whole.End
	if start > next.words.Start {
		start = t.words.End
	}
	const mostWords = 10
	var between []string
	for i := start; i < min(next.words.Start, start+mostWords); i++ {
		word := s.lower(i)
		if !bearings[word] && !gazetteer.IsDesignator(word) && !s.lemmaIn(i, ".", "-", "a", "small", "remote") {
			between = append(between, word)
		}
	}
	words := strings.Join(between, " ")
	// The container comes first in "the Afghan province of Khost" and "the Texas town of Reno".
	qualifies := s.tokens[t.words.End-1].UPOS == "ADJ" || smallPlaces[s.lower(next.words.Start-2)] ||
		s.lower(next.words.Start-2) == "city"
	if words == "of" && qualifies {
		words = "'s"
	}
	switch words {
	case ",", "(":
		t.Within = 1
		t.listed = next.continuesList()
		next.Trailing = true
		next.dateline = t.dateline
	case "and", ", and", "or":
		t.Within = 1
		t.listed = true
	case "in", ", in", "in of", ", in of", "of", ", of":
		// "A Peruvian in Geneva" puts no place in another.
		t.Within = 1
		t.listed = s.tokens[t.words.End-1].UPOS == "ADJ"
	case "near", ", near", "outside", ", outside", "near of", ", near of":
		t.Within = 1
		t.Loose = true
	case "'s", "’s", "'s of", "’s of":
		next.Within = -1
	}
	t.Loose = t.Loose || t.listed
}

// continuesList reports whether "and" or "or" follows a toponym, at once or after more names.
func (t *toponym) continuesList() bool {
	s := t.sentence
	const mostTokens = 12
	for i := t.words.End; i < min(len(s.tokens), t.words.End+mostTokens); i++ {
		word := s.lower(i)
		if word == "and" || word == "or" {
			// In "Paris, Texas, and Salem, Oregon" the items are pairs.
			return s.capitalised(i+1) && !s.opensPair(i+1) || s.lower(i+1) == "the" && s.capitalised(i+2)
		}
		if word != "," && word != "the" && !s.capitalised(i) {
			break
		}
	}
	return false
}

// opensPair reports whether a name at a word is followed by a comma and another name of a place.
func (s *sentence) opensPair(i int) bool {
	for s.capitalised(i) {
		i++
	}
	name, _ := parse.NameAt(s.names, i+1)
	return s.lower(i) == "," && name.Type == "LOC"
}

// opensReport reports whether a toponym starts a dateline, as in "KABUL, Afghanistan (Reuters) -".
func (t *toponym) opensReport() bool {
	s := t.sentence
	// Capitals among small letters mark a dateline even if the headline runs into it.
	capitals := t.Text == strings.ToUpper(t.Text)
	afterHeadline := capitals && !s.inCapitals(t.words.Start-1) && len(t.Text) > longestInitials
	if t.words.Start > 0 && !afterHeadline {
		return false
	}
	const mostTokens = 12
	for i := t.words.End; i < min(len(s.tokens), t.words.End+mostTokens); i++ {
		token := &s.tokens[i]
		// A headline such as "Ukraine: talks fail" has a colon too, and "Paris-based" has a hyphen.
		hyphen := token.Text == "-" && token.Start == s.tokens[i-1].End && s.lower(i-1) != ")"
		if dashes[token.Text] && !hyphen {
			return token.Text != ":" || capitals
		}
		first, _ := utf8.DecodeRuneInString(token.Text)
		if unicode.IsLower(first) || i == t.words.End && token.Text != "," && token.Text != "(" {
			break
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
