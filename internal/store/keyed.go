package store

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/cockroachdb/pebble/v2"
)

// A Change sets one key of a Keyed, or deletes the key if Value is nil.
type Change struct {
	Key   string
	Value []byte
	// Serial tells this change from any other change to the key.
	Serial int64
}

// Keyed is a map whose changes are recorded on a topic, so that another process can rebuild it.
//
// A change passes through three layers, and a read sees the newest layer that has its key:
//
//	staged   The work in hand has made it. Discard drops it if that work fails.
//	pending  The work has succeeded, and the change is on its way to the topic.
//	stored   Apply has read it back from the topic, and the database has it.
//
// Only Apply writes the database. So the database never holds what the topic lacks, and a crash cannot
// leave this copy ahead of the copy that another process would rebuild.
//
// Apply may be called beside the other methods, which are for one goroutine.
type Keyed struct {
	// db is nil if the map lives only in memory. Its keys are placeKey, and valuePrefix before each key of the map.
	db     *pebble.DB
	staged []Change
	// newest has the index in staged of the last change to each key.
	newest map[string]int
	serial int64

	mu      sync.Mutex
	pending map[string]Change
}

const (
	keyedFormat = 1
	placeKey    = "place"
	valuePrefix = "v/"
)

// NewKeyed returns an empty map that lives only in memory.
func NewKeyed() *Keyed {
	// A random start keeps the serials apart from those of earlier processes.
	return &Keyed{newest: map[string]int{}, pending: map[string]Change{}, serial: rand.Int64N(1 << 62)}
}

// Attach opens or makes the map's database in a folder, and returns the last place that Apply stored there.
func (k *Keyed) Attach(dir string) (place []byte, err error) {
	k.db, err = FirstFree(dir, func(dir string) (*pebble.DB, error) { return Open(dir, keyedFormat, false) })
	if err != nil {
		return nil, err
	}
	return Get(k.db, []byte(placeKey))
}

// Attached reports whether the map has a database.
func (k *Keyed) Attached() bool { return k.db != nil }

// Close closes the database, if there is one.
func (k *Keyed) Close() error {
	if k.db == nil {
		return nil
	}
	return k.db.Close()
}

// Get returns the value of a key, or nil.
func (k *Keyed) Get(key string) ([]byte, error) {
	if i, ok := k.newest[key]; ok {
		return k.staged[i].Value, nil
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if change, ok := k.pending[key]; ok || k.db == nil {
		return change.Value, nil
	}
	return Get(k.db, []byte(valuePrefix+key))
}

// Keys returns the keys that start with a prefix, in order.
func (k *Keyed) Keys(prefix string) ([]string, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	present := map[string]bool{}
	if k.db != nil {
		r := NewReader(k.db)
		r.Each(Within(valuePrefix+prefix), func(key, _ []byte) bool {
			present[string(key[len(valuePrefix):])] = true
			return true
		})
		if err := r.Err(); err != nil {
			return nil, err
		}
	}
	for _, change := range slices.Concat(slices.Collect(maps.Values(k.pending)), k.staged) {
		if change.Value != nil && strings.HasPrefix(change.Key, prefix) {
			present[change.Key] = true
		} else {
			delete(present, change.Key)
		}
	}
	return slices.Sorted(maps.Keys(present)), nil
}

// Set stages a value for a key. A nil value deletes the key.
func (k *Keyed) Set(key string, value []byte) {
	k.serial++
	k.newest[key] = len(k.staged)
	k.staged = append(k.staged, Change{Key: key, Value: value, Serial: k.serial})
}

// Staged returns the last staged change to each key, in the order in which those changes were made.
func (k *Keyed) Staged() (changes []Change) {
	for i, change := range k.staged {
		if k.newest[change.Key] == i {
			changes = append(changes, change)
		}
	}
	return changes
}

// Keep makes the staged changes pending. The caller must then write them to the topic.
func (k *Keyed) Keep() {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, change := range k.staged {
		k.pending[change.Key] = change
		if k.db == nil && change.Value == nil {
			delete(k.pending, change.Key)
		}
	}
	k.Discard()
}

// Discard drops the staged changes.
func (k *Keyed) Discard() {
	k.staged = nil
	clear(k.newest)
}

// Forget drops the pending changes too. It is for a new turn at the work, when any change
// that has not come back from the topic never reached it.
func (k *Keyed) Forget() {
	k.Discard()
	k.mu.Lock()
	defer k.mu.Unlock()
	clear(k.pending)
}

// Apply stores changes that were read from the topic, in one batch with the place after them.
func (k *Keyed) Apply(changes []Change, place []byte) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	err := Update(k.db, pebble.NoSync, func(b *Batch) {
		for _, change := range changes {
			key := []byte(valuePrefix + change.Key)
			if change.Value == nil {
				b.Delete(key)
			} else {
				b.Set(key, change.Value)
			}
		}
		b.Set([]byte(placeKey), place)
	})
	if err != nil {
		return err
	}
	for _, change := range changes {
		if k.pending[change.Key].Serial == change.Serial {
			delete(k.pending, change.Key)
		}
	}
	return nil
}
