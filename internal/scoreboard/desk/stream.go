package desk

import (
	"maps"
	"math"
	"slices"
	"sort"

	"ensue/infer/forecast"
)

// Never is before every day. It is the day of a stream that has had no news.
const Never forecast.Day = math.MinInt32 / 2

const (
	// patience is how many documents in a row are held before the stream goes on without its clock. The clock
	// follows dated news sooner than that, but undated news never moves it.
	patience = 32
	// mostHeld bounds the documents that are held. Only stray dates could come near it.
	mostHeld = 4096
	// longestGap is the most days that today is taken across before the clock has followed. One stray date must not
	// settle forecasts. A stream of fewer than patience documents has no bulk for a date to stray from.
	longestGap = 31
	// longestLull is how many days after its last news a story is last renewed.
	longestLull = 4 * week
)

// An entry is what a desk keeps of one record.
type entry struct {
	Observation *forecast.Observation `json:"observation"`
	// Clock is the day on the stream's clock once the document had been filed, or Never.
	Clock forecast.Day `json:"clock"`
	// Arrived is when the document entered the pipeline, in microseconds since 1970.
	Arrived int64 `json:"arrived"`
}

// A stream is a world on the stream's clock. It depends only on the entries that it has taken.
type stream struct {
	World *forecast.World `json:"world"`
	// Sequence is the number of the last entry, and Arrived is the latest arrival of any.
	Sequence int64 `json:"sequence"`
	Arrived  int64 `json:"arrived"`
	// Open is the first day that has not closed. The world has observed no later day.
	Open forecast.Day `json:"open"`
	// Held has the documents of later days, by day and then by sequence.
	Held []forecast.Observation `json:"held"`
	// Stalled counts the documents in a row that have been held, and StalledAt is the earliest of their days.
	Stalled   int          `json:"stalled"`
	StalledAt forecast.Day `json:"stalled_at"`
	// Fresh has the countries and the pairs that have had a new incident since a day last closed.
	Fresh map[forecast.Level]map[string]bool `json:"fresh"`
	// Countries has the first country of the news that each story has had since then.
	Countries map[string]string `json:"countries"`
	// Lulls has, for each story with news in the last longestLull days, how it has gone quiet.
	Lulls map[string]lull `json:"lulls"`
}

// A lull is the quiet since a story's last news.
type lull struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Since    forecast.Day
	// Running says that the story has had news on more than one day.
	Running bool
}

func newStream(f *forecast.Forecaster) *stream {
	s := &stream{World: f.NewWorld(), Open: Never, Lulls: map[string]lull{}}
	s.forgetDay()
	return s
}

func (s *stream) forgetDay() {
	s.Fresh = map[forecast.Level]map[string]bool{forecast.Country: {}, forecast.Pair: {}}
	s.Countries = map[string]string{}
}

// take files an entry, and returns the day that the stream must then advance to. It also reports whether the entry
// has replaced a document that was held.
func (s *stream) take(e *entry) (clock forecast.Day, replaced bool) {
	o := e.Observation
	s.Sequence = o.Sequence
	s.Arrived = max(s.Arrived, e.Arrived)
	for i := range s.Held {
		if s.Held[i].ID == o.ID {
			// The stories that the old version has merged stay merged.
			s.Held[i].Gone = true
			replaced = true
		}
	}
	if o.Gone || o.Day <= s.Open {
		s.Stalled = 0
		s.observe(o)
		return e.Clock, replaced
	}
	s.hold(o)
	if s.Stalled == 0 || o.Day < s.StalledAt {
		s.StalledAt = o.Day
	}
	s.Stalled++
	if s.Stalled < patience {
		return e.Clock, replaced
	}
	s.Stalled = 0
	return max(e.Clock, s.StalledAt), replaced
}

func (s *stream) hold(o *forecast.Observation) {
	at := sort.Search(len(s.Held), func(i int) bool { return s.Held[i].Day > o.Day })
	s.Held = slices.Insert(s.Held, at, *o)
	s.Held = s.Held[:min(len(s.Held), mostHeld)]
}

func (s *stream) observe(o *forecast.Observation) {
	s.World.Observe(o)
	if o.Gone {
		return
	}
	if !o.Copy {
		last, known := s.Lulls[o.Story]
		if !known {
			last.Since = o.Day
		}
		s.Lulls[o.Story] = lull{Since: max(last.Since, o.Day), Running: last.Running || last.Since != o.Day}
	}
	for i := range o.Mentions {
		m := &o.Mentions[i]
		if s.Countries[o.Story] == "" {
			s.Countries[o.Story] = m.Country
		}
		if m.Stance != forecast.Reported {
			continue
		}
		for _, scope := range m.Scopes("") {
			s.Fresh[scope.Level][scope.About] = true
		}
	}
}

// advance opens each day up to one day. It calls closing, if that is not nil, as each open day is about to close.
func (s *stream) advance(f *forecast.Forecaster, to forecast.Day, closing func(*stream)) {
	if s.Open == Never && to != Never {
		s.open(min(to, s.firstHeld(to)))
	}
	for s.Open < to {
		if closing != nil {
			closing(s)
		}
		f.Close(s.World, s.Open)
		s.forgetDay()
		maps.DeleteFunc(s.Lulls, func(_ string, l lull) bool { return s.Open-l.Since >= longestLull })
		s.open(s.Open + 1)
	}
}

// firstHeld returns the day of the earliest document that is held, or a fallback if none is.
func (s *stream) firstHeld(fallback forecast.Day) forecast.Day {
	if len(s.Held) == 0 {
		return fallback
	}
	return s.Held[0].Day
}

// open makes a day the open one, and observes its documents.
func (s *stream) open(day forecast.Day) {
	s.Open = day
	due := sort.Search(len(s.Held), func(i int) bool { return s.Held[i].Day > day })
	for i := range due {
		s.observe(&s.Held[i])
	}
	s.Held = slices.Clone(s.Held[due:])
}

// today returns the day of the latest news, but for a stray date.
func (s *stream) today() forecast.Day {
	today := s.Open
	for i := range s.Held {
		o := &s.Held[i]
		stray := today != Never && o.Day-today > longestGap && s.Sequence >= patience
		if stray {
			break
		}
		if !o.Gone {
			today = o.Day
		}
	}
	return today
}
