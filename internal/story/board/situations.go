package board

import (
	"cmp"
	"crypto/sha256"
	"math"
	"slices"

	"ensue/internal/story/title"
	"ensue/schemas"
)

const (
	// listedStories is how many of its stories a situation outlines in a list, and shownStories is how many alone.
	listedStories, shownStories = 3, 200
	// The digest of a situation is made from up to so many stories, which share about so many documents.
	sampledStories, sampledDocuments = 32, 48
)

// Situations returns the situations that have a story that fits a query.
func (b *Board) Situations(q Query) (Page[schemas.Situation], error) {
	return read(b, func(r reader) Page[schemas.Situation] {
		ids, tallies := r.matchSituations(&q)
		var ranks []rank
		for i, t := range tallies {
			if t.documents >= int64(q.Least) {
				ranks = append(ranks, t.rank(q.Order, number(i)))
			}
		}
		return pageOf(&q, ranks, func(i number) schemas.Situation {
			return r.situation(r.storiesIn(ids[i]), listedStories)
		})
	})
}

// matchSituations returns the situations that fit a query, but for its Least, with the tally of each.
func (r reader) matchSituations(q *Query) (ids []string, tallies []tally) {
	matches := r.matchStories(q)
	positions := map[string]int{}
	r.eachStory(matches, func(s storyRow) {
		i, known := positions[s.situation]
		if !known && s.situation != "" {
			i = len(ids)
			positions[s.situation] = i
			ids = append(ids, s.situation)
			tallies = append(tallies, tally{})
		}
		if s.situation != "" {
			tallies[i].add(s.tally)
		}
	})
	if matches == nil {
		return ids, tallies
	}
	// A situation is ranked by all its stories, so those that do not fit are added too.
	addRest := func(s storyRow) {
		if i, known := positions[s.situation]; known && !matches[s.number] {
			tallies[i].add(s.tally)
		}
	}
	const mostLookups = 50
	if len(ids) > mostLookups {
		r.eachStory(nil, addRest)
		return ids, tallies
	}
	for _, id := range ids {
		for _, s := range r.storiesIn(id) {
			addRest(s)
		}
	}
	return ids, tallies
}

// Situation returns the situation that an id leads to, or nil if it leads to none.
func (b *Board) Situation(id string) (*schemas.Situation, error) {
	return read(b, func(r reader) *schemas.Situation {
		stories := r.findSituation(id)
		if len(stories) == 0 {
			return nil
		}
		return new(r.situation(stories, shownStories))
	})
}

// HasSituation reports whether an id leads to a situation.
func (b *Board) HasSituation(id string) (bool, error) {
	return read(b, func(r reader) bool { return len(r.findSituation(id)) > 0 })
}

// situation sums up the stories of one situation, and outlines up to so many of them.
func (r reader) situation(stories []storyRow, outlined int) (out schemas.Situation) {
	if len(stories) == 0 {
		return out
	}
	slices.SortFunc(stories, func(a, b storyRow) int {
		return compareRanks(a.rank(ByImportance, 0), b.rank(ByImportance, 0))
	})
	var total tally
	var d digest
	for i, s := range stories {
		total.add(s.tally)
		out.StoryIDs = append(out.StoryIDs, s.id)
		if i < outlined {
			d = r.digest(&s)
			out.Stories = append(out.Stories, outline(s.id, &s.tally, d))
		}
	}
	// A situation of one story has that story's digest.
	if len(stories) > 1 {
		briefs := r.sampleAcross(stories)
		d = digestOf(briefs)
		d.Title = title.Situation(summaries(briefs))
	}
	out.Outline = outline(stories[0].situation, &total, d)
	out.StoryCount = len(stories)
	return out
}

// sampleAcross returns the briefs of some documents that stand for several stories, with the oldest story's first.
// Each story has a lot that is drawn from its id and weighted by its size, and the stories with the lowest lots
// give their first documents. So the sample changes little as the situation grows.
func (r reader) sampleAcross(stories []storyRow) (briefs []brief) {
	type drawn struct {
		*storyRow
		lot float64
	}
	all := make([]drawn, len(stories))
	var sources int64
	for i := range stories {
		s := &stories[i]
		sources += s.sources
		hash := sha256.Sum256([]byte(s.id))
		uniform := float64(lastNumber(hash[:])) / math.MaxUint64
		all[i] = drawn{storyRow: s, lot: -math.Log(uniform) / float64(max(s.sources, 1))}
	}
	slices.SortFunc(all, func(a, b drawn) int { return cmp.Compare(a.lot, b.lot) })
	all = all[:min(len(all), sampledStories)]
	slices.SortStableFunc(all, func(a, b drawn) int { return cmp.Compare(a.started, b.started) })
	for _, s := range all {
		share := min(s.sources, sampledDocuments*s.sources/max(sources, 1))
		sampled, _ := r.sample(s.storyRow, firstPositions(int(share)))
		briefs = append(briefs, sampled...)
	}
	return briefs
}
