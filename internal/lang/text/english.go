package text

import (
	"strings"
	"unicode"
)

var (
	// englishWords are common in English, and in no other language.
	englishWords = Set(`the and of that with from has have had this were been its their they his she will would which who not but
		after are you your what how says said about into more than when there could by it`)
	// foreignWords are common in other languages, and are in the vocabulary too.
	foreignWords = Set(`al att auf aus av che con dan das dei del della dem den der des det di die du een ein eine el en es est et fur het il im ist je
		ke la las le les los mas mit na ng nicht och og op para par pas per por pour que qui sa se si su sur te um un una und une van von yang za zu de da dos ja ve`)
	// shortWords are the English ones of two letters, which the vocabulary has nearly all of.
	shortWords    = Set("am an as at be do go he if in is me my no on or so to up us we")
	nameParticles = Set("al da de del della den der di dos du el la le van von")
	endings       = Set("s es ed d ing er ers ly al ic ation ations ion ness ment able ive ized ity")
)

// English reports whether a text may be English. In doubt it is.
//
// It goes by the words that the vocabulary knows, since models of letter
// trigrams take many English headlines for another language.
func (p *Pieces) English(text string) bool {
	const sampleSize, leastEvidence = 600, 3
	// A long text is sampled at three places, since it may open with a quotation.
	if n := len(text); n > 3*sampleSize {
		text = text[:sampleSize] + " " + text[n/2:][:sampleSize] + " " + text[n-n/4-sampleSize/2:][:sampleSize]
	}
	var english, foreign float64
	// particles has the weight of those since a name. They count only if no more of a name follows.
	particles, inName := 0.0, false
	for field := range strings.FieldsSeq(text) {
		if strings.ContainsAny(field, "@_=\\") || strings.Contains(field, "://") {
			continue
		}
		for word := range strings.FieldsFuncSeq(field, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }) {
			weight, name := p.weigh(word), unicode.IsUpper([]rune(word)[0])
			if inName && nameParticles[word] {
				particles -= weight
				continue
			} else if !name {
				foreign += particles
			}
			english, foreign, particles, inName = english+max(weight, 0), foreign-min(weight, 0), 0, name
		}
	}
	return foreign < leastEvidence || foreign <= english
}

// weigh returns the evidence of a word, which is positive for English.
func (p *Pieces) weigh(word string) float64 {
	letters, folded := []rune(word), Fold(word)
	_, known := p.starts[folded]
	plain := len(word) == len(letters)
	// Names belong to any language.
	weight := 1.0
	if unicode.IsUpper(letters[0]) {
		weight = 0.25
	}
	switch {
	case strings.ContainsFunc(word, unspaced):
		return -float64(len(letters)) / 2
	case !unicode.Is(unicode.Latin, letters[0]):
		return -min(float64(len(letters)-1), 1.5)
	case plain && englishWords[folded]:
		return 2
	case foreignWords[folded]:
		return -1.25 * weight
	case !plain:
		return -1.5 * max(weight, 0.4)
	case len(word) == 1:
		return 0
	case len(word) == 2 && shortWords[folded]:
		return weight / 2
	case len(word) == 2:
		return -weight / 2
	case known && len(word) == 3:
		return weight / 2
	case known:
		return max(weight, 0.5)
	}
	for stem := len(folded) - 1; stem >= 4; stem-- {
		if _, ok := p.starts[folded[:stem]]; ok && endings[folded[stem:]] {
			return weight / 2
		}
	}
	return -weight
}

// unspaced reports a letter of a script that has no spaces between its words.
func unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}
