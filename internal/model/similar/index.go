package similar

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

const indexFormat = 1

// The prefixes of an index's keys.
const (
	// placeKey has the owner's place in the topic.
	placeKey = "m"
	// versionPrefix and a document's id lead to its version, which a retracted document has too.
	versionPrefix = "v"
	// excerptPrefix and a document's id lead to its excerpt.
	excerptPrefix = "x"
	// retractedPrefix is followed by the id of a document that is retracted.
	retractedPrefix = "r"
	// arrivalPrefix is followed by the time at which a version arrived, and by the document's id.
	arrivalPrefix = "a"
	// predicatePrefix is followed by a predicate that some event has had.
	predicatePrefix = "p"
	// eventPrefix is followed by the predicate, the subject and the object of an event, each with endOfPart after
	// it, and then by the id of a document that has the event.
	eventPrefix = "e"
	// countKey has the number of versions.
	countKey = "n"

	endOfPart = "\x00"
)

// An Index lists the events of a topic by their parts, so that a search need read only the events whose predicates
// are like its own. It holds words and no vectors, so it serves any model. It is safe for concurrent use.
//
// What it holds depends only on the newest version of each document, and not on the order of the records.
type Index struct {
	db  *pebble.DB
	now func() time.Time

	// mu is held for the whole of a write, and guards listed.
	mu sync.Mutex
	// listed has predicates that are known to be stored.
	listed map[string]bool
}

// A version is what the index knows of the newest record of a document.
type version struct {
	Header schemas.Header
	// Arrived is in microseconds since 1970. The document expires by it.
	Arrived int64
}

// An excerpt is as much of a document as a match shows. It lacks the sentences that have no events.
type excerpt struct {
	_msgpack   struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads the tag.
	Title, URL string
	Sentences  []string
	Events     []mention
}

// A mention is an event of an excerpt.
type mention struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads the tag.
	Parts    Event
	Lemma    string
	Negated  bool
	Sentence int
}

// OpenIndex opens or makes the index in a folder. The clock now stands in for the arrival of a record that has none.
func OpenIndex(dir string, now func() time.Time) (*Index, error) {
	db, err := store.Open(dir, indexFormat, false, func(o *pebble.Options) {
		// Every flush overlaps every file, so the merging is put off.
		o.L0CompactionThreshold = 8
		o.CacheSize = 32 << 20
	})
	if err != nil {
		return nil, err
	}
	return &Index{db: db, now: now, listed: map[string]bool{}}, nil
}

// Close closes the index.
func (x *Index) Close() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	var err error
	// Each later search would otherwise have to read the journal.
	if len(x.listed) > 0 {
		err = x.db.Flush()
	}
	return errors.Join(err, x.db.Close())
}

// Place returns the last place that was given to Apply, or nil.
func (x *Index) Place() ([]byte, error) { return store.Get(x.db, []byte(placeKey)) }

// Apply takes in some valid records, with the caller's place in their topic.
func (x *Index) Apply(docs []*schemas.Events, place []byte) error {
	return x.write(func(w *writer) {
		for _, d := range docs {
			x.take(w, d)
		}
		w.Set([]byte(placeKey), place)
	})
}

// Expire drops the documents that arrived before a time.
func (x *Index) Expire(before time.Time) error {
	// Other writes must not wait long.
	const atOnce = 256
	old := &pebble.IterOptions{LowerBound: []byte(arrivalPrefix), UpperBound: arrivalKey(before.UnixMicro(), "")}
	for {
		var ids []string
		err := x.write(func(w *writer) {
			var last []byte
			w.Each(old, func(key, _ []byte) bool {
				ids = append(ids, string(key[len(old.UpperBound):]))
				last = append(last[:0], key...)
				return len(ids) < atOnce
			})
			old.LowerBound = last
			for _, id := range ids {
				w.remove(versionOf(&w.Reader, id))
			}
		})
		if err != nil || len(ids) < atOnce {
			return err
		}
	}
}

// A writer makes one change to an index.
type writer struct {
	*store.Batch
	// documents counts the versions.
	documents int
}

func (x *Index) write(fill func(*writer)) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	err := store.Update(x.db, pebble.NoSync, func(b *store.Batch) {
		w := &writer{Batch: b}
		w.Get([]byte(countKey), &w.documents)
		fill(w)
		w.Put([]byte(countKey), w.documents)
	})
	const mostListed = 50_000
	if err != nil || len(x.listed) > mostListed {
		clear(x.listed)
	}
	return err
}

// take stores a document in place of any older version.
func (x *Index) take(w *writer, d *schemas.Events) {
	old := versionOf(&w.Reader, d.ID)
	if old != nil && !d.Supersedes(&old.Header) {
		return
	}
	w.remove(old)
	v := version{Header: d.Header, Arrived: cmp.Or(d.Arrived, x.now().UnixMicro())}
	w.Put([]byte(versionPrefix+d.ID), v)
	w.Set(arrivalKey(v.Arrived, d.ID), nil)
	w.documents++
	if d.Deleted {
		w.Set([]byte(retractedPrefix+d.ID), nil)
		return
	}
	e := excerptOf(d)
	w.Put([]byte(excerptPrefix+d.ID), e)
	for _, m := range e.Events {
		w.Set(eventKey(m.Parts, d.ID), nil)
		if predicate := m.Parts[Predicate]; !x.listed[predicate] {
			w.Set([]byte(predicatePrefix+predicate), nil)
			x.listed[predicate] = true
		}
	}
}

// remove drops all that is stored of a version, which may be nil.
func (w *writer) remove(v *version) {
	if v == nil {
		return
	}
	id := v.Header.ID
	var e excerpt
	w.Get([]byte(excerptPrefix+id), &e)
	for _, m := range e.Events {
		w.Delete(eventKey(m.Parts, id))
	}
	w.Delete([]byte(excerptPrefix+id), []byte(retractedPrefix+id), []byte(versionPrefix+id))
	w.Delete(arrivalKey(v.Arrived, id))
	w.documents--
}

// versionOf returns the stored version of a document, or nil.
func versionOf(r *store.Reader, id string) *version {
	v := new(version)
	if !r.Get([]byte(versionPrefix+id), v) {
		return nil
	}
	return v
}

func excerptOf(d *schemas.Events) *excerpt {
	x := &excerpt{Title: d.Title, URL: d.URL, Events: make([]mention, len(d.Events))}
	for i := range d.Events {
		e := &d.Events[i]
		if i == 0 || e.Sentence != d.Events[i-1].Sentence {
			x.Sentences = append(x.Sentences, d.Sentences[e.Sentence].Text)
		}
		parts := Of(e)
		for j, part := range parts {
			parts[j] = strings.ReplaceAll(part, endOfPart, " ")
		}
		x.Events[i] = mention{Parts: parts, Lemma: e.Lemma, Negated: e.Negated, Sentence: len(x.Sentences) - 1}
	}
	return x
}

func eventKey(e Event, id string) []byte {
	return []byte(eventPrefix + e[Predicate] + endOfPart + e[subjectPart] + endOfPart + e[objectPart] + endOfPart + id)
}

func arrivalKey(arrived int64, id string) []byte {
	return slices.Concat([]byte(arrivalPrefix), binary.BigEndian.AppendUint64(nil, uint64(max(arrived, 0))), []byte(id))
}
