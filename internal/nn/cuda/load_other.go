//go:build !linux || !(amd64 || arm64) || nocuda

package cuda

import "errors"

func load(string) (registerFunc, error) {
	return nil, errors.New("this build cannot load one; it must be for 64-bit Linux, without the tag nocuda")
}

func goString(*byte) string { return "" }
