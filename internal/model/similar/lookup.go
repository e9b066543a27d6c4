package similar

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
)

// spareEvents is how many distinct events are given vectors, besides two for each match that is asked for.
const spareEvents = 20

// A lookup is one search of some indexes.
type lookup struct {
	query *Query
	// lanes has a snapshot of each index.
	lanes []*store.Reader
}

// Lookup returns up to top matches for an event among the documents of one or two indexes, and counts those
// documents. A document that is in both counts as its newest version, or as the first index has it if they are alike.
//
// The matches are nearly those of a Search of the same documents. It differs only in giving vectors to fewer events.
func (m *Model) Lookup(e Event, top int, indexes ...*Index) (matches []Match, documents int, err error) {
	l := &lookup{query: m.Query(e)}
	for _, x := range indexes {
		snapshot := x.db.NewSnapshot()
		defer snapshot.Close()
		l.lanes = append(l.lanes, store.NewReader(snapshot))
	}
	top = min(top, math.MaxInt32)
	// Events may turn out to be in the same sentences, or in versions that have been superseded.
	for length := spareEvents + 2*top; ; length *= 4 {
		events := l.shortlist(length)
		matches = l.matches(events, top)
		if len(matches) == top || len(events) < length {
			break
		}
	}
	documents = l.count()
	for _, lane := range l.lanes {
		err = errors.Join(err, lane.Err())
	}
	return matches, documents, err
}

// shortlist returns up to so many distinct events that promise the best scores.
func (l *lookup) shortlist(length int) []Event {
	list := &shortlist{query: l.query, length: length, promises: map[Event]float64{}, bar: math.Inf(-1)}
	predicates := l.predicates()
	for _, p := range predicates {
		if list.rulesOut(l.query.promise(cosines{1, p.cosine, 1})) {
			break
		}
		for _, lane := range l.lanes {
			lane.Iterate(store.Within(eventPrefix+p.text+endOfPart), func(it *pebble.Iterator) { list.read(it, p) })
		}
	}
	return list.prune()
}

// A predicate is one of those that the indexes have, with its cosine to that of the query.
type predicate struct {
	text   string
	cosine float32
}

// predicates returns the predicates of the indexes, nearest first.
func (l *lookup) predicates() []predicate {
	var predicates []predicate
	for _, lane := range l.lanes {
		lane.Each(store.Within(predicatePrefix), func(key, _ []byte) bool {
			text := string(key[len(predicatePrefix):])
			predicates = append(predicates, predicate{text, l.query.cosine(Predicate, text)})
			return true
		})
	}
	slices.SortFunc(predicates, func(a, b predicate) int {
		return cmp.Or(cmp.Compare(b.cosine, a.cosine), cmp.Compare(a.text, b.text))
	})
	return slices.Compact(predicates)
}

// A shortlist gathers the distinct events that promise most.
type shortlist struct {
	query    *Query
	length   int
	promises map[Event]float64
	// bar is the promise of the last event that the list had room for when it was last pruned.
	bar float64
}

func (s *shortlist) rulesOut(promise float64) bool { return promise < s.bar }

// read takes in the events of one predicate. It passes over each subject that could not be on the list with any object.
func (s *shortlist) read(it *pebble.Iterator, p predicate) {
	start := len(eventPrefix + p.text + endOfPart)
	var done []byte
	for ok := it.First(); ok; ok = skip(it, done) {
		key := it.Key()
		subject, rest, _ := bytes.Cut(key[start:], []byte(endOfPart))
		c := cosines{s.query.cosine(subjectPart, string(subject)), p.cosine, 1}
		end := start + len(subject) + len(endOfPart)
		if !s.rulesOut(s.query.promise(c)) {
			object, _, _ := bytes.Cut(rest, []byte(endOfPart))
			c[objectPart] = s.query.cosine(objectPart, string(object))
			end += len(object) + len(endOfPart)
			if promise := s.query.promise(c); !s.rulesOut(promise) {
				s.add(Event{string(subject), p.text, string(object)}, promise)
			}
		}
		done = append(done[:0], key[:end]...)
	}
}

// skip moves an iterator past the keys with a prefix that ends in endOfPart, and reports whether any key is left.
func skip(it *pebble.Iterator, prefix []byte) bool {
	// Most runs of keys are short, and a step costs far less than a seek.
	const mostSteps = 8
	for range mostSteps {
		if !it.Next() || !bytes.HasPrefix(it.Key(), prefix) {
			return it.Valid()
		}
	}
	prefix[len(prefix)-1]++
	return it.SeekGE(prefix)
}

