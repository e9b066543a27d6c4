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
	sampledStories, sampledDocuments = 20, 24
)

// Situations returns the situations that have a story that fits a query.
func (b *Board) Situations(q Query) (Page[schemas.Situation], error) {
	return read(b, func(r reader) Page[schemas.Situation] {
		matches := r.matchStories(&q)
		stories := r.storiesBeside(matches)
		groups := groupStories(stories, matches)
		ranks := make([]rank, 0, len(groups))
		for i, g := range groups {
			if g.fits && g.documents >= int64(q.Least) {
				ranks = append(ranks, g.rank(q.Order, number(i)))
			}
		}
		return pageOf(r, &q, ranks, func(r reader, i number) schemas.Situation {
			var members []storyRow
			for _, position := range groups[i].stories {
				members = append(members, stories[position])
			}
			return r.situation(members, listedStories)
		})
	})
}

// storiesBeside returns at least the stories of each situation that has a story of a set.
func (r reader) storiesBeside(matches set) (stories []storyRow) {
	const mostLookups = 64
	if matches == nil || len(matches) > mostLookups {
		stories = make([]storyRow, 0, r.state().Stories)
		r.eachStory(nil, func(s storyRow) { stories = append(stories, s) })
		return stories
	}
	seen := map[string]bool{}
	r.eachStory(matches, func(s storyRow) {
		if !seen[s.situation] {
			seen[s.situation] = true
			stories = append(stories, r.storiesIn(s.situation)...)
		}
	})
	return stories
}

// A group is the stories of one situation.
type group struct {
	tally
	// stories has their positions in a list.
	stories []int
	// fits says that one of them fits a query.
	fits bool
}

func groupStories(stories []storyRow, matches set) []group {
	groups := make([]group, 0, len(stories))
	bySituation := make(map[string]*group, len(stories))
	for i := range stories {
		s := &stories[i]
		if s.situation == "" {
			continue
		}
		g := bySituation[s.situation]
		if g == nil {
			// The slice has room for a group for each story, so the pointer stays good.
			groups = append(groups, group{})
			g = &groups[len(groups)-1]
			bySituation[s.situation] = g
		}
		g.add(s.tally)
		g.stories = append(g.stories, i)
		g.fits = g.fits || matches.has(s.number)
	}
	return groups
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
	ranks := make([]rank, len(stories))
	for i := range stories {
		ranks[i] = stories[i].rank(ByImportance, number(i))
	}
	slices.SortFunc(ranks, compareRanks)
	var total tally
	var d digest
	for i, ranked := range ranks {
		s := stories[ranked.of]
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
