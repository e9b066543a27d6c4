package train

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// backgroundPart is the share of a run that reads the background too.
const backgroundPart = 0.7

// turns returns the order in which a run reads n items. It reads the first
// news of them for some epochs, and the rest once, before its last part.
func turns(n, news int, epochs float64, r *rand.Rand) []int {
	type turn struct {
		item int
		// at is the share of the run that comes before it.
		at float64
	}
	var all []turn
	for i := range n {
		if i >= news {
			all = append(all, turn{i, backgroundPart * r.Float64()})
		}
		for pass := 0.0; i < news && pass < epochs; pass++ {
			if at := (pass + r.Float64()) / epochs; at < 1 {
				all = append(all, turn{i, at})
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
