//go:build !windows

package store

import (
	"errors"
	"strings"
	"syscall"
)

// isLocked reports whether pebble failed to open a folder because the folder is already open.
func isLocked(err error) bool {
	byAnotherProcess := errors.Is(err, syscall.EAGAIN)
	// Pebble has no error value for this case, only a message.
	byThisProcess := strings.Contains(err.Error(), "lock held by current process")
	return byAnotherProcess || byThisProcess
}

func isDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}
