package board

import (
	"cmp"
	"slices"
	"time"

	"ensue/internal/story"
	"ensue/schemas"
)

// window is how many documents of a story its dossier shows.
const window = 50

// Stories returns the summaries of the stories that fit a query.
func (b *Board) Stories(q Query) (Page[schemas.Story], error) {
	return read(b, func(r reader) Page[schemas.Story] {
		chosen := r.matchStories(&q)
		ranks := make([]rank, 0, chosen.sizeAmong(r.state().Stories))
		matches := 0
		r.eachStory(chosen, func(s storyRow) {
			if s.documents < int64(q.Least) {
				return
			}
			matches++
			if q.Before == 0 || s.joined < q.Before {
				ranks = append(ranks, s.rank(q.Order, s.number))
			}
		})
		page := pageOf(r, &q, ranks, func(r reader, n number) schemas.Story { return r.summary(r.story(n)) })
		page.Matches = matches
		return page
	})
}

// eachStory gives visit the stories of a set that have documents.
func (r reader) eachStory(chosen set, visit func(storyRow)) {
	r.eachRow(storyKind, chosen, func(n number, value []byte) {
		if s := decodeStoryRow(n, value); s.documents > 0 {
			visit(s)
		}
	})
}

// SameStory reports whether two ids lead to one story.
func (b *Board) SameStory(id, other string) (bool, error) {
	return read(b, func(r reader) bool {
		n := r.survivor(r.storyNumber(id))
		return n != 0 && n == r.survivor(r.storyNumber(other))
	})
}

// Story returns the summary of the story that an id leads to, or nil if it leads to none.
func (b *Board) Story(id string) (*schemas.Story, error) {
	return read(b, func(r reader) *schemas.Story {
		s := r.findStory(id)
		if s.documents == 0 {
			return nil
		}
		return new(r.summary(s))
	})
}

func (r reader) summary(s storyRow) schemas.Story {
	return schemas.Story{
		Outline:   outline(s.id, &s.tally, r.digest(&s)),
		Situation: s.situation,
		Merged:    r.absorbedIDs(s.number),
		Joined:    s.joined,
		Scenarios: r.scenarios(s.number),
		Next:      []schemas.Forecast{},
		CameTrue:  []schemas.Hit{},
	}
}

func outline(id string, t *tally, d digest) schemas.Outline {
	return schemas.Outline{
		ID:         id,
		Title:      d.Title,
		Documents:  int(t.documents),
		Started:    stamp(t.started),
		Updated:    stamp(t.updated),
		Importance: float64(t.importance()) / 100,
		Entities:   d.Entities,
		Kinds:      d.Kinds,
		Countries:  d.Countries,
		Place:      d.Place,
	}
}

func stamp(seconds int64) string { return time.Unix(seconds, 0).UTC().Format(time.RFC3339) }

// scenarios returns those of the last of a story's latest few sources to have any. It never returns nil.
func (r reader) scenarios(story number) []schemas.Scenario {
	const mostSources = 4
	found := []schemas.Scenario{}
	sources, members := 0, 0
	r.eachMember(story, func(at seat, m *member) bool {
		members++
		if !at.Copy {
			sources++
			if h := r.latest(m.ID); h.isFor(m.Hash) {
				found = append(found, h.Scenarios...)
			}
		}
		return len(found) == 0 && sources < mostSources && members < window
	})
	return found
}

// Dossier returns the story that an id leads to, with its documents laid out for a reader, or nil if there is none.
func (b *Board) Dossier(id string) (*schemas.Dossier, error) {
	return read(b, func(r reader) *schemas.Dossier {
		s := r.findStory(id)
		if s.documents == 0 {
			return nil
		}
		var documents []*schemas.Events
		incidents := set{}
		r.eachMember(s.number, func(at seat, m *member) bool {
			var stored content
			r.Get(at.Document.key(contentKind), &stored)
			documents = append(documents, stored.Events)
			for _, n := range m.Incidents {
				incidents[n] = true
			}
			return len(documents) < window
		})
		if r.Err() != nil {
			return nil
		}
		// A document keeps its seat when its date is corrected.
		slices.Reverse(documents)
		slices.SortStableFunc(documents, func(a, b *schemas.Events) int {
			return cmp.Compare(a.Thread.Time, b.Thread.Time)
		})
		d := &schemas.Dossier{Story: r.summary(s), Incidents: r.incidents(&Query{}, incidents).Items}
		d.Actors, d.Articles = story.LayOut(documents, r.missing(documents))
		return d
	})
}

// missing returns the events that each of some documents may have left out.
func (r reader) missing(documents []*schemas.Events) [][]schemas.Omission {
	missing := make([][]schemas.Omission, len(documents))
	for i, d := range documents {
		if h := r.latest(d.ID); h.isFor(d.Hash) && d.DuplicateOf == "" {
			missing[i] = r.prediction(h).Missing
		}
	}
	return missing
}
