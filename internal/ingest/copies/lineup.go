package copies

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/schemas"
)

// A member stands in a line for each of some bands of its sketch. A line costs more than a band of an Index, so the
// bands are fewer. Two texts that share half their runs still meet in a line 97 times in 100.
const (
	lines      = 12
	linePlaces = 2
)

// A Member is a document with its sketch, which must be valid for a Lineup or Among.
type Member struct {
	ID, Published string
	Sketch        Sketch
}

// MemberOf returns the member for a record of events. Its Sketch is nil if the record has no text to compare.
func MemberOf(d *schemas.Events) Member {
	m := Member{ID: d.ID, Published: d.Published}
	// The sentences of bare events are made up from the events, and the same events may well happen twice.
	if bare := d.Annotator == "" && len(d.Links) == 0; !bare {
		m.Sketch = SketchOfEvents(d)
	}
	return m
}

// place orders members by date and then by id. A zero byte ends the date.
func (m Member) place() string { return strings.ReplaceAll(m.Published, "\x00", "") + "\x00" + m.ID }

func (m Member) band(n int) []byte {
	const size = placeBytes * linePlaces
	return m.Sketch[size*n:][:size]
}

// repeats reports whether a member is nearly the same text as another.
func (m Member) repeats(other Member) bool {
	shared := m.Sketch.Shared(other.Sketch)
	return shared >= leastSharedApart || shared >= leastShared && !apart(m.Published, other.Published)
}

// A Lineup tells copies from originals by the documents that it holds, whatever the order in which they were added
// and removed. An Index cannot, because it takes the first document to arrive for the original.
//
// The members that share a band stand in a line, by date and then by id. A member is a copy if it is nearly the same
// text as the member just ahead of it in any of its lines. So of a family of copies only the first is an original.
// A member is compared with no other, so that no text makes a search long, and a change affects only the members
// just behind it.
//
// The value of a Lineup starts each of its keys, which go on with
//
//	m/ID               the sketch and then the date of a member
//	l/BAND DATE 0 ID   nothing; the key is the member's place in a line
type Lineup string

func (l Lineup) memberKey(id string) []byte { return []byte(string(l) + "m/" + id) }

func (l Lineup) linePrefix(m Member, band int) []byte {
	return slices.Concat([]byte(l+"l/"), []byte{byte('a' + band)}, m.band(band))
}

// Add lists a member that is not listed. It returns the ids of the other members that may have changed sides.
func (l Lineup) Add(b *store.Batch, m Member) (affected []string) {
	affected = l.followers(&b.Reader, m)
	for band := range lines {
		b.Set(append(l.linePrefix(m, band), m.place()...), nil)
	}
	b.Set(l.memberKey(m.ID), slices.Concat(m.Sketch, []byte(m.Published)))
	return affected
}

// Remove takes out a member as it was added. It returns the ids of the members that may have changed sides.
func (l Lineup) Remove(b *store.Batch, m Member) (affected []string) {
	for band := range lines {
		b.Delete(append(l.linePrefix(m, band), m.place()...))
	}
	b.Delete(l.memberKey(m.ID))
	return l.followers(&b.Reader, m)
}

// IsCopy reports whether a member is a copy of an earlier member.
func (l Lineup) IsCopy(r *store.Reader, m Member) (found bool) {
	l.eachNeighbour(r, m, (*pebble.Iterator).SeekLT, func(id string) bool {
		stored := r.Bytes(l.memberKey(id))
		size := min(len(stored), len(m.Sketch))
		found = m.repeats(Member{Sketch: stored[:size], Published: string(stored[size:])})
		return !found
	})
	return found
}

// followers returns the ids of the members just behind the places of a member that is not listed.
func (l Lineup) followers(r *store.Reader, m Member) (ids []string) {
	l.eachNeighbour(r, m, (*pebble.Iterator).SeekGE, func(id string) bool {
		ids = append(ids, id)
		return true
	})
	return ids
}

// eachNeighbour gives visit the id of each member that seek finds from a member's place in a line,
// for as long as visit returns true. It gives each id once.
func (l Lineup) eachNeighbour(
	r *store.Reader, m Member, seek func(*pebble.Iterator, []byte) bool, visit func(id string) (more bool),
) {
	place := m.place()
	visited := map[string]bool{}
	r.Iterate(store.Within(string(l)+"l/"), func(it *pebble.Iterator) {
		for band := range lines {
			line := l.linePrefix(m, band)
			if !seek(it, append(line, place...)) || !bytes.HasPrefix(it.Key(), line) {
				continue
			}
			_, id, _ := strings.Cut(string(it.Key()[len(line):]), "\x00")
			if !visited[id] && !visit(id) {
				return
			}
			visited[id] = true
		}
	})
}

// Among returns the ids of the members that a Lineup of just those members would take for copies.
func Among(members []Member) map[string]bool {
	members = slices.Clone(members)
	slices.SortFunc(members, func(a, b Member) int { return cmp.Compare(a.place(), b.place()) })
	found := map[string]bool{}
	for band := range lines {
		// last has the index of the last member so far in each line.
		last := map[string]int{}
		for i, m := range members {
			line := string(m.band(band))
			if before, ok := last[line]; ok && m.repeats(members[before]) {
				found[m.ID] = true
			}
			last[line] = i
		}
	}
	return found
}
