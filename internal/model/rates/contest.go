package rates

import (
	"math"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// A Contest is some rows of one cell each, of which the first had a report in the first span and the others did not.
type Contest struct {
	Rows []*Row
	// Weights has the number of rows that each row stands for in a sample.
	Weights []float32
}

// ContestLoss returns the negative partial log-likelihood of some contests, for each contest. A row's chance to win is
// its share of the rates, so the loss teaches the ratios of the rates and not their level.
func (n *Network) ContestLoss(g *nn.Graph, contests []*Contest) nn.Value {
	// An offset so low takes the later spans out of the contest.
	const never = -40
	var rows []*Row
	var offsets []float32
	var choices []nn.Choice
	for _, c := range contests {
		choices = append(choices, nn.Choice{Start: len(offsets), N: len(c.Rows) * n.Spans, Right: []int{0}})
		rows = append(rows, c.Rows...)
		for _, weight := range c.Weights {
			offsets = append(offsets, float32(math.Log(float64(weight))))
			for range n.Spans - 1 {
				offsets = append(offsets, never)
			}
		}
	}
	shift := kernel.New(len(rows), n.Spans)
	copy(shift.Data, offsets)
	scores := nn.Add(g, n.logRates(g, rows), g.Input(shift))
	return nn.CrossEntropy(g, scores, choices, 1/float32(len(contests)*nn.Shards))
}
