//go:build (amd64 || arm64) && !nocuda

package cuda

import (
	"runtime"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// load opens a library, and returns the function that binds its symbols.
func load(name string) (registerFunc, error) {
	// The C library keeps the reason for a failure for each thread, and purego fetches
	// it in a second call. So the goroutine must not change threads between the two.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	library, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil, err
	}
	register := func(function any, symbol string) error {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		at, err := purego.Dlsym(library, symbol)
		if err != nil {
			return err
		}
		purego.RegisterFunc(function, at)
		return nil
	}
	return register, nil
}

func goString(text *byte) string { return unix.BytePtrToString(text) }
