package train

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"ensue/internal/eval/gold"
	"ensue/internal/lang/parse"
	"ensue/internal/model/annotator"
)

// An inventory collects senses, which are frames or rolesets, by their ids.
type inventory map[string]*annotator.Sense

// add notes that a word can have a sense.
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
	sameLemma := func(other annotator.Unit) bool { return other.Lemma == u.Lemma }
	if inv[id] == nil || !slices.ContainsFunc(inv[id].Units, sameLemma) {
		inv.add(id, annotator.Unit{Lemma: u.Lemma, POS: u.POS})
	}
	units := inv[id].Units
	units[slices.IndexFunc(units, sameLemma)].Count++
}

func (inv inventory) sorted() []annotator.Sense {
	var out []annotator.Sense
	for _, id := range slices.Sorted(maps.Keys(inv)) {
		out = append(out, *inv[id])
	}
	return out
}

// listedSenses returns the senses that FrameNet and PropBank list, each with how often the corpora use it.
// It adds the rolesets of the treebanks that PropBank has since renamed.
func listedSenses(corpora []corpus, dir *gold.Dir) (frameList, rolesetList []annotator.Sense) {
	frames := listedFrames(dir)
	rolesets := listedRolesets(dir, frames)
	for s, layers := range sentences(corpora...) {
		for _, p := range s.Predicates {
			lemma, pos, fromFrameNet := strings.Cut(p.Unit, ".")
			switch {
			case fromFrameNet && layers&parse.Exemplar == 0:
				frames.count(p.Frame, annotator.Unit{Lemma: lemma, POS: pos})
			case layers&parse.Syntax != 0:
				rolesets.count(p.Roleset, annotator.UnitOf(s, p.Word))
			}
		}
	}
	return frames.sorted(), rolesets.sorted()
}

// propBankPOS gives PropBank's letter for FrameNet's verbs, nouns and adjectives.
var propBankPOS = map[string]string{"v": "v", "n": "n", "a": "j"}

// listedFrames returns the frames of FrameNet's one-word verbs, nouns and adjectives.
func listedFrames(dir *gold.Dir) inventory {
	frames := inventory{}
	for _, u := range dir.Units() {
		lemma, pos, _ := strings.Cut(u.Name, ".")
		if letter, ok := propBankPOS[pos]; ok && !strings.Contains(lemma, " ") {
			frames.add(u.Frame, annotator.Unit{Lemma: lemma, POS: letter})
		}
	}
	return frames
}

// listedRolesets returns PropBank's rolesets, with their links to the given frames.
func listedRolesets(dir *gold.Dir, frames inventory) inventory {
	rolesets := inventory{}
	for _, r := range dir.Rolesets() {
		for _, alias := range r.Aliases {
			if u, ok := aliasUnit(alias.Lemma, alias.POS); ok {
				rolesets.add(r.ID, u)
			}
		}
		sense := rolesets[r.ID]
		if sense == nil {
			continue
		}
		sense.Traits = traitsOf(r)
		sense.Agentive = agentive(r)
		for _, l := range r.Links {
			if l.Resource == "FrameNet" && frames[l.Class] != nil && !slices.Contains(sense.Frames, l.Class) {
				sense.Frames = append(sense.Frames, l.Class)
			}
		}
	}
	return rolesets
}

// aliasUnit parts an alias such as "take_off" into a lemma and a particle. It reports whether the alias has a word.
func aliasUnit(alias, pos string) (annotator.Unit, bool) {
	words := strings.Fields(strings.ReplaceAll(strings.ToLower(alias), "_", " "))
	if len(words) == 0 {
		return annotator.Unit{}, false
	}
	u := annotator.Unit{Lemma: words[0], POS: pos}
	if len(words) > 1 {
		u.Particle = words[1]
	}
	return u, true
}

// verbNetClass finds the class 13.5 and its family 13 in a name such as get-13.5.1.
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
			class, family := m[1], m[2]
			traits = append(traits, "class "+class, "class "+family)
		}
	}
	slices.Sort(traits)
	return slices.Compact(traits)
}

// agentive reports whether a roleset has an agent, and has no ARG1 that could be its subject in the
// agent's place. An ARG1 could be the subject if it undergoes the event, or if nothing is known of it.
func agentive(r gold.Roleset) bool {
	hasAgent := false
	for _, role := range r.Roles {
		if role.Number == "0" && role.Function == "PAG" {
			hasAgent = true
		}
		if role.Number == "1" && (len(role.Links) == 0 || slices.ContainsFunc(role.Links, undergoes)) {
			return false
		}
	}
	return hasAgent
}

// undergoes reports whether the name of a role in VerbNet or FrameNet says that the role undergoes its event.
func undergoes(role string) bool {
	return slices.Contains([]string{"patient", "theme", "experiencer"}, strings.ToLower(role))
}
