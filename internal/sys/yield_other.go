//go:build !unix && !windows

package sys

// Yield does nothing on this system.
func Yield() {}
