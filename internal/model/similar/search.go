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
	out := Event{e.Subject.Word, cmp.Or(strings.TrimSpace(e.Word), strings.TrimSpace(e.Lemma), "_"), cmp.Or(e.Object.Word, e.Modifier.Word)}
	// "The ferry sank" has the ferry as its object, but reads like any other subject.
	if e.Form == "middle" && out[0] == "" {
		out[0], out[2] = e.Object.Word, e.Modifier.Word
	}
	return out
}

// A Match is an event of a document.
type Match struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url,omitempty"`
	// Event is its index in the document, and Text its parts.
	Event    int     `json:"event"`
	Lemma    string  `json:"lemma"`
	Text     string  `json:"text"`
	Sentence string  `json:"sentence"`
	Score    float64 `json:"score"`

	parts Event
	from  *schemas.Header
}

// A Search keeps the events that are nearest to a query. It is for one goroutine.
type Search struct {
	query *Query
	// latest has the newest state of each document.
	latest map[string]*schemas.Header
	// shortlist has the best by their parts. An event below bar would not make it.
	shortlist []Match
	top       int
	bar       float64
}

// Search starts one for so many matches.
func (m *Model) Search(e Event, top int) *Search {
	return &Search{query: m.Query(e), latest: map[string]*schemas.Header{}, top: min(top, math.MaxInt32), bar: -1}
}

// Documents counts those that were added and not retracted.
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
	if old := s.latest[d.ID]; old != nil && !header.Supersedes(old) {
		return
	} else if old != nil {
		// The events that set the bar may be the ones that are now gone.
		s.bar = -1
	}
	if s.latest[d.ID] = &header; d.Deleted {
		return
	}
	for i := range d.Events {
		e := &d.Events[i]
		parts := Of(e)
		if score := s.query.Parts(parts); score > s.bar {
			text := parts
			if e.Negated {
				text[Predicate] = "not " + text[Predicate]
			}
			s.shortlist = append(s.shortlist, Match{
				ID: d.ID, Title: d.Title, URL: d.URL, Event: i, Lemma: e.Lemma, Text: strings.TrimSpace(strings.Join(text[:], " ")),
				Sentence: d.Sentences[e.Sentence].Text, Score: score, parts: parts, from: &header,
			})
		}
	}
	if len(s.shortlist) > 2*s.most() {
		s.prune()
	}
}

// most is the length of the shortlist.
func (s *Search) most() int { return 2000 + s.top }

func (s *Search) prune() {
	s.shortlist = slices.DeleteFunc(s.shortlist, func(m Match) bool { return s.latest[m.ID] != m.from })
	if slices.SortFunc(s.shortlist, byScore); len(s.shortlist) > s.most() {
		s.shortlist, s.bar = s.shortlist[:s.most()], s.shortlist[s.most()].Score
	}
}

func byScore(a, b Match) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.ID, b.ID), a.Event-b.Event)
}

// Nearest returns the best matches, with no sentence twice.
func (s *Search) Nearest() []Match {
	s.prune()
	matches, events := slices.Clone(s.shortlist), make([]Event, len(s.shortlist))
	for i, m := range matches {
		events[i] = m.parts
	}
	for i, score := range s.query.Scores(events) {
		matches[i].Score = float64(int(score*1e4+0.5)) / 1e4
	}
	slices.SortFunc(matches, byScore)
	seen := map[string]bool{}
	matches = slices.DeleteFunc(matches, func(m Match) bool {
		again := seen[m.Sentence]
		seen[m.Sentence] = m.Sentence != ""
		return again
	})
	return matches[:min(s.top, len(matches))]
}
