package timed

import (
	"cmp"
	"slices"
	"sort"
)

const (
	// Window is the number of days after an incident in which another counts as following it.
	Window = 30
	// Past is the number of days before an incident that show what is usual in its country.
	Past = 365
	// leastPast is how many of those days it takes.
	leastPast = 60
	// mostExamples is how many of its cases a rule remembers.
	mostExamples = 3
)

// A Link says what an incident shares with the one that it follows.
type Link string

// These are the links.
const (
	SameCountry   Link = "country"
	SameStory     Link = "story"
	SameActors    Link = "pair"
	SwappedActors Link = "swapped"
)

// Links lists the links.
var Links = [...]Link{SameCountry, SameStory, SameActors, SwappedActors}

// delayEnds has the longest delay, in days, of each bin of delays.
var delayEnds = [...]int32{1, 2, 4, 7, 10, 14, 21, Window}

// delays counts cases by the bin of their delay.
type delays [len(delayEnds)]int32

// A Table has the counts that rules are worked out from. The zero value is empty. Any number of goroutines may read
// a table, as long as none is calling Mine.
type Table struct {
	// tallies has a tally for each link and each kind of cause. That of anyKind is for all the link's cases.
	tallies map[Link]map[string]*tally
}

const anyKind = ""

// A tally is what followed the cases of one kind.
type tally struct {
	cases int32
	// matched counts the cases whose own scope showed what is usual.
	matched int32
	// sequels is sorted by kind.
	sequels []sequel
}

// A sequel is how often one kind followed.
type sequel struct {
	kind   string
	delays delays
	// expected is in how many of the matched cases the kind would have followed at its usual rate.
	expected float32
	// examples has the latest cases, newest first, with no two from one country.
	examples []Case
}

// A Case is an incident that another followed. Days are counted from 1 January 1970.
type Case struct {
	// About names the scope, and Country is where the scope is. Either may be empty.
	About, Country string
	Day, Delay     int32
}

// An Incident is a day on which a scope had a new incident of a kind.
type Incident struct {
	Day  int32
	Kind string
}

// A Scope is a country, a story or a pair of actors, as it is mined for one link.
type Scope struct {
	Link Link
	// About and Country are remembered with the cases. A scope with neither gives no examples.
	About, Country string
	// Causes has the scope's incidents, and Effects has those that may follow them. Both are in the order of the
	// days. They are the same list unless the actors are swapped.
	Causes, Effects []Incident
}

// Mine counts the cases of a scope that are after one day and through another. The scope and the calendar must
// reach a Window past those days, and back a Window before them, or Past days for a country.
func (t *Table) Mine(s *Scope, c *Calendar, after, through int32) {
	for _, cause := range between(s.Causes, after, through) {
		sameKind := func(earlier Incident) bool { return earlier.Kind == cause.Kind }
		continued := slices.ContainsFunc(between(s.Causes, cause.Day-Window-1, cause.Day-1), sameKind)
		if !continued && c.whole(cause.Day, cause.Day+1) > 0 {
			t.count(s, c, cause)
		}
	}
}

// between returns the incidents after one day and through another.
func between(incidents []Incident, after, through int32) []Incident {
	end := sort.Search(len(incidents), func(i int) bool { return incidents[i].Day > through })
	start := sort.Search(end, func(i int) bool { return incidents[i].Day > after })
	return incidents[start:end]
}

// count adds one case.
func (t *Table) count(s *Scope, c *Calendar, cause Incident) {
	own := t.open(s.Link, cause.Kind)
	all := t.open(s.Link, anyKind)
	own.cases++
	all.cases++
	followed := map[string]bool{}
	for _, effect := range between(s.Effects, cause.Day, cause.Day+Window) {
		if followed[effect.Kind] {
			continue
		}
		followed[effect.Kind] = true
		delay := effect.Day - cause.Day
		bin, _ := slices.BinarySearch(delayEnds[:], delay)
		all.open(effect.Kind).delays[bin]++
		q := own.open(effect.Kind)
		q.delays[bin]++
		if s.About != "" || s.Country != "" {
			q.remember(Case{About: s.About, Country: s.Country, Day: cause.Day, Delay: delay})
		}
	}
	// A story or a pair has too little past to go by, so it is held against all the cases of its link.
	if s.Link == SameCountry {
		own.match(s.Effects, c, cause.Day)
	}
}

