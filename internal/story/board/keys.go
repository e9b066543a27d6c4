package board

import (
	"crypto/sha256"
	"encoding/binary"
	"math"

	"github.com/cockroachdb/pebble/v2"
)

// The kinds of key, and what follows the letter.
const (
	marksKey  = "where/"
	totalsKey = "totals"
	countKey  = "stories"
	// A document's id gives its place.
	idKind = "i/"
	// A place gives its entry, its events and its prediction.
	entryKind, eventsKind, predictionKind = "n/", "e/", "p/"
	// When a document joined, and then its story's key, says that it is there to expire.
	ageKind = "a/"
	// A story's key gives its account and its summary.
	accountKind, summaryKind = "c/", "s/"
	// When a story last grew, inverted, and then its key, gives its search terms.
	recentKind = "r/"
	// A document's id gives its latest prediction, whether or not that has a forecast. When it came, and then the id, lets it expire.
	latestKind, latestAgeKind = "l/", "m/"
)

// A storyKey is a hash of its id.
type storyKey [12]byte

func keyOf(story string) storyKey {
	sum := sha256.Sum256([]byte(story))
	return storyKey(sum[:])
}

// A place is that of a document.
type place struct {
	Story  storyKey
	Joined int64
}

func (p place) key(kind string) []byte {
	return binary.BigEndian.AppendUint64(p.Story.key(kind), uint64(p.Joined))
}

func (s storyKey) key(kind string) []byte { return append([]byte(kind), s[:]...) }

func (s storyKey) entries() *pebble.IterOptions {
	return &pebble.IterOptions{LowerBound: s.key(entryKind), UpperBound: place{s, math.MaxInt64}.key(entryKind)}
}

func timeKey(kind string, t int64, s storyKey) []byte {
	return append(binary.BigEndian.AppendUint64([]byte(kind), uint64(t)), s[:]...)
}
