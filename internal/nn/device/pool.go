package device

import (
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"

	"ensue/internal/nn"
	"ensue/internal/nn/cuda"
)

// A lane is a stream of a GPU, with memory of its own.
type lane interface {
	nn.Device
	Close()
}

// A pool lends out lanes. A batch's decoding runs on its goroutine between the
// GPU's passes, so there are as many lanes as cores.
type pool struct {
	cards     []string
	cores     int
	newLane   func() (lane, error)
	fallbacks atomic.Int64

	mu       sync.Mutex
	returned sync.Cond
	// idle is a stack, so that a light load keeps to one lane's memory and graphs.
	idle []lane
	busy int
	size size
	// clean counts the batches since the size last changed.
	clean int
	// fault is why the GPU was given up.
	fault error
}

// A size is the number of times that the batch has been halved for want of memory.
type size int

// FullBatch is the rows of a batch on a GPU with memory enough.
const FullBatch = 4096

const (
	smallest size = 6
	// A neighbour on the GPU may have freed its memory after so many batches.
	regrowAfter = 1000
)

func (s size) rows() int { return FullBatch >> s }

// lanes falls too once batches are small, since a lane's own memory then counts for more.
func (s size) lanes(cores int) int {
	if s == smallest {
		return 1
	}
	return max(1, cores>>max(s-2, 0))
}

func newPool(cores int, newLane func() (lane, error)) *pool {
	p := &pool{cores: cores, newLane: newLane}
	p.returned.L = &p.mu
	return p
}

// rows returns the size of a batch, or zero if the GPU has been given up.
func (p *pool) rows() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.fault != nil {
		return 0
	}
	return p.size.rows()
}

// run calls f with a graph on a lane, and again with a smaller batch for as
// long as memory runs out. It returns what f or the GPU last panicked with.
func (p *pool) run(f func(*nn.Graph)) error {
	for {
		l, size, err := p.take()
		if err != nil {
			return err
		}
		if l, err = p.attempt(l, size, f); !p.give(l, size, err) {
			return err
		}
	}
}

// take waits for a turn. The lane is nil if a new one is to be made.
func (p *pool) take() (l lane, _ size, _ error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.fault == nil && p.busy >= p.size.lanes(p.cores) {
		p.returned.Wait()
	}
	if p.fault != nil {
		return nil, 0, p.fault
	}
	if n := len(p.idle); n > 0 {
		l, p.idle = p.idle[n-1], p.idle[:n-1]
	}
	p.busy++
	return l, p.size, nil
}

func (p *pool) attempt(l lane, s size, f func(*nn.Graph)) (used lane, err error) {
	if l == nil {
		if l, err = p.newLane(); err != nil {
			return nil, err
		}
	}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case error:
			err = failure
		default:
			err = fmt.Errorf("panic: %v", failure)
		}
		used = l
	}()
	l.Reset()
	f(nn.On(l, s.rows()))
	return l, nil
}

// give ends a turn that was taken at some size, and reports whether to try again.
func (p *pool) give(l lane, was size, err error) (again bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.returned.Broadcast()
	if p.busy--; l != nil {
		p.idle = append(p.idle, l)
	}
	failure, failed := errors.AsType[*cuda.Error](err)
	switch {
	case !failed:
		if p.clean++; p.clean == regrowAfter && p.size > 0 {
			p.size, p.clean = p.size-1, 0
		}
	case failure.OutOfMemory:
		// Lanes that ran out together halve the batch once.
		if p.clean = 0; was == p.size && was < smallest {
			p.size++
			slog.Warn("the GPU is short of memory, so batches shrink", "rows", p.size.rows(), "streams", p.size.lanes(p.cores))
		}
	case p.fault == nil:
		// After most faults, the driver refuses everything until the process ends.
		p.fault = err
		slog.Error("the GPU failed, so the processor does its work until ensue is restarted", "reason", err.Error())
	}
	// A lane keeps the memory of its largest batch.
	if failed || was < p.size || p.fault != nil {
		for _, l := range p.idle {
			l.Close()
		}
		p.idle = nil
	}
	return failed && failure.OutOfMemory && was < smallest
}
