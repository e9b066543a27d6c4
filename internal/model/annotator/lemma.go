package annotator

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
)

// A lemmatiser turns the tagger's scores for edits into a lemma. The network
// sees little of a word's spelling, so dictionaries help it choose.
type lemmatiser struct {
	edits     []string
	irregular map[[2]string]string
	// verbs are those of PropBank and FrameNet. Words has every lemma and whole piece.
	verbs, words map[string]bool
}

// strongVerbs has past forms that the treebanks may lack, each after its lemma.
const strongVerbs = `arise:arose,arisen awake:awoke,awoken bear:bore,borne beat:beaten bend:bent bid:bade bind:bound bite:bit,bitten
	bleed:bled blow:blew,blown breed:bred burn:burnt cling:clung creep:crept deal:dealt dig:dug dive:dove dream:dreamt drink:drank,drunk
	dwell:dwelt feed:fed fight:fought flee:fled fling:flung fly:flew,flown forbid:forbade,forbidden foresee:foresaw,foreseen
	forgive:forgave,forgiven forsake:forsook,forsaken freeze:froze,frozen hang:hung hide:hid,hidden kneel:knelt lay:laid leap:leapt
	learn:learnt lend:lent light:lit mislead:misled mistake:mistook,mistaken outdo:outdid,outdone overcome:overcame overhear:overheard
	override:overrode,overridden overrun:overran oversee:oversaw,overseen overtake:overtook,overtaken overthrow:overthrew,overthrown
	rebuild:rebuilt redraw:redrew,redrawn remake:remade repay:repaid resell:resold retake:retook,retaken rewrite:rewrote,rewritten
	ride:rode,ridden ring:rang,rung rise:rose,risen seek:sought shake:shook,shaken shine:shone shoot:shot shrink:shrank,shrunk
	sing:sang,sung sink:sank,sunk slay:slew,slain slide:slid sow:sown speed:sped spill:spilt spin:spun spit:spat spring:sprang,sprung
	steal:stole,stolen stick:stuck sting:stung strike:struck,stricken strive:strove swear:swore,sworn sweep:swept swell:swollen
	swim:swam,swum swing:swung tear:tore,torn throw:threw,thrown tread:trod undergo:underwent,undergone undertake:undertook,undertaken
	undo:undid,undone uphold:upheld wake:woke,woken wear:wore,worn weave:wove,woven weep:wept withdraw:withdrew,withdrawn
	withhold:withheld withstand:withstood`

func newLemmatiser(v *Vocabulary) lemmatiser {
	l := lemmatiser{v.Tags[parse.Edit], map[[2]string]string{}, map[string]bool{}, map[string]bool{}}
	for _, e := range v.Irregular {
		l.irregular[[2]string{e[0], e[1]}] = e[2]
	}
	for entry := range strings.FieldsSeq(strongVerbs) {
		lemma, forms, _ := strings.Cut(entry, ":")
		for form := range strings.SplitSeq(forms, ",") {
			for _, xpos := range []string{"VBD", "VBN"} {
				l.irregular[[2]string{form, xpos}] = lemma
			}
		}
	}
	for _, s := range slices.Concat(v.Rolesets, v.Frames) {
		for _, u := range s.Units {
			for _, lemma := range []string{u.Lemma, british(u.Lemma)} {
				l.verbs[lemma], l.words[lemma] = l.verbs[lemma] || u.POS == "v", true
			}
		}
	}
	for _, piece := range v.Pieces {
		l.words[piece] = true
	}
	return l
}

// EditOf returns the edit that turns a word into its lemma: L to lower its case
// or K to keep it, the ending to cut, a slash, and the ending to add.
func EditOf(word, lemma string) string {
	w, l := []rune(strings.ToLower(word)), []rune(strings.ToLower(lemma))
	n := 0
	for n < len(w) && n < len(l) && w[n] == l[n] {
		n++
	}
	return "KL"[bit(string(l) == lemma):][:1] + string(w[n:]) + "/" + string(l[n:])
}

// lemma applies the likeliest edit that fits, preferring one that gives a known word.
func (l *lemmatiser) lemma(w *parse.Word, scores []float32) string {
	const knownVerb, knownNoun = 8, 7
	lower := strings.ReplaceAll(strings.ToLower(w.Text), "’", "'")
	if lemma, ok := l.irregular[[2]string{lower, w.Tags[parse.XPOS]}]; ok {
		return lemma
	}
	plural := w.Tags[parse.XPOS] == "NNS" || w.Tags[parse.XPOS] == "NNPS"
	best, top := w.Text, float32(-1e9)
	for i, edit := range l.edits {
		score := scores[i]
		if score+knownVerb <= top {
			continue
		}
		cut, add, _ := strings.Cut(edit[1:], "/")
		stem, ok := strings.CutSuffix(lower, cut)
		if !ok || stem+add == "" {
			continue
		}
		switch {
		case w.Tags[parse.UPOS] == "VERB" && l.verbs[stem+add]:
			score += knownVerb
		case plural && l.words[stem+add] && (cut != "" || !strings.HasSuffix(lower, "s")):
			score += knownNoun
		}
		if edit[0] == 'K' && len(lower) == len(w.Text) {
			stem = w.Text[:len(stem)]
		}
		if score > top {
			best, top = stem+add, score
		}
	}
	if w.Tags[parse.UPOS] == "VERB" {
		return respell(best, lower, l.verbs)
	}
	if folded := strings.ToLower(best); plural && len(folded) == len(best) && best != "" {
		if mended := respell(folded, lower, l.words); mended != folded {
			return best[:1] + mended[1:]
		}
	}
	return best
}

// respell mends the end of a stem that has been cut wrongly, as in "rallie" and "bragg".
func respell(stem, word string, known map[string]bool) string {
	n := len(stem)
	if known[stem] || n < 4 || n >= len(word) {
		return stem
	}
	tries := []string{stem + "e"}
	switch {
	case strings.HasSuffix(stem, "ie"):
		tries = []string{stem[:n-2] + "y"}
	case stem[n-1] == 'i':
		tries = []string{stem[:n-1] + "y"}
	case stem[n-1] == 'e' || stem[n-1] == stem[n-2]:
		tries = append(tries, stem[:n-1])
	}
	if i := slices.IndexFunc(tries, func(s string) bool { return known[s] }); i >= 0 {
		return tries[i]
	}
	return stem
}

// british returns the other spelling of a lemma such as "criticize", or the lemma.
func british(lemma string) string {
	for _, end := range [][2]string{{"ize", "ise"}, {"yze", "yse"}, {"ization", "isation"}} {
		if stem, ok := strings.CutSuffix(lemma, end[0]); ok && len(stem) > 2 {
			return stem + end[1]
		}
	}
	return lemma
}
