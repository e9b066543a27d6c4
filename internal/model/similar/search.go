package similar

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ensue/schemas"
)

// Of returns the parts of an event. A verb with no object takes its other argument, as in "arrive in port".
func Of(e *schemas.Event) Event {
	parts := Event{
		subjectPart: e.Subject.Word,
		Predicate:   cmp.Or(strings.TrimSpace(e.Word), strings.TrimSpace(e.Lemma), placeholder),
		objectPart:  cmp.Or(e.Object.Word, e.Modifier.Word),
	}
	// "The ferry sank" has the ferry as its object, but the ferry reads like any other subject.
	if e.Form == "middle" && parts[subjectPart] == "" {
		parts[subjectPart] = e.Object.Word
		parts[objectPart] = e.Modifier.Word
	}
	return parts
}

// A Match is an event of a document.
type Match struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url,omitempty"`
	// Event is the index of the event in its document.
	Event int    `json:"event"`
	Lemma string `json:"lemma"`
	// Text is the event's subject, predicate and object, with "not" before a negated predicate.
	Text string `json:"text"`
	// Sentence is the text of the sentence that tells the event.
	Sentence string `json:"sentence"`
	// Score says how alike the event is to the query. It is at most 1.
	Score float64 `json:"score"`

	parts Event
	// from is the state of the document that had the event.
	from *schemas.Header
}

// A Search keeps the events that are nearest to a query. It is for one goroutine.
type Search struct {
	query *Query
	// top is how many matches to return.
	top int
	// latest has the newest state of each document.
	latest map[string]*schemas.Header
	// shortlist has the events that score best by their parts. Until it is pruned,
	// it may also have events from older states of a document.
	shortlist []Match
	// bar is the score that an event must pass to enter the shortlist.
	bar float64
}

const (
	// noBar is the bar of a shortlist that is not known to be full.
	noBar = -1
	// spareMatches is how many more events a shortlist keeps than the search returns,
	// because the vectors reorder the events, and repeated sentences are dropped.
	spareMatches = 2000
)

// Search starts a search for the events that are most like e. It will return up to top matches.
func (m *Model) Search(e Event, top int) *Search {
	return &Search{
		query: m.Query(e),
		// The limit keeps the length of the shortlist from overflowing.
		top:    min(top, math.MaxInt32),
		latest: map[string]*schemas.Header{},
		bar:    noBar,
	}
}

// Documents counts the documents that were added and not retracted.
func (s *Search) Documents() (n int) {
	for _, h := range s.latest {
		if !h.Deleted {
			n++
		}
	}
	return n
}

// Add reads a valid document, in place of any earlier state of it.
func (s *Search) Add(d *schemas.Events) {
	header := d.Header
	if old := s.latest[d.ID]; old != nil {
		if !header.Supersedes(old) {
			return
		}
		// The events that set the bar may be the events that are now gone.
		s.bar = noBar
	}
	s.latest[d.ID] = &header
	if d.Deleted {
		return
	}

	for i := range d.Events {
		e := &d.Events[i]
		parts := Of(e)
		if score := s.query.Parts(parts); score > s.bar {
			s.shortlist = append(s.shortlist, Match{
				ID:       d.ID,
				Title:    d.Title,
				URL:      d.URL,
				Event:    i,
				Lemma:    e.Lemma,
				Text:     textOf(parts, e.Negated),
				Sentence: d.Sentences[e.Sentence].Text,
				Score:    score,
				parts:    parts,
				from:     &header,
			})
		}
	}
	// Pruning sorts the shortlist, so it waits until the list has doubled.
	if len(s.shortlist) > 2*s.shortlistLength() {
		s.prune()
	}
}

// textOf returns the Text of a Match.
func textOf(parts Event, negated bool) string {
	if negated {
		parts[Predicate] = "not " + parts[Predicate]
	}
	return strings.TrimSpace(strings.Join(parts[:], " "))
}

// shortlistLength returns how many events the shortlist keeps when it is pruned.
func (s *Search) shortlistLength() int { return spareMatches + s.top }

// prune drops the events of superseded documents, and keeps the best of the rest.
// The best event that it has no room for sets the bar.
func (s *Search) prune() {
	s.shortlist = slices.DeleteFunc(s.shortlist, func(m Match) bool { return s.latest[m.ID] != m.from })
	slices.SortFunc(s.shortlist, byScore)
	if length := s.shortlistLength(); len(s.shortlist) > length {
		s.bar = s.shortlist[length].Score
		s.shortlist = s.shortlist[:length]
	}
}

func byScore(a, b Match) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.ID, b.ID), a.Event-b.Event)
}

// Nearest returns the best matches, with no sentence twice. Their scores are rounded to four decimal places.
func (s *Search) Nearest() []Match {
	s.prune()
	matches := slices.Clone(s.shortlist)
	events := make([]Event, len(matches))
	for i, m := range matches {
		events[i] = m.parts
	}
	for i, score := range s.query.Scores(events) {
		matches[i].Score = rounded(score)
	}
	return best(matches, s.top)
}

func rounded(score float64) float64 { return float64(int(score*1e4+0.5)) / 1e4 }

// best sorts some matches, and returns up to top of them with no sentence twice.
func best(matches []Match, top int) []Match {
	slices.SortFunc(matches, byScore)
	sentences := sentenceSet{}
	matches = slices.DeleteFunc(matches, func(m Match) bool { return !sentences.isNew(m) })
	return matches[:min(top, len(matches))]
}

// A sentenceSet has the sentences of the matches that have been met.
type sentenceSet map[string]bool

// isNew adds the sentence of a match, and reports whether it is new.
func (s sentenceSet) isNew(m Match) bool {
	repeated := s[m.Sentence]
	s[m.Sentence] = true
	// Events that have no text for their sentences are not repeats of each other.
	return !repeated || m.Sentence == ""
}
