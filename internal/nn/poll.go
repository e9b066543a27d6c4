package nn

import (
	"cmp"
	"slices"

	"github.com/tphakala/simd/f32"
)

// A Distribution is the softmax of each row of some scores. It is wide, so it
// stays on its device, and only the answers to questions about it come back.
type Distribution struct{ Value }

// A Cell is a place in a matrix.
type Cell struct{ Row, Col int32 }

// Normalize turns scores, which it uses up, into a distribution. It has no gradient.
func Normalize(g *Graph, scores Value) Distribution { return g.dev.Normalize(scores) }

func (host) Normalize(scores Value) Distribution {
	for i := range scores.Rows {
		Softmax(scores.Row(i), scores.Row(i))
	}
	return Distribution{scores}
}

// Chances returns the probability of each cell. They are there after Graph.Wait.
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
	// Groups has a bag of columns for each. Their weights are not read.
	Groups *Bags
	// Extra has a bag for each ranking, which names a group at most once, and
	// adds to its total. That must not make a total negative, except -Inf.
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
// the lower group first in a tie. They are there after Graph.Wait.
func (d Distribution) Top(g *Graph, p Poll) []Place { return g.dev.Top(d, p) }

func (g host) Top(d Distribution, p Poll) (out []Place) {
	columns, totals := g.alloc(1, d.Cols).Data, g.alloc(1, p.Groups.Len()).Data
	for n := 0; n < p.Rows.Len() && p.Places > 0; n++ {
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
		var best []Place
		for group, total := range totals {
			if len(best) < p.Places || total > best[p.Places-1].Total {
				at, _ := slices.BinarySearchFunc(best, total, func(o Place, total float32) int { return cmp.Or(cmp.Compare(total, o.Total), -1) })
				best = slices.Insert(best, at, Place{int32(group), total})[:min(len(best)+1, p.Places)]
			}
		}
		out = append(out, best...)
	}
	return out
}
