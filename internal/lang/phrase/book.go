package phrase

import (
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// A Book lists the usages of predicates, sorted by predicate.
type Book []Usage

// A Usage is how one predicate is put, negated or not.
type Usage struct {
	Predicate string `msgpack:"predicate"`
	// Form is an Event.Form, and Word the dictionary form that goes with it.
	// Written is the commonest spelling of a passive or a noun.
	Form    string `msgpack:"form"`
	Word    string `msgpack:"word"`
	Written string `msgpack:"written"`
	// Countable says that a noun has a plural.
	Countable bool `msgpack:"countable"`

	Frame     string `msgpack:"frame"`
	Sentiment string `msgpack:"sentiment"`
	// Slots are the subject, object and modifier.
	Slots [roleCount]Fill `msgpack:"slots"`
}

// The roles index the slots of an event.
const (
	subjectRole = iota
	objectRole
	modifierRole
	roleCount
)

// A Fill says what a slot holds. Shares are in thousandths.
type Fill struct {
	// Filled is the share of the events that fill the slot. Every other share is a share of the filled slots.
	Filled int `msgpack:"filled"`
	// Preposition is the commonest preposition, or "" if it is commoner to have none. Usual is its share.
	// Known and Words count only the slots that have this preposition.
	Preposition string `msgpack:"preposition"`
	Usual       int    `msgpack:"usual"`
	// People is the share of persons and organisations, and Places is the share of places.
	People int `msgpack:"people"`
	Places int `msgpack:"places"`
	// Known is the share of names that their text had already mentioned, for each of nameTypes.
	Known [len(nameTypes)]int `msgpack:"known"`
	// Words has the commonest head words, from the most common down. Shares has the share of each word.
	Words  []string `msgpack:"words"`
	Shares []int    `msgpack:"shares"`
	// Plural says that the first of the words is mostly in the plural.
	Plural bool `msgpack:"plural"`
}

// whole is the share that stands for all.
const whole = 1000

var nameTypes = [...]string{"PER", "ORG", "LOC", "MISC"}

// unnamed is the type of a slot that holds no proper name.
const unnamed = "ARG"

func slotsOf(e *schemas.Event) [roleCount]schemas.Slot {
	return [roleCount]schemas.Slot{e.Subject, e.Object, e.Modifier}
}

// Over returns a book with the usages of b, and with the usages of other for the predicates that b lacks.
func (b Book) Over(other Book) Book {
	all := slices.Concat(b, other)
	slices.SortStableFunc(all, func(a, b Usage) int { return strings.Compare(a.Predicate, b.Predicate) })
	return slices.CompactFunc(all, func(a, b Usage) bool { return a.Predicate == b.Predicate })
}

// usage returns the usage of a predicate. A predicate that the corpus lacked is put as a verb that people do.
func (b Book) usage(predicate string) Usage {
	compare := func(u Usage, predicate string) int { return strings.Compare(u.Predicate, predicate) }
	if i, ok := slices.BinarySearchFunc(b, predicate, compare); ok {
		return b[i]
	}
	return Usage{
		Predicate: predicate,
		Form:      "active",
		Word:      lexicon.Gloss(predicate),
		Sentiment: "NEU",
		Slots:     [roleCount]Fill{subjectRole: {People: whole}},
	}
}