func (s *shortlist) add(e Event, promise float64) {
	s.promises[e] = promise
	// Pruning sorts the list, so it waits until the list has doubled.
	if len(s.promises) >= 2*s.length {
		s.prune()
	}
}

// prune drops the events that the list has no room for, and returns the rest.
func (s *shortlist) prune() []Event {
	events := slices.SortedFunc(maps.Keys(s.promises), func(a, b Event) int {
		return cmp.Or(cmp.Compare(s.promises[b], s.promises[a]), slices.Compare(a[:], b[:]))
	})
	if len(events) <= s.length {
		return events
	}
	for _, e := range events[s.length:] {
		delete(s.promises, e)
	}
	s.bar = s.promises[events[s.length-1]]
	return events[:s.length]
}

// matches returns up to top of the best matches that have one of some events, with no sentence twice.
func (l *lookup) matches(events []Event, top int) []Match {
	scored := make([]Match, len(events))
	for i, score := range l.query.Scores(events) {
		scored[i] = Match{parts: events[i], Score: rounded(score)}
	}
	slices.SortStableFunc(scored, byScore)
	var matches []Match
	for i, m := range scored {
		// Matches with one score are in the order of their ids, whichever events they have.
		if i > 0 && m.Score < scored[i-1].Score && len(matches) >= top {
			break
		}
		for lane := range l.lanes {
			matches = l.appendMatches(matches, lane, m, top)
		}
		matches = best(matches, top)
	}
	return matches
}

// appendMatches appends the matches of a lane that have the parts and the score of a pattern, until it has appended
// so many sentences that are new.
func (l *lookup) appendMatches(matches []Match, lane int, pattern Match, most int) []Match {
	sentences := sentenceSet{}
	for _, m := range matches {
		sentences.isNew(m)
	}
	prefix := eventKey(pattern.parts, "")
	l.lanes[lane].Each(store.Within(string(prefix)), func(key, _ []byte) bool {
		m := pattern
		m.ID = string(key[len(prefix):])
		var x excerpt
		if _, newest := l.newest(m.ID); newest != lane || !l.lanes[lane].Get([]byte(excerptPrefix+m.ID), &x) {
			return true
		}
		m.Title, m.URL = x.Title, x.URL
		for i, e := range x.Events {
			if e.Parts != m.parts {
				continue
			}
			m.Event, m.Lemma, m.Sentence = i, e.Lemma, x.Sentences[e.Sentence]
			m.Text = textOf(e.Parts, e.Negated)
			matches = append(matches, m)
			if sentences.isNew(m) {
				most--
			}
		}
		return most > 0
	})
	return matches
}

// newest returns the version of a document that counts, and its lane. One of the lanes must have the document.
func (l *lookup) newest(id string) (newest *version, lane int) {
	for i, r := range l.lanes {
		v := versionOf(r, id)
		if v != nil && (newest == nil || v.Header.Supersedes(&newest.Header)) {
			newest, lane = v, i
		}
	}
	return newest, lane
}

// count returns how many documents the lanes have that are not retracted.
func (l *lookup) count() (documents int) {
	retracted := map[string]bool{}
	for i, lane := range l.lanes {
		var versions int
		lane.Get([]byte(countKey), &versions)
		documents += versions
		if i > 0 {
			documents -= shared(l.lanes[0], lane)
		}
		lane.Each(store.Within(retractedPrefix), func(key, _ []byte) bool {
			retracted[string(key[len(retractedPrefix):])] = true
			return true
		})
	}
	for id := range retracted {
		if v, _ := l.newest(id); v != nil && v.Header.Deleted {
			documents--
		}
	}
	return documents
}

// shared counts the documents that two lanes both have.
func shared(a, b *store.Reader) (n int) {
	a.Iterate(store.Within(versionPrefix), func(first *pebble.Iterator) {
		b.Iterate(store.Within(versionPrefix), func(second *pebble.Iterator) {
			for ok := second.First() && first.First(); ok; {
				switch bytes.Compare(first.Key(), second.Key()) {
				case -1:
					ok = first.SeekGE(second.Key())
				case 1:
					ok = second.SeekGE(first.Key())
				default:
					n++
					ok = first.Next() && second.Next()
				}
			}
		})
	})
	return n
}
