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
	c.batch.Set(listingKey(a.Joined, s), searchTerms(shown, names, summary.Next))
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
		CameTrue:  r.cameTrue(s, shown),
		Next:      []schemas.Expectation{},
		Scenarios: []schemas.Scenario{},
	}
	var p schemas.Prediction
	if e := lastToForecast(shown); e != nil && r.Get(s.at(e.Joined).key(predictionKind), &p) {
		summary.Next = p.Forecast.Next
		summary.Model = e.Forecast.Model
		summary.Expires = stamp(e.Expires)
		summary.Scenarios = e.Forecast.Scenarios
	}
	return summary
}

func stamp(seconds int64) string { return time.Unix(seconds, 0).UTC().Format(time.RFC3339) }

// lastToForecast returns the last entry that has a current forecast, or nil.
func lastToForecast(entries []*entry) *entry {
	for _, e := range slices.Backward(entries) {
		if e.Current() != nil {
			return e
		}
	}
	return nil
}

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

// cameTrue returns the hits of the forecasts of some entries, with the hits in the latest document first.
// An event that several forecasts expected is listed once, for the earliest of them.
func (r entryReader) cameTrue(s storyKey, entries []*entry) []schemas.Hit {
	type event struct {
		joined int64
		lemma  string
	}
	hits := []schemas.Hit{}
	seen := map[event]bool{}
	documents := map[int64]*schemas.Events{}
	joinedByID := map[string]int64{}
	for _, e := range entries {
		joinedByID[e.Header.ID] = e.Joined
		if e.Result == nil {
			continue
		}
		for _, h := range e.Result.Hits {
			expected := e.Forecast.Next[h.Item]
			told := event{joined: h.Joined, lemma: expected.Lemma}
			if seen[told] {
				continue
			}
			seen[told] = true
			if documents[h.Joined] == nil {
				documents[h.Joined] = r.events(s.at(h.Joined))
			}
			d := documents[h.Joined]
			if h.Sentence >= len(d.Sentences) {
				continue
			}
			hits = append(hits, schemas.Hit{
				Text:        expected.Text,
				Lemma:       expected.Lemma,
				Probability: expected.Probability,
				Model:       e.Forecast.Model,
				From:        e.Header.ID,
				Document:    d.ID,
				Sentence:    h.Sentence,
				Quote:       d.Sentences[h.Sentence].Text,
				LeadSeconds: h.Lead,
			})
		}
	}
	slices.SortStableFunc(hits, func(a, b schemas.Hit) int {
		return cmp.Compare(joinedByID[b.Document], joinedByID[a.Document])
	})
	return hits
}

// events returns the stored events of the document at a place, or an empty record if there are none.
func (r entryReader) events(at place) *schemas.Events {
	d := new(schemas.Events)
	r.Get(at.key(eventsKind), d)
	return d
}
