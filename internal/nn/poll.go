package nn

import (
	"cmp"
	"slices"
	"sort"

	"github.com/tphakala/simd/f32"
)

// A Distribution is the softmax of each row of some scores. It is wide, so it
// stays on its device, and only the answers to questions about it come back.
type Distribution struct{ Value }

// A Cell is a place in a matrix.
type Cell struct{ Row, Col int32 }

// Normalize turns scores into a distribution, which has no gradient. The scores must not be used again.
func Normalize(g *Graph, scores Value) Distribution { return g.dev.Normalize(scores) }

func (host) Normalize(scores Value) Distribution {
	for i := range scores.Rows {
		Softmax(scores.Row(i), scores.Row(i))
	}
	return Distribution{Value: scores}
}

// Chances returns the probability of each cell. The result is filled in by the next Graph.Wait.
func (d Distribution) Chances(g *Graph, cells []Cell) []float32 { return g.dev.Chances(d, cells) }

func (g host) Chances(d Distribution, cells []Cell) []float32 {
	out := g.alloc(1, len(cells)).Data
	for i, c := range cells {
		out[i] = d.Row(int(c.Row))[c.Col]
	}
	return out
}

// A Poll ranks groups of a distribution's columns, once for each bag of Rows.
// A group's total is its probability in those rows, summed by their weights.
type Poll struct {
	Rows Bags
	// Groups has a bag of columns for each group. The weights in these bags are not read.
	Groups *Bags
	// Extra has a bag of groups for each ranking, whose weights are added to the groups' totals.
	// A bag names a group at most once, and must not make a total negative, unless it makes it -Inf.
	Extra Bags
	// Places is the length of a ranking, and at most the number of groups.
	Places int
}

// A Place is a group in a ranking.
type Place struct {
	Group int32
	Total float32
}

// Top returns the rankings end to end, each with the greatest total first, and
// the lower group first in a tie. They are filled in by the next Graph.Wait.
func (d Distribution) Top(g *Graph, p Poll) []Place { return g.dev.Top(d, p) }

func (g host) Top(d Distribution, p Poll) []Place {
	if p.Places <= 0 {
		return nil
	}
	columns := g.alloc(1, d.Cols).Data
	totals := g.alloc(1, p.Groups.Len()).Data
	var out []Place
	for n := range p.Rows.Len() {
		clear(columns)
		clear(totals)
		for _, t := range p.Rows.Bag(n) {
			f32.AddScaled(columns, t.Weight, d.Row(int(t.Row)))
		}
		for group := range totals {
			for _, t := range p.Groups.Bag(group) {
				totals[group] += columns[t.Row]
			}
		}
		for _, t := range p.Extra.Bag(n) {
			totals[t.Row] += t.Weight
		}
		out = append(out, rank(totals, p.Places)...)
	}
	return out
}

// rank returns the groups with the greatest totals, in the order that Top promises.
func rank(totals []float32, places int) []Place {
	var best []Place
	for group, total := range totals {
		if len(best) < places || total > best[places-1].Total {
			// A group goes after the earlier groups that it ties with.
			at := sort.Search(len(best), func(i int) bool { return cmp.Less(best[i].Total, total) })
			best = slices.Insert(best, at, Place{Group: int32(group), Total: total})
			best = best[:min(len(best), places)]
		}
	}
	return best
}
