package mine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"ensue/internal/lang/lexicon"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundled"
)

// A vocabulary holds the predicates that a rule may name: those of a base, and
// the annotator's rolesets.
type vocabulary struct {
	// senses has, for a word such as "explosion", the weight of each predicate that it can be.
	senses map[string]map[string]int
	// known has every predicate. It is true of one like die.01, which has no ARG0.
	known     map[string]bool
	particles map[string]bool
}

var rolesets = sync.OnceValues(func() ([]annotator.Sense, error) {
	return bundled.Open(annotator.Kind, "", annotator.Rolesets)
})

func (g *graph) vocabulary() (*vocabulary, error) {
	senses, err := rolesets()
	if err != nil {
		return nil, err
	}
	v := &vocabulary{map[string]map[string]int{}, map[string]bool{}, map[string]bool{}}
	add := func(word, predicate string, weight int) {
		if v.senses[word] == nil {
			v.senses[word] = map[string]int{}
		}
		v.senses[word][predicate] += weight
		v.known[predicate] = v.known[roleset(predicate)]
	}
	for _, s := range senses {
		v.known[s.ID] = slices.Contains(s.Traits, "1") && !slices.Contains(s.Traits, "0")
		for _, u := range s.Units {
			predicate := s.ID
			if u.Particle != "" && !strings.Contains(s.ID, "_") {
				predicate += "(" + u.Particle + ")"
			}
			v.particles[u.Particle] = u.Particle != ""
			add(strings.TrimSpace(u.Lemma+" "+u.Particle), predicate, 1+u.Count)
		}
	}
	for predicate, n := range g.nodes {
		predicate = strings.TrimSuffix(predicate, lexicon.Not)
		add(lexicon.Gloss(predicate), predicate, n.support[forward]+n.support[backward])
	}
	return v, nil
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
	return "", false, fmt.Errorf("there is no predicate %q; the nearest is %q, and a word that PropBank lacks ends in .00", word, v.nearest(word))
}

// nearest returns the known word or roleset that is most like an unknown one.
func (v *vocabulary) nearest(word string) string {
	if senses := v.senses[lexicon.Gloss(word)]; senses != nil {
		return ranked(senses)[0]
	}
	first, particle, _ := strings.Cut(lexicon.Gloss(word), " ")
	// An ending is a likelier mistake than a wrong letter.
	for _, stem := range lexicon.Stems(first) {
		if whole := strings.TrimSpace(stem + " " + particle); v.senses[whole] != nil {
			return whole
		}
	}
	type candidate struct {
		word             string
		distance, weight int
	}
	best := candidate{distance: len(word) + mostWord}
	for known, senses := range v.senses {
		c := candidate{known, levenshtein.ComputeDistance(lexicon.Gloss(word), known), slices.Max(slices.Collect(maps.Values(senses)))}
		if cmp.Or(c.distance-best.distance, best.weight-c.weight, strings.Compare(c.word, best.word)) < 0 {
			best = c
		}
	}
	return best.word
}
