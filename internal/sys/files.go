// Package sys holds the few calls to the operating system that several packages share:
// replacing a file, looking for one, making a private folder, waiting, using every core, and giving way to
// other processes.
//
// It imports nothing of ensue's, so any package may use it.
package sys

import (
	"bufio"
	"errors"
	"io"
	"os"
)

// WriteFile replaces the file at path with what fill writes. After a crash or an error,
// the path has either the whole of the old file or the whole of the new one.
func WriteFile(path string, fill func(io.Writer) error) error {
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

// WriteBytes is WriteFile for content that is already in memory.
func WriteBytes(path string, content []byte) error {
	return WriteFile(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Exists reports whether a path names a file or a folder.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
