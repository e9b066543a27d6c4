package stages

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"ensue/internal/store"
)

// SetTimer has the stage woken at a time, in place of any earlier timer with the same key. The stage must be
// a Waker, and its kind must be Alone, work in rounds, or read no topic. Call it in Process or Wake, where it takes
// effect only if the call succeeds, or in Open.
//
// If the stage has a table, its timers are recorded with the table and survive a restart. A timer that Open
// sets is set anew whenever the stage starts work, unless its key already has one.
//
// A timer that is due may fire before or after the records that are waiting. A run that does not follow ends
// only when the timers that are due have fired, and does not wait for later ones.
func (e *Env) SetTimer(key string, at time.Time) { e.state.timers.table.Put(key, at) }

// StopTimer removes the timer with a key, if there is one.
func (e *Env) StopTimer(key string) { e.state.timers.table.Delete(key) }

// timersPrefix starts the keys of timers among the keys of tables. No table's name is empty, so none clashes.
const timersPrefix = "/timers/"

type timer struct {
	key string
	at  time.Time
}

func (t timer) compare(other timer) int {
	return cmp.Or(t.at.Compare(other.at), cmp.Compare(t.key, other.key))
}

// timers indexes the timers of a stage, which are stored as a table is.
type timers struct {
	table *Table[time.Time]
	// initial has the timers that Open set.
	initial []timer
	// byKey and byTime both have the timers that are in force. The earliest is first in byTime.
	byKey  map[string]time.Time
	byTime []timer
}

// load rebuilds the index from the initial timers and the table.
func (t *timers) load() {
	t.byKey, t.byTime = map[string]time.Time{}, nil
	for _, initial := range t.initial {
		t.byKey[initial.key] = initial.at
	}
	maps.Insert(t.byKey, t.table.All())
	for key, at := range t.byKey {
		t.byTime = append(t.byTime, timer{key, at})
	}
	slices.SortFunc(t.byTime, timer.compare)
}

// update brings the index up to date with some changes, which the table must already show.
func (t *timers) update(changes []store.Change) {
	for _, change := range changes {
		key, isTimer := strings.CutPrefix(change.Key, timersPrefix)
		if !isTimer {
			continue
		}
		if old, wasSet := t.byKey[key]; wasSet {
			i, _ := slices.BinarySearchFunc(t.byTime, timer{key, old}, timer.compare)
			t.byTime = slices.Delete(t.byTime, i, i+1)
			delete(t.byKey, key)
		}
		if at, isSet := t.table.Get(key); isSet {
			i, _ := slices.BinarySearchFunc(t.byTime, timer{key, at}, timer.compare)
			t.byTime = slices.Insert(t.byTime, i, timer{key, at})
			t.byKey[key] = at
		}
	}
}
