package schemas

// A Brief is a note on the latest news of a place, an actor, a story or a situation, and on what may come next.
type Brief struct {
	// About is what the brief is about.
	About Topic `json:"about"`
	// Since is the first day of the period, as YYYY-MM-DD.
	Since string `json:"since"`
	// AsOf is the last day of the period, and the last that has been read.
	AsOf string `json:"as_of"`
	// Summary is the brief's opening, in plain words.
	Summary string `json:"summary"`
	// Incidents has the incidents that were news in the period, as they stood at its end, the most important first.
	Incidents []Incident `json:"incidents"`
	// Last is the latest earlier incident, if the period has none.
	Last *Incident `json:"last,omitempty"`
	// Mentions has the openings of the period's latest documents that are cited nowhere else, if it has few incidents.
	Mentions []Citation `json:"mentions,omitempty"`
	// Change compares the period with the one before.
	Change Change `json:"change"`
	// Announced has what reports expect on a day to come, the soonest first.
	Announced []Announcement `json:"announced"`
	// Forecasts has what is newly likely, then what is always likely, and then what is only possible.
	Forecasts []Prospect `json:"forecasts"`
	// Caveats has what a reader should know of how the brief was made.
	Caveats []string `json:"caveats,omitempty"`
}

// A Change compares the incidents that were first reported in a period with those of an equal period before it.
type Change struct {
	// Since is the first day of the period before, as YYYY-MM-DD.
	Since string `json:"since"`
	// Incidents counts the incidents of the period.
	Incidents int `json:"incidents"`
	// Before counts those of the period before.
	Before int `json:"before"`
	// Kinds has the same counts for each kind, the greatest change first.
	Kinds []KindChange `json:"kinds"`
	// Lines tells of the changes that are worth telling, in plain words.
	Lines []string `json:"lines"`
}

// A KindChange counts the incidents of one kind in two periods.
type KindChange struct {
	// Kind is the kind.
	Kind string `json:"kind"`
	// Incidents counts the incidents of the period.
	Incidents int `json:"incidents"`
	// Before counts those of the period before.
	Before int `json:"before"`
}

// An Announcement is an event that a report expects on some days to come.
type Announcement struct {
	// Kind is the kind of the event, if it has one.
	Kind string `json:"kind,omitempty"`
	// Time has the first and the last day on which it is expected.
	Time Period `json:"time"`
	// Report is the latest report that expects it.
	Report Citation `json:"report"`
}

// These are the standings of a prospect.
const (
	NewlyLikely  = "newly_likely"
	AlwaysLikely = "always_likely"
	OnlyPossible = "possible"
)

// A Prospect is a forecast in a brief.
type Prospect struct {
	Forecast
	// Standing is newly_likely if the odds are well above the usual, always_likely if they are high as usual, and
	// otherwise possible.
	Standing string `json:"standing"`
	// Before is the probability that the news before the period gives to the same forecast, where that is known.
	Before *float64 `json:"before,omitempty"`
}
