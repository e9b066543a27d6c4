package sys

import (
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// InParallel calls work with each index below n, on every core, and returns the first error of those calls.
// A panic becomes an error, since the caller could not recover from it.
func InParallel(n int, work func(i int) error) error {
	var group errgroup.Group
	workers := min(n, runtime.GOMAXPROCS(0))
	for first := range workers {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("panic: %v", cause)
				}
			}()
			for i := first; i < n && err == nil; i += workers {
				err = work(i)
			}
			return err
		})
	}
	return group.Wait()
}
