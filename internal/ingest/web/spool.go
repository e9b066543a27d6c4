package web

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

// inMemory is small, since every feed may be sending without end at once.
const inMemory = 64 << 10

var errTooLarge = fmt.Errorf("the response is larger than the size limit of %d MiB; download it, and name the file", mostBytes>>20)

// spool reads a body to its end, into a temporary file if it is long.
func spool(body io.Reader) (io.ReadCloser, error) {
	head, err := io.ReadAll(io.LimitReader(body, inMemory))
	if err != nil || len(head) < inMemory {
		return io.NopCloser(bytes.NewReader(head)), err
	}
	f, err := os.CreateTemp("", "ensue-")
	if err != nil {
		return nil, err
	}
	// An open file outlives its name, so even a kill leaves nothing behind.
	err = os.Remove(f.Name())
	n, unread := io.Copy(f, io.LimitReader(io.MultiReader(bytes.NewReader(head), body), mostBytes+1))
	if n > mostBytes {
		unread = errTooLarge
	}
	_, lost := f.Seek(0, io.SeekStart)
	if err := errors.Join(err, unread, lost); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}
