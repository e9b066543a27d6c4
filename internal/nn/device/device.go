// Package device chooses where networks run, and batches their work for a GPU.
//
// A GPU is used only after every layer, and then each network, has given the
// processor's results on it. Whatever a GPU fails to do is done again on the
// processor, so a caller never sees a GPU's failure once it has a Queue.
package device

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"sync"

	"ensue/internal/nn/cuda"
)

// These name the devices. An empty name is Auto.
const (
	Auto = "auto"
	CPU  = "cpu"
	CUDA = "cuda"
)

// Valid returns an error if no device has that name.
func Valid(name string) error {
	switch name {
	case "", Auto, CPU, CUDA:
		return nil
	}
	return fmt.Errorf("there is no device %q; choose auto, cpu or cuda", name)
}

// Ready returns an error if a device cannot be used. It starts and checks a GPU
// the first time that a GPU is asked for.
func Ready(name string) error {
	_, err := open(name)
	return err
}

// Callers returns how many goroutines it takes to keep a device busy. A GPU takes
// more than the cores, since most of its callers are waiting for a batch.
func Callers(name string) int {
	if gpu, _ := open(name); gpu != nil {
		return 4 * runtime.GOMAXPROCS(0)
	}
	return runtime.GOMAXPROCS(0)
}

// open returns the GPU's pool if the named device comes to a GPU, and nil if it comes to the processor.
func open(name string) (*pool, error) {
	switch name {
	case "", Auto:
		return choose(), nil
	case CUDA:
		gpu, err := checked()
		if err != nil {
			return nil, unusable(err)
		}
		return gpu, nil
	}
	return nil, Valid(name)
}

func unusable(err error) error {
	return fmt.Errorf("the device cuda cannot be used: %w. The device cpu needs no GPU", err)
}

// started starts the GPU. The process has one pool, so that all its stages share the GPU's memory.
var started = sync.OnceValues(func() (*pool, error) {
	gpu, err := cuda.Open()
	if err != nil {
		return nil, err
	}
	p := newPool(runtime.GOMAXPROCS(0), func() (lane, error) { return gpu.NewStream() })
	for _, c := range append([]cuda.Card{gpu.Card}, gpu.Others...) {
		p.cards = append(p.cards, c.String())
	}
	return p, nil
})

// checked is started, and then the check of every layer against the processor.
var checked = sync.OnceValues(func() (*pool, error) {
	gpu, err := started()
	if err != nil {
		return nil, err
	}
	for _, p := range Layers() {
		if err := gpu.verify(p); err != nil {
			return nil, err
		}
	}
	return gpu, nil
})

// choose returns the GPU if it passes its checks, or else nil, and logs the choice once.
var choose = sync.OnceValue(func() *pool {
	gpu, err := checked()
	switch {
	case err == nil:
		slog.Info("the models run on a GPU", "device", CUDA, "card", gpu.cards[0])
	case errors.Is(err, cuda.ErrNoDriver):
		slog.Info("the models run on the processor", "device", CPU, "reason", cuda.ErrNoDriver.Error())
	default:
		slog.Warn("the models run on the processor", "device", CPU, "reason", err.Error())
	}
	return gpu
})

// Cards starts a GPU without checking it. It describes the GPU in use, and then the machine's other cards.
func Cards() ([]string, error) {
	gpu, err := started()
	if err != nil {
		return nil, err
	}
	return gpu.cards, nil
}

// Fallbacks counts the calls that were meant for the GPU and that the processor did.
func Fallbacks() int {
	gpu, err := started()
	if err != nil {
		return 0
	}
	return int(gpu.fallbacks.Load())
}
