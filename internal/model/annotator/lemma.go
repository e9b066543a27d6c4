package annotator

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/model/dictionary"
)

// A lemmatiser turns the tagger's scores for edits into a lemma. The network
// sees little of a word's spelling, so dictionaries help it choose.
type lemmatiser struct {
	edits      []string
	dictionary *dictionary.Dictionary
	irregular  map[taggedForm]string
	// verbs has the verbs of PropBank and FrameNet.
	verbs map[string]bool
	// words has every lemma of PropBank and FrameNet, and every piece of the vocabulary.
	words map[string]bool
}

// A taggedForm is a word in lower case, and its XPOS tag.
type taggedForm struct{ form, xpos string }

// strongVerbs has past forms that the treebanks may lack, each after its lemma.
const strongVerbs = `arise:arose,arisen awake:awoke,awoken bear:bore,borne beat:beaten bend:bent bid:bade
	bind:bound bite:bit,bitten bleed:bled blow:blew,blown breed:bred burn:burnt cling:clung creep:crept deal:dealt
	dig:dug dive:dove dream:dreamt drink:drank,drunk dwell:dwelt feed:fed fight:fought flee:fled fling:flung
	fly:flew,flown forbid:forbade,forbidden foresee:foresaw,foreseen forgive:forgave,forgiven forsake:forsook,forsaken
	freeze:froze,frozen hang:hung hide:hid,hidden kneel:knelt lay:laid leap:leapt learn:learnt lend:lent light:lit
	mislead:misled mistake:mistook,mistaken outdo:outdid,outdone overcome:overcame overhear:overheard
	override:overrode,overridden overrun:overran oversee:oversaw,overseen overtake:overtook,overtaken
	overthrow:overthrew,overthrown rebuild:rebuilt redraw:redrew,redrawn remake:remade repay:repaid resell:resold
	retake:retook,retaken rewrite:rewrote,rewritten ride:rode,ridden ring:rang,rung rise:rose,risen seek:sought
	shake:shook,shaken shine:shone shoot:shot shrink:shrank,shrunk sing:sang,sung sink:sank,sunk slay:slew,slain
	slide:slid sow:sown speed:sped spill:spilt spin:spun spit:spat spring:sprang,sprung steal:stole,stolen stick:stuck
	sting:stung strike:struck,stricken strive:strove swear:swore,sworn sweep:swept swell:swollen swim:swam,swum
	swing:swung tear:tore,torn throw:threw,thrown tread:trod undergo:underwent,undergone
	undertake:undertook,undertaken undo:undid,undone uphold:upheld wake:woke,woken wear:wore,worn weave:wove,woven
	weep:wept withdraw:withdrew,withdrawn withhold:withheld withstand:withstood`

func newLemmatiser(v *Vocabulary, d *dictionary.Dictionary) lemmatiser {
	l := lemmatiser{
		edits:      v.Tags[parse.Edit],
		dictionary: d,
		irregular:  map[taggedForm]string{},
		verbs:      map[string]bool{},
		words:      map[string]bool{},
	}
	for _, entry := range v.Irregular {
		form, xpos, lemma := entry[0], entry[1], entry[2]
		l.irregular[taggedForm{form, xpos}] = lemma
	}
	for entry := range strings.FieldsSeq(strongVerbs) {
		lemma, forms, _ := strings.Cut(entry, ":")
		for form := range strings.SplitSeq(forms, ",") {
			l.irregular[taggedForm{form, "VBD"}] = lemma
			l.irregular[taggedForm{form, "VBN"}] = lemma
		}
	}
	for _, s := range slices.Concat(v.Rolesets, v.Frames) {
		for _, u := range s.Units {
			for _, lemma := range u.spellings() {
				l.words[lemma] = true
				if u.POS == "v" {
					l.verbs[lemma] = true
				}
			}
		}
	}
	for _, piece := range v.Pieces {
		l.words[piece] = true
	}
	return l
}

// An edit starts with one of these letters.
const (
	lowerCase = 'L'
	keepCase  = 'K'
)

// EditOf returns the edit that turns a word into its lemma: L to lower its case
// or K to keep it, the ending to cut, a slash, and the ending to add.
func EditOf(word, lemma string) string {
	from := []rune(strings.ToLower(word))
	to := []rune(strings.ToLower(lemma))
	shared := 0
	for shared < min(len(from), len(to)) && from[shared] == to[shared] {
		shared++
	}
	casing := keepCase
	if string(to) == lemma {
		casing = lowerCase
	}
	return string(casing) + string(from[shared:]) + "/" + string(to[shared:])
}

