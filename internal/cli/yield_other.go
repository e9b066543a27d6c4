//go:build !unix

package cli

// Yield does nothing on this system.
func Yield() {}
