package device

import (
	"fmt"
	"math"

	"ensue/internal/nn"
)

// A Probe computes the same numbers on any device.
type Probe struct {
	Name string
	// Limit is the greatest difference that rounding explains.
	Limit float64
	// Scores returns matrices that have been fetched and waited for.
	Scores func(g *nn.Graph) []nn.Matrix
}

// ModelLimit is the limit of a whole model. It is wide because the processor
// rounds the input of each product to 8 bits.
const ModelLimit = 0.1

// Difference runs a probe on the GPU and on the processor. It returns the
// greatest distance between a matrix from the GPU and the same matrix from the
// processor, as a share of the latter's length. It is at most 1, and is 1 for a NaN.
func Difference(p Probe) (float64, error) {
	gpu, err := started()
	if err != nil {
		return 0, err
	}
	return gpu.difference(p)
}

func (p *pool) difference(probe Probe) (worst float64, err error) {
	want := probe.Scores(nn.NewGraph(nn.CPU{}))
	err = p.run(func(g *nn.Graph) {
		for i, got := range probe.Scores(g) {
			worst = max(worst, distance(want[i], got))
		}
	})
	return worst, err
}

// verify returns an error unless the GPU gives the processor's results, within the probe's limit.
func (p *pool) verify(probe Probe) error {
	difference, err := p.difference(probe)
	if err != nil {
		return fmt.Errorf("the check of %s failed on the GPU: %w", probe.Name, err)
	}
	if difference > probe.Limit {
		const message = `%s differs by %.1f%% between the GPU and the processor; see "ensue doctor"`
		return fmt.Errorf(message, probe.Name, 100*difference)
	}
	return nil
}

// distance returns the length of want-got as a share of the length of want, and at most 1.
func distance(want, got nn.Matrix) float64 {
	if want.Rows != got.Rows || want.Cols != got.Cols {
		return 1
	}
	var apart, length float64
	for i := range want.Rows {
		for j, x := range want.Row(i) {
			d := float64(x - got.Row(i)[j])
			apart += d * d
			length += float64(x) * float64(x)
		}
	}
	// A NaN fails this comparison, whereas min would pass it on.
	if share := math.Sqrt(apart / max(length, 1e-30)); share < 1 {
		return share
	}
	return 1
}
