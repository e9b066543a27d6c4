// Package atomicfile replaces a file whole or not at all.
package atomicfile

import (
	"bufio"
	"errors"
	"io"
	"os"
)

// Write replaces the file at path with what fill writes.
func Write(path string, fill func(io.Writer) error) error {
	f, err := os.Create(path + ".partial")
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	if err := errors.Join(fill(w), w.Flush(), f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return os.Rename(f.Name(), path)
}
