package abstract

import (
	"strings"

	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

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
	// honorifics come before the name of a person, a storm or a ship.
	honorifics = text.Set(`mr mrs ms miss dr sir lord lady mayor judge president gov sen rep
		hurricane typhoon cyclone storm uss hms`)
	smallWordTags = text.Set("DET ADP AUX CCONJ SCONJ")
)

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
