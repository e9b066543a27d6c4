package forecast

import (
	"cmp"
	"maps"
	"slices"
)

// These limits bound a world.
const (
	mostKinds = 1024
	// mostNotes is how many of its documents a story remembers, and mostCountries how many countries of each.
	mostNotes     = 3
	mostCountries = 3
	// mostPlans is how many announcements a scope remembers.
	mostPlans = 64
	// keptDays is how long counts are kept.
	keptDays = 2048
	// quietStoryDays is how long a story or a situation is kept after its last news, and noteDays how long the text
	// of a quiet story is.
	quietStoryDays = 2 * MostDays
	noteDays       = liveStoryDays
	// mostScopes is how many histories each level keeps. Those that have been quiet longest are dropped first.
	mostScopes = 50_000
	// A filing is kept for filingDays, unless there are more than mostFilings. It is always kept for a week.
	filingDays  = 400
	mostFilings = 50_000
	// pruneEvery is the number of days from one pruning to the next.
	pruneEvery = 14
)

// prune drops what no forecast as of a day or a later one needs.
func (w *World) prune(day Day) {
	w.Stream.dropThrough(day - keptDays)
	for level, histories := range w.Histories {
		for about, h := range histories {
			if !h.prune(level, day) {
				delete(histories, about)
			}
		}
		dropQuietest(histories)
	}
	w.prunePartners()
	maps.DeleteFunc(w.Told, func(told Day, _ []string) bool { return told < day-MostDays })
	w.pruneFilings(day)
}

// prune drops the old parts of a history, and reports whether the rest is worth keeping.
func (h *history) prune(level Level, day Day) bool {
	h.dropThrough(day - keptDays)
	h.Plans = slices.DeleteFunc(h.Plans, func(p plan) bool { return p.To < day-daysPerWeek })
	if level != Story && level != situationLevel {
		return len(h.News) > 0
	}
	if h.latest() < day-noteDays {
		for i := range h.Notes {
			h.Notes[i].Text = Text{}
		}
	}
	return h.latest() >= day-quietStoryDays
}

// latest returns the day of the scope's last news, or of its merger if that is later.
func (h *history) latest() Day {
	latest := never
	if len(h.News) > 0 {
		latest = h.News[len(h.News)-1].Day
	}
	if h.Into != "" {
		latest = max(latest, h.Absorbed)
	}
	return latest
}

func (h *history) dropThrough(day Day) {
	h.News = slices.Delete(h.News, 0, len(h.newsIn(never, day)))
	h.Marks = slices.Delete(h.Marks, 0, len(h.marksIn(never, day)))
}

func dropQuietest(histories map[string]*history) {
	if len(histories) <= mostScopes {
		return
	}
	names := slices.SortedFunc(maps.Keys(histories), func(a, b string) int {
		return cmp.Or(cmp.Compare(histories[b].latest(), histories[a].latest()), cmp.Compare(a, b))
	})
	for _, name := range names[mostScopes:] {
		delete(histories, name)
	}
}

func (w *World) pruneFilings(day Day) {
	through := day - filingDays
	kept := 0
	for _, n := range slices.Backward(w.Stream.newsIn(through, day)) {
		kept += int(n.Documents)
		if kept > mostFilings {
			through = min(n.Day, day-daysPerWeek)
			break
		}
	}
	for id, f := range w.Filings {
		if f.Day <= through {
			w.Forgotten = max(w.Forgotten, f.Day)
			delete(w.Filings, id)
		}
	}
}
