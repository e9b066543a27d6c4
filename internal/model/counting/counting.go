// Package counting holds the two baselines that a model of events must beat.
package counting

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// A Table says how often lemmas are events, alone and in one document.
type Table struct {
	// Lemmas is sorted by their number of events, most first.
	Lemmas []Lemma `msgpack:"lemmas"`
}

// A Lemma is one row of a table.
type Lemma struct {
	Name      string `msgpack:"name"`
	Documents int    `msgpack:"documents"`
	// With indexes the lemmas that share the most documents with it, and Shared counts those.
	With   []int `msgpack:"with"`
	Shared []int `msgpack:"shared"`
}

const mostLemmas, mostNeighbours = 1500, 120

// Learn counts the events of some documents.
func Learn(docs []*schemas.Events) Table {
	events := map[string]int{}
	for _, d := range docs {
		for _, e := range d.Events {
			if !lexicon.Stop(e.Lemma) {
				events[e.Lemma]++
			}
		}
	}
	var t Table
	names := slices.SortedFunc(maps.Keys(events), func(a, b string) int { return cmp.Or(events[b]-events[a], strings.Compare(a, b)) })
	shared := make([][]int, min(len(names), mostLemmas))
	for i := range shared {
		t.Lemmas, shared[i] = append(t.Lemmas, Lemma{Name: names[i]}), make([]int, len(shared))
	}
	ids := t.ids()
	for _, d := range docs {
		present := present(d, ids)
		for _, a := range present {
			for _, b := range present {
				shared[a][b]++
			}
		}
	}
	for a, row := range shared {
		l := &t.Lemmas[a]
		l.Documents, row[a] = row[a], 0
		l.With = slices.Sorted(slices.Values(best(row, mostNeighbours, func(b int) bool { return row[b] > 0 })))
		for _, b := range l.With {
			l.Shared = append(l.Shared, row[b])
		}
	}
	return t
}

// Check reports a table that is damaged.
func (t Table) Check() error {
	for _, l := range t.Lemmas {
		if len(l.With) != len(l.Shared) || len(l.With) > 0 && (slices.Min(l.With) < 0 || slices.Max(l.With) >= len(t.Lemmas)) {
			return errors.New("its counts do not match its lemmas")
		}
	}
	return nil
}

func (t Table) ids() map[string]int {
	ids := make(map[string]int, len(t.Lemmas))
	for i, l := range t.Lemmas {
		ids[l.Name] = i
	}
	return ids
}

func present(d *schemas.Events, ids map[string]int) (out []int) {
	for _, e := range d.Events {
		if id, ok := ids[e.Lemma]; ok {
			out = append(out, id)
		}
	}
	slices.Sort(out)
	return slices.Compact(out)
}

// best returns the indexes of the highest scores that allow accepts. Ties go to the first.
func best[S cmp.Ordered](scores []S, top int, allow func(int) bool) (out []int) {
	for i := range scores {
		if allow(i) {
			out = append(out, i)
		}
	}
	slices.SortStableFunc(out, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return out[:min(top, len(out))]
}

// Frequent returns the commonest lemmas that allow accepts.
func (t Table) Frequent(top int, allow func(lemma string) bool) []string {
	return t.Cooccurring(new(schemas.Events), top, allow)
}

// Cooccurring ranks a lemma by the share of documents that have it among those
// with one of d's events, summed over the lemmas of these events.
func (t Table) Cooccurring(d *schemas.Events, top int, allow func(lemma string) bool) (out []string) {
	scores := make([]float64, len(t.Lemmas))
	for _, a := range present(d, t.ids()) {
		for i, b := range t.Lemmas[a].With {
			scores[b] += float64(t.Lemmas[a].Shared[i]) / float64(t.Lemmas[a].Documents)
		}
	}
	for _, i := range best(scores, top, func(i int) bool { return allow(t.Lemmas[i].Name) }) {
		out = append(out, t.Lemmas[i].Name)
	}
	return out
}
