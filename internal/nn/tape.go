package nn

import (
	"errors"
	"fmt"
	"hash"
	"slices"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// A tape is the gorgonia graph of one training step. Gorgonia sees each value
// as a flat vector over our memory. Parameters are not nodes: a layer adds to
// their gradients itself. So that the backward pass still reaches every layer,
// those with no input hang from one root, whose gradient is asked for.
type tape struct {
	graph *gorgonia.ExprGraph
	root  Value
	ops   uint32
}

// errCollision means that two nodes have one hash. Gorgonia's compiler would take them
// for one node, and hand on the wrong gradient. With SHEM that is once in some thousand steps.
var errCollision = errors.New("two nodes have one hash")

// newTape returns an empty one. Each attempt numbers its ops apart, which changes every hash.
func newTape(g *Graph, attempt int) *tape {
	t := &tape{graph: gorgonia.NewGraph(), ops: uint32(attempt) << 24}
	m := g.zeros(1, 1)
	t.root = Value{Matrix: m, node: gorgonia.NewVector(t.graph, tensor.Float32,
		gorgonia.WithShape(2), gorgonia.WithName("root"), gorgonia.WithValue(flat(m)))}
	return t
}

// flat wraps m. Gorgonia would take a single element for a scalar.
func flat(m Matrix) *tensor.Dense {
	data := m.Data[:max(len(m.Data), 2)]
	return tensor.New(tensor.WithShape(len(data)), tensor.WithBacking(data))
}

func (t *tape) add(g *Graph, y Matrix, back backward, inputs []Value) *gorgonia.Node {
	if len(inputs) == 0 {
		inputs = []Value{t.root}
	}
	inputs = slices.Clone(inputs)
	return t.apply(&op{out: flat(y), diff: func(grad *gorgonia.Node) gorgonia.Nodes {
		dx := make([]Matrix, len(inputs))
		for i, x := range inputs {
			dx[i] = g.zeros(x.Rows, x.Cols)
		}
		// An op has one output. So one op fills every gradient, and one more
		// for each input hands a gradient on.
		fill := t.apply(&op{out: flat(g.zeros(1, 1)), run: func(in gorgonia.Value) {
			dy := y
			dy.Data = in.Data().([]float32)[:len(y.Data)]
			back(dy, dx)
		}}, grad)
		return t.handOn(dx, fill)
	}}, nodes(inputs)...)
}

func (t *tape) handOn(dx []Matrix, after *gorgonia.Node) gorgonia.Nodes {
	out := make(gorgonia.Nodes, len(dx))
	for i := range dx {
		out[i] = t.apply(&op{out: flat(dx[i])}, after)
	}
	return out
}

func nodes(values []Value) gorgonia.Nodes {
	out := make(gorgonia.Nodes, len(values))
	for i, v := range values {
		out[i] = v.node
	}
	return out
}

func (t *tape) apply(o *op, inputs ...*gorgonia.Node) *gorgonia.Node {
	t.ops++
	o.id, o.arity = t.ops, len(inputs)
	return gorgonia.Must(gorgonia.ApplyOp(o, inputs...))
}

// backward runs the backward pass of the sum of the losses.
func (t *tape) backward(g *Graph, losses []Value) error {
	cost := t.apply(&op{out: gorgonia.NewF32(0), diff: func(*gorgonia.Node) gorgonia.Nodes {
		ones := make([]Matrix, len(losses))
		for i := range ones {
			ones[i] = g.alloc(1, 1)
			ones[i].Data[0] = 1
		}
		return t.handOn(ones, t.root.node)
	}}, nodes(losses)...)
	if _, err := gorgonia.Grad(cost, t.root.node); err != nil {
		return fmt.Errorf("differentiate: %w", err)
	}
	hashes := map[uint32]bool{}
	for _, n := range t.graph.AllNodes() {
		if hashes[n.Hashcode()] {
			return errCollision
		}
		hashes[n.Hashcode()] = true
	}
	machine := gorgonia.NewTapeMachine(t.graph)
	defer machine.Close()
	return machine.RunAll()
}

// An op is a gorgonia operation whose output lies in memory that we own.
type op struct {
	// id keeps gorgonia from merging two ops that look alike.
	id    uint32
	arity int
	out   gorgonia.Value
	run   func(in gorgonia.Value)
	diff  func(grad *gorgonia.Node) gorgonia.Nodes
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
