package mine

import (
	"reflect"
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// declarations holds declared rules by the gloss of the side that a walk enters, for each way.
type declarations [2]map[string][]schemas.Declaration

// add lists some rules if sign is 1, and takes them off if it is -1.
func (ds *declarations) add(rules []schemas.Declaration, sign int) {
	for _, d := range rules {
		for way, p := range [2]schemas.Pattern{d.Cause, d.Effect} {
			if ds[way] == nil {
				ds[way] = map[string][]schemas.Declaration{}
			}
			word := lexicon.Gloss(p.Predicate)
			list := ds[way][word]
			if sign > 0 {
				list = append(list, d)
			} else if i := slices.IndexFunc(list, func(o schemas.Declaration) bool { return reflect.DeepEqual(o, d) }); i >= 0 {
				list = slices.Delete(list, i, i+1)
			}
			ds[way][word] = list
		}
	}
}

func declaredRule(d schemas.Declaration) *schemas.Rule {
	return &schemas.Rule{Cause: d.Cause, Effect: d.Effect, Shared: d.Shared, Source: schemas.Declared, Connectives: []string{}, Origin: d.Origin}
}

func (ds *declarations) all() (rules []*schemas.Rule) {
	for _, list := range ds[forward] {
		for _, d := range list {
			rules = append(rules, declaredRule(d))
		}
	}
	return unique(rules)
}

// of returns the rules from a predicate, or to it.
func (ds *declarations) of(predicate string, way int) (rules []*schemas.Rule) {
	for _, d := range ds[way][lexicon.Gloss(predicate)] {
		r := declaredRule(d)
		if near := side(r, way); near.Predicate == predicate || [2]bool{d.AnyCause, d.AnyEffect}[way] {
			near.Predicate, rules = predicate, append(rules, r)
		}
	}
	return unique(rules)
}

// unique keeps one of the rules that were declared twice, so that it counts once.
func unique(rules []*schemas.Rule) []*schemas.Rule {
	slices.SortStableFunc(rules, better)
	seen := map[[2]schemas.Pattern]bool{}
	return slices.DeleteFunc(rules, func(r *schemas.Rule) bool {
		key := [2]schemas.Pattern{r.Cause, r.Effect}
		defer func() { seen[key] = true }()
		return seen[key]
	})
}

// Declare puts the rules of a file in force for as long as k lasts. To keep
// them, give the record to a Store in its place.
func (k *Knowledge) Declare(file *schemas.Pairs) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.add(file, 1)
}
