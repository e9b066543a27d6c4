package shem

import (
	"github.com/tphakala/simd/f32"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// These are the weights of HAQAE's losses, each of which is a distance between a chosen code and a point.
const (
	// codeWeight moves a code toward the point that chose it.
	codeWeight = 1
	// commitWeight moves the encoder's point toward the code that it chose.
	commitWeight = 0.25
	// parentWeight moves the point that a node's parent expects toward the node's code.
	parentWeight = 0.15
)

// chainCodes is HAQAE's chain (Weber and others, 2018). Each node makes a point, and takes the nearest of its codes.
func (b *batch) chainCodes(e *encoding, l *layer, states nn.Value, ranges []nn.Range) {
	g := b.g
	parent := e.mean
	var parentCode nn.Value
	for i, n := range l.nodes {
		point := n.point(g, parent, states, ranges)
		rows := nearestCodes(g.Read(point), n.codes.Entries())
		code := nn.Embed(g, n.codes, nn.Rows(rows))
		parent = code
		if g.Training() {
			weight := b.weight / float32(len(l.nodes)*point.Cols)
			b.addLoss(nn.Distance(g, code, point.Matrix, codeWeight*weight))
			b.addLoss(nn.Distance(g, point, code.Matrix, commitWeight*weight))
			if i > 0 {
				// The states are copied as an input, so that this loss does not reach the encoder.
				expected := n.point(g, parentCode, g.Input(states.Matrix), ranges)
				b.addLoss(nn.Distance(g, expected, code.Matrix, parentWeight*weight))
			}
			parent = straightThrough(g, point, code)
			parentCode = code
		}
		e.vectors = append(e.vectors, parent)
	}
}

// point returns the node's point among its codes for each window, given its parent and the encoder's states.
func (n node) point(g *nn.Graph, parent, states nn.Value, ranges []nn.Range) nn.Value {
	recalled := nn.Recall(g, n.query.Apply(g, parent), states, ranges)
	return nn.Tanh(g, n.out.Apply(g, nn.Join(g, recalled, parent)))
}

// straightThrough returns a value that equals a code, but passes its gradient to the point that chose the code.
func straightThrough(g *nn.Graph, point, code nn.Value) nn.Value {
	offset := kernel.New(point.Rows, point.Cols)
	f32.Sub(offset.Data, code.Data, point.Data)
	return nn.Add(g, point, g.Input(offset))
}

// nearestCodes returns the row of the nearest code to each point. The nearest code c
// to a point p has the greatest p·c − |c|²/2, so one matrix product finds them all.
func nearestCodes(points, codes nn.Matrix) []int {
	scores := kernel.New(points.Rows, codes.Rows)
	for j := range codes.Rows {
		half := f32.SumOfSquares(codes.Row(j)) / 2
		for i := range points.Rows {
			scores.Row(i)[j] = -half
		}
	}
	kernel.Gemm(1, kernel.TransB, scores, points, codes)

	rows := make([]int, points.Rows)
	for i := range rows {
		rows[i] = f32.MaxIdx(scores.Row(i))
	}
	return rows
}
