package ingest

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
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
	// Address names the feed by its host and a hash, since the rest of its address may hold a secret.
	Address string `json:"address"`
	// Title is what the feed calls itself, or else what a list of feeds calls it.
	Title string `json:"title,omitempty"`
	// Followed says that the feed is an input of a run that is going on, or of the last run.
	Followed bool `json:"followed"`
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
	// Sent counts the new and the changed items that have been sent on from the feed.
	Sent int `json:"sent"`
	// Rejected counts the items that could not be sent on, such as those over the size limit.
	Rejected int `json:"rejected"`
	// NextPoll is when the feed is next due, if it is being followed.
	NextPoll time.Time `json:"next_poll,omitzero"`
}

// stateFormat is the version of the files that hold a state.
const stateFormat = 2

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

// The state of feeds tells what the user reads, so only the user may see it.
const (
	privateFolder = 0o700
	privateFile   = 0o600
)

// stateName names a feed's file by a hash, since the address may hold a secret.
func (f *feed) stateName() string {
	return fmt.Sprintf("%.12x.json", sha256.Sum256([]byte(f.url.String())))
}

// load restores a feed's state. If the file is damaged the feed starts afresh, but a file in a newer
// format is an error.
func (f *feed) load(dir string) error {
	if dir == "" {
		return nil
	}
	saved, err := readState(filepath.Join(dir, f.stateName()))
	switch {
	case err == nil:
		saved.Address = f.Address
		saved.Title = cmp.Or(saved.Title, f.Title)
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
	if s.Version < stateFormat {
		s.upgrade()
	}
	return s, nil
}

func (f *feed) save(dir string) error {
	if dir == "" {
		return nil
	}
	return f.write(filepath.Join(dir, f.stateName()))
}

// write stores a state in a folder that exists.
func (s state) write(path string) error {
	s.Version = stateFormat
	encoded, err := json.Marshal(s)
	if err != nil {
		return err
	}
	if err := sys.WriteBytes(path, encoded); err != nil {
		return err
	}
	return os.Chmod(path, privateFile)
}

// stateNames returns the names of the files of state in a folder, which need not exist.
func stateNames(dir string) ([]string, error) {
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, file := range files {
		if strings.HasSuffix(file.Name(), ".json") {
			names = append(names, file.Name())
		}
	}
	return names, err
}

// Statuses returns the status of each feed in a folder of state, in order of address. It changes nothing.
// If some files cannot be read, it returns their errors together with the other statuses.
func Statuses(dir string) ([]Status, error) {
	names, listErr := stateNames(dir)
	isFollowed, rosterErr := readRosters(dir)
	failures := []error{listErr, rosterErr}
	var statuses []Status
	for _, name := range names {
		s, err := readState(filepath.Join(dir, name))
		if err != nil {
			failures = append(failures, err)
			continue
		}
		s.Followed = isFollowed(name)
		if !s.Followed {
			s.NextPoll = time.Time{}
		}
		statuses = append(statuses, s.Status)
	}
	slices.SortStableFunc(statuses, func(a, b Status) int { return cmp.Compare(a.Address, b.Address) })
	return statuses, errors.Join(failures...)
}
