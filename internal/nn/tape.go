package nn

import (
	"errors"
	"fmt"
	"slices"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// A tape is the gorgonia graph of one training step. Gorgonia sees each value
// as a flat vector over our memory. Parameters are not nodes: a layer adds to
// their gradients itself. So that the backward pass still reaches every layer,
// the layers with no input hang from one root, whose gradient is asked for.
type tape struct {
	graph *gorgonia.ExprGraph
	root  Value
	// ops is the id of the latest op.
	ops uint32
}

// errCollision means that two nodes have one hash. Gorgonia's compiler would take them for one
// node, and hand on the wrong gradient. A network of many layers meets this once in some thousand steps.
var errCollision = errors.New("two nodes have one hash")

// differentiate adds the gradients of the losses that forward returns to g.grads, and returns
// the sum of the losses. It calls forward again if two nodes of the graph have one hash.
func (g *Graph) differentiate(forward func() []Value) (float32, error) {
	const mostRetries = 8
	for attempt := 0; ; attempt++ {
		g.Reset()
		g.tape = newTape(g, attempt)
		losses := forward()
		if len(losses) == 0 {
			return 0, nil
		}
		var sum float32
		for _, l := range losses {
			sum += l.Data[0]
		}
		err := g.tape.backward(g, losses)
		if !errors.Is(err, errCollision) || attempt == mostRetries {
			return sum, err
		}
	}
}

// newTape returns an empty tape. Each attempt numbers its ops from a different start, which changes every hash.
func newTape(g *Graph, attempt int) *tape {
	const idsPerAttempt = 1 << 24
	graph := gorgonia.NewGraph()
	zero := g.zeros(1, 1)
	root := gorgonia.NewVector(graph, tensor.Float32,
		gorgonia.WithShape(leastElements),
		gorgonia.WithName("root"),
		gorgonia.WithValue(flat(zero)),
	)
	return &tape{graph: graph, root: Value{Matrix: zero, node: root}, ops: uint32(attempt) * idsPerAttempt}
}

// leastElements is the length of the shortest vector, since gorgonia would take a single element for a scalar.
const leastElements = 2

// flat returns the memory of m as a vector for gorgonia. Graph.alloc leaves room for leastElements.
func flat(m Matrix) *tensor.Dense {
	data := m.Data[:max(len(m.Data), leastElements)]
	return tensor.New(tensor.WithShape(len(data)), tensor.WithBacking(data))
}

// add returns the node of a layer whose output, y, has been computed already.
func (t *tape) add(g *Graph, y Matrix, back backward, inputs []Value) *gorgonia.Node {
	if len(inputs) == 0 {
		inputs = []Value{t.root}
	}
	inputs = slices.Clone(inputs)
	diff := func(grad *gorgonia.Node) gorgonia.Nodes {
		dx := make([]Matrix, len(inputs))
		for i, x := range inputs {
			dx[i] = g.zeros(x.Rows, x.Cols)
		}
		// An op has only one output. So one op fills all the gradients,
		// and a further op for each input hands that input's gradient on.
		fill := func(in gorgonia.Value) {
			dy := y
			dy.Data = in.Data().([]float32)[:len(y.Data)]
			back(dy, dx)
		}
		filled := t.apply(&op{out: flat(g.zeros(1, 1)), run: fill}, grad)
		return t.handOn(dx, filled)
	}
	return t.apply(&op{out: flat(y), diff: diff}, nodes(inputs)...)
}

// handOn returns a node for each gradient. Gorgonia reads them only once the node after has run.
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

// apply numbers an op and adds it to the graph.
func (t *tape) apply(o *op, inputs ...*gorgonia.Node) *gorgonia.Node {
	t.ops++
	o.id = t.ops
	o.arity = len(inputs)
	return gorgonia.Must(gorgonia.ApplyOp(o, inputs...))
}

// backward runs the backward pass of the sum of the losses.
func (t *tape) backward(g *Graph, losses []Value) error {
	// The sum itself is never read. All that matters is that its gradient for each loss is 1.
	diff := func(*gorgonia.Node) gorgonia.Nodes {
		ones := make([]Matrix, len(losses))
		for i := range ones {
			ones[i] = g.alloc(1, 1)
			ones[i].Data[0] = 1
		}
		return t.handOn(ones, t.root.node)
	}
	cost := t.apply(&op{out: gorgonia.NewF32(0), diff: diff}, nodes(losses)...)
	if _, err := gorgonia.Grad(cost, t.root.node); err != nil {
		return fmt.Errorf("differentiate: %w", err)
	}
	if t.hasCollision() {
		return errCollision
	}
	machine := gorgonia.NewTapeMachine(t.graph)
	defer machine.Close()
	return machine.RunAll()
}

func (t *tape) hasCollision() bool {
	seen := map[uint32]bool{}
	for _, n := range t.graph.AllNodes() {
		if seen[n.Hashcode()] {
			return true
		}
		seen[n.Hashcode()] = true
	}
	return false
}