// match adds, for each kind, the share of a scope's windows in the year before a case that had the kind.
func (y *tally) match(incidents []Incident, c *Calendar, day int32) {
	from, to := day-Past, day-Window
	windows := c.whole(from, to)
	if windows < leastPast {
		return
	}
	y.matched++
	latest := map[string]int32{}
	covered := map[string]int32{}
	for _, i := range between(incidents, from, day-1) {
		start := max(from, i.Day-Window)
		if before, ok := latest[i.Kind]; ok {
			start = max(start, before)
		}
		latest[i.Kind] = i.Day
		covered[i.Kind] += c.whole(start, min(i.Day, to))
	}
	for kind, days := range covered {
		y.open(kind).expected += float32(days) / float32(windows)
	}
}

// find returns a tally for reading. The table may be nil.
func (t *Table) find(link Link, cause string) *tally {
	if t == nil || t.tallies[link][cause] == nil {
		return new(tally)
	}
	return t.tallies[link][cause]
}

// open returns a tally for writing.
func (t *Table) open(link Link, cause string) *tally {
	if t.tallies == nil {
		t.tallies = map[Link]map[string]*tally{}
	}
	if t.tallies[link] == nil {
		t.tallies[link] = map[string]*tally{}
	}
	if t.tallies[link][cause] == nil {
		t.tallies[link][cause] = new(tally)
	}
	return t.tallies[link][cause]
}

// search returns the place of a kind among the sequels.
func (y *tally) search(kind string) (i int, found bool) {
	i = sort.Search(len(y.sequels), func(i int) bool { return y.sequels[i].kind >= kind })
	return i, i < len(y.sequels) && y.sequels[i].kind == kind
}

// find returns a sequel for reading.
func (y *tally) find(kind string) sequel {
	if i, found := y.search(kind); found {
		return y.sequels[i]
	}
	return sequel{}
}

// open returns a sequel for writing. The pointer is good until the next call.
func (y *tally) open(kind string) *sequel {
	i, found := y.search(kind)
	if !found {
		y.sequels = slices.Insert(y.sequels, i, sequel{kind: kind})
	}
	return &y.sequels[i]
}

// remember keeps a case if it is among the latest. It makes a new list, so that clones can share the old one.
func (q *sequel) remember(c Case) {
	all := append([]Case{c}, q.examples...)
	slices.SortFunc(all, func(a, b Case) int {
		return cmp.Or(cmp.Compare(b.Day, a.Day), cmp.Compare(a.About, b.About))
	})
	q.examples = nil
	for _, c := range all {
		alike := func(kept Case) bool { return kept.Country == c.Country && (c.Country != "" || kept.About == c.About) }
		if len(q.examples) < mostExamples && !slices.ContainsFunc(q.examples, alike) {
			q.examples = append(q.examples, c)
		}
	}
}

// clone returns a table that later mining of this one does not change.
func (t *Table) clone() *Table {
	clone := new(Table)
	for link, tallies := range t.tallies {
		for cause, y := range tallies {
			*clone.open(link, cause) = tally{cases: y.cases, matched: y.matched, sequels: slices.Clone(y.sequels)}
		}
	}
	return clone
}

// Export returns a clone for use with other streams. It lacks the ids of stories, which mean nothing there.
func (t *Table) Export() *Table {
	clone := t.clone()
	for _, y := range clone.tallies[SameStory] {
		for i, q := range y.sequels {
			y.sequels[i].examples = nil
			for _, c := range q.examples {
				c.About = ""
				if c.Country != "" {
					y.sequels[i].examples = append(y.sequels[i].examples, c)
				}
			}
		}
	}
	return clone
}
