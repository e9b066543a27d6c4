//go:build !unix

package sys

// Yield does nothing on this system.
func Yield() {}
