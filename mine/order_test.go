package mine

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ensue/internal/ingest/copies"
	"ensue/schemas"
)

// report returns a text of 120 words that depends on a topic, with some of its words changed at random.
func report(r *rand.Rand, topic, edits int) string {
	words := make([]string, 120)
	for i := range words {
		words[i] = fmt.Sprintf("t%dw%d", topic, i)
	}
	for range edits {
		words[r.IntN(len(words))] = fmt.Sprint("edit", r.Int())
	}
	return strings.Join(words, " ")
}

// written gives a document a text, and a day in March.
func written(d *schemas.Events, day int, text string) *schemas.Events {
	d.Published = fmt.Sprintf("2026-03-%02d", day)
	d.Sentences[0].Text = text
	return d
}

func TestOfCopiesTheFirstByDateAndIDCounts(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	// Each outlet has edited the sentences, so their hashes differ, and the count of sentences tells who counts.
	outlet := func(id string, day, sentences int) *schemas.Events {
		return written(document(id, 100*sentences, times(sentences, "crash>die")...), day, report(r, 0, 2))
	}
	z := outlet("z", 1, 3)
	a := outlet("a", 2, 4)
	b := outlet("b", 2, 5)
	nextMonth := outlet("n", 30, 20)
	nextMonth.Sentences[0].Text = report(r, 0, 6)
	// The ledger met b first, and a never passed it.
	z.DuplicateOf = "b"
	retracted := &schemas.Events{Header: schemas.Header{ID: "z", Revision: 1, Deleted: true}}
	rewritten := written(document("a", 900, times(10, "crash>die")...), 2, report(r, 1, 0))
	rewritten.Revision = 1
	redated := outlet("z", 3, 3)
	redated.Revision = 1
	// These two have no text, like the records of the first release.
	oldOriginal := document("b", 0, times(7, "crash>die")...)
	oldCopy := document("c", 50, times(8, "crash>die")...)
	oldCopy.DuplicateOf = "b"

	type counts struct{ documents, sentences, duplicates int }
	for name, c := range map[string]struct {
		docs []*schemas.Events
		want counts
	}{
		"the earliest date":           {[]*schemas.Events{z, a, b}, counts{1, 3, 2}},
		"the least id of a day":       {[]*schemas.Events{z, a, b, retracted}, counts{1, 4, 1}},
		"a corrected date":            {[]*schemas.Events{z, a, b, redated}, counts{1, 4, 2}},
		"a corrected text":            {[]*schemas.Events{z, a, b, retracted, rewritten}, counts{2, 15, 0}},
		"a like text, weeks later":    {[]*schemas.Events{z, a, nextMonth}, counts{2, 23, 1}},
		"an original with no sketch":  {[]*schemas.Events{z, oldOriginal, oldCopy}, counts{1, 7, 2}},
		"a duplicate with no sketch":  {[]*schemas.Events{b, oldCopy}, counts{1, 5, 1}},
		"a record that gains its own": {[]*schemas.Events{z, b, oldOriginal, oldCopy}, counts{1, 3, 2}},
	} {
		for range 6 {
			r.Shuffle(len(c.docs), reflect.Swapper(c.docs))
			k := build(t, "none", c.docs...)
			stats := k.Stats()
			if got := (counts{stats.Documents, k.Count("crash", "die").Both, stats.Duplicates}); got != c.want {
				t.Errorf("%s: got %+v, want %+v", name, got, c.want)
			}
		}
	}
}

// randomDocument returns one of many copies, near and far, of a few texts. Its sentences are often
// those of other documents, read with other connectives, frames and shared entities.
func randomDocument(r *rand.Rand, id string) *schemas.Events {
	// Twelve events make a ring, in which most links go on to the next third of the ring.
	const ring, third = 12, 4
	var links []string
	for range 30 {
		cause := r.IntN(ring)
		effect := (cause/third + []int{1, 1, 1, 1, 1, 1, 1, 2}[r.IntN(8)]) * third % ring
		links = append(links, fmt.Sprintf("e%d>e%d", cause, effect))
	}
	d := document(id, r.IntN(60), links...)
	for i := range d.Links {
		d.Links[i].Connective = []string{"because", "after", "when"}[r.IntN(3)]
		for _, e := range []*schemas.Event{&d.Events[2*i], &d.Events[2*i+1]} {
			e.Frame = []string{"Frame", "Frame", "Other", e.Lemma}[r.IntN(4)]
			e.Subject.Entity = r.IntN(3)
			e.Object.Entity = r.IntN(3)
		}
	}
	return written(d, 1+r.IntN(8), report(r, r.IntN(12), r.IntN(12)))
}

