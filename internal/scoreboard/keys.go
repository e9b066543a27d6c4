package scoreboard

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/cockroachdb/pebble/v2"

	"ensue/infer/forecast"
)

// The keys that stand alone. Each has the caller's place in a topic.
const (
	threadsMarkKey  = "where/threads"
	outlooksMarkKey = "where/forecasts"
)

// The kinds of key. Each comment gives what follows the kind in the key, and then the value.
const (
	cardKind   = "f/" // a day and a scope: the card
	legendKind = "g/" // a legend's id: the legend
	dayKind    = "t/" // a day: its dayRecord

	sightingKind = "s/" // a scope's hash, a day and a document's id: the document's sightings there
	documentKind = "d/" // a document's id: its filing
	ageKind      = "a/" // when a document arrived, and its id: nothing, as the key serves to expire it
	mergerKind   = "m/" // a story's hash: its merger
	absorbedKind = "k/" // a story's hash, and the id of a story that it has absorbed: nothing
)

const dayBytes = 4

// appendDay appends a day so that earlier days sort first, those before 1970 too.
func appendDay(key []byte, day forecast.Day) []byte {
	return binary.BigEndian.AppendUint32(key, uint32(day)^1<<31)
}

// cutDay returns the day that some bytes start with, and the bytes after it.
func cutDay(b []byte) (forecast.Day, []byte) {
	return forecast.Day(binary.BigEndian.Uint32(b) ^ 1<<31), b[dayBytes:]
}

// days returns the bounds of the keys with a prefix whose days are from one day and before another.
func days(prefix []byte, from, before forecast.Day) *pebble.IterOptions {
	prefix = prefix[:len(prefix):len(prefix)]
	return &pebble.IterOptions{LowerBound: appendDay(prefix, from), UpperBound: appendDay(prefix, max(from, before))}
}

// scopeKey returns a kind of key with the hash of a scope, which is of one length whatever the scope's name.
func scopeKey(kind string, s forecast.Scope) []byte {
	sum := sha256.Sum256([]byte(string(s.Level) + "/" + s.About))
	return append([]byte(kind), sum[:12]...)
}

func storyScope(id string) forecast.Scope { return forecast.Scope{Level: forecast.Story, About: id} }

func cardKey(day forecast.Day, s forecast.Scope) []byte {
	return append(appendDay([]byte(cardKind), day), string(s.Level)+"/"+s.About...)
}

func ageKey(arrived int64, id string) []byte {
	return append(binary.BigEndian.AppendUint64([]byte(ageKind), uint64(max(arrived, 0))), id...)
}

func idOfAge(key []byte) string { return string(key[len(ageKind)+8:]) }
