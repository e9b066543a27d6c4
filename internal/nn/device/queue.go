package device

import (
	"log/slog"
	"sync"
	"time"

	"ensue/internal/nn"
)

// A Network works on items of type T, and leaves its results in them.
type Network[T any] struct {
	Probe
	// Run must keep to the graph's batch, and be able to start again after a panic.
	Run func(g *nn.Graph, items ...T)
	// Cost is an item's share of a batch.
	Cost func(T) int
}

// A Queue runs a network for many goroutines. On a GPU their items are batched together.
type Queue[T any] struct {
	network Network[T]
	graphs  nn.Graphs
	// gpu is nil on the processor.
	gpu *pool

	mu sync.Mutex
	// open is the batch that is taking in items, or nil.
	open *batch[T]
}

// A batch is run by the goroutine that opened it. It takes in more items until
// it is full or has a lane, so batches grow with the load.
type batch[T any] struct {
	items []T
	cost  int
	// sealed is closed when the batch stops growing, and done when err has been set.
	sealed, done chan struct{}
	err          error
}

// mostWait is how long a batch waits for more items while a lane is free.
const mostWait = time.Millisecond

// NewQueue returns a queue on a device, once the network has given the processor's results there.
func NewQueue[T any](device string, n Network[T]) (*Queue[T], error) {
	gpu, err := open(device)
	if err != nil {
		return nil, err
	}
	q := &Queue[T]{network: n}
	if gpu == nil {
		return q, nil
	}
	err = gpu.verify(n.Probe)
	switch {
	case err == nil:
		q.gpu = gpu
	case device == CUDA:
		return nil, unusable(err)
	default:
		slog.Warn("a model runs on the processor", "reason", err.Error())
	}
	return q, nil
}

// Do runs the network on some items.
func (q *Queue[T]) Do(items ...T) {
	if len(items) == 0 {
		return
	}
	if q.gpu != nil {
		if q.offload(items) {
			return
		}
		q.gpu.fallbacks.Add(1)
	}
	// If an item made its batch panic, it now panics in its own caller alone.
	q.graphs.With(func(g *nn.Graph) { q.network.Run(g, items...) })
}

// offload runs items in a batch on the GPU, and reports whether that succeeded.
func (q *Queue[T]) offload(items []T) bool {
	limit := q.gpu.rows()
	if limit == 0 {
		return false
	}
	b, opened := q.join(items, limit)
	if opened {
		select {
		case <-b.sealed:
		case <-time.After(mostWait):
		}
		b.err = q.gpu.run(func(g *nn.Graph) { q.network.Run(g, q.seal(b)...) })
		// If no lane could be had, the batch is still open.
		q.seal(b)
		close(b.done)
	}
	<-b.done
	return b.err == nil
}

// join adds items to the open batch, or opens a batch if they do not fit. A caller that opened a batch must run it.
func (q *Queue[T]) join(items []T, limit int) (b *batch[T], opened bool) {
	cost := 0
	for _, item := range items {
		cost += q.network.Cost(item)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open != nil && q.open.cost+cost > limit {
		q.sealOpen()
	}
	opened = q.open == nil
	if opened {
		q.open = &batch[T]{sealed: make(chan struct{}), done: make(chan struct{})}
	}
	b = q.open
	b.items = append(b.items, items...)
	b.cost += cost
	if b.cost >= limit {
		q.sealOpen()
	}
	return b, opened
}

// sealOpen stops the open batch from growing. The caller holds q.mu.
func (q *Queue[T]) sealOpen() {
	close(q.open.sealed)
	q.open = nil
}

// seal stops a batch from growing, and returns its items.
func (q *Queue[T]) seal(b *batch[T]) []T {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open == b {
		q.sealOpen()
	}
	return b.items
}
