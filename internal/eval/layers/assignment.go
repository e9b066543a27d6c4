package layers

import (
	"math"
	"slices"
)

// bestAssignment returns the largest sum of gains that takes at most one gain from
// each row and each column. No gain may be negative.
func bestAssignment(gains [][]float64, columns int) float64 {
	a := newAssignment(gains, columns)
	for row := range gains {
		a.place(row)
	}
	sum := 0.0
	for col, row := range a.owner[:a.root] {
		if row != nobody {
			sum += a.gain(row, col)
		}
	}
	return sum
}

// An assignment gives rows their columns one at a time, by the Hungarian method.
//
// The cost of a cell is its negated gain. Each row and each column has a price, and a cell's slack is its
// cost less those two prices. No cell of a placed row has negative slack, and every assigned cell has
// none, which proves that the assignment of the rows so far is the cheapest.
type assignment struct {
	gains   [][]float64
	columns int
	// Spare columns with no gain give every row a place. After them comes root, at which each search starts.
	root               int
	rowPrice, colPrice []float64
	// owner has the row that is assigned to each column, or nobody.
	owner []int
}

const nobody = -1

func newAssignment(gains [][]float64, columns int) *assignment {
	root := max(columns, len(gains))
	return &assignment{
		gains:    gains,
		columns:  columns,
		root:     root,
		rowPrice: make([]float64, len(gains)),
		colPrice: make([]float64, root+1),
		owner:    slices.Repeat([]int{nobody}, root+1),
	}
}

func (a *assignment) gain(row, col int) float64 {
	if col >= a.columns {
		return 0
	}
	return a.gains[row][col]
}

// place assigns one more row. It searches for the cheapest path from the row to a free column,
// through columns and their owners, and then moves each row on that path along by one column.
func (a *assignment) place(row int) {
	s := search{
		slack:   slices.Repeat([]float64{math.Inf(1)}, a.root+1),
		from:    make([]int, a.root+1),
		reached: make([]bool, a.root+1),
	}
	a.owner[a.root] = row
	col := a.root
	for a.owner[col] != nobody {
		col = a.extend(s, col)
	}
	for ; col != a.root; col = s.from[col] {
		a.owner[col] = a.owner[s.from[col]]
	}
}

// A search has, for each column, the least slack with which a reached row could take
// the column, the column that this row now owns, and whether the column has been reached.
type search struct {
	slack   []float64
	from    []int
	reached []bool
}

// extend adds a column and its owner to a search. It returns the nearest column that
// is not yet reached, having changed the prices so that this column has no slack.
func (a *assignment) extend(s search, col int) (nearest int) {
	s.reached[col] = true
	row := a.owner[col]
	nearest = nobody
	for c := range a.root {
		if s.reached[c] {
			continue
		}
		if slack := -a.gain(row, c) - a.rowPrice[row] - a.colPrice[c]; slack < s.slack[c] {
			s.slack[c] = slack
			s.from[c] = col
		}
		if nearest == nobody || s.slack[c] < s.slack[nearest] {
			nearest = c
		}
	}
	step := s.slack[nearest]
	for c, reached := range s.reached {
		if reached {
			a.rowPrice[a.owner[c]] += step
			a.colPrice[c] -= step
		} else {
			s.slack[c] -= step
		}
	}
	return nearest
}
