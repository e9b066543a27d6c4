package store

import (
	"errors"

	"golang.org/x/sys/windows"
)

// isLocked reports whether pebble failed to open a folder because the folder is already open. On Windows pebble locks
// a folder by opening a file in it without sharing, which shuts out this process and other processes alike.
func isLocked(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}

func isDiskFull(err error) bool {
	return errors.Is(err, windows.ERROR_DISK_FULL) ||
		errors.Is(err, windows.ERROR_HANDLE_DISK_FULL) ||
		errors.Is(err, windows.ERROR_DISK_QUOTA_EXCEEDED)
}
