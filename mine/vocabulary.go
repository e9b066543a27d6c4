package mine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"ensue/internal/lang/lexicon"
	"ensue/internal/model/wordlist"
)

// A vocabulary holds the predicates that a rule may name: the predicates of a base, and the bundled rolesets.
type vocabulary struct {
	// senses has, for a word such as "explosion", the weight of each predicate that it can be.
	senses map[string]map[string]int
	// known has every predicate as a key. The value is true for a predicate like die.01, which has no ARG0.
	known     map[string]bool
	particles map[string]bool
}

func (g *graph) vocabulary() (*vocabulary, error) {
	table, err := wordlist.Bundled()
	if err != nil {
		return nil, err
	}
	v := &vocabulary{
		senses:    map[string]map[string]int{},
		known:     map[string]bool{},
		particles: map[string]bool{},
	}
	for _, r := range table.Rolesets {
		v.addRoleset(r)
	}
	for predicate, n := range g.nodes {
		// A node outlives the retraction of its last sentence.
		if support := n.support[forward] + n.support[backward]; support > 0 {
			predicate = strings.TrimSuffix(predicate, lexicon.Not)
			v.addSense(lexicon.Gloss(predicate), predicate, support)
		}
	}
	return v, nil
}

func (v *vocabulary) addRoleset(r wordlist.Roleset) {
	v.known[r.ID] = slices.Contains(r.Traits, "1") && !slices.Contains(r.Traits, "0")
	for _, u := range r.Units {
		predicate := r.ID
		// An id such as take_off.01 has its particle already.
		if u.Particle != "" && !strings.Contains(r.ID, "_") {
			predicate += "(" + u.Particle + ")"
		}
		if u.Particle != "" {
			v.particles[u.Particle] = true
		}
		v.addSense(strings.TrimSpace(u.Lemma+" "+u.Particle), predicate, 1+u.Count)
	}
}

func (v *vocabulary) addSense(word, predicate string, weight int) {
	if v.senses[word] == nil {
		v.senses[word] = map[string]int{}
	}
	v.senses[word][predicate] += weight
	v.known[predicate] = v.known[roleset(predicate)]
}

// roleset returns a predicate without its particle and negation.
func roleset(predicate string) string {
	id, _, _ := strings.Cut(predicate, "(")
	return id
}

// resolve returns the predicate of a word such as "run aground" or "kill.01",
// and whether the word stands for each of its senses.
func (v *vocabulary) resolve(word string) (predicate string, anySense bool, err error) {
	if _, known := v.known[roleset(word)]; known || strings.HasSuffix(roleset(word), ".00") {
		return word, !known, nil
	}
	if senses := v.senses[word]; senses != nil {
		predicate = ranked(senses)[0]
		return predicate, lexicon.Gloss(predicate) == word, nil
	}
	// PropBank lists few of the verbs that take a particle.
	if verb, particle, _ := strings.Cut(word, " "); v.particles[particle] {
		for _, sense := range ranked(v.senses[verb]) {
			if lexicon.Gloss(sense) == verb {
				return sense + "(" + particle + ")", true, nil
			}
		}
	}
	return "", false, fmt.Errorf(
		"there is no predicate %q; the nearest is %q, and a word that PropBank lacks ends in .00",
		word, v.nearest(word))
}

// nearest returns the known word or roleset that is most like an unknown word.
func (v *vocabulary) nearest(word string) string {
	gloss := lexicon.Gloss(word)
	if senses := v.senses[gloss]; senses != nil {
		return ranked(senses)[0]
	}
	first, particle, _ := strings.Cut(gloss, " ")
	// An ending is a likelier mistake than a wrong letter.
	for _, stem := range lexicon.Stems(first) {
		if whole := strings.TrimSpace(stem + " " + particle); v.senses[whole] != nil {
			return whole
		}
	}
	best := suggestion{distance: len(word) + mostWord}
	for known, senses := range v.senses {
		s := suggestion{
			word:     known,
			distance: levenshtein.ComputeDistance(gloss, known),
			weight:   slices.Max(slices.Collect(maps.Values(senses))),
		}
		if s.beats(best) {
			best = s
		}
	}
	return best.word
}

// A suggestion is a known word that a misspelt word may have been meant for.
type suggestion struct {
	word             string
	distance, weight int
}

// beats prefers the nearer word, then the commoner word, and then the first word in the alphabet.
func (s suggestion) beats(other suggestion) bool {
	return cmp.Or(s.distance-other.distance, other.weight-s.weight, strings.Compare(s.word, other.word)) < 0
}
