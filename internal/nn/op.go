package nn

import (
	"fmt"
	"hash"
	"slices"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// An op is a gorgonia operation whose output lies in memory that we own.
// Its methods implement gorgonia.SDOp.
type op struct {
	// id keeps gorgonia from merging two ops that look alike.
	id    uint32
	arity int
	out   gorgonia.Value
	// run, if it is set, is called with the first input when gorgonia reaches the op.
	run func(in gorgonia.Value)
	// diff, if it is set, returns a node for the gradient of each input, given the gradient of the output.
	diff func(grad *gorgonia.Node) gorgonia.Nodes
}

func (o *op) Type() hm.Type {
	types := slices.Repeat([]hm.Type{gorgonia.TensorType{Dims: 1, Of: tensor.Float32}}, o.arity+1)
	if o.out.Shape().IsScalar() {
		types[o.arity] = tensor.Float32
	}
	return hm.NewFnType(types...)
}

func (o *op) Do(in ...gorgonia.Value) (gorgonia.Value, error) {
	if o.run != nil {
		o.run(in[0])
	}
	return o.out, nil
}

func (o *op) SymDiff(_ gorgonia.Nodes, _, grad *gorgonia.Node) (gorgonia.Nodes, error) {
	return o.diff(grad), nil
}

func (o *op) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	return o.out.Shape().Clone(), nil
}

func (o *op) DiffWRT(n int) []bool  { return slices.Repeat([]bool{o.diff != nil}, n) }
func (o *op) Arity() int            { return o.arity }
func (o *op) ReturnsPtr() bool      { return false }
func (o *op) CallsExtern() bool     { return false }
func (o *op) OverwritesInput() int  { return -1 }
func (o *op) WriteHash(h hash.Hash) { fmt.Fprint(h, o.String()) }
func (o *op) Hashcode() uint32      { return o.id }
func (o *op) String() string        { return fmt.Sprintf("fused%d", o.id) }
