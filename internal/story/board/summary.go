package board

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"ensue/internal/entity"
	"ensue/schemas"
)

const (
	// mostEntities is how many names a summary lists.
	mostEntities = 6
	// longestEntity is the most bytes that a listed name may have.
	longestEntity = 60
)

// sumUp writes a story's account, summary and listing anew, or deletes them if it has no documents left.
func (c *change) sumUp(s storyKey, a *account) {
	c.batch.Delete(listingKey(a.Joined, s))
	if a.Joined != 0 {
		c.listed--
	}
	shown := c.shownEntries(s)
	if len(shown) == 0 {
		c.batch.Delete(s.key(accountKind), s.key(summaryKind))
		return
	}
	c.listed++
	a.Joined = shown[len(shown)-1].Joined
	names := rankNames(shown)
	summary := c.summarise(s, a, shown, names)
	c.batch.Set(listingKey(a.Joined, s), searchTerms(shown, names))
	c.batch.Put(s.key(accountKind), a)
	c.batch.Put(s.key(summaryKind), summary)
}

// summarise returns the summary of a story from its shown entries and their ranked names.
func (r entryReader) summarise(s storyKey, a *account, shown []*entry, names []string) schemas.Story {
	dated := byDate(shown)
	newest := dated[len(dated)-1]
	started := dated[0].Time
	// A long story has begun before the entries that are shown.
	if first := r.firstEntry(s); first != nil {
		started = min(started, first.Time)
	}
	summary := schemas.Story{
		ID:        a.Story,
		Title:     newest.Title,
		Documents: a.Documents,
		Joined:    a.Joined,
		Started:   stamp(started),
		Updated:   stamp(newest.Time),
		Entities:  foremost(names),
		Scenarios: []schemas.Scenario{},
	}
	for _, e := range shown {
		if len(e.Scenarios) > 0 {
			summary.Scenarios = e.Scenarios
		}
	}
	return summary
}

func stamp(seconds int64) string { return time.Unix(seconds, 0).UTC().Format(time.RFC3339) }

// rankNames returns the proper names of some entries, most used first.
func rankNames(entries []*entry) []string {
	uses := map[string]int{}
	for _, e := range entries {
		for name, n := range e.Names {
			uses[name] += n
		}
	}
	return slices.SortedFunc(maps.Keys(uses), func(a, b string) int {
		return cmp.Or(uses[b]-uses[a], strings.Compare(a, b))
	})
}

// foremost returns the first few entities of some ranked names, less the names that are too long to list.
func foremost(names []string) []string {
	short := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return len(name) > longestEntity })
	return entity.Distinct(short, mostEntities)
}

// events returns the stored events of the document at a place, or an empty record if there are none.
func (r entryReader) events(at place) *schemas.Events {
	d := new(schemas.Events)
	r.Get(at.key(eventsKind), d)
	return d
}
