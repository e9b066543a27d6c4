package annotator

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
)

// A profile is what the words of a mention say about it. The encoder reads one
// sentence at a time and cannot compare strings, so profiles help coreference.
type profile struct {
	sentence, anchor int
	phrase           parse.Span
	form             int
	lemma            string
	// core holds the head and the other words of its name.
	core []string
	// modifiers holds the words that narrow the head down.
	modifiers []string
	// initials has the first letter of each word of the core and the modifiers.
	initials        string
	quoted, subject bool
	// person is true of a person's name.
	person bool
	// human is true of a common noun for one person.
	human bool
	// stated is the gender that a pronoun, a title or a noun gives, and likely is the gender of a first name.
	// Only the resolver reads them.
	stated, likely gender
}

// The forms of a mention. Pronouns come first, then names, then everything else.
const (
	formI = iota
	formWe
	formYou
	formHe
	formShe
	formIt
	formThey
	// formPronoun is any pronoun that is not personal.
	formPronoun
	formName
	// Each form of a common noun is followed by its plural.
	formDefinite
	formDefinitePlural
	formIndefinite
	formIndefinitePlural
	formBare
	formBarePlural
	formGroup
	formOther
	forms
)

var pronounForms = map[string]int{
	"i": formI, "me": formI, "my": formI, "mine": formI, "myself": formI,
	"we": formWe, "us": formWe, "our": formWe, "ours": formWe, "ourselves": formWe,
	"you": formYou, "your": formYou, "yours": formYou, "yourself": formYou,
	"he": formHe, "him": formHe, "his": formHe, "himself": formHe,
	"she": formShe, "her": formShe, "hers": formShe, "herself": formShe,
	"it": formIt, "its": formIt, "itself": formIt,
	"they": formThey, "them": formThey, "their": formThey, "theirs": formThey, "themselves": formThey,
}

func (p *profile) isPronoun() bool { return p.form <= formPronoun }

// isPlural reports whether the mention is a plural common noun or a coordination.
func (p *profile) isPlural() bool {
	return slices.Contains([]int{formDefinitePlural, formIndefinitePlural, formBarePlural, formGroup}, p.form)
}

// profileOf describes the mention at an anchor. Sentence is the number of s in its text.
func profileOf(s *parse.Sentence, sentence, anchor int) profile {
	head := s.HeadOfAnchor(anchor)
	w := &s.Words[head]
	p := profile{
		sentence: sentence,
		anchor:   anchor,
		phrase:   s.NounPhrase(anchor),
		form:     formBare,
		lemma:    strings.ToLower(w.Lemma),
		quoted:   inQuotes(s, anchor),
		subject:  w.Relation() == "nsubj",
	}
	group := head != anchor
	for i := range s.Words {
		if other := &s.Words[i]; i == head || other.Head == head {
			p.addWord(other, i == head, group)
		}
	}
	pronounForm, personal := pronounForms[strings.ToLower(w.Text)]
	switch class := w.Tags[parse.UPOS]; {
	case group:
		p.form = formGroup
	case class == "PROPN":
		p.form = formName
		p.person = namesPerson(w)
	case personal:
		p.form = pronounForm
	case class == "PRON":
		p.form = formPronoun
	case class == "NOUN":
		p.form += bit(w.Tags[parse.XPOS] == "NNS")
	default:
		p.form = formOther
	}
	p.human = p.class() == classNoun && !p.isPlural() && w.Tags[parse.Kind] == "person"
	switch {
	case p.form == formHe:
		p.stated = male
	case p.form == formShe:
		p.stated = female
	case !group:
		p.stated = statedGender(s, head)
	}
	return p
}

// addWord records the head of the mention or a dependent of the head. A determiner sets the form of a common noun.
func (p *profile) addWord(w *parse.Word, isHead, group bool) {
	lower := strings.ToLower(w.Text)
	switch {
	case isHead, w.Deprel == "flat", group && w.Deprel == "conj":
		p.core = append(p.core, lower)
		p.initials += strings.ToLower(w.Text[:1])
	case w.Deprel == "compound", w.Deprel == "amod", w.Deprel == "nummod", w.Deprel == "nmod":
		p.modifiers = append(p.modifiers, lower)
		p.initials += strings.ToLower(w.Text[:1])
	case w.Deprel == "nmod:poss", w.Deprel == "det" && strings.HasPrefix(lower, "th"):
		p.form = formDefinite
	case w.Deprel == "det":
		p.form = formIndefinite
	}
}

// inQuotes reports whether an odd number of quotation marks come before a word in its sentence.
func inQuotes(s *parse.Sentence, word int) bool {
	quoted := false
	for i := range word {
		if text := s.Words[i].Text; text == `"` || text == "“" || text == "”" {
			quoted = !quoted
		}
	}
	return quoted
}

