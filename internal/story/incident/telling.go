package incident

import (
	"cmp"
	"slices"
	"time"

	"ensue/schemas"
)

// A Telling is one report of an incident, with all that Sum needs to know of its document.
type Telling struct {
	// Report has no Events, since they mean nothing apart from the document.
	schemas.Report
	// Document is the id of the document.
	Document string `json:"document"`
	// DuplicateOf is the id of the document's original, if the document is a copy.
	DuplicateOf string `json:"duplicate_of,omitempty"`
	Title       string `json:"title,omitempty"`
	URL         string `json:"url,omitempty"`
	Story       string `json:"story"`
	Situation   string `json:"situation,omitempty"`
	// Filed is the Time of the document's thread, and Joined is its Joined.
	Filed  string `json:"filed"`
	Joined int64  `json:"joined"`
	// Undated says that Filed is not the day of publication, and so tells nothing of which report is the latest.
	Undated bool `json:"undated,omitempty"`
	// Sentence is the text of the sentence that tells of the incident best.
	Sentence string `json:"sentence,omitempty"`
	// Bare says that the event came with no text, so that Sentence has only its parties and its lemma.
	Bare bool `json:"bare,omitempty"`
	// Position is the index of that sentence.
	Position int `json:"position,omitempty"`
	// Aside says that the sentence is chiefly about another incident.
	Aside bool `json:"aside,omitempty"`
	// Noun says that the sentence has the incident only as a noun or an adjective, whose parties are less sure
	// than those of a verb.
	Noun bool `json:"noun,omitempty"`
	// Source is who tells of the incident, if that is not the writer.
	Source string `json:"source,omitempty"`
}

// Tellings returns a telling for each report of a threaded record, in the same order.
func Tellings(d *schemas.Events) []Telling {
	if d.Thread == nil {
		return nil
	}
	var tellings []Telling
	taken := map[int]bool{}
	for _, r := range d.Thread.Reports {
		t := Telling{
			Report:      r,
			Document:    d.ID,
			DuplicateOf: d.DuplicateOf,
			Title:       d.Title,
			URL:         d.URL,
			Story:       d.Story,
			Situation:   d.Situation,
			Filed:       d.Thread.Time,
			Joined:      d.Thread.Joined,
			Undated:     !sameDay(d.Published, d.Thread.Time),
		}
		t.Events = nil
		if e := bestEvent(d, r); e != nil {
			t.Sentence = d.Sentences[e.Sentence].Text
			t.Bare = isBare(d, e)
			t.Position = e.Sentence
			t.Aside = taken[e.Sentence]
			t.Noun = isNoun(e)
			t.Source = e.Source
			taken[e.Sentence] = true
		}
		tellings = append(tellings, t)
	}
	return tellings
}

// isNews reports whether a telling gives its incident as the news of its document.
func (t *Telling) isNews() bool { return !t.Recalled && (t.Position < leadSentences || t.Bare) }

// bestEvent returns the event that tells of a report's incident best, or nil if the record lacks it.
func bestEvent(d *schemas.Events, r schemas.Report) *schemas.Event {
	if len(r.Events) == 0 || r.Events[0] < 0 || r.Events[0] >= len(d.Events) {
		return nil
	}
	e := &d.Events[r.Events[0]]
	if e.Sentence < 0 || e.Sentence >= len(d.Sentences) {
		return nil
	}
	return e
}

func isNoun(e *schemas.Event) bool { return e.Form == "noun" || e.Form == "adjective" }

// dayOf returns the day with which a time starts, as YYYY-MM-DD, or "" if the time is only a month or a year.
func dayOf(when string) string {
	if len(when) < len(time.DateOnly) {
		return ""
	}
	return when[:len(time.DateOnly)]
}

func sameDay(a, b string) bool { return dayOf(a) != "" && dayOf(a) == dayOf(b) }

// inOrder returns a copy of some tellings, oldest first.
func inOrder(tellings []Telling) []*Telling {
	sorted := make([]*Telling, len(tellings))
	for i := range tellings {
		sorted[i] = &tellings[i]
	}
	slices.SortFunc(sorted, func(a, b *Telling) int {
		byTime := cmp.Or(cmp.Compare(a.Filed, b.Filed), cmp.Compare(a.Joined, b.Joined))
		return cmp.Or(byTime, cmp.Compare(a.Document, b.Document))
	})
	return sorted
}
