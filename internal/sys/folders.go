package sys

import (
	"os"
	"sync"
)

// PrivateFolder is the mode of a folder that only its owner can enter.
const PrivateFolder = 0o700

// MakeFolder makes a private folder, and any that are missing above it. A folder that exists is left as it is.
func MakeFolder(path string) error { return os.MkdirAll(path, PrivateFolder) }

// A Scratch is a private temporary folder that is made only if it is needed. Its zero value is ready for use.
type Scratch struct {
	mu  sync.Mutex
	dir string
}

// Folder returns the path of the folder, and makes the folder at the first call.
func (s *Scratch) Folder() (dir string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dir == "" {
		s.dir, err = os.MkdirTemp("", "ensue-")
	}
	return s.dir, err
}

// Remove removes the folder with all that it holds, as far as it can.
func (s *Scratch) Remove() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dir != "" {
		_ = os.RemoveAll(s.dir)
		s.dir = ""
	}
}
