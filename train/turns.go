package train

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// backgroundPart is the share of a run, from its start, in which the background is read as well as the news.
const backgroundPart = 0.7

// turns returns the indexes of n items in the order in which a run reads them. The items with an index below
// news are news, and are read once in each epoch. The other items are background, and are read once in all.
func turns(n, news int, epochs float64, r *rand.Rand) []int {
	type turn struct {
		item int
		// at is the share of the run that comes before the turn.
		at float64
	}
	var all []turn
	for i := range n {
		if i >= news {
			all = append(all, turn{item: i, at: backgroundPart * r.Float64()})
			continue
		}
		for pass := 0.0; pass < epochs; pass++ {
			// If the last epoch is a fraction, only that fraction of its turns fall inside the run.
			if at := (pass + r.Float64()) / epochs; at < 1 {
				all = append(all, turn{item: i, at: at})
			}
		}
	}
	slices.SortFunc(all, func(a, b turn) int { return cmp.Compare(a.at, b.at) })
	order := make([]int, len(all))
	for i, t := range all {
		order[i] = t.item
	}
	return order
}
