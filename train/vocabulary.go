package train

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"ensue/internal/gold"
	"ensue/internal/model/annotator"
	"ensue/internal/parse"
)

// counts counts labels.
type counts map[string]int

// atLeast returns the labels seen n times or more, commonest first.
func (c counts) atLeast(n int) []string {
	labels := slices.DeleteFunc(slices.Collect(maps.Keys(c)), func(l string) bool { return c[l] < n || l == "" })
	slices.SortFunc(labels, func(a, b string) int { return cmp.Or(c[b]-c[a], strings.Compare(a, b)) })
	return labels
}

// sentences visits every sentence, with the layers of its document.
func sentences(corpora []corpus) iter.Seq2[*parse.Sentence, parse.Layer] {
	return func(yield func(*parse.Sentence, parse.Layer) bool) {
		for _, c := range corpora {
			for _, doc := range c.docs {
				for _, s := range doc.Sentences {
					if !yield(s, doc.Layers) {
						return
					}
				}
			}
		}
	}
}

// fillVocabulary lists the labels in the corpora. It also gives their words
// the tags that follow from the lemma.
func fillVocabulary(v *annotator.Vocabulary, corpora []corpus, dir *gold.Dir) {
	polarities := dir.Polarities()
	deprels, roles := counts{}, counts{}
	var tags [parse.Tags]counts
	for i := range tags {
		tags[i] = counts{}
	}
	lemmas := map[[2]string]counts{}
	for s, layers := range sentences(corpora) {
		for i := range s.Words {
			w := &s.Words[i]
			lower := strings.ReplaceAll(strings.ToLower(w.Text), "’", "'")
			w.Tags[parse.Polarity] = cmp.Or(polarities[lower], polarities[w.Lemma], parse.None)
			if layers&parse.Syntax != 0 && w.Lemma != "_" {
				w.Tags[parse.Edit] = annotator.EditOf(strings.ReplaceAll(w.Text, "’", "'"), w.Lemma)
				key := [2]string{lower, w.Tags[parse.XPOS]}
				if lemmas[key] == nil {
					lemmas[key] = counts{}
				}
				lemmas[key][w.Lemma]++
			}
			deprels[w.Deprel]++
			for tag, label := range w.Tags {
				if !strings.Contains(label, "|") {
					tags[tag][label]++
				}
			}
		}
		for _, p := range s.Predicates {
			for _, a := range p.Arguments {
				roles[a.Role]++
			}
		}
	}
	for tag := range tags {
		v.Tags[tag] = tags[tag].atLeast(5)
	}
	// An edit earns a label by serving several words. The rest are listed.
	edits := counts{}
	for key, seen := range lemmas {
		edits[annotator.EditOf(key[0], seen.atLeast(1)[0])]++
	}
	v.Tags[parse.Edit] = edits.atLeast(4)
	for key, seen := range lemmas {
		lemma := seen.atLeast(1)[0]
		if edits[annotator.EditOf(key[0], lemma)] < 4 || strings.HasPrefix(key[1], "VB") && lemma != key[0] && !strings.HasPrefix(key[0], lemma) {
			v.Irregular = append(v.Irregular, [3]string{key[0], key[1], lemma})
		}
	}
	slices.SortFunc(v.Irregular, func(a, b [3]string) int { return slices.Compare(a[:], b[:]) })
	v.Deprels, v.Roles = deprels.atLeast(5), append([]string{parse.None}, roles.atLeast(20)...)
	v.Frames, v.Rolesets = lexicon(corpora, dir)
}

// inventory collects senses by their ids.
type inventory map[string]*annotator.Sense

func (inv inventory) add(id string, u annotator.Unit) {
	if inv[id] == nil {
		inv[id] = &annotator.Sense{ID: id}
	}
	if !slices.Contains(inv[id].Units, u) {
		inv[id].Units = append(inv[id].Units, u)
	}
}

func (inv inventory) sorted() []annotator.Sense {
	var out []annotator.Sense
	for _, id := range slices.Sorted(maps.Keys(inv)) {
		out = append(out, *inv[id])
	}
	return out
}

// lexicon returns the senses that FrameNet and PropBank list, and those of
// the treebank that PropBank has since renamed.
func lexicon(corpora []corpus, dir *gold.Dir) (frameList, rolesetList []annotator.Sense) {
	frames, rolesets := inventory{}, inventory{}
	for _, u := range dir.Units() {
		if lemma, pos, _ := strings.Cut(u.Name, "."); (pos == "v" || pos == "n" || pos == "a") && !strings.Contains(lemma, " ") {
			frames.add(u.Frame, annotator.Unit{Lemma: lemma, POS: strings.Replace(pos, "a", "j", 1)})
		}
	}
	for _, r := range dir.Rolesets() {
		for _, a := range r.Aliases {
			if words := strings.Fields(strings.ReplaceAll(strings.ToLower(a.Lemma), "_", " ")); len(words) > 0 {
				rolesets.add(r.ID, annotator.Unit{Lemma: words[0], POS: a.POS, Particle: append(words, "")[1]})
			}
		}
		for _, l := range r.Links {
			if s := rolesets[r.ID]; s != nil && l.Resource == "FrameNet" && frames[l.Class] != nil && !slices.Contains(s.Frames, l.Class) {
				s.Frames = append(s.Frames, l.Class)
			}
		}
	}
	for s, layers := range sentences(corpora) {
		if layers&parse.Syntax == 0 {
			continue
		}
		for _, p := range s.Predicates {
			u := annotator.UnitOf(s, p.Word)
			if known := rolesets[p.Roleset]; known == nil || !slices.ContainsFunc(known.Units, func(o annotator.Unit) bool { return o.Lemma == u.Lemma }) {
				rolesets.add(p.Roleset, annotator.Unit{Lemma: u.Lemma, POS: u.POS})
			}
		}
	}
	return frames.sorted(), rolesets.sorted()
}
