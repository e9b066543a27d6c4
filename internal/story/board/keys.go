package board

import (
	"encoding/binary"
	"strings"

	"github.com/cockroachdb/pebble/v2"
)

// stateKey holds the board's state.
const stateKey = "state"

// The kinds of key. Each comment gives what follows the kind in the key, and then the value.
const (
	markKind      = "where/" // a topic: the caller's place in that topic
	otherLaneKind = "o/"     // a document's id: its versions in the other lane

	filingKind    = "filing/"     // a document's id: its filing
	filingAgeKind = "filing-age/" // when the document arrived, and its id: nothing, as the key serves to expire it
	contentKind   = "content/"    // a document's number: its content

	latestKind     = "latest/"     // a document's id: the heading of its latest prediction
	latestAgeKind  = "latest-age/" // when that prediction arrived, and the id: nothing
	predictionKind = "prediction/" // a prediction's number: the prediction

	storyIDKind  = "story-id/" // a story's id: its number
	storyKind    = "story/"    // the number of a story that has not been absorbed: its row
	memberKind   = "member/"   // that number, and a document's seat: the document's member and brief
	digestKind   = "digest/"   // that number: the story's digest, if the story is large
	vacantKind   = "vacant/"   // that number: nothing, if the story has no documents and so waits to expire
	absorbedKind = "absorbed/" // that number, and the number of a story that it has absorbed: the id of the latter
	mergeKind    = "merge/"    // the number of a story that has been absorbed: its merge
	visitKind    = "visit/"    // any story's number, and the id of a situation that it has been in: its visit
	visitorKind  = "visitor/"  // the situation's id, and the story's number: nothing

	incidentIDKind = "incident-id/" // an incident's id: its listing
	incidentKind   = "incident/"    // an incident's number: its row
	tellingKind    = "telling/"     // that number, and a document's number: the document's telling
)

// A number stands for a document, a prediction, a story or an incident. Zero stands for none.
type number uint64

// numberBytes is the length of a number or a time in a key. Both are big-endian, so that keys sort by them.
const numberBytes = 8

func (n number) appendTo(key []byte) []byte { return binary.BigEndian.AppendUint64(key, uint64(n)) }

func (n number) key(kind string) []byte { return n.appendTo([]byte(kind)) }

// within returns the bounds of the keys of a kind that start with the number.
func (n number) within(kind string) *pebble.IterOptions {
	return &pebble.IterOptions{LowerBound: n.key(kind), UpperBound: (n + 1).key(kind)}
}

// lastNumber returns the number that ends a key.
func lastNumber(key []byte) number {
	return number(binary.BigEndian.Uint64(key[len(key)-numberBytes:]))
}

// ageKey returns the key by which the record of a document expires.
func ageKey(kind string, arrived int64, id string) []byte {
	return append(number(max(0, arrived)).key(kind), id...)
}

// closed returns a text as it stands in the middle of a key, where no other text starts with it.
func closed(text string) string { return strings.ReplaceAll(text, "\x00", "\x01") + "\x00" }
