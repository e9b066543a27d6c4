package incident

import (
	"cmp"
	"strconv"

	"ensue/schemas"
)

// leastShare is the smallest share of a toll to which one report can lower it. A lower figure is most often that
// of one town or one nationality.
const leastShare = 0.25

// sumToll returns the latest figure of one toll, or nil. A toll that only rises has been updated. If it falls, or
// has two figures at one time, the reports disagree, and the incident is given all their figures.
func sumToll(in *schemas.Incident, field string, all []*Telling, figureOf func(*Telling) *int) *int {
	var latest *int
	var last *Telling
	disputed := false
	given := map[string]int{}
	versions := accounts{}
	for _, t := range all {
		figure := figureOf(t)
		if figure == nil {
			continue
		}
		// A copy that repeats its original says nothing of the toll at the copy's own time.
		if original, ok := given[t.DuplicateOf]; ok && original == *figure {
			continue
		}
		given[t.Document] = *figure
		support := versions.add(strconv.Itoa(*figure), t.Document)
		// A text that is sent out again with a higher toll is the later one, whatever its date.
		raised := last != nil && t.DuplicateOf == cmp.Or(last.DuplicateOf, last.Document) && *figure > *latest
		switch {
		case latest == nil || *figure == *latest || raised:
			latest = figure
		case t.Undated || last.Undated || t.Filed == last.Filed:
			disputed = true
			latest = new(max(*latest, *figure))
		case *figure > *latest:
			latest = figure
		default:
			disputed = true
			if support > 1 || float64(*figure) >= leastShare*float64(*latest) {
				latest = figure
			}
		}
		last = t
	}
	if disputed {
		in.Disagreements = append(in.Disagreements, schemas.Disagreement{Field: field, Versions: versions.list})
	}
	return latest
}

// accounts gathers the versions of a fact, in the order in which each was first given.
type accounts struct {
	list  []schemas.Account
	index map[string]int
}

// add notes that a document gives a version, and returns how many documents do.
func (a *accounts) add(value, document string) int {
	if a.index == nil {
		a.index = map[string]int{}
	}
	i, ok := a.index[value]
	if !ok {
		i = len(a.list)
		a.index[value] = i
		a.list = append(a.list, schemas.Account{Value: value})
	}
	a.list[i].Reports = append(a.list[i].Reports, document)
	return len(a.list[i].Reports)
}
