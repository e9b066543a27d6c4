package board

import (
	"crypto/sha256"
	"encoding/binary"
	"math"

	"github.com/cockroachdb/pebble/v2"
)

// countKey has the number of stories that are listed.
const countKey = "stories"

// The kinds of key. Each comment gives what follows the kind in the key, and then the value.
const (
	markKind = "where/" // a topic: the caller's place in that topic

	idKind     = "i/" // a document's id: its place
	entryKind  = "n/" // a place: the document's entry
	eventsKind = "e/" // a place: the document's events
	ageKind    = "a/" // when a document arrived, and its place: nothing, as the key serves to expire it

	accountKind = "c/" // a story's key: its account
	summaryKind = "s/" // a story's key: its summary
	listingKind = "r/" // when a story last grew, inverted, and its key: its search terms

	latestKind    = "l/" // a document's id: its latest prediction
	latestAgeKind = "m/" // when that prediction arrived, and the id: nothing, as the key serves to expire it

	otherLaneKind = "o/" // a document's id: its versions in the other lane
)

// timeBytes is the length of a time in a key. Times are big-endian, so that keys sort by them.
const timeBytes = 8

func appendTime(key []byte, t int64) []byte { return binary.BigEndian.AppendUint64(key, uint64(t)) }

// cutTime returns the time that some bytes start with, and the bytes after it.
func cutTime(b []byte) (t int64, rest []byte) {
	return int64(binary.BigEndian.Uint64(b)), b[timeBytes:]
}

// A storyKey is a hash of a story's id.
type storyKey [12]byte

func keyOf(story string) storyKey {
	sum := sha256.Sum256([]byte(story))
	return storyKey(sum[:])
}

func (s storyKey) key(kind string) []byte { return append([]byte(kind), s[:]...) }

// entryBounds returns the bounds of the keys of a story's entries.
func (s storyKey) entryBounds() *pebble.IterOptions {
	return &pebble.IterOptions{LowerBound: s.key(entryKind), UpperBound: s.at(math.MaxInt64).key(entryKind)}
}

// at returns the place of the document that joined the story at a time.
func (s storyKey) at(joined int64) place { return place{Story: s, Joined: joined} }

// A place locates a document by its story, and by its Joined.
type place struct {
	Story  storyKey
	Joined int64
}

func (p place) key(kind string) []byte { return appendTime(p.Story.key(kind), p.Joined) }

// joinedOfEntry returns the time in the key of an entry.
func joinedOfEntry(key []byte) int64 {
	joined, _ := cutTime(key[len(key)-timeBytes:])
	return joined
}

// ageKey returns the key by which the document at a place expires. Release 1 filed each document at its
// arrival, so the key has that time only once if the two are the same.
func (p place) ageKey(arrived int64) []byte {
	key := append(appendTime([]byte(ageKind), arrived), p.Story[:]...)
	if p.Joined == arrived {
		return key
	}
	return appendTime(key, p.Joined)
}

func placeOfAge(key []byte) place {
	joined, rest := cutTime(key[len(ageKind):])
	story := storyKey(rest)
	if len(rest) > len(story) {
		joined, _ = cutTime(rest[len(story):])
	}
	return story.at(joined)
}

// listingKey returns the key of a story that last grew at a time. The story that grew last sorts first.
func listingKey(joined int64, s storyKey) []byte {
	return append(appendTime([]byte(listingKind), math.MaxInt64-joined), s[:]...)
}

func storyOfListing(key []byte) storyKey { return storyKey(key[len(listingKind)+timeBytes:]) }

func latestAgeKey(came int64, id string) []byte {
	return append(appendTime([]byte(latestAgeKind), came), id...)
}

func idOfLatestAge(key []byte) string { return string(key[len(latestAgeKind)+timeBytes:]) }