// namesPerson reports whether a proper noun is part of a person's name.
func namesPerson(w *parse.Word) bool {
	if strings.HasSuffix(w.Tags[parse.Name], "-PER") {
		return true
	}
	return w.Tags[parse.Kind] == "person" && w.Tags[parse.XPOS] == "NNP"
}

// The classes of a mention, which are coarser than its forms.
const (
	classPronoun = iota
	className
	classNoun
	classes
)

func (p *profile) class() int {
	switch {
	case p.isPronoun():
		return classPronoun
	case p.form == formName:
		return className
	}
	return classNoun
}

// How the core of a mention compares with an earlier mention.
const (
	coresDiffer = iota
	coresEqual
	// coresNest is a core that is part of the other core, or is the earlier mention's initials.
	coresNest
	coresOverlap
	// coreModifies is a core that has a word among the other mention's modifiers.
	coreModifies
	coreMatches
)

func (p *profile) coreMatch(earlier *profile) int {
	shared := overlap(p.core, earlier.core)
	acronym := len(earlier.initials) > 1 && p.core[0] == earlier.initials
	switch {
	case shared == len(p.core) && shared == len(earlier.core):
		return coresEqual
	case shared == min(len(p.core), len(earlier.core)), acronym:
		return coresNest
	case shared > 0, p.lemma == earlier.lemma:
		return coresOverlap
	case overlap(p.core, earlier.modifiers)+overlap(p.modifiers, earlier.core) > 0:
		return coreModifies
	}
	return coresDiffer
}

// How the modifiers of a mention compare with an earlier mention's modifiers.
const (
	modifiersAllNew = iota
	modifiersSomeNew
	modifiersFewer
	modifiersEqual
	modifierMatches
)

func (p *profile) modifierMatch(earlier *profile) int {
	shared := overlap(p.modifiers, earlier.modifiers)
	switch {
	case shared == len(p.modifiers) && shared == len(earlier.modifiers):
		return modifiersEqual
	case shared == len(p.modifiers):
		return modifiersFewer
	case shared > 0:
		return modifiersSomeNew
	}
	return modifiersAllNew
}

// places is the number of values of place.
const places = 1 << 4

// place packs four bits that say where a mention and an earlier mention stand.
func (p *profile) place(earlier *profile) int {
	nested := p.sentence == earlier.sentence && (p.anchor < earlier.phrase.End || earlier.anchor >= p.phrase.Start)
	return 8*bit(p.quoted) + 4*bit(earlier.quoted) + 2*bit(nested) + bit(earlier.subject)
}

// rivals counts the subjects between a mention and a candidate. A new person in the
// subject takes over a pronoun, however much was said of the person before.
type rivals struct{ subjects, namedSubjects int }

const (
	// The feature of rivals tells the forms of pronouns apart, and takes every other form as formName.
	rivalForms = formName + 1
	// It counts none, one, or more.
	rivalCounts = 3
	// It also says whether the candidate is a subject itself.
	rivalries = rivalForms * rivalCounts * rivalCounts * 2
)

// pass counts a candidate as a rival to the candidates before it.
func (r *rivals) pass(candidate *profile) {
	if candidate.subject {
		r.subjects++
		r.namedSubjects += bit(candidate.form == formName || candidate.form == formGroup)
	}
}

// rivalry returns a number below rivalries.
func (p *profile) rivalry(earlier *profile, between rivals) int {
	n := min(p.form, formName)
	n = n*rivalCounts + min(between.subjects, rivalCounts-1)
	n = n*rivalCounts + min(between.namedSubjects, rivalCounts-1)
	return 2*n + bit(earlier.subject)
}

// Where each group of features starts.
const (
	atForms       = 0
	atAlone       = atForms + forms*forms
	atMentions    = atAlone + forms
	atSentences   = atMentions + 2*buckets
	atMatch       = atSentences + 2*buckets
	atPlace       = atMatch + classes*coreMatches*modifierMatches
	atRivals      = atPlace + classes*places
	corefFeatures = atRivals + rivalries
)

// features compares a mention with an earlier mention, which lies so many mentions back.
func (p *profile) features(earlier *profile, back int, between rivals) [6]int {
	const mostMentions, mostSentences = 40, 12
	class := p.class()
	// Distance matters far more to a pronoun than to a name or a noun, so each has its own buckets.
	scale := buckets * bit(class != classPronoun)
	return [6]int{
		atForms + p.form*forms + earlier.form,
		atMentions + scale + bucket(min(back, mostMentions)),
		atSentences + scale + bucket(min(p.sentence-earlier.sentence, mostSentences)),
		atMatch + (class*coreMatches+p.coreMatch(earlier))*modifierMatches + p.modifierMatch(earlier),
		atPlace + class*places + p.place(earlier),
		atRivals + p.rivalry(earlier, between),
	}
}

// overlap counts the words of a that are in b.
func overlap(a, b []string) int {
	n := 0
	for _, w := range a {
		n += bit(slices.Contains(b, w))
	}
	return n
}
