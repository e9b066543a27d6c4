package annotator

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/model/dictionary"
)

// titles only ever stand before the name of a person. A noun such as "maker" or "champion" is not among them,
// since it may stand before a firm or a team.
var titles = text.Set(`mr mrs ms miss sir dame lord lady baroness dr prof professor rev reverend pope cardinal
	archbishop bishop rabbi imam ayatollah mullah sheikh king queen prince princess emir emperor president premier
	minister chancellor taoiseach governor gov senator sen rep congressman congresswoman mayor councillor ambassador
	commissioner ombudsman secretary judge justice prosecutor attorney sheriff inspector superintendent supt detective
	constable officer gen colonel col lieutenant lt sergeant sgt corporal captain capt admiral commander chairman
	chairwoman ceo executive director treasurer spokesman spokeswoman spokesperson coach`)

// bareLower returns a word in lower case, without the full stop of an abbreviation.
func bareLower(w *parse.Word) string { return strings.TrimSuffix(strings.ToLower(w.Text), ".") }

// mendNames corrects the names of a parsed sentence by the words around them.
func (m *Model) mendNames(s *parse.Sentence) {
	for _, name := range s.Names() {
		// "Prince George" keeps its title no more than "Prince Charles" does.
		for name.Type == "PER" && name.End-name.Start > 1 && titles[bareLower(&s.Words[name.Start])] {
			s.Words[name.Start].Tags[parse.Name] = parse.None
			name.Start++
		}
		title := m.titleBefore(s, name)
		switch {
		case title >= 0:
			putUnderName(s, title, name.Span)
			name.Type = "PER"
		case name.Type == "PER" && firmSuffixes[strings.ToLower(s.Words[name.End-1].Text)]:
			name.Type = "ORG"
		case name.Type == "PER" && m.standsAsPlace(s, name.Span):
			name.Type = "LOC"
			s.Words[s.HeadOf(name.Span)].Tags[parse.Kind] = "place"
		}
		retagName(s.Words[name.Start:name.End], "B-"+name.Type, "I-"+name.Type)
	}
}

// titleBefore returns the head of the title of a person's name, or -1. No comma parts a title from its name.
func (m *Model) titleBefore(s *parse.Sentence, name parse.ProperName) int {
	head := s.HeadOf(name.Span)
	w := &s.Words[head]
	if name.Start == 0 || w.Tags[parse.UPOS] != "PROPN" {
		return -1
	}
	before := &s.Words[name.Start-1]
	var title int
	switch {
	case before.Tags[parse.UPOS] != "NOUN" && before.Tags[parse.UPOS] != "PROPN":
		return -1
	case 0 <= w.Head && w.Head < name.Start && (w.Deprel == "flat" || w.Deprel == "appos"):
		title = w.Head
	case before.Head == head && before.Deprel == "nmod:desc":
		title = name.Start - 1
	default:
		return -1
	}
	if name.Type == "PER" {
		lemma := strings.ToLower(s.Words[title].Lemma)
		if titles[bareLower(before)] || titles[lemma] || m.dictionary.Is(lemma, dictionary.Person) {
			return title
		}
		return -1
	}
	// A name of two words that is no English phrase is a person's after a title, whatever the tagger took it for.
	last := strings.ToLower(s.Words[name.End-1].Text)
	notEnglish := m.hasFirstName(s, name.Span) || !m.dictionary.Knows(last)
	looksPersonal := name.End-name.Start == 2 && notEnglish && !firmSuffixes[last]
	if titles[bareLower(before)] && before.Tags[parse.Name] == parse.None && looksPersonal {
		return title
	}
	return -1
}

// putUnderName makes a name the head of its phrase, and the filler of any role that its title had.
func putUnderName(s *parse.Sentence, title int, name parse.Span) {
	head := s.HeadOf(name)
	t := &s.Words[title]
	// "The captain Ivo Brandt" and "her son Ivo" are each two phrases in the treebanks.
	determines := func(w parse.Word) bool {
		return w.Head == title && (w.Deprel == "det" || w.Tags[parse.XPOS] == "PRP$")
	}
	if slices.ContainsFunc(s.Words, determines) {
		return
	}
	if s.Words[head].Head == title {
		phrase := s.Core(title)
		for i := range s.Words {
			w := &s.Words[i]
			inTitle := phrase.Start <= i && i < name.Start || title < i && i < name.Start
			if w.Head == title && i != head && !inTitle {
				w.Head = head
			}
		}
		s.Words[head].Head = t.Head
		s.Words[head].Deprel = t.Deprel
		s.Words[head].Tags[parse.Kind] = "person"
		t.Head = head
		t.Deprel = "nmod:desc"
		t.Tags[parse.Kind] = parse.None
	}
	for i := range s.Predicates {
		p := &s.Predicates[i]
		hasName := slices.ContainsFunc(p.Arguments, func(a parse.Argument) bool { return a.Head == head })
		at := slices.IndexFunc(p.Arguments, func(a parse.Argument) bool { return a.Head == title })
		if at >= 0 && !hasName && !s.Under(p.Word, title) {
			p.Arguments[at].Head = head
		}
	}
}

var (
	// takesPlace has the verbs whose object is a place, unless it has a person's first name.
	takesPlace = text.Set(`recapture retake reconquer liberate besiege annex overrun occupy invade shell bombard
		encircle raze flood inundate`)
	settlements = text.Set("town village city district province port suburb hamlet township county region island")
)

// standsAsPlace reports whether a name is put where only a place can be, as in "retook X" and "the village of X".
func (m *Model) standsAsPlace(s *parse.Sentence, name parse.Span) bool {
	head := s.HeadOf(name)
	w := &s.Words[head]
	if w.Head < 0 {
		return false
	}
	governor := strings.ToLower(s.Words[w.Head].Lemma)
	if settlements[governor] && w.Head == name.Start-2 && s.Words[name.Start-1].Lemma == "of" {
		return true
	}
	// A fugitive may be recaptured too, but not from anybody.
	takenFrom := slices.ContainsFunc(s.Words, func(other parse.Word) bool {
		return other.Lemma == "from" && other.Head >= 0 && s.Words[other.Head].Head == w.Head
	})
	taken := takesPlace[governor] || takenFrom && (governor == "capture" || governor == "seize")
	undergoes := w.Deprel == "obj" || w.Deprel == "nsubj:pass"
	return taken && undergoes && !m.hasFirstName(s, name) && !titles[bareLower(&s.Words[max(name.Start-1, 0)])]
}

// hasFirstName reports whether a name starts with a first name. The "Al" of "Al-Kalda" is none.
func (m *Model) hasFirstName(s *parse.Sentence, name parse.Span) bool {
	hyphenated := name.Contains(name.Start+1) && s.Words[name.Start+1].Text == "-"
	return !hyphenated && m.dictionary.Is(text.Fold(s.Words[name.Start].Text), dictionary.Male|dictionary.Female)
}
