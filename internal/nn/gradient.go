package nn

import "ensue/internal/nn/kernel"

// A gradient is one graph's sum for one parameter.
type gradient struct {
	Matrix
	// touched has the rows of a table that the step has added to.
	// For any other parameter, row 0 stands for the whole.
	touched map[int]bool
}

// gradientOf returns the graph's sum for a parameter, and marks nothing as touched.
func (g *Graph) gradientOf(p *Param) *gradient {
	d := g.grads[p]
	if d == nil {
		d = &gradient{Matrix: kernel.New(p.Rows, p.Cols), touched: map[int]bool{}}
		g.grads[p] = d
	}
	return d
}

// grad returns the gradient of a parameter that is not a table, for a layer to add to.
func (g *Graph) grad(p *Param) Matrix {
	d := g.gradientOf(p)
	d.touched[0] = true
	return d.Matrix
}

// row returns the gradient of one row of a table, for a layer to add to.
func (d *gradient) row(i int) []float32 {
	d.touched[i] = true
	return d.Row(i)
}