// randomHistory returns every version of some documents, and the last version of each.
// If mixed is set, some versions have no sketch, and some name an original.
func randomHistory(r *rand.Rand, mixed bool) (history, last []*schemas.Events) {
	const documents = 50
	for id := range documents {
		for version := range 1 + r.IntN(3) {
			d := randomDocument(r, fmt.Sprint(id))
			d.Origin = "documents/0"
			d.OriginOffset = int64(2 * version)
			d.Hash = fmt.Sprint(r.Int())
			d.Deleted = r.IntN(8) == 0
			if r.IntN(20) == 0 {
				d.Skipped = "not English"
			}
			if mixed && r.IntN(3) == 0 {
				d.Sentences[0].Text = ""
			}
			if mixed && id > 5 && r.IntN(2) == 0 {
				d.DuplicateOf = fmt.Sprint(r.IntN(6))
			}
			repeat := *d
			repeat.OriginOffset += int64(r.IntN(2))
			history = append(history, d, &repeat)
		}
		last = append(last, history[len(history)-1])
	}
	return history, last
}

func TestAnyOrderOfCopiesCorrectionsAndRetractionsGivesOneKnowledge(t *testing.T) {
	for seed := range uint64(4) {
		r := rand.New(rand.NewPCG(seed, 1))
		mixed := seed%2 == 1
		history, last := randomHistory(r, mixed)
		slices.SortFunc(last, func(a, b *schemas.Events) int {
			return cmp.Or(cmp.Compare(a.Published, b.Published), cmp.Compare(a.ID, b.ID))
		})
		want := build(t, "none", last...)
		stats := want.Stats()
		if stats.Mined == 0 || stats.Duplicates == 0 {
			t.Fatalf("seed %d gives too little to compare: %+v", seed, stats)
		}
		var members []copies.Member
		for _, d := range pairsOf(t, last...) {
			if sketched(d) {
				members = append(members, member(d))
			}
		}
		if found := len(copies.Among(members)); !mixed && found != stats.Duplicates {
			t.Errorf("seed %d: the store has %d duplicates, and training would find %d", seed, stats.Duplicates, found)
		}
		for range 3 {
			r.Shuffle(len(history), reflect.Swapper(history))
			got := build(t, "none", history...)
			if !reflect.DeepEqual(got.Rules(), want.Rules()) || got.Stats() != stats {
				t.Fatalf("seed %d: got %+v with %v\nwant %+v with %v",
					seed, got.Stats(), glosses(got.Rules()), stats, glosses(want.Rules()))
			}
		}
	}
}

func TestAFrameOutlivesTheRetractionOfARule(t *testing.T) {
	links := slices.Concat(times(3, "kill>arrest"), times(3, "murder>arrest"), times(3, "slay>arrest"))
	wrong := document("d", 0, links...)
	right := document("d", 0, links...)
	right.Revision = 1
	// Only the sentences that come while a rule lacks support have its frame.
	for i := range links {
		if i%3 < 2 {
			right.Events[2*i].Frame = "Killing"
		}
	}
	got := glosses(build(t, "none", wrong, right).Rules())
	want := glosses(build(t, "none", right).Rules())
	if got != want || !strings.Contains(want, "Killing") {
		t.Errorf("got %q after a correction, and %q with none", got, want)
	}
}

func TestASketchOfTheWrongSizeIsRefused(t *testing.T) {
	if err := Check(&schemas.Pairs{Sketch: []byte("short")}); err == nil {
		t.Error("it was accepted")
	}
}
