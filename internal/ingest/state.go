package ingest

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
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

	"ensue/internal/ingest/input"
	"ensue/internal/sys"
	"ensue/schemas"
)

// A Status says how an address has fared.
type Status struct {
	// Address has no password or key.
	Address     string    `json:"address"`
	LastSuccess time.Time `json:"last_success,omitzero"`
	LastFailure time.Time `json:"last_failure,omitzero"`
	LastError   string    `json:"last_error,omitempty"`
	// Failures counts those since the last success.
	Failures int `json:"failures"`
	// Items counts those that it last had, and Sent all that were ever handed on.
	Items    int       `json:"items"`
	Sent     int       `json:"sent"`
	NextPoll time.Time `json:"next_poll,omitzero"`
}

const stateFormat = 1

// A state is a file of its own, so that it can be read while a run holds the databases.
type state struct {
	Version int `json:"version"`
	Status
	RetryAfter time.Time `json:"retry_after,omitzero"`
	ETag       string    `json:"etag,omitempty"`
	Modified   string    `json:"modified,omitempty"`
	Seen       memory    `json:"seen,omitempty"`
}

func (f *feed) path(dir string) string {
	return filepath.Join(dir, fmt.Sprintf("%.12x.json", sha256.Sum256([]byte(f.url.String()))))
}

func (f *feed) load(dir string) error {
	if dir == "" {
		return nil
	}
	old, err := readState(f.path(dir))
	switch {
	case err == nil:
		f.state = old
	case errors.Is(err, schemas.ErrNewer):
		return err
	case !errors.Is(err, fs.ErrNotExist):
		slog.Warn("starting a feed afresh", "feed", f.Address, "error", err)
	}
	return nil
}

func readState(path string) (s state, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return s, err
	}
	if err = json.Unmarshal(data, &s); s.Version > stateFormat {
		err = fmt.Errorf("it has format %d and this ensue reads up to %d; %w", s.Version, stateFormat, schemas.ErrNewer)
	}
	if err != nil {
		return s, fmt.Errorf("read %s: %w", path, err)
	}
	return s, nil
}

func (f *feed) save(dir string) error {
	if f.Version = stateFormat; dir == "" {
		return nil
	} else if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return sys.WriteFile(f.path(dir), func(w io.Writer) error { return json.NewEncoder(w).Encode(f.state) })
}

// Statuses returns those in a folder of state, by address.
func Statuses(dir string) (all []Status, err error) {
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, file := range files {
		if strings.HasSuffix(file.Name(), ".json") {
			s, bad := readState(filepath.Join(dir, file.Name()))
			if err = errors.Join(err, bad); bad == nil {
				all = append(all, s.Status)
			}
		}
	}
	slices.SortFunc(all, func(a, b Status) int { return cmp.Compare(a.Address, b.Address) })
	return all, err
}

// A mark is a hash of an item's id, and one of its content.
type mark struct {
	ID  uint64 `json:"id"`
	Sum uint64 `json:"sum"`
}

func markOf(r input.Record) mark {
	hash := func(parts ...any) uint64 {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
		return binary.BigEndian.Uint64(sum[:])
	}
	if d := r.Document; d != nil && r.Item {
		// The id of an item may change when another comes with the same GUID.
		return mark{hash(d.ID), hash(d.URL, d.Title, d.Text)}
	}
	whole, _ := json.Marshal(r.Document)
	if r.Document == nil {
		whole, _ = json.Marshal([]any{r.Place, r.Annotation})
	}
	return mark{hash(whole), hash(whole)}
}

// A memory has the latest version of the items of a feed, the most recently seen first.
type memory []mark

// mostGone is how many items are remembered after they have left their feed, in case they come back.
const mostGone = 500

func (m memory) set() map[uint64]bool {
	sums := make(map[uint64]bool, len(m))
	for _, item := range m {
		sums[item.Sum] = true
	}
	return sums
}

func (m memory) update(now memory) memory {
	present := map[uint64]bool{}
	for _, item := range now {
		present[item.ID] = true
	}
	gone := slices.DeleteFunc(m, func(item mark) bool { return present[item.ID] })
	return slices.Concat(now, gone[:min(len(gone), mostGone)])
}
