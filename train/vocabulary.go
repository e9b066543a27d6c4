package train

import (
	"cmp"
	"slices"
	"strings"

	"ensue/internal/eval/gold"
	"ensue/internal/lang/parse"
	"ensue/internal/model/annotator"
)

// How often a label must occur for the annotator to learn it.
const (
	leastTagUses  = 5
	leastRoleUses = 20
	// An edit, which turns a word into its lemma, earns a label by serving several distinct words.
	leastEditWords = 4
)

// fillVocabulary lists in v the labels and the senses of the corpora. It also gives the
// words of the corpora their tags of polarity and of edit, which follow from the text and the lemma.
func fillVocabulary(v *annotator.Vocabulary, corpora []corpus, dir *gold.Dir) {
	polarities := dir.Polarities()
	seen := newLabelCounts()
	for s, layers := range sentences(corpora...) {
		for i := range s.Words {
			w := &s.Words[i]
			text := strings.ReplaceAll(w.Text, "’", "'")
			lower := strings.ToLower(text)
			w.Tags[parse.Polarity] = cmp.Or(polarities[lower], polarities[w.Lemma], parse.None)
			if layers&parse.Syntax != 0 && w.Lemma != "_" {
				w.Tags[parse.Edit] = annotator.EditOf(text, w.Lemma)
				seen.addLemma(wordForm{text: lower, xpos: w.Tags[parse.XPOS]}, w.Lemma)
			}
		}
		seen.addLabels(s)
	}
	for tag, labels := range seen.tags {
		v.Tags[tag] = labels.atLeast(leastTagUses)
	}
	v.Tags[parse.Edit], v.Irregular = listEdits(seen.lemmas)
	v.Deprels = seen.deprels.atLeast(leastTagUses)
	v.Roles = append([]string{parse.None}, seen.roles.atLeast(leastRoleUses)...)
	v.Frames, v.Rolesets = listedSenses(corpora, dir)

	traits := counts{}
	for _, s := range v.Rolesets {
		for _, t := range s.Traits {
			traits[t]++
		}
	}
	v.Traits = traits.atLeast(1)
}

// A wordForm is a word in lower case, with its part of speech.
type wordForm struct{ text, xpos string }

// labelCounts counts each kind of label in some sentences.
type labelCounts struct {
	tags           [parse.Tags]counts
	deprels, roles counts
	lemmas         map[wordForm]counts
}

func newLabelCounts() *labelCounts {
	c := &labelCounts{deprels: counts{}, roles: counts{}, lemmas: map[wordForm]counts{}}
	for tag := range c.tags {
		c.tags[tag] = counts{}
	}
	return c
}

func (c *labelCounts) addLemma(form wordForm, lemma string) {
	if c.lemmas[form] == nil {
		c.lemmas[form] = counts{}
	}
	c.lemmas[form][lemma]++
}

func (c *labelCounts) addLabels(s *parse.Sentence) {
	for i := range s.Words {
		w := &s.Words[i]
		c.deprels[w.Deprel]++
		for tag, label := range w.Tags {
			// A choice such as "B-ORG|I-ORG" is not a label of its own.
			if !strings.Contains(label, "|") {
				c.tags[tag][label]++
			}
		}
	}
	for _, p := range s.Predicates {
		for _, a := range p.Arguments {
			c.roles[a.Role]++
		}
	}
}

// listEdits returns the edits that earn a label, and a table of word, part of speech and lemma.
// The table has the forms whose edit has no label, and the verbs that do not start with their lemma.
func listEdits(lemmas map[wordForm]counts) (labels []string, irregular [][3]string) {
	edits := counts{}
	for form, seen := range lemmas {
		edits[annotator.EditOf(form.text, seen.commonest(1))]++
	}
	for form, seen := range lemmas {
		lemma := seen.commonest(1)
		rareEdit := edits[annotator.EditOf(form.text, lemma)] < leastEditWords
		changedVerb := strings.HasPrefix(form.xpos, "VB") && !strings.HasPrefix(form.text, lemma)
		if rareEdit || changedVerb {
			irregular = append(irregular, [3]string{form.text, form.xpos, lemma})
		}
	}
	slices.SortFunc(irregular, func(a, b [3]string) int { return slices.Compare(a[:], b[:]) })
	return edits.atLeast(leastEditWords), irregular
}
