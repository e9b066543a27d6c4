package store

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"strings"
	"sync"
	"syscall"

	"github.com/cockroachdb/pebble/v2"
)

// ErrDamaged is the error of a database with a file that is cut short, missing or garbled.
var ErrDamaged = errors.New("damaged")

const (
	// damagedName is a file whose presence says that the view in its folder must be emptied before it is used.
	damagedName = "DAMAGED"
	lockName    = "LOCK"
)

var (
	// damagedTables has the error to give for each table in which pebble has met damage, by the table's path.
	damagedTables sync.Map
	// nextShadows stands in for the writes that a shadow cannot make to a real folder. It has an entry for each folder
	// whose next shadow must not show what is there: the error of its damage, or nil if it has been discarded.
	nextShadows sync.Map
)

// A damage is an ErrDamaged that names the cure.
type damage struct {
	*database
	cause string
}

func (damage) Is(target error) bool { return target == ErrDamaged }

func (e damage) Error() string {
	switch {
	case e.isLog:
		return fmt.Sprintf("the log in %s is damaged (%s); nothing else holds its documents, so it is left as it is: "+
			"restore the data folder from a backup, or move the data folder aside and send the input again",
			e.dir, e.cause)
	case e.isShadow:
		return fmt.Sprintf("the view in %s is damaged (%s); remove that folder, and it is rebuilt from the log",
			e.dir, e.cause)
	}
	return fmt.Sprintf("the view in %s is damaged (%s); run the command again, and it is rebuilt from the log",
		e.dir, e.cause)
}

// causeOf returns what was found to be wrong with a database, in one line.
func causeOf(err error) string {
	if known, ok := errors.AsType[damage](err); ok {
		return known.cause
	}
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return strings.ReplaceAll(cause, "pebble: ", "")
}

// classify says what a failure to open the database means. Pebble marks only some damage as such, so every
// failure is damage unless it is a lock, a later format or a refusal by the system.
func (d *database) classify(err error) error {
	// Pebble has no error value for a later format of its own, only a message.
	if strings.Contains(err.Error(), "unknown format major version") {
		err = fmt.Errorf("it has a later format than this ensue reads; %w", errNewer)
	}
	code, bySystem := errors.AsType[syscall.Errno](err)
	refused := bySystem && !code.Is(fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
	switch {
	case isLocked(err):
		return fmt.Errorf("%s is %w", d.dir, ErrInUse)
	case isDiskFull(err):
		return writeError(d.dir, err)
	case refused, errors.Is(err, errNewer), errors.Is(err, ErrAbsent), errors.Is(err, errRestless):
		return fmt.Errorf("open %s: %w", d.dir, err)
	}
	return damage{d, causeOf(err)}
}

// reportCorruption is called when a read meets damage. The read then fails with an error for explain.
func (d *database) reportCorruption(info pebble.DataCorruptionInfo) {
	if !d.inUse.Load() {
		return
	}
	err := d.condemn(info.Details)
	if d.isLog {
		// Those who read the log take its errors for passing ones, and would go on trying.
		exit(err)
	}
	damagedTables.Store(info.Path, err)
}

// condemn sees to it that a view is emptied when it is next opened, and returns the error that tells the user so.
func (d *database) condemn(cause error) error {
	err := damage{d, causeOf(cause)}
	switch {
	case d.isLog:
	case d.isShadow:
		nextShadows.Store(d.dir, err)
	default:
		// If the mark cannot be made, the next opener meets the same damage.
		_ = markDamaged(d.dir)
	}
	return err
}

// explain puts a message with the cure in place of pebble's error for damage. It returns other errors as they are.
func explain(err error) error {
	if err == nil {
		return nil
	}
	info := pebble.ExtractDataCorruptionInfo(err)
	if info == nil {
		return err
	}
	if explained, ok := damagedTables.Load(info.Path); ok {
		return explained.(error)
	}
	return err
}

func markDamaged(dir string) error { return writeSmall(FS, FS.PathJoin(dir, damagedName), nil) }

// discard empties a view that this process does not have open.
func (d *database) discard(reason string) error {
	var err error
	if d.isShadow {
		nextShadows.Store(d.dir, nil)
	} else {
		err = d.whileLocked(d.removeFiles)
	}
	if err != nil {
		return d.classify(err)
	}
	slog.Warn("rebuilding a view from the log", "folder", d.dir, "reason", reason)
	return nil
}

// removeFiles empties the real folder. The folder is marked meanwhile, so that a crash leaves no half of a view in use.
func (d *database) removeFiles() error {
	if err := markDamaged(d.dir); err != nil {
		return err
	}
	names, err := FS.List(d.dir)
	if err != nil {
		return err
	}
	for _, name := range names {
		if name == lockName || name == damagedName {
			continue
		}
		if err := FS.RemoveAll(FS.PathJoin(d.dir, name)); err != nil {
			return err
		}
	}
	return FS.Remove(FS.PathJoin(d.dir, damagedName))
}
