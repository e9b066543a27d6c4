package board

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
)

// A row has the few figures by which a story or an incident is ranked. A query may read every row, and msgpack
// would take most of its time, so a row is stored as bare varints.

func appendFigures(value []byte, figures ...int64) []byte {
	for _, figure := range figures {
		value = binary.AppendVarint(value, figure)
	}
	return value
}

// cutFigures reads what appendFigures wrote, and returns the bytes after it.
func cutFigures(value []byte, figures ...*int64) []byte {
	for _, figure := range figures {
		var size int
		*figure, size = binary.Varint(value)
		value = value[max(size, 0):]
	}
	return value
}

// hundredths returns an importance as a row holds it.
func hundredths(importance float64) int64 { return int64(math.Round(100 * importance)) }

// A tally sums up some documents. The tallies of two sets of documents can be added in any order.
type tally struct {
	// sources counts the documents that are no copies.
	documents, sources int64
	// gravity is the highest gravity of any of the documents, and joined is the highest Joined.
	gravity, joined int64
	// started and updated are the times of the first and the last document, in seconds since 1970.
	started, updated int64
}

func (t *tally) add(other tally) {
	switch {
	case other.documents == 0:
	case t.documents == 0:
		*t = other
	default:
		t.documents += other.documents
		t.sources += other.sources
		t.gravity = max(t.gravity, other.gravity)
		t.joined = max(t.joined, other.joined)
		t.started = min(t.started, other.started)
		t.updated = max(t.updated, other.updated)
	}
}

// importance is in hundredths. As an incident's does, it grows by one each time that the sources double.
func (t *tally) importance() int64 {
	// A story with no incident ranks with one report of a slight incident.
	const leastGravity = 50
	return max(t.gravity, leastGravity) + hundredths(math.Log2(float64(max(t.sources, 1))))
}

// A storyRow is what is kept of a story as a whole.
type storyRow struct {
	number        number
	id, situation string
	tally
	// sequence is the Sequence of the record that gave the story its situation.
	sequence int64
	// arrived is when the story's last record arrived. A story with no documents expires by it.
	arrived int64
	// digested is the Joined of the last document that the stored digest was made from, or zero if there is none.
	digested int64
}

func (s *storyRow) encode() []byte {
	value := appendFigures(nil, s.documents, s.sources, s.gravity, s.joined, s.started, s.updated,
		s.sequence, s.arrived, s.digested, int64(len(s.id)))
	return append(value, s.id+s.situation...)
}

func decodeStoryRow(n number, value []byte) storyRow {
	s := storyRow{number: n}
	var idBytes int64
	ids := string(cutFigures(value, &s.documents, &s.sources, &s.gravity, &s.joined, &s.started, &s.updated,
		&s.sequence, &s.arrived, &s.digested, &idBytes))
	s.id, s.situation = ids[:idBytes], ids[idBytes:]
	return s
}

// story returns the row of a story that has not been absorbed. The row of any other is empty.
func (r reader) story(n number) storyRow { return decodeStoryRow(n, r.Bytes(n.key(storyKind))) }

// An incidentRow is what an incident is ranked by.
type incidentRow struct {
	day, importance, sources int64
	// joined is the lowest Joined of the incident's reports, and hash is a hash of its id. They settle ties.
	joined, hash int64
}

func (in *incidentRow) encode() []byte {
	return appendFigures(nil, in.day, in.importance, in.sources, in.joined, in.hash)
}

func decodeIncidentRow(value []byte) (in incidentRow) {
	cutFigures(value, &in.day, &in.importance, &in.sources, &in.joined, &in.hash)
	return in
}

// A set has some numbers. The nil set has all numbers, as a query with no filter does.
type set map[number]bool

func (s set) has(n number) bool { return s == nil || s[n] }

// sizeAmong returns the size of the set, if there are so many numbers in all.
func (s set) sizeAmong(all int) int {
	if s == nil {
		return all
	}
	return len(s)
}

// eachRow gives visit the rows of a kind that have the numbers of a set.
func (r reader) eachRow(kind string, chosen set, visit func(n number, value []byte)) {
	// A seek costs as much as some dozens of steps.
	const mostSeeks = 2000
	if chosen == nil || len(chosen) > mostSeeks {
		r.Each(store.Within(kind), func(key, value []byte) bool {
			if n := lastNumber(key); chosen.has(n) {
				visit(n, value)
			}
			return true
		})
		return
	}
	r.Iterate(store.Within(kind), func(it *pebble.Iterator) {
		for _, n := range slices.Sorted(maps.Keys(chosen)) {
			if it.SeekGE(n.key(kind)) && lastNumber(it.Key()) == n {
				visit(n, it.Value())
			}
		}
	})
}
