package annotator

import (
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/model/dictionary"
)

// A gender says whether somebody is called "he" or "she". Its zero value is not known.
type gender int

const (
	male gender = iota + 1
	female
)

// differs reports whether two genders are known, and are not the same.
func (g gender) differs(other gender) bool { return g != 0 && other != 0 && g != other }

var (
	maleNouns = text.Set(`mr sir lord king prince duke emperor emir sultan sheikh pope monk man boy gentleman father
		dad son brother husband boyfriend uncle nephew grandfather grandson stepfather widower groom schoolboy
		spokesman businessman policeman congressman gunman`)
	femaleNouns = text.Set(`mrs ms miss dame lady madam queen princess duchess empress baroness countess nun woman girl
		mother mum mom daughter sister wife girlfriend aunt niece grandmother granddaughter stepmother widow bride
		schoolgirl actress waitress heiress`)
)

// nounGender returns the gender of a title or a noun such as "widow".
func nounGender(w *parse.Word) gender {
	switch word := bareLower(w); {
	case maleNouns[word]:
		return male
	case femaleNouns[word], strings.HasSuffix(word, "woman"):
		return female
	}
	return 0
}

// statedGender returns the gender that the head of a mention states, or else the title before its name.
func statedGender(s *parse.Sentence, head int) gender {
	w := &s.Words[head]
	if w.Tags[parse.UPOS] == "NOUN" {
		return nounGender(w)
	}
	if start := nameStart(s, head); namesPerson(w) && start > 0 {
		before := &s.Words[start-1]
		if before.Head >= start && before.Head <= head {
			return nounGender(before)
		}
	}
	return 0
}

// likelyGender returns the gender of the first name of a person who is named in full.
func likelyGender(s *parse.Sentence, head int, d *dictionary.Dictionary) gender {
	start := nameStart(s, head)
	hasSurname := start+1 < len(s.Words) && s.Words[start+1].Tags[parse.Name] == "I-PER"
	// One word after a title is a surname.
	if !namesPerson(&s.Words[head]) || !hasSurname && s.Child(head, "nmod") >= 0 {
		return 0
	}
	switch first := text.Fold(s.Words[start].Text); {
	case d.Is(first, dictionary.Male):
		return male
	case d.Is(first, dictionary.Female):
		return female
	}
	return 0
}

// nameStart returns the first word of the person's name that a word is in, or else that word.
func nameStart(s *parse.Sentence, word int) int {
	for word > 0 && s.Words[word].Tags[parse.Name] == "I-PER" {
		word--
	}
	return word
}

// heedFirstNames moves the chance of "he" from a Mary to the other people nearby, and the same for "she".
// If there are no others it leaves the chance alone, since a first name proves nothing.
func (r *resolver) heedFirstNames(p *profile, earlier []int, chances []float32) {
	const reach = 2
	var unfit, others []int
	var moved, kept float32
	for k, mention := range earlier {
		other := &r.profiles[mention]
		id := r.identity(mention).with(other)
		switch {
		case id.stated.differs(p.stated), id.stated == 0 && id.likely.differs(p.stated):
			unfit = append(unfit, k)
			moved += chances[k]
		case (other.person || other.human || id.stated != 0) && p.sentence-other.sentence <= reach:
			if !r.clashes(p, mention) {
				others = append(others, k)
				kept += chances[k]
			}
		}
	}
	if kept == 0 {
		return
	}
	for _, k := range unfit {
		chances[k] = 0
	}
	for _, k := range others {
		chances[k] += moved * (chances[k] / kept)
	}
}
