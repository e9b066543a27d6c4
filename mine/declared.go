package mine

import (
	"reflect"
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// Declare puts the rules of a file in force for as long as k lasts. To keep
// the rules for longer, give the record to a Store instead.
func (k *Knowledge) Declare(file *schemas.Pairs) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.add(file, put)
}

// declarations holds the declared rules twice: under the gloss of the cause for walks that go
// forward, and under the gloss of the effect for walks that go backward.
type declarations [2]map[string][]schemas.Declaration

// add lists some rules if sign is put, and takes them off the lists if sign is takeBack.
func (ds *declarations) add(rules []schemas.Declaration, sign int) {
	for _, d := range rules {
		for way, near := range [2]schemas.Pattern{forward: d.Cause, backward: d.Effect} {
			if ds[way] == nil {
				ds[way] = map[string][]schemas.Declaration{}
			}
			word := lexicon.Gloss(near.Predicate)
			if sign == put {
				ds[way][word] = append(ds[way][word], d)
			} else {
				ds[way][word] = removeOnce(ds[way][word], d)
			}
		}
	}
}

// removeOnce takes the first copy of a declaration off a list. Another file may have declared the same rule.
func removeOnce(list []schemas.Declaration, d schemas.Declaration) []schemas.Declaration {
	i := slices.IndexFunc(list, func(other schemas.Declaration) bool { return reflect.DeepEqual(other, d) })
	if i < 0 {
		return list
	}
	return slices.Delete(list, i, i+1)
}

func declaredRule(d schemas.Declaration) *schemas.Rule {
	return &schemas.Rule{
		Cause:       d.Cause,
		Effect:      d.Effect,
		Shared:      d.Shared,
		Source:      schemas.Declared,
		Connectives: []string{},
		Origin:      d.Origin,
	}
}

// all returns every declared rule.
func (ds *declarations) all() (rules []*schemas.Rule) {
	for _, list := range ds[forward] {
		for _, d := range list {
			rules = append(rules, declaredRule(d))
		}
	}
	return unique(rules)
}

// of returns the declared rules from a predicate, or to it. A rule that fits every sense
// of the predicate's word is given the sense that was asked for.
func (ds *declarations) of(predicate string, way int) (rules []*schemas.Rule) {
	for _, d := range ds[way][lexicon.Gloss(predicate)] {
		anySense := d.AnyCause
		if way == backward {
			anySense = d.AnyEffect
		}
		r := declaredRule(d)
		if near := side(r, way); anySense || near.Predicate == predicate {
			near.Predicate = predicate
			rules = append(rules, r)
		}
	}
	return unique(rules)
}

// unique sorts some rules, and drops the later copies of a rule that was declared twice, so that it counts once.
func unique(rules []*schemas.Rule) []*schemas.Rule {
	slices.SortStableFunc(rules, better)
	type ends struct{ cause, effect schemas.Pattern }
	seen := map[ends]bool{}
	kept := rules[:0]
	for _, r := range rules {
		if key := (ends{r.Cause, r.Effect}); !seen[key] {
			seen[key] = true
			kept = append(kept, r)
		}
	}
	return kept
}
