package board

import (
	"encoding/binary"
	"slices"

	"ensue/internal/store"
	"ensue/schemas"
)

// A merge says what has become of a story that has been absorbed.
type merge struct {
	// into is the story that now has its documents. It is kept current, so there is no chain to follow.
	into number
	// sequence is the Sequence of the record that absorbed it.
	sequence int64
}

func (m merge) encode() []byte { return binary.AppendVarint(m.into.appendTo(nil), m.sequence) }

// decodeMerge returns the zero merge for a story that has not been absorbed, whose value is nil.
func decodeMerge(value []byte) (m merge) {
	if value != nil {
		m.into = lastNumber(value[:numberBytes])
		cutFigures(value[numberBytes:], &m.sequence)
	}
	return m
}

func (r reader) merge(story number) merge { return decodeMerge(r.Bytes(story.key(mergeKind))) }

// survivor returns the story that has absorbed a story, or else that story itself.
func (r reader) survivor(story number) number {
	if m := r.merge(story); m.into != 0 {
		return m.into
	}
	return story
}

// survivors returns a function that does as survivor does, for a caller that has many stories to ask about.
func (r reader) survivors() func(story number) number {
	into := map[number]number{}
	r.Each(store.Within(mergeKind), func(key, value []byte) bool {
		into[lastNumber(key)] = decodeMerge(value).into
		return true
	})
	return func(story number) number {
		if n, absorbed := into[story]; absorbed {
			return n
		}
		return story
	}
}

// findStory returns the row of the story that an id leads to. It has no documents if there is no such story.
func (r reader) findStory(id string) storyRow { return r.story(r.survivor(r.storyNumber(id))) }

// absorbedIDs returns the ids of the stories that a story has absorbed, sorted.
func (r reader) absorbedIDs(story number) (ids []string) {
	r.Each(story.within(absorbedKind), func(_, id []byte) bool {
		ids = append(ids, string(id))
		return true
	})
	slices.Sort(ids)
	return ids
}

// takeThread takes in what a record says of the stream's clock, and of its story's merges and situation.
// Each of its effects is a union or a maximum, so the order of the records cannot matter.
func (c *change) takeThread(d *schemas.Events, arrived int64) {
	t := d.Thread
	c.state.Clock = max(c.state.Clock, t.Clock)
	c.state.Latest = max(c.state.Latest, t.Time)
	if d.Story == "" {
		return
	}
	n := c.storyNamed(d.Story)
	s := c.touchStory(n)
	s.arrived = max(s.arrived, arrived)
	for _, id := range t.Merged {
		if other := c.storyNamed(id); other != s.number && c.survivor(other) == other {
			c.absorb(s, c.touchStory(other), t.Sequence)
		}
	}
	if d.Situation != "" {
		c.noteVisit(n, d.Situation, t.Sequence)
		s.moveTo(d.Situation, t.Sequence)
	}
}

// moveTo puts a story in a situation, unless a later record has put it in another.
func (s *storyRow) moveTo(situation string, sequence int64) {
	if s.situation == "" || situation != "" && sequence > s.sequence {
		s.situation = situation
		s.sequence = sequence
	}
}

// absorb moves the members and the old ids of one story to another. The index is left as it is.
func (c *change) absorb(s, other *touchedStory, sequence int64) {
	c.takeAll(other.number.within(memberKind), func(key, value []byte) {
		c.batch.Set(seatOf(key).key(s.number), value)
	})
	lead := func(absorbed number, id []byte, sequence int64) {
		c.batch.Set(absorbed.appendTo(s.number.key(absorbedKind)), id)
		c.batch.Set(absorbed.key(mergeKind), merge{into: s.number, sequence: sequence}.encode())
	}
	c.takeAll(other.number.within(absorbedKind), func(key, id []byte) {
		lead(lastNumber(key), id, c.merge(lastNumber(key)).sequence)
	})
	lead(other.number, []byte(other.id), sequence)

	s.add(other.tally)
	s.moveTo(other.situation, other.sequence)
	s.arrived = max(s.arrived, other.arrived)
	s.shrunk = s.shrunk || other.shrunk
	s.outdated = true

	c.unlist(other)
	c.batch.Delete(other.number.key(storyKind), other.number.key(digestKind))
	delete(c.stories, other.number)
}
