package board

import (
	"cmp"
	"slices"

	"ensue/internal/store"
	"ensue/internal/sys"
)

// A rank is the place of a match. The match with the greater figures comes first.
type rank struct {
	figures [4]int64
	// of is the number of the story or the incident, or else its position in a list.
	of number
}

func compareRanks(a, b rank) int {
	for i := range a.figures {
		if a.figures[i] != b.figures[i] {
			return cmp.Compare(b.figures[i], a.figures[i])
		}
	}
	return 0
}

func (t *tally) rank(order Order, of number) rank {
	if order == ByImportance {
		return rank{figures: [4]int64{t.importance(), t.joined}, of: of}
	}
	return rank{figures: [4]int64{t.joined}, of: of}
}

func (in *incidentRow) rank(order Order, of number) rank {
	if order == ByImportance {
		return rank{figures: [4]int64{in.importance, in.day, in.joined, in.hash}, of: of}
	}
	return rank{figures: [4]int64{in.day, in.importance, in.joined, in.hash}, of: of}
}

// pageOf returns the page that a query asks for among some ranks, with each item as show gives it.
// Titles are most of the work, so it calls show on all cores, each time with a new reader of the same snapshot.
func pageOf[T any](r reader, q *Query, ranks []rank, show func(reader, number) T) Page[T] {
	from := min(max(q.Offset, 0), len(ranks))
	to := len(ranks)
	if q.Top > 0 {
		to = from + min(q.Top, len(ranks)-from)
	}
	page := Page[T]{Items: make([]T, to-from), Matches: len(ranks), More: to < len(ranks)}
	if from == to {
		return page
	}
	shown := foremostRanks(ranks, to)[from:]
	r.Check(sys.InParallel(len(shown), func(i int) error {
		own := reader{Reader: store.NewReader(r.snapshot), snapshot: r.snapshot}
		page.Items[i] = show(own, shown[i].of)
		return own.Err()
	}))
	return page
}

// foremostRanks returns the first n of some ranks in order, where n is at least 1. It does not sort the rest.
func foremostRanks(ranks []rank, n int) []rank {
	var kept []rank
	var bar *rank
	// Rows are read oldest first, so going backwards sets a high bar early.
	for _, r := range slices.Backward(ranks) {
		if bar != nil && compareRanks(r, *bar) > 0 {
			continue
		}
		kept = append(kept, r)
		if len(kept) == 2*n {
			slices.SortFunc(kept, compareRanks)
			kept = kept[:n]
			bar = new(kept[n-1])
		}
	}
	slices.SortFunc(kept, compareRanks)
	return kept[:n]
}
