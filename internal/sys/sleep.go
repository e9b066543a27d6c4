package sys

import (
	"context"
	"time"
)

// Sleep waits for a duration. If ctx ends first, Sleep returns its error at once.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
