package scoreboard

import (
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"ensue/infer/forecast"
	"ensue/internal/scoreboard/desk"
	"ensue/schemas"
)

// longestQuote is the most runes that are kept of a sentence.
const longestQuote = 400

// A sighting is the first report of an incident, which settles the forecasts of its kind in a scope.
type sighting struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Kind     string
	// Sentence and Quote are set only for a story.
	Sentence int
	Quote    string
}

// A filing is what the latest version of a document has added to the board.
type filing struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Sequence int64
	Arrived  int64
	// Day is desk.Never if the document has been retracted.
	Day forecast.Day
	// Keys has the keys of its sightings.
	Keys []string
}

// A merger says that a story has been part of another since a day.
type merger struct {
	Into string
	Day  forecast.Day
}

// takeDocument files a numbered record, in place of any earlier version of its document.
func (c *change) takeDocument(d *schemas.Events) {
	day, dated := forecast.ParseDay(d.Thread.Time)
	for _, absorbed := range d.Thread.Merged {
		// A late document must not hand a story the news that the other story has had since its date.
		c.merge(absorbed, merger{Into: d.Story, Day: max(day, desk.ClockOf(d))})
	}
	var old filing
	if c.Get([]byte(documentKind+d.ID), &old) {
		if old.Sequence >= d.Thread.Sequence {
			return
		}
		c.withdraw(d.ID, &old)
	}
	f := filing{Sequence: d.Thread.Sequence, Arrived: d.Arrived, Day: desk.Never}
	if dated && !d.Deleted && d.Skipped == "" {
		f.Day = day
		c.day(day).Heard++
		for scope, sightings := range sightingsOf(d) {
			key := append(appendDay(scopeKey(sightingKind, scope), day), d.ID...)
			c.Put(key, sightings)
			f.Keys = append(f.Keys, string(key))
		}
	}
	if len(f.Keys) > 0 {
		c.unsumWindows(day, day)
	}
	c.Put([]byte(documentKind+d.ID), f)
	c.Set(ageKey(f.Arrived, d.ID), nil)
}

// sightingsOf returns the new incidents of a document in each scope, one of each kind.
func sightingsOf(d *schemas.Events) map[forecast.Scope][]sighting {
	if d.DuplicateOf != "" {
		return nil
	}
	found := map[forecast.Scope][]sighting{}
	for i := range d.Thread.Reports {
		report := &d.Thread.Reports[i]
		m := forecast.MentionOf(report)
		if m.Stance != forecast.Reported {
			continue
		}
		for _, scope := range m.Scopes(d.Story) {
			if slices.ContainsFunc(found[scope], func(s sighting) bool { return s.Kind == m.Kind }) {
				continue
			}
			s := sighting{Kind: m.Kind}
			if scope.Level == forecast.Story {
				s.Sentence, s.Quote = quote(d, report)
			}
			found[scope] = append(found[scope], s)
		}
	}
	return found
}

// quote returns the index and the text of the sentence that tells of a report best.
func quote(d *schemas.Events, r *schemas.Report) (sentence int, text string) {
	if len(r.Events) == 0 || r.Events[0] < 0 || r.Events[0] >= len(d.Events) {
		return 0, ""
	}
	sentence = d.Events[r.Events[0]].Sentence
	text = d.Sentences[sentence].Text
	runes := 0
	for at := range text {
		if runes == longestQuote {
			return sentence, text[:at] + "…"
		}
		runes++
	}
	return sentence, text
}

// withdraw takes away all that a version of a document has added.
func (c *change) withdraw(id string, f *filing) {
	c.Delete([]byte(documentKind+id), ageKey(f.Arrived, id))
	if f.Day == desk.Never {
		return
	}
	c.day(f.Day).Heard--
	for _, key := range f.Keys {
		c.Delete([]byte(key))
	}
	c.unsumWindows(f.Day, f.Day)
}

func (c *change) merge(absorbed string, m merger) {
	if absorbed == m.Into {
		return
	}
	c.Put(scopeKey(mergerKind, storyScope(absorbed)), m)
	c.Set(append(scopeKey(absorbedKind, storyScope(m.Into)), absorbed...), nil)
	c.unsumWindows(m.Day, max(m.Day, c.desk.Today()))
}

// expireDocuments removes up to expiredAtOnce documents that arrived before a time, and counts them.
func (c *change) expireDocuments(before int64) int {
	var ids []string
	c.Each(&pebble.IterOptions{LowerBound: []byte(ageKind), UpperBound: ageKey(before, "")}, func(key, _ []byte) bool {
		ids = append(ids, idOfAge(key))
		return len(ids) < expiredAtOnce
	})
	for _, id := range ids {
		var f filing
		c.Get([]byte(documentKind+id), &f)
		c.withdraw(id, &f)
	}
	return len(ids)
}
