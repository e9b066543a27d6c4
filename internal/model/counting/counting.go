// Package counting holds the two baselines that a model of events must beat: the commonest lemmas, and the lemmas
// that most often share a document with the events of a text.
//
// Lemmas on the stop list are never counted. Ties are broken by a fixed order, so the same corpus gives the same table.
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
	Name string `msgpack:"name"`
	// Documents counts the documents that have an event with this lemma.
	Documents int `msgpack:"documents"`
	// With indexes the lemmas that share the most documents with this lemma.
	// Shared counts the documents that each of them shares.
	With   []int `msgpack:"with"`
	Shared []int `msgpack:"shared"`
}

const (
	mostLemmas = 1500
	// mostNeighbours is the longest that a lemma's With may be.
	mostNeighbours = 120
)

// Learn counts the events of some documents.
func Learn(docs []*schemas.Events) Table {
	var t Table
	for _, name := range commonest(docs) {
		t.Lemmas = append(t.Lemmas, Lemma{Name: name})
	}
	for id, shared := range t.sharedDocuments(docs) {
		l := &t.Lemmas[id]
		l.Documents = shared[id]
		l.With = best(shared, mostNeighbours, func(other int) bool { return other != id && shared[other] > 0 })
		slices.Sort(l.With)
		for _, other := range l.With {
			l.Shared = append(l.Shared, shared[other])
		}
	}
	return t
}

// commonest returns the lemmas that have the most events, most first.
func commonest(docs []*schemas.Events) []string {
	events := map[string]int{}
	for _, d := range docs {
		for _, e := range d.Events {
			if !lexicon.Stop(e.Lemma) {
				events[e.Lemma]++
			}
		}
	}
	names := slices.SortedFunc(maps.Keys(events), func(a, b string) int {
		return cmp.Or(events[b]-events[a], strings.Compare(a, b))
	})
	return names[:min(len(names), mostLemmas)]
}

// sharedDocuments counts, for each pair of the table's lemmas, the documents that have both.
func (t Table) sharedDocuments(docs []*schemas.Events) [][]int {
	shared := make([][]int, len(t.Lemmas))
	for i := range shared {
		shared[i] = make([]int, len(shared))
	}
	ids := t.ids()
	for _, d := range docs {
		lemmas := present(d, ids)
		for _, a := range lemmas {
			for _, b := range lemmas {
				shared[a][b]++
			}
		}
	}
	return shared
}

// Check reports a table that is damaged.
func (t Table) Check() error {
	outside := func(id int) bool { return id < 0 || id >= len(t.Lemmas) }
	for _, l := range t.Lemmas {
		if len(l.With) != len(l.Shared) || slices.ContainsFunc(l.With, outside) {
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

// present returns the ids of the lemmas of a document's events, sorted and each once.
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

// Cooccurring returns the lemmas that go best with a document's events, among the lemmas that allow accepts.
// Each lemma of the document adds to a candidate's score the share of its own documents that have the candidate too.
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
