package text

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	// englishWords are common in English, and in no other language.
	englishWords = Set(`the and of that with from has have had this were been its their they his she will would which
		who not but after are you your what how says said about into more than when there could by it`)
	// foreignWords are common in other languages, and are in the vocabulary too.
	foreignWords = Set(`al att auf aus av che con dan das dei del della dem den der des det di die du een ein eine el
		en es est et fur het il im ist je ke la las le les los mas mit na ng nicht och og op para par pas per por pour
		que qui sa se si su sur te um un una und une van von yang za zu de da dos ja ve`)
	// shortWords are the English words of two letters. The vocabulary cannot tell them, as it has nearly every pair.
	shortWords = Set("am an as at be do go he if in is me my no on or so to up us we")
	// nameParticles are foreign words that English keeps inside a name, as in "José de la Peña".
	nameParticles = Set("al da de del della den der di dos du el la le van von")
	// endings turn a word of the vocabulary into another English word.
	endings = Set("s es ed d ing er ers ly al ic ation ations ion ness ment able ive ized ity")
)

// English reports whether a text may be English. In doubt it is.
//
// It goes by the words that the vocabulary knows, since models of letter
// trigrams take many English headlines for another language.
func (p *Pieces) English(text string) bool {
	const leastEvidence = 3
	var e evidence
	for field := range strings.FieldsSeq(Plain(wordBreakInText.ReplaceAllString(sample(text), ""))) {
		// Addresses and code belong to no language.
		if strings.ContainsAny(field, "@_=\\") || strings.Contains(field, "://") {
			continue
		}
		for word := range strings.FieldsFuncSeq(field, isOutsideWord) {
			e.add(word, p.weigh(word))
		}
	}
	return e.foreign < leastEvidence || e.foreign <= e.english
}

// wordBreakInText matches a hyphen at the end of a line. The halves of a broken word would look foreign.
var wordBreakInText = regexp.MustCompile(`[-\x{AD}\x{2010}]\r?\n`)

// sample returns a short text whole, and three parts of a long text, since it may open with a quotation.
func sample(text string) string {
	const size = 600
	n := len(text)
	if n <= 3*size {
		return text
	}
	middle := text[n/2:]
	late := text[n-n/4-size/2:]
	return text[:size] + " " + middle[:size] + " " + late[:size]
}

func isOutsideWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }

// evidence sums the weights of the words of a text, for English and against it.
type evidence struct {
	english, foreign float64
	// inName says that the last word, other than a particle, was capitalised.
	inName bool
	// particles is the weight against English of the particles since that word.
	// It counts only if no more of a name follows.
	particles float64
}

func (e *evidence) add(word string, weight float64) {
	if e.inName && nameParticles[word] {
		e.particles -= weight
		return
	}
	e.inName = startsUpper(word)
	if !e.inName {
		e.foreign += e.particles
	}
	e.particles = 0
	e.english += max(weight, 0)
	e.foreign -= min(weight, 0)
}

// weigh returns the evidence of a word, which is positive for English.
func (p *Pieces) weigh(word string) float64 {
	letters := []rune(word)
	folded := Fold(word)
	_, known := p.starts[folded]
	ascii := len(word) == len(letters)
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
	case ascii && englishWords[folded]:
		return 2
	case foreignWords[folded]:
		return -1.25 * weight
	case !ascii:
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
	case p.derived(folded):
		return weight / 2
	}
	return -weight
}

// derived reports whether a folded word is a word of the vocabulary with an English ending.
func (p *Pieces) derived(word string) bool {
	const shortestStem = 4
	for stem := len(word) - 1; stem >= shortestStem; stem-- {
		if _, ok := p.starts[word[:stem]]; ok && endings[word[stem:]] {
			return true
		}
	}
	return false
}

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// unspaced reports whether a letter is of a script that has no spaces between its words.
func unspaced(r rune) bool { return r > unicode.MaxLatin1 && unicode.In(r, unspacedScripts...) }
