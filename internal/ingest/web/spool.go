package web

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// inMemory is the size from which a body is kept in a file. It is small, since all the feeds
// may be sending endless bodies at the same time.
const inMemory = 64 << 10

// spool reads a body to its end, into a temporary file if it is long.
func spool(body io.Reader) (io.ReadCloser, error) {
	head, err := io.ReadAll(io.LimitReader(body, inMemory))
	if err != nil {
		return nil, err
	}
	if len(head) < inMemory {
		return io.NopCloser(bytes.NewReader(head)), nil
	}
	f, err := os.CreateTemp("", "ensue-")
	if err != nil {
		return nil, err
	}
	if err := fillTemporary(f, io.MultiReader(bytes.NewReader(head), body)); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// fillTemporary copies a body into a new file, and leaves the file ready to be read from its start.
func fillTemporary(f *os.File, body io.Reader) error {
	// An open file outlives its name, so even a kill leaves nothing behind.
	if err := os.Remove(f.Name()); err != nil {
		return err
	}
	size, err := io.Copy(f, io.LimitReader(body, mostBytes+1))
	if size > mostBytes {
		return errTooLarge
	}
	if err != nil {
		return err
	}
	_, err = f.Seek(0, io.SeekStart)
	return err
}
