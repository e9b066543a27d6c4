package ingest

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ensue/internal/sys"
	"ensue/schemas"
)

// A Status says how the fetches of a feed have fared.
type Status struct {
	// Address is the feed's address, with any password or key masked.
	Address string `json:"address"`
	// LastSuccess is when a fetch last succeeded.
	LastSuccess time.Time `json:"last_success,omitzero"`
	// LastFailure is when a fetch last failed.
	LastFailure time.Time `json:"last_failure,omitzero"`
	// LastError is the reason for the last failure. A later success does not clear it.
	LastError string `json:"last_error,omitempty"`
	// Failures counts the fetches that have failed since the last success.
	Failures int `json:"failures"`
	// Items is the number of items that the feed had when it was last read.
	Items int `json:"items"`
	// Sent counts all the items that have ever been sent on from the feed.
	Sent int `json:"sent"`
	// NextPoll is when the feed is next due, if it is being followed.
	NextPoll time.Time `json:"next_poll,omitzero"`
}

// stateFormat is the version of the files that hold a state.
const stateFormat = 1

// A state is all that is kept of a feed between runs. Each state is a JSON file of its own,
// so that it can be read while a run holds the databases.
type state struct {
	Version int `json:"version"`
	Status
	// RetryAfter is the time until which the server has asked to be left alone.
	RetryAfter time.Time `json:"retry_after,omitzero"`
	// ETag and Modified are the response's validators. They are empty if the next poll needs the whole feed.
	ETag     string `json:"etag,omitempty"`
	Modified string `json:"modified,omitempty"`
	Seen     memory `json:"seen,omitempty"`
}

// statePath names a feed's file by a hash, since the address may hold a secret.
func (f *feed) statePath(dir string) string {
	return filepath.Join(dir, fmt.Sprintf("%.12x.json", sha256.Sum256([]byte(f.url.String()))))
}

// load restores a feed's state. If the file is damaged the feed starts afresh, but a file in a newer
// format is an error.
func (f *feed) load(dir string) error {
	if dir == "" {
		return nil
	}
	saved, err := readState(f.statePath(dir))
	switch {
	case err == nil:
		f.state = saved
	case errors.Is(err, schemas.ErrNewer):
		return err
	case !errors.Is(err, fs.ErrNotExist):
		slog.Warn("starting a feed afresh", "feed", f.Address, "error", err)
	}
	return nil
}

func readState(path string) (state, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return state{}, err
	}
	var s state
	err = json.Unmarshal(data, &s)
	// A newer format may well fail to decode, and then its version is the better explanation.
	if s.Version > stateFormat {
		err = fmt.Errorf("it has format %d and this ensue reads up to %d; %w", s.Version, stateFormat, schemas.ErrNewer)
	}
	if err != nil {
		return state{}, fmt.Errorf("read %s: %w", path, err)
	}
	return s, nil
}

func (f *feed) save(dir string) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	f.Version = stateFormat
	return sys.WriteFile(f.statePath(dir), func(w io.Writer) error {
		return json.NewEncoder(w).Encode(f.state)
	})
}

// Statuses returns the status of each feed in a folder of state, in order of address.
// If some files cannot be read, it returns their errors together with the other statuses.
func Statuses(dir string) ([]Status, error) {
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	failures := []error{err}
	var statuses []Status
	for _, file := range files {
		if !strings.HasSuffix(file.Name(), ".json") {
			continue
		}
		s, err := readState(filepath.Join(dir, file.Name()))
		if err != nil {
			failures = append(failures, err)
			continue
		}
		statuses = append(statuses, s.Status)
	}
	slices.SortFunc(statuses, func(a, b Status) int { return cmp.Compare(a.Address, b.Address) })
	return statuses, errors.Join(failures...)
}
