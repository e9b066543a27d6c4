package forecast

import (
	"cmp"
	"slices"
	"sort"
)

// A history is what the stream has told of one scope. It keeps dated counts and no running rates, so a late
// document, a retraction and a merger are all exact sums, and a forecast can leave out the days after its own.
type history struct {
	// News counts the documents of each day, in the order of the days.
	News newsDays `json:"news,omitempty"`
	// Marks is sorted by day, and then by kind.
	Marks marks `json:"marks,omitempty"`
	// Plans has the events that have been announced, in the order in which they were observed.
	Plans []plan `json:"plans,omitempty"`

	// Situation is a story's situation, and Notes has the story's latest documents, oldest first.
	Situation string `json:"situation,omitempty"`
	Notes     []note `json:"notes,omitempty"`
	// Into is the story that has absorbed this story, and Absorbed is the day on which it did.
	Into     string `json:"into,omitempty"`
	Absorbed Day    `json:"absorbed,omitempty"`

	// Personhood counts the mentions that name an actor as a person, less those that name it as something else.
	Personhood int `json:"personhood,omitempty"`
	// Partners has, in order, the other actor of each pair in which an actor has this history's role.
	Partners []string `json:"partners,omitempty"`
}

type newsDay struct {
	Day       Day
	Documents int32
}

// A mark counts the mentions of one kind on one day, by their stance.
type mark struct {
	Day Day
	// Kind is an index into the world's kinds.
	Kind   int32
	Counts [stances]int32
}

// A plan is an event that a document has announced for some days.
type plan struct {
	_msgpack      struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Document      string
	Sentence      int
	Kind          int32
	Day, From, To Day
}

// A note is what a story remembers of one of its documents.
type note struct {
	_msgpack  struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Document  string
	Day       Day
	Countries []string
	Text      Text
}

// addNews changes the count of a day's documents.
func (h *history) addNews(day Day, documents int32) {
	i, found := slices.BinarySearchFunc(h.News, day, func(n newsDay, day Day) int { return cmp.Compare(n.Day, day) })
	if !found {
		h.News = slices.Insert(h.News, i, newsDay{Day: day})
	}
	h.News[i].Documents += documents
	if h.News[i].Documents <= 0 {
		h.News = slices.Delete(h.News, i, i+1)
	}
}

// addMark adds the counts of a mark if the sign is 1, and takes them away if it is -1.
func (h *history) addMark(m mark, sign int32) {
	i, found := slices.BinarySearchFunc(h.Marks, m, func(a, b mark) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Kind, b.Kind))
	})
	if !found {
		h.Marks = slices.Insert(h.Marks, i, mark{Day: m.Day, Kind: m.Kind})
	}
	counts := &h.Marks[i].Counts
	for stance, n := range m.Counts {
		counts[stance] = max(0, counts[stance]+sign*n)
	}
	if *counts == [stances]int32{} {
		h.Marks = slices.Delete(h.Marks, i, i+1)
	}
}

// addCounts adds or takes away all the counts of another history.
func (h *history) addCounts(other *history, sign int32) {
	for _, n := range other.News {
		h.addNews(n.Day, sign*n.Documents)
	}
	for _, m := range other.Marks {
		h.addMark(m, sign)
	}
}

// addNote keeps a note if it is among the story's latest.
func (h *history) addNote(n note) {
	i := sort.Search(len(h.Notes), func(i int) bool { return h.Notes[i].Day > n.Day })
	h.Notes = slices.Insert(h.Notes, i, n)
	h.Notes = slices.Delete(h.Notes, 0, max(0, len(h.Notes)-mostNotes))
}

// addPlan keeps a plan, in place of the oldest if there are too many.
func (h *history) addPlan(p plan) {
	h.Plans = append(h.Plans, p)
	h.Plans = slices.Delete(h.Plans, 0, max(0, len(h.Plans)-mostPlans))
}

// forget drops the note and the plans of a document.
func (h *history) forget(document string) {
	h.Notes = slices.DeleteFunc(h.Notes, func(n note) bool { return n.Document == document })
	h.Plans = slices.DeleteFunc(h.Plans, func(p plan) bool { return p.Document == document })
}

// marksIn returns the marks of the days after one day and through another.
func (h *history) marksIn(after, through Day) []mark {
	end := sort.Search(len(h.Marks), func(i int) bool { return h.Marks[i].Day > through })
	start := sort.Search(end, func(i int) bool { return h.Marks[i].Day > after })
	return h.Marks[start:end]
}

// newsIn returns the counts of the days after one day and through another.
func (h *history) newsIn(after, through Day) []newsDay {
	end := sort.Search(len(h.News), func(i int) bool { return h.News[i].Day > through })
	start := sort.Search(end, func(i int) bool { return h.News[i].Day > after })
	return h.News[start:end]
}

// hasNews reports whether the scope had news after one day and through another.
func (h *history) hasNews(after, through Day) bool { return len(h.newsIn(after, through)) > 0 }

// hasReport reports whether an incident was reported after one day and through another.
func (h *history) hasReport(after, through Day) bool {
	return slices.ContainsFunc(h.marksIn(after, through), func(m mark) bool { return m.Counts[Reported] > 0 })
}

// reportedIn reports whether an incident of a kind was reported after one day and through another.
func (h *history) reportedIn(kind int32, after, through Day) bool {
	return slices.ContainsFunc(h.marksIn(after, through), func(m mark) bool {
		return m.Kind == kind && m.Counts[Reported] > 0
	})
}
