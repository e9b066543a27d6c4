package train

import (
	"bufio"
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

// A checkpoint is all that a run needs to go on from where it stopped.
type checkpoint struct {
	Version int `msgpack:"version"`
	// Run describes the options and the data. Only a run with the same description may resume.
	Run     string      `msgpack:"run"`
	Adam    *nn.Adam    `msgpack:"adam"`
	Tensors []nn.Tensor `msgpack:"tensors"`
}

// newCheckpoint returns the state of a run that has taken no step yet.
func newCheckpoint(o Options, params *nn.Params, steps int) *checkpoint {
	size := 0
	for _, p := range params.All {
		size += len(p.Data)
	}
	return &checkpoint{
		Version: checkpointVersion,
		Run:     fmt.Sprintf("%d parameters, %d steps, rate %g, seed %d", size, steps, o.Rate, o.Seed),
		Adam:    nn.NewAdam(params, o.Seed),
	}
}

// save replaces the file at path with the current state of the run.
func (c *checkpoint) save(path string, params *nn.Params) error {
	c.Tensors = params.Export()
	return sys.WriteFile(path, func(w io.Writer) error { return msgpack.NewEncoder(w).Encode(c) })
}

// resume loads the file at path into c and params. If there is no such file, it changes nothing.
func (c *checkpoint) resume(path string, params *nn.Params) error {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer f.Close()
	thisRun := c.Run
	err = msgpack.NewDecoder(bufio.NewReader(f)).Decode(c)
	// The version is checked first, since a newer format may well fail to decode.
	switch {
	case c.Version > checkpointVersion:
		return fmt.Errorf("it has format %d, from a newer ensue", c.Version)
	case err != nil:
		return err
	case c.Run != thisRun:
		return fmt.Errorf("it is of a run with %s, and this one has %s", c.Run, thisRun)
	}
	return params.Import(c.Tensors)
}
