package train

import (
	"cmp"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"ensue/internal/eval/gold"
	"ensue/internal/lang/parse"
	"ensue/internal/model/annotator"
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
	v.Irregular = nil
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
	v.Frames, v.Rolesets = listedSenses(corpora, dir)
	traits := counts{}
	for _, s := range v.Rolesets {
		for _, t := range s.Traits {
			traits[t]++
		}
	}
	v.Traits = traits.atLeast(1)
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

// count notes that running text gave a word a sense.
func (inv inventory) count(id string, u annotator.Unit) {
	same := func(o annotator.Unit) bool { return o.Lemma == u.Lemma }
	if inv[id] == nil || !slices.ContainsFunc(inv[id].Units, same) {
		inv.add(id, annotator.Unit{Lemma: u.Lemma, POS: u.POS})
	}
	inv[id].Units[slices.IndexFunc(inv[id].Units, same)].Count++
}

func (inv inventory) sorted() []annotator.Sense {
	var out []annotator.Sense
	for _, id := range slices.Sorted(maps.Keys(inv)) {
		out = append(out, *inv[id])
	}
	return out
}

// listedSenses returns the senses that FrameNet and PropBank list, and those of
// the treebank that PropBank has since renamed.
func listedSenses(corpora []corpus, dir *gold.Dir) (frameList, rolesetList []annotator.Sense) {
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
		s := rolesets[r.ID]
		if s == nil {
			continue
		}
		s.Traits, s.Agentive = traitsOf(r), agentive(r)
		for _, l := range r.Links {
			if l.Resource == "FrameNet" && frames[l.Class] != nil && !slices.Contains(s.Frames, l.Class) {
				s.Frames = append(s.Frames, l.Class)
			}
		}
	}
	for s, layers := range sentences(corpora) {
		for _, p := range s.Predicates {
			if lemma, pos, ok := strings.Cut(p.Unit, "."); ok && layers&parse.Exemplar == 0 {
				frames.count(p.Frame, annotator.Unit{Lemma: lemma, POS: pos})
			} else if layers&parse.Syntax != 0 {
				rolesets.count(p.Roleset, annotator.UnitOf(s, p.Word))
			}
		}
	}
	return frames.sorted(), rolesets.sorted()
}

var verbNetClass = regexp.MustCompile(`-((\d+)(?:\.\d+)?)`)

// traitsOf lists a roleset's roles, alone and with their functions, and its
// VerbNet classes with their families.
func traitsOf(r gold.Roleset) []string {
	var traits []string
	for _, role := range r.Roles {
		traits = append(traits, role.Number, role.Number+strings.ToUpper(role.Function))
	}
	for _, l := range r.Links {
		if m := verbNetClass.FindStringSubmatch(l.Class); m != nil && l.Resource == "VerbNet" {
			traits = append(traits, "class "+m[1], "class "+m[2])
		}
	}
	slices.Sort(traits)
	return slices.Compact(traits)
}

// agentive reports whether a roleset has an agent, and is not known to have a
// patient that could be its subject.
func agentive(r gold.Roleset) (agent bool) {
	for _, role := range r.Roles {
		agent = agent || role.Number == "0" && role.Function == "PAG"
		undergoes := func(link string) bool {
			return slices.Contains([]string{"patient", "theme", "experiencer"}, strings.ToLower(link))
		}
		if role.Number == "1" && (len(role.Links) == 0 || slices.ContainsFunc(role.Links, undergoes)) {
			return false
		}
	}
	return agent
}
