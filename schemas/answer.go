package schemas

// An Answer gives the odds that a plain question asks for, or says why there are none.
type Answer struct {
	// Question is how the question was understood.
	Question Question `json:"question"`
	// Text is what the odds are of, in plain words, such as "an airstrike by Norland on Tessaly".
	Text string `json:"text,omitempty"`
	// AsOf is the last day that has been read, as YYYY-MM-DD. The window starts on the next.
	AsOf string `json:"as_of"`
	// Days is the length of the window.
	Days int `json:"days"`
	// Until is the last day of the window, as YYYY-MM-DD.
	Until string `json:"until"`
	// Probability is the chance that such an incident is reported in the window, or that none is if the question is
	// negated. It is absent if there is a Note.
	Probability *float64 `json:"probability,omitempty"`
	// BaseRate is the usual chance of the same.
	BaseRate *float64 `json:"base_rate,omitempty"`
	// Unread says that no news has been read, so that the odds are those of the bundled priors.
	Unread bool `json:"unread,omitempty"`
	// Because has the reasons why such an incident may be reported.
	Because []Ground `json:"because"`
	// Evidence has the reports behind the reasons, newest first.
	Evidence []Exhibit `json:"evidence"`
	// Record says how past forecasts with like odds have fared. It is absent until some have been settled.
	Record *TrackRecord `json:"record,omitempty"`
	// Related has the odds of the other kinds that the question names or may cover. They are never negated.
	Related []Forecast `json:"related,omitempty"`
	// Caveats has a sentence for each way in which the odds differ from what was asked, or are rough.
	Caveats []string `json:"caveats,omitempty"`
	// Note says why there are no odds.
	Note string `json:"note,omitempty"`
	// Suggestions has the nearest names, kinds or questions, if there is a Note.
	Suggestions []string `json:"suggestions,omitempty"`
}

// A Question is what was understood of a user's words. A part that the words do not give is absent.
type Question struct {
	// Kind is the kind of incident.
	Kind string `json:"kind,omitempty"`
	// Covers has the other kinds that count too, as an airstrike does when one actor is to attack another.
	Covers []string `json:"covers,omitempty"`
	// Subject is who would do it.
	Subject *Party `json:"subject,omitempty"`
	// Object is who or what it would be done to.
	Object *Party `json:"object,omitempty"`
	// Place is where it would happen.
	Place *Place `json:"place,omitempty"`
	// Story is the story in which it would be reported.
	Story *Topic `json:"story,omitempty"`
	// Negated says that the question asks whether no such incident is reported.
	Negated bool `json:"negated,omitempty"`
}

// A Topic is what a brief or a question is about.
type Topic struct {
	// Type is place, actor, story or situation.
	Type string `json:"type"`
	// ID identifies it among its type.
	ID string `json:"id"`
	// Name is its name or its title.
	Name string `json:"name"`
}

// An Exhibit is a sentence that bears on a forecast.
type Exhibit struct {
	Citation
	// Role is precedent for an incident like the one asked about, reason for a report that a reason rests on, and
	// background for other news that speaks of the matter.
	Role string `json:"role"`
	// Sources counts the documents that report the same incident.
	Sources int `json:"sources,omitempty"`
}

// A TrackRecord compares the settled forecasts in one range of probability with what happened.
type TrackRecord struct {
	// Scope is story, country or pair.
	Scope string `json:"scope"`
	// Days is the horizon of those forecasts, which is the pipeline's.
	Days int `json:"days"`
	// From is the probability at which the range starts.
	From float64 `json:"from"`
	// To is the probability at which the next range starts.
	To float64 `json:"to"`
	// Forecasts counts the forecasts.
	Forecasts int `json:"forecasts"`
	// Observed is the share of them that came true.
	Observed float64 `json:"observed"`
}
