package coder

import (
	"strconv"

	"ensue/internal/nn"
)

// The shares of each sort of input that a step of training hides, so that the network leans on none alone.
const (
	featureDropout = 0.35
	vectorDropout  = 0.25
	stateDropout   = 0.25
	hiddenDropout  = 0.15
)

// A table embeds the features that were common enough in training.
type table struct {
	// hashes is sorted, and starts has the index of the first hash that begins with each value of the top bits.
	// A map would be slower, both to build and to read.
	hashes []uint32
	starts []int32
	rows   *nn.Param
}

func newTable(ps *nn.Params, name string, features []uint32, width int) table {
	const spread = 0.02
	t := table{hashes: features, starts: make([]int32, 1<<topBits+1)}
	t.rows = ps.Table(name, len(features), width, spread)
	for _, hash := range features {
		t.starts[top(hash)+1]++
	}
	for i := 1; i < len(t.starts); i++ {
		t.starts[i] += t.starts[i-1]
	}
	return t
}

const topBits = 15

func top(hash uint32) uint32 { return hash >> (32 - topBits) }

// row returns the row of a feature, or false if the table lacks it.
func (t table) row(hash uint32) (int, bool) {
	for i := t.starts[top(hash)]; i < t.starts[top(hash)+1]; i++ {
		if t.hashes[i] == hash {
			return int(i), true
		}
	}
	return 0, false
}

// embed returns, for each view, the sum of the rows of its features.
func (t table) embed(g *nn.Graph, views []view) nn.Value {
	weight := float32(1)
	if g.Training() {
		weight /= 1 - featureDropout
	}
	var bags nn.Bags
	count := 0
	for i := range views {
		count += len(views[i].features)
	}
	bags.Grow(len(views), count)
	for i := range views {
		for _, hash := range views[i].features {
			id, known := t.row(hash)
			hidden := g.Training() && g.Rand().Float32() < featureDropout
			if known && !hidden {
				bags.Add(id, weight)
			}
		}
		bags.Put()
	}
	return nn.Embed(g, t.rows, &bags)
}

// embedSlot returns, for each view, the mean of the vectors in one of its slots.
func (m *Model) embedSlot(g *nn.Graph, views []view, slot int) nn.Value {
	// The vectors have a mean square of one, which would drown the other inputs.
	const scale = 0.5
	var bags nn.Bags
	bags.Grow(len(views), len(views))
	for i := range views {
		words := views[i].vectors[slot]
		for _, word := range words {
			bags.Add(word, scale/float32(len(words)))
		}
		bags.Put()
	}
	return nn.Dropout(g, nn.Embed(g, m.vectors, &bags), vectorDropout)
}

// A scorer is a network with one hidden layer, from a view to a row of scores.
type scorer struct {
	features table
	// slots is how many of a view's bags of vectors the scorer reads.
	slots  int
	hidden nn.Linear
	// outputs has one layer, or for the scorer of parts a layer of one column for each part.
	outputs []nn.Linear
}

// A shape has the sizes of a scorer.
type shape struct {
	name                    string
	features, slots, hidden int
	outputs                 []int
}

func newScorer(ps *nn.Params, features []uint32, size shape) scorer {
	inputs := size.features + size.slots*WordWidth + stateSlots*2*stateWidth
	s := scorer{
		features: newTable(ps, size.name+".features", features, size.features),
		slots:    size.slots,
		hidden:   ps.Linear(size.name+".hidden", inputs, size.hidden),
	}
	for i, columns := range size.outputs {
		s.outputs = append(s.outputs, ps.Linear(size.name+".out"+strconv.Itoa(i), size.hidden, columns))
	}
	return s
}

// score returns the scores of each of a scorer's outputs, with a row for each view. There is at least one view.
// The states of the sentence of view i start at row firsts[i] of states.
func (m *Model) score(g *nn.Graph, which int, views []view, states nn.Value, firsts []int) []nn.Value {
	s := &m.scorers[which]
	inputs := []nn.Value{s.features.embed(g, views)}
	for slot := range s.slots {
		inputs = append(inputs, m.embedSlot(g, views, slot))
	}
	for slot := range stateSlots {
		var bags nn.Bags
		bags.Grow(len(views), len(views))
		for i := range views {
			if word := views[i].states[slot]; word >= 0 {
				bags.Add(firsts[i]+word, 1)
			}
			bags.Put()
		}
		inputs = append(inputs, nn.Pool(g, states, &bags))
	}
	hidden := nn.GELU(g, s.hidden.Apply(g, nn.Join(g, inputs...)))
	hidden = nn.Dropout(g, hidden, hiddenDropout)
	scores := make([]nn.Value, len(s.outputs))
	for i, output := range s.outputs {
		scores[i] = output.Apply(g, hidden)
	}
	return scores
}
