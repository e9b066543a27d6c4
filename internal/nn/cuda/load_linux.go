//go:build (amd64 || arm64) && !nocuda

package cuda

import (
	"runtime"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// load opens a library, and returns what sets a Go function to one of its symbols.
func load(name string) (func(function any, symbol string) error, error) {
	// The reason for a failure is kept by its thread, and is fetched in a second call.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	library, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
	return func(function any, symbol string) error {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		at, err := purego.Dlsym(library, symbol)
		if err == nil {
			purego.RegisterFunc(function, at)
		}
		return err
	}, err
}

func goString(text *byte) string { return unix.BytePtrToString(text) }
