package train

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ensue/internal/nn"
)

// The learning rate climbs from zero for the first warmUp of a run, and falls to zero in its last coolDown.
const (
	warmUp   = 0.04
	coolDown = 0.75
)

// learningRate returns the rate for one step of a run.
func learningRate(highest float64, step, steps int) float32 {
	done := (float64(step) + 0.5) / float64(steps)
	return float32(highest * min(done/warmUp, 1, (1-done)/coolDown))
}

// A recentMean is a mean in which each value weighs a little less than the next.
type recentMean struct{ sum, weight float64 }

// add takes in a value, and returns the new mean.
func (m *recentMean) add(value float64) float64 {
	const decay = 0.98
	m.sum = decay*m.sum + value
	m.weight = decay*m.weight + 1
	return m.sum / m.weight
}

// A lossFunc returns the losses of one shard of one step. The shards of a step may be run at the same time.
type lossFunc func(g *nn.Graph, step, shard int) []nn.Value

// fit trains params for some steps, or for the steps that are left after the checkpoint.
// When ctx ends, it finishes the current step and writes the checkpoint.
func fit(ctx context.Context, o Options, params *nn.Params, steps int, losses lossFunc) error {
	if steps <= 0 {
		return errors.New("there is too little to train on; give more text or more epochs")
	}
	state := newCheckpoint(o, params, steps)
	if err := state.resume(o.Checkpoint, params); err != nil {
		return fmt.Errorf("resume from %s: %w; remove it to start again", o.Checkpoint, err)
	}
	var recent recentMean
	savedAt := time.Now()
	for step := state.Adam.Steps; step < steps; step++ {
		loss, err := state.Adam.Step(learningRate(o.Rate, step, steps), func(g *nn.Graph, shard int) []nn.Value {
			return losses(g, step, shard)
		})
		if err != nil {
			return err
		}
		if o.Progress != nil {
			o.Progress(step+1, steps, recent.add(float64(loss)))
		}
		interrupted := ctx.Err()
		due := interrupted != nil || step == steps-1 || time.Since(savedAt) > checkpointEvery
		if due && o.Checkpoint != "" {
			if err := state.save(o.Checkpoint, params); err != nil {
				return err
			}
			savedAt = time.Now()
		}
		if interrupted != nil {
			return interrupted
		}
	}
	return nil
}
