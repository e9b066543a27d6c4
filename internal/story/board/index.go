package board

import (
	"encoding/binary"
	"maps"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
)

// An index is a kind of key. Each key is a posting: a term, a day, and the number of what has the term. So the
// postings of a term in a period lie together, and so do those of all the terms with one beginning.
type index string

// The indexes. A posting of an incident has no value, and a posting of a document has its story and its entry.
const (
	documentIndex index = "D"
	incidentIndex index = "I"
)

// A term is a field, and then a text.
type term string

// The fields.
const (
	// everything is a whole term, which every document and incident has. It finds them by their days alone.
	everything term = "*"
	kindField  term = "k"
	// placeField has the id of a place, or of a place that contains it.
	placeField term = "p"
	// actorField has the id of an actor.
	actorField term = "a"
	// wordField and scenarioField have words and phrases, with a space after each word.
	wordField     term = "w"
	scenarioField term = "s"
)

// A day is a date as the number YYYYMMDD.
type day uint32

const dayBytes = 4

// dayOf returns the day with which a date or a time starts.
func dayOf(when string) (d day) {
	for _, digit := range when[:min(len(when), len(time.DateOnly))] {
		if '0' <= digit && digit <= '9' {
			d = 10*d + day(digit-'0')
		}
	}
	return d
}

// A period has its first and its last day.
type period struct{ from, to day }

var always = period{to: 9999_99_99}

func (x index) key(t term, d day, n number) []byte {
	key := make([]byte, 0, len(x)+len(t)+1+dayBytes+numberBytes)
	key = append(append(key, x...), closed(string(t))...)
	return n.appendTo(binary.BigEndian.AppendUint32(key, uint32(d)))
}

// exactly returns the bounds of the postings of one term in a period.
func (x index) exactly(t term, p period) *pebble.IterOptions {
	return &pebble.IterOptions{LowerBound: x.key(t, p.from, 0), UpperBound: x.key(t, max(p.from, p.to+1), 0)}
}

// starting returns the bounds of the postings of all the terms with a beginning.
func (x index) starting(t term) *pebble.IterOptions { return store.Within(string(x) + string(t)) }

// A role is a set of the ways in which a document uses a word or a phrase.
type role uint8

const (
	asName role = 1 << iota
	asPredicate
	asActor
)

// An entry says how a document has a term.
type entry struct {
	roles role
	// incidents has the incidents that the document tells of with the term, if that is a word.
	incidents []number
}

// entries has the terms of a document.
type entries map[term]entry

// add notes a term. The role and the incident may be zero.
func (es entries) add(t term, as role, incident number) {
	e := es[t]
	e.roles |= as
	if last := len(e.incidents) - 1; incident != 0 && (last < 0 || e.incidents[last] != incident) {
		e.incidents = append(e.incidents, incident)
	}
	es[t] = e
}

func (es entries) terms() []term { return slices.Sorted(maps.Keys(es)) }

// post adds some entries of a document to the index, and returns their terms.
func (c *change) post(f *filing, es entries) []term {
	terms := es.terms()
	var value []byte
	for _, t := range terms {
		value = binary.AppendUvarint(append(value[:0], byte(es[t].roles)), uint64(f.Story))
		for _, n := range es[t].incidents {
			value = binary.AppendUvarint(value, uint64(n))
		}
		c.batch.Set(documentIndex.key(t, f.Day, f.Seat.Document), value)
	}
	return terms
}

func (c *change) unpost(f *filing, terms []term) {
	for _, t := range terms {
		c.batch.Delete(documentIndex.key(t, f.Day, f.Seat.Document))
	}
}

// A posting is a key of an index with its value.
type posting struct {
	day day
	// of is the document or the incident that has the term. An incident's posting lacks the fields after it.
	of    number
	roles role
	// story is the story that the document was put in, which may since have been absorbed.
	story number
	// incidents is left encoded, and is valid only as long as the key is.
	incidents []byte
}

func decodePosting(key, value []byte) posting {
	p := posting{day: day(binary.BigEndian.Uint32(key[len(key)-numberBytes-dayBytes:])), of: lastNumber(key)}
	if len(value) > 0 {
		story, size := binary.Uvarint(value[1:])
		p.roles = role(value[0])
		p.story = number(story)
		p.incidents = value[1+size:]
	}
	return p
}

// eachIncident gives visit the incidents of the posting's entry.
func (p *posting) eachIncident(visit func(number)) {
	for rest := p.incidents; len(rest) > 0; {
		n, size := binary.Uvarint(rest)
		visit(number(n))
		rest = rest[max(size, 1):]
	}
}

// A lookup is a run of postings, and the role that they must have if it is not zero.
type lookup struct {
	bounds *pebble.IterOptions
	as     role
}

// A condition is met by the postings of any of its lookups.
type condition []lookup

// scan gives visit the postings in a period that meet a condition.
func (r reader) scan(c condition, within period, visit func(posting)) {
	for _, l := range c {
		r.Each(l.bounds, func(key, value []byte) bool {
			p := decodePosting(key, value)
			if p.roles&l.as == l.as && within.from <= p.day && p.day <= within.to {
				visit(p)
			}
			return true
		})
	}
}

// HasKind reports whether any document reports an incident of a kind.
func (b *Board) HasKind(kind string) (bool, error) { return b.has(kindTerm(kind)) }

// HasPlace reports whether any document tells of something that happened in the place with an id.
func (b *Board) HasPlace(id string) (bool, error) { return b.has(placeField + term(id)) }

func (b *Board) has(t term) (bool, error) {
	return read(b, func(r reader) (found bool) {
		// An incident that is only recalled gives its document no terms.
		for _, x := range []index{documentIndex, incidentIndex} {
			r.Iterate(x.exactly(t, always), func(it *pebble.Iterator) { found = found || it.First() })
		}
		return found
	})
}
