package board

import (
	"cmp"
	"math"

	"ensue/internal/store"
)

// A visit spans the records that have put one story in one situation, by their Sequence.
type visit struct{ First, Last int64 }

func visitKey(story number, situation string) []byte {
	return append(story.key(visitKind), situation...)
}

func visitorKey(story number, situation string) []byte {
	return story.key(visitorKind + closed(situation))
}

// noteVisit notes that a record has put a story in a situation. The visit stays with the story that the record
// names, even if that story is absorbed.
func (c *change) noteVisit(story number, situation string, sequence int64) {
	v := visit{First: sequence, Last: sequence}
	if !c.Get(visitKey(story, situation), &v) {
		c.batch.Set(visitorKey(story, situation), nil)
	}
	c.batch.Put(visitKey(story, situation), visit{First: min(v.First, sequence), Last: max(v.Last, sequence)})
}

func (c *change) forgetVisits(story number) {
	c.takeAll(story.within(visitKind), func(key, _ []byte) {
		c.batch.Delete(visitorKey(story, string(key[len(visitKind)+numberBytes:])))
	})
}

// visitors returns the stories that have ever been in a situation, some of which may have been absorbed.
func (r reader) visitors(situation string) (stories []number) {
	r.Each(store.Within(visitorKind+closed(situation)), func(key, _ []byte) bool {
		stories = append(stories, lastNumber(key))
		return true
	})
	return stories
}

// storiesIn returns the stories that are now in a situation, and have documents.
func (r reader) storiesIn(situation string) (stories []storyRow) {
	visitors := set{}
	for _, n := range r.visitors(situation) {
		visitors[n] = true
	}
	found := set{}
	take := func(n number, value []byte) {
		found[n] = true
		if s := decodeStoryRow(n, value); s.situation == situation && s.documents > 0 {
			stories = append(stories, s)
		}
	}
	r.eachRow(storyKind, visitors, take)
	// A visitor with no row has been absorbed, and may have brought its survivor into the situation.
	survivors := set{}
	for n := range visitors {
		if found[n] {
			continue
		}
		if survivor := r.survivor(n); !found[survivor] {
			survivors[survivor] = true
		}
	}
	r.eachRow(storyKind, survivors, take)
	return stories
}

// findSituation returns the stories of the situation that an id leads to. A situation that has lost all its
// stories leads to the situation that the last of them is now in.
func (r reader) findSituation(id string) []storyRow {
	if stories := r.storiesIn(id); len(stories) > 0 {
		return stories
	}
	var last storyRow
	var latest int64
	for _, n := range r.visitors(id) {
		s := r.story(r.survivor(n))
		left := r.departure(n, id)
		if s.documents > 0 && cmp.Or(cmp.Compare(left, latest), cmp.Compare(s.id, last.id)) > 0 {
			last = s
			latest = left
		}
	}
	if last.documents == 0 {
		return nil
	}
	return r.storiesIn(last.situation)
}

// departure returns the Sequence of the record with which a story last left a situation, or was absorbed.
func (r reader) departure(story number, situation string) int64 {
	var stay visit
	r.Get(visitKey(story, situation), &stay)
	left := cmp.Or(r.merge(story).sequence, math.MaxInt64)
	r.Each(story.within(visitKind), func(_, value []byte) bool {
		var other visit
		r.Check(store.Decode(value, &other))
		for _, sequence := range []int64{other.First, other.Last} {
			if sequence > stay.Last {
				left = min(left, sequence)
			}
		}
		return true
	})
	return left
}
