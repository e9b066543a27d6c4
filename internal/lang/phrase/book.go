// Package phrase puts a predicted event into plain English. It learns from a
// corpus how each predicate is usually put and what fills its slots, and casts
// a document's own entities in them.
package phrase

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// A Book is sorted by predicate.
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
	Slots [3]Fill `msgpack:"slots"`
}

// A Fill says what a slot holds. Shares are in thousandths.
type Fill struct {
	// Filled is a share of the events, and the rest are shares of those.
	Filled int `msgpack:"filled"`
	// Preposition is the commonest, which may be none, and Usual is its share.
	// Known and Words count only the slots that have it.
	Preposition string `msgpack:"preposition"`
	Usual       int    `msgpack:"usual"`
	// People is the share of persons and organisations, and Places that of places.
	People int `msgpack:"people"`
	Places int `msgpack:"places"`
	// Known has the share of names already met, for each of nameTypes.
	Known [len(nameTypes)]int `msgpack:"known"`
	// Words has the commonest head words, first the most, and Shares has theirs.
	Words  []string `msgpack:"words"`
	Shares []int    `msgpack:"shares"`
	// Plural says that the first word mostly is.
	Plural bool `msgpack:"plural"`
}

var nameTypes = [...]string{"PER", "ORG", "LOC", "MISC"}

const mostWords = 24

// A tally counts strings.
type tally map[string]int

func (t tally) ranked() []string {
	return slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], strings.Compare(a, b)) })
}

func commonest[T any](items []T, of func(T) string) string {
	t := tally{}
	for _, item := range items {
		t[of(item)]++
	}
	return append(t.ranked(), "")[0]
}

// Learn returns the usage of the predicates that some documents have at least so often.
func Learn(docs []*schemas.Events, least int) Book {
	byPredicate := map[string][]*schemas.Event{}
	for _, d := range docs {
		for i := range d.Events {
			key := strings.TrimSuffix(d.Events[i].Predicate, lexicon.Not)
			byPredicate[key] = append(byPredicate[key], &d.Events[i])
		}
	}
	var book Book
	for _, predicate := range slices.Sorted(maps.Keys(byPredicate)) {
		if events := byPredicate[predicate]; len(events) >= least {
			book = append(book, learnUsage(predicate, events))
		}
	}
	return book
}

// Over returns a book with the usages of b, and those of another that it lacks.
func (b Book) Over(other Book) Book {
	all := slices.Concat(b, other)
	slices.SortStableFunc(all, func(a, b Usage) int { return strings.Compare(a.Predicate, b.Predicate) })
	return slices.CompactFunc(all, func(a, b Usage) bool { return a.Predicate == b.Predicate })
}

func learnUsage(predicate string, events []*schemas.Event) Usage {
	only := func(keep func(e *schemas.Event) bool) []*schemas.Event {
		return slices.DeleteFunc(slices.Clone(events), func(e *schemas.Event) bool { return !keep(e) })
	}
	u := Usage{
		Predicate: predicate, Frame: commonest(events, func(e *schemas.Event) string { return e.Frame }),
		Sentiment: commonest(events, func(e *schemas.Event) string { return e.Sentiment }),
	}
	// A verb says more than a noun, so it is used unless it is rare.
	if verbs := only(func(e *schemas.Event) bool { return e.Form != "noun" && e.Form != "adjective" }); 5*len(verbs) >= len(events) {
		events = verbs
	}
	u.Form = commonest(events, func(e *schemas.Event) string { return e.Form })
	same := only(func(e *schemas.Event) bool { return e.Form == u.Form })
	u.Word = commonest(same, func(e *schemas.Event) string { return e.Word })
	if u.Form == "passive" || u.Form == "noun" {
		alone := only(func(e *schemas.Event) bool {
			return e.Form == u.Form && e.Word == u.Word && strings.HasPrefix(e.Unit, predicate)
		})
		u.Written = commonest(alone, func(e *schemas.Event) string { return strings.ToLower(e.Text) })
		singular := only(func(e *schemas.Event) bool { return e.Form == "noun" && strings.EqualFold(e.Text, u.Word) })
		u.Countable = u.Form == "noun" && 25*len(singular) < 24*len(alone)
	}
	for i := range u.Slots {
		var slots []schemas.Slot
		for _, e := range events {
			if s := slotsOf(e)[i]; s.Text != "" {
				slots = append(slots, s)
			}
		}
		u.Slots[i] = learnFill(slots, len(events))
	}
	return u
}

func slotsOf(e *schemas.Event) [3]schemas.Slot {
	return [3]schemas.Slot{e.Subject, e.Object, e.Modifier}
}

func learnFill(slots []schemas.Slot, events int) (f Fill) {
	if len(slots) == 0 {
		return f
	}
	share := func(n int) int { return 1000 * n / len(slots) }
	words, plurals := tally{}, tally{}
	phrases := slices.DeleteFunc(slices.Clone(slots), func(s schemas.Slot) bool { return s.Kind == "clause" })
	f.Preposition = commonest(phrases, func(s schemas.Slot) string { return s.Preposition })
	for _, s := range phrases {
		if s.Kind == "person" || s.Kind == "organization" || s.Type == "PER" || s.Type == "ORG" {
			f.People++
		} else if s.Kind == "place" || s.Type == "LOC" {
			f.Places++
		}
		if s.Preposition != f.Preposition {
			continue
		}
		f.Usual++
		if i := slices.Index(nameTypes[:], s.Type); i >= 0 && s.Old {
			f.Known[i]++
		}
		if s.Type == "ARG" && Telling(s.Word) {
			if words[s.Word]++; s.Plural {
				plurals[s.Word]++
			}
		}
	}
	f.Filled, f.Usual, f.People, f.Places = 1000*len(slots)/events, share(f.Usual), share(f.People), share(f.Places)
	for i, n := range f.Known {
		f.Known[i] = share(n)
	}
	for _, w := range words.ranked() {
		if words[w] < 3 || share(words[w]) < 8 || len(f.Words) == mostWords {
			break
		}
		f.Words, f.Shares = append(f.Words, w), append(f.Shares, share(words[w]))
	}
	f.Plural = len(f.Words) > 0 && 2*plurals[f.Words[0]] > words[f.Words[0]]
	return f
}

// usage returns that of a predicate, or a plain one if the corpus lacked it.
func (b Book) usage(predicate string) Usage {
	if i, ok := slices.BinarySearchFunc(b, predicate, func(u Usage, p string) int { return strings.Compare(u.Predicate, p) }); ok {
		return b[i]
	}
	return Usage{Predicate: predicate, Form: "active", Word: lexicon.Gloss(predicate), Sentiment: "NEU", Slots: [3]Fill{{People: 1000}}}
}
