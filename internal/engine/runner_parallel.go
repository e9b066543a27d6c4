package engine

import (
	"context"

	"golang.org/x/sync/errgroup"

	"ensue/internal/log"
)

// startParallel gives each claimed partition a reader and a writer of its own. The reader starts a job
// whenever a worker's slot is free, so jobs finish in any order, and the queue keeps the partition's order.
func (r *runner) startParallel(group *errgroup.Group, session, abort context.Context, s log.Session) {
	for partition, offset := range s.Claims {
		queue := make(chan *job, 2*cap(r.slots))
		group.Go(func() error { return r.write(session, abort, s, queue) })
		group.Go(func() error {
			defer close(queue)
			return r.read(session, partition, offset, func(j *job) bool {
				if !put(session, r.slots, struct{}{}) {
					return false
				}
				go func() {
					defer func() { <-r.slots }()
					r.process(abort, j)
				}()
				return put(session, queue, j)
			})
		})
	}
}

// put sends a value on a channel, and reports whether it did so before ctx ended.
func put[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}
