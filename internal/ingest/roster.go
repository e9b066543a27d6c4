package ingest

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const (
	// rostersFolder is inside the folder of state. It has a list and a lock for each run.
	rostersFolder = "runs"
	listSuffix    = ".list"
	lockSuffix    = ".lock"
)

// A roster is the list of the feeds of one run, by the names of their files of state.
//
// A run holds the lock of its roster for as long as it lives, and starts by removing the rosters that are
// not locked. So the rosters are always those of the runs that are going on, and of the last run.
type roster struct {
	// dir is the folder of state. If it is empty, nothing is kept.
	dir string
	// The lock and the list are nil until the first feed is added.
	lock *flock.Flock
	list *os.File
}

func (r *roster) add(f *feed) error {
	if r.dir == "" {
		return nil
	}
	if r.list == nil {
		if err := r.create(); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintln(r.list, f.stateName())
	return err
}

func (r *roster) create() error {
	path := filepath.Join(r.dir, rostersFolder, rand.Text())
	if err := os.MkdirAll(filepath.Dir(path), privateFolder); err != nil {
		return err
	}
	// The lock comes first, so that no other run finds the list without it.
	r.lock = flock.New(path + lockSuffix)
	if err := r.lock.Lock(); err != nil {
		return err
	}
	var err error
	r.list, err = os.OpenFile(path+listSuffix, os.O_WRONLY|os.O_CREATE, privateFile)
	return err
}

// close gives up the lock. The list stays until the next run starts.
func (r *roster) close() {
	if r.list != nil {
		_ = r.list.Close()
	}
	if r.lock != nil {
		_ = r.lock.Close()
	}
}

// rosterPaths returns the path of each roster in a folder of state, without a suffix.
func rosterPaths(dir string) ([]string, error) {
	files, err := os.ReadDir(filepath.Join(dir, rostersFolder))
	var paths []string
	for _, file := range files {
		if name, isList := strings.CutSuffix(file.Name(), listSuffix); isList {
			paths = append(paths, filepath.Join(dir, rostersFolder, name))
		}
	}
	return paths, err
}

// readRosters returns a test of whether any roster has a feed. In a folder that no run with a roster
// has used, every feed passes.
func readRosters(dir string) (isFollowed func(stateName string) bool, err error) {
	paths, err := rosterPaths(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return func(string) bool { return true }, nil
	}
	listed := map[string]bool{}
	for _, path := range paths {
		list, failure := os.ReadFile(path + listSuffix)
		// A run that starts may just have removed the list.
		if !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
		for name := range strings.FieldsSeq(string(list)) {
			listed[name] = true
		}
	}
	return func(name string) bool { return listed[name] }, err
}

// ForgetEndedRuns marks the feeds of the runs that have ended as not followed. Run does so itself,
// so this is for a run that has no input. The folder of state need not exist.
func ForgetEndedRuns(dir string) error {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	paths, err := rosterPaths(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return upgradeFolder(dir)
	}
	for _, path := range paths {
		err = errors.Join(err, removeIfEnded(path))
	}
	return err
}

func removeIfEnded(path string) error {
	lock := flock.New(path + lockSuffix)
	ended, err := lock.TryLock()
	if err != nil || !ended {
		return err
	}
	// Unlike Remove, RemoveAll does not mind if another run that starts was quicker.
	return errors.Join(os.RemoveAll(path+listSuffix), lock.Close(), os.RemoveAll(path+lockSuffix))
}
