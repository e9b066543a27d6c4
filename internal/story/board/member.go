package board

import (
	"encoding/binary"
	"time"

	"github.com/cockroachdb/pebble/v2"

	"ensue/internal/store"
	"ensue/internal/story/incident"
	"ensue/internal/story/title"
	"ensue/schemas"
)

// A seat is a document's place among the members of its story.
type seat struct {
	Joined   int64
	Document number
	Copy     bool
}

func (s seat) key(story number) []byte {
	key := s.Document.appendTo(number(s.Joined).appendTo(story.key(memberKind)))
	if s.Copy {
		return append(key, 1)
	}
	return append(key, 0)
}

// seatOf returns the seat in the key of a member.
func seatOf(key []byte) seat {
	key = key[len(memberKind)+numberBytes:]
	return seat{
		Joined:   int64(binary.BigEndian.Uint64(key)),
		Document: number(binary.BigEndian.Uint64(key[numberBytes:])),
		Copy:     key[2*numberBytes] == 1,
	}
}

// A member is what a story knows of one of its documents. It is stored in one value with the document's brief,
// and either can be decoded alone.
type member struct {
	ID, Hash string
	// Time is the time at which the document is filed, in seconds since 1970.
	Time int64
	// Gravity is the importance, in hundredths, that the gravest of its incidents would have from this report alone.
	Gravity   int64
	Incidents []number
}

func newMember(d *schemas.Events, tellings []incident.Telling, incidents []number) member {
	filed, _ := time.Parse(time.RFC3339, d.Thread.Time)
	m := member{ID: d.ID, Hash: d.Hash, Time: filed.Unix(), Incidents: incidents}
	for i, t := range tellings {
		if !t.Recalled {
			m.Gravity = max(m.Gravity, hundredths(incident.Sum(tellings[i:i+1]).Importance))
		}
	}
	return m
}

func (m *member) tally(at seat) tally {
	t := tally{documents: 1, gravity: m.Gravity, joined: at.Joined, started: m.Time, updated: m.Time}
	if !at.Copy {
		t.sources = 1
	}
	return t
}

// eachMember gives visit the members of a story, the last to be filed first, for as long as it returns true.
func (r reader) eachMember(story number, visit func(seat, *member) (more bool)) {
	r.Iterate(story.within(memberKind), func(it *pebble.Iterator) {
		for ok := it.Last(); ok; ok = it.Prev() {
			var m member
			r.Check(store.Decode(it.Value(), &m))
			if !visit(seatOf(it.Key()), &m) {
				return
			}
		}
	})
}

// A touchedStory is a story that a change must store again.
type touchedStory struct {
	storyRow
	// listed and vacant say whether the story was stored with documents, or with none.
	listed, vacant bool
	// shrunk says that the story has lost documents, so its tally must be made anew.
	shrunk bool
	// outdated says that the story's digest must be made anew.
	outdated bool
}

// storyNamed returns the number of the story with an id, and starts that story if it is unknown.
func (c *change) storyNamed(id string) number {
	if n := c.storyNumber(id); n != 0 {
		return n
	}
	n := c.issue()
	c.batch.Put([]byte(storyIDKind+id), n)
	c.stories[n] = &touchedStory{storyRow: storyRow{number: n, id: id}}
	return n
}

// storyNumber returns the number of the story with an id, which may have been absorbed, or else zero.
func (r reader) storyNumber(id string) (n number) {
	r.Get([]byte(storyIDKind+id), &n)
	return n
}

// touchStory returns the story that a number now leads to, and notes that it is changing.
func (c *change) touchStory(n number) *touchedStory {
	if c.stories[n] == nil {
		n = c.survivor(n)
	}
	if c.stories[n] == nil {
		row := c.story(n)
		c.stories[n] = &touchedStory{storyRow: row, listed: row.documents > 0, vacant: row.documents == 0}
	}
	return c.stories[n]
}

func (c *change) addMember(s *touchedStory, at seat, m member, b brief) {
	c.batch.Put(at.key(s.number), struct {
		member `msgpack:",inline"`
		brief  `msgpack:",inline"`
	}{m, b})
	s.add(m.tally(at))
	if !at.Copy && (at.Joined < s.digested || title.Due(int(s.sources))) {
		s.outdated = true
	}
}

func (c *change) removeMember(s *touchedStory, at seat) {
	c.batch.Delete(at.key(s.number))
	s.shrunk = true
	s.outdated = true
}

// saveStory stores the row and the digest of a story that has changed.
func (c *change) saveStory(s *touchedStory) {
	if s.shrunk {
		s.tally = tally{}
		c.eachMember(s.number, func(at seat, m *member) bool {
			s.add(m.tally(at))
			return true
		})
	}
	c.saveDigest(s)
	c.unlist(s)
	if s.documents > 0 {
		c.state.Stories++
	} else {
		c.batch.Set(s.number.key(vacantKind), nil)
	}
	c.batch.Set(s.number.key(storyKind), s.encode())
}

// unlist takes a story, as it was stored, out of the count of stories or out of the list of vacant stories.
func (c *change) unlist(s *touchedStory) {
	if s.listed {
		c.state.Stories--
	}
	if s.vacant {
		c.batch.Delete(s.number.key(vacantKind))
	}
}
