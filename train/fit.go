package train

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"ensue/internal/nn"
	"ensue/internal/sys"
)

const (
	checkpointVersion = 1
	checkpointEvery   = 5 * time.Minute
)

type checkpoint struct {
	Version int `msgpack:"version"`
	// Run describes the options and data.
	Run     string      `msgpack:"run"`
	Adam    *nn.Adam    `msgpack:"adam"`
	Tensors []nn.Tensor `msgpack:"tensors"`
}

// fit takes the given number of steps. The rate climbs, and then falls to zero.
func fit(ctx context.Context, o Options, params *nn.Params, steps int, losses func(g *nn.Graph, step, shard int) []nn.Value) error {
	if steps <= 0 {
		return errors.New("there is too little to train on; give more text or more epochs")
	}
	size := 0
	for _, p := range params.All {
		size += len(p.Data)
	}
	state := checkpoint{
		Version: checkpointVersion, Adam: nn.NewAdam(params, o.Seed),
		Run: fmt.Sprintf("%d parameters, %d steps, rate %g, seed %d", size, steps, o.Rate, o.Seed),
	}
	if err := state.resume(o.Checkpoint, params); err != nil {
		return fmt.Errorf("resume from %s: %w; remove it to start again", o.Checkpoint, err)
	}
	var recent, weight float64
	saved := time.Now()
	for step := state.Adam.Steps; step < steps; step++ {
		done := (float64(step) + 0.5) / float64(steps)
		rate := o.Rate * min(done/0.04, 1, (1-done)/0.75)
		loss, err := state.Adam.Step(float32(rate), func(g *nn.Graph, shard int) []nn.Value { return losses(g, step, shard) })
		if err != nil {
			return err
		}
		recent, weight = 0.98*recent+float64(loss), 0.98*weight+1
		if o.Progress != nil {
			o.Progress(step+1, steps, recent/weight)
		}
		stop := ctx.Err()
		if o.Checkpoint != "" && (stop != nil || step == steps-1 || time.Since(saved) > checkpointEvery) {
			state.Tensors = params.Export()
			if err := sys.WriteFile(o.Checkpoint, func(w io.Writer) error { return msgpack.NewEncoder(w).Encode(state) }); err != nil {
				return err
			}
			saved = time.Now()
		}
		if stop != nil {
			return stop
		}
	}
	return nil
}

func (c *checkpoint) resume(path string, params *nn.Params) error {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer f.Close()
	run := c.Run
	err = msgpack.NewDecoder(bufio.NewReader(f)).Decode(c)
	switch {
	case c.Version > checkpointVersion:
		return fmt.Errorf("it has format %d, from a newer ensue", c.Version)
	case err != nil:
		return err
	case c.Run != run:
		return fmt.Errorf("it is of a run with %s, and this one has %s", c.Run, run)
	}
	return params.Import(c.Tensors)
}
