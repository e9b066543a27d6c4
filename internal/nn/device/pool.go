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
	// cards describes the GPU in use, and then the other cards.
	cards   []string
	cores   int
	newLane func() (lane, error)
	// fallbacks counts the calls that the processor had to do.
	fallbacks atomic.Int64

	// mu guards the fields below, and returned is signalled whenever a turn ends.
	mu       sync.Mutex
	returned sync.Cond
	// idle is a stack, so that a light load keeps to one lane's memory and graphs.
	idle []lane
	// busy counts the turns that have been taken and not ended.
	busy int
	size size
	// clean counts the batches since the size last changed or memory last ran out.
	clean int
	// fault is why the GPU was given up.
	fault error
}

// A size is the number of times that the batch has been halved for want of memory.
type size int

// FullBatch is the number of rows in a batch on a GPU that has enough memory.
const FullBatch = 4096

const (
	// smallest is the size at which a batch stops shrinking.
	smallest size = 6
	// regrowAfter is how many batches must succeed before the size is doubled again.
	// By then another process on the GPU may have freed its memory.
	regrowAfter = 1000
)

func (s size) rows() int { return FullBatch >> s }

// lanes returns how many lanes may be busy at once. The number falls too once
// batches are small, since a lane's own memory then counts for more.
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
		l, err = p.attempt(l, size, f)
		if again := p.give(l, size, err); !again {
			return err
		}
	}
}

// take waits for a turn. The lane is nil if a new one is to be made.
func (p *pool) take() (lane, size, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.fault == nil && p.busy >= p.size.lanes(p.cores) {
		p.returned.Wait()
	}
	if p.fault != nil {
		return nil, 0, p.fault
	}
	var l lane
	if n := len(p.idle); n > 0 {
		l = p.idle[n-1]
		p.idle = p.idle[:n-1]
	}
	p.busy++
	return l, p.size, nil
}

// attempt runs f once on l, or on a new lane if l is nil. It returns the lane that it used, even if f panicked.
func (p *pool) attempt(l lane, s size, f func(*nn.Graph)) (used lane, err error) {
	if l == nil {
		l, err = p.newLane()
		if err != nil {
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
	p.busy--
	if l != nil {
		p.idle = append(p.idle, l)
	}
	failure, failed := errors.AsType[*cuda.Error](err)
	switch {
	case !failed:
		p.countClean()
	case failure.OutOfMemory:
		p.shrink(was)
	case p.fault == nil:
		// After most faults, the driver refuses everything until the process ends.
		p.fault = err
		slog.Error("the GPU failed, so the processor does its work until ensue is restarted", "reason", err.Error())
	}
	// A lane keeps the memory of its largest batch, so only closing it gives that memory back.
	shrunk := was < p.size
	if failed || shrunk || p.fault != nil {
		for _, l := range p.idle {
			l.Close()
		}
		p.idle = nil
	}
	return failed && failure.OutOfMemory && was < smallest
}

// countClean counts a batch in which the GPU did not fail, and doubles the batch after enough of them.
func (p *pool) countClean() {
	p.clean++
	if p.clean == regrowAfter && p.size > 0 {
		p.size--
		p.clean = 0
	}
}

// shrink halves the batch, after a batch of the size was has run out of memory.
func (p *pool) shrink(was size) {
	p.clean = 0
	// Lanes that ran out together halve the batch only once.
	if was != p.size || was == smallest {
		return
	}
	p.size++
	slog.Warn("the GPU is short of memory, so batches shrink", "rows", p.size.rows(), "streams", p.size.lanes(p.cores))
}