// lemma returns the lemma of a tagged word, given the score of each edit.
func (l *lemmatiser) lemma(w *parse.Word, scores []float32) string {
	lower := strings.ReplaceAll(strings.ToLower(w.Text), "’", "'")
	if lemma, ok := l.irregular[taggedForm{lower, w.Tags[parse.XPOS]}]; ok {
		return lemma
	}
	lemma := l.bestEdit(w, lower, scores)
	switch {
	case w.Tags[parse.UPOS] == "VERB":
		return l.checkVerb(strings.ToLower(lemma), lower, w.Tags[parse.XPOS])
	case isPlural(w):
		return l.checkPlural(lemma, lower)
	case strings.EqualFold(lemma, lower):
		return lemma
	case w.Tags[parse.XPOS] == "NN" && l.dictionary.Is(lower, dictionary.Noun):
		return lower
	case w.Tags[parse.UPOS] == "NOUN" || w.Tags[parse.UPOS] == "ADJ":
		// An edit that gives no word, such as "injur", was meant for another word class.
		if !l.dictionary.Is(strings.ToLower(lemma), dictionary.Verb|dictionary.Noun|dictionary.Modifier) {
			return lower
		}
	}
	return lemma
}

func isPlural(w *parse.Word) bool { return w.Tags[parse.XPOS] == "NNS" || w.Tags[parse.XPOS] == "NNPS" }

// bestEdit applies the likeliest edit that fits a word, and prefers an edit that gives a known word.
// Lower is the word in lower case.
func (l *lemmatiser) bestEdit(w *parse.Word, lower string, scores []float32) string {
	const verbBonus, nounBonus = 8, 7
	verb := w.Tags[parse.UPOS] == "VERB"
	plural := isPlural(w)
	best := w.Text
	top := float32(-1e9)
	for i, edit := range l.edits {
		score := scores[i]
		// No bonus could save most edits.
		if score+max(verbBonus, nounBonus) <= top {
			continue
		}
		casing := edit[0]
		cut, add, _ := strings.Cut(edit[1:], "/")
		stem, ok := strings.CutSuffix(lower, cut)
		if !ok || stem+add == "" {
			continue
		}
		// The vocabulary knows many plurals too, so a plural that keeps its "s" earns no bonus.
		keepsS := cut == "" && strings.HasSuffix(lower, "s")
		switch {
		case verb && l.verbs[stem+add]:
			score += verbBonus
		case plural && !keepsS && l.words[stem+add]:
			score += nounBonus
		}
		if casing == keepCase && len(lower) == len(w.Text) {
			stem = w.Text[:len(stem)]
		}
		if score > top {
			best = stem + add
			top = score
		}
	}
	return best
}

// checkVerb returns the network's lemma if that is a known verb of which the word is a form.
// Otherwise it returns the lemma that the spelling of the word points to.
func (l *lemmatiser) checkVerb(lemma, word, xpos string) string {
	lemmas := l.dictionary.VerbLemmas(word)
	for _, stem := range dictionary.VerbStems(word) {
		if l.verbs[stem] {
			lemmas = append(lemmas, stem)
		}
	}
	known := l.verbs[word] || l.dictionary.Is(word, dictionary.Verb)
	switch {
	case known && (xpos == "VB" || xpos == "VBP" || len(lemmas) == 0):
		return word
	case slices.Contains(lemmas, lemma), strings.Contains(word, "'"):
		return lemma
	case len(lemmas) > 0:
		return lemmas[0]
	}
	return l.dictionary.GuessVerb(word)
}

// checkPlural is like checkVerb for a plural noun. It keeps the capital of a proper noun.
func (l *lemmatiser) checkPlural(lemma, word string) string {
	folded := strings.ToLower(lemma)
	lemmas := l.dictionary.NounLemmas(word)
	// A noun such as "series" or "talks" may be its own lemma.
	unchanged := folded == word && l.dictionary.Is(word, dictionary.Noun)
	if unchanged || len(lemmas) == 0 || slices.Contains(lemmas, folded) {
		return lemma
	}
	if folded != lemma {
		return strings.ToUpper(lemmas[0][:1]) + lemmas[0][1:]
	}
	return lemmas[0]
}

var britishEndings = []struct{ american, british string }{{"ize", "ise"}, {"yze", "yse"}, {"ization", "isation"}}

// british returns the British spelling of a lemma such as "criticize". Any other lemma is returned as it is.
func british(lemma string) string {
	for _, ending := range britishEndings {
		if stem, ok := strings.CutSuffix(lemma, ending.american); ok && len(stem) > 2 {
			return stem + ending.british
		}
	}
	return lemma
}
