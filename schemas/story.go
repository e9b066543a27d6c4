package schemas

// A Story sums up the documents about one thing in the world. It is on no topic, but is worked out from two.
type Story struct {
	ID string `json:"id"`
	// Title is that of its latest document, or else that document's first sentence.
	Title     string `json:"title"`
	Documents int    `json:"documents"`
	// Started and Updated are the times of its first and its latest document, in RFC 3339.
	Started string `json:"started"`
	Updated string `json:"updated"`
	// Joined is that in the Thread of the last document to come. Stories are listed by it.
	Joined int64 `json:"joined"`
	// Entities has the names that it tells of most.
	Entities  []string   `json:"entities"`
	Scenarios []Scenario `json:"scenarios"`
	// Next is its latest forecast, which Model made, and which is open until Expires.
	Next    []Expectation `json:"next"`
	Model   string        `json:"model,omitempty"`
	Expires string        `json:"expires,omitempty"`
	// CameTrue has the events of its last 50 documents that a forecast had listed, newest first.
	CameTrue []Hit `json:"came_true"`
}

// A Hit is a predicted event that a later document asserted.
type Hit struct {
	// Text, Lemma, Probability and Model are those of the first prediction of it, and From is the document that this was made from.
	Text        string  `json:"text"`
	Lemma       string  `json:"lemma"`
	Probability float64 `json:"probability"`
	Model       string  `json:"model"`
	From        string  `json:"from"`
	// Document has it in the sentence with the index Sentence, whose text is Quote.
	Document string `json:"document"`
	Sentence int    `json:"sentence"`
	Quote    string `json:"quote"`
	// LeadSeconds is the time from the one document to the other.
	LeadSeconds int64 `json:"lead_seconds"`
}

// A Dossier is a story with its last 50 documents, oldest first.
type Dossier struct {
	Story
	Actors   []Actor   `json:"actors"`
	Articles []Article `json:"articles"`
}

// An Actor is an entity that has been linked across the documents of a story.
type Actor struct {
	ID int `json:"id"`
	// Name is the fullest that it has been given.
	Name string `json:"name"`
	Type string `json:"type"`
	// Documents counts those in whose events it takes part.
	Documents int `json:"documents"`
}

// An Article is the first 200 sentences of a document, laid out for a reader.
type Article struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	URL         string `json:"url,omitempty"`
	Time        string `json:"time,omitempty"`
	DuplicateOf string `json:"duplicate_of,omitempty"`
	// Sentences has the pieces of each.
	Sentences [][]Piece `json:"sentences"`
	// Timeline has the events that are new to the story, and those that may be missing between them.
	Timeline []Step `json:"timeline"`
}

// A Piece is a run of a sentence's text.
type Piece struct {
	Text string `json:"text"`
	// Event is a lemma if it is the words of an event.
	Event string `json:"event,omitempty"`
	// Type is set if it is a proper name, and Actor too if that takes part in the story.
	Type  string `json:"type,omitempty"`
	Actor int    `json:"actor,omitempty"`
}

// A Step is an event of a timeline. It has only Sentence and Missing if the text does not tell of it.
type Step struct {
	// Sentence is the index of the one that it is in, or that it would come before.
	Sentence int `json:"sentence"`
	// Subject and Object are names of the story's entities. The next four are as in Event.
	Subject  string `json:"subject,omitempty"`
	Object   string `json:"object,omitempty"`
	Word     string `json:"word,omitempty"`
	Text     string `json:"text,omitempty"`
	Form     string `json:"form,omitempty"`
	Modality string `json:"modality,omitempty"`
	// Reports counts the documents that tell of it.
	Reports int          `json:"reports,omitempty"`
	Missing *Expectation `json:"missing,omitempty"`
}

// A Score says how the forecasts of a model have fared. Each of the first ten events of a forecast is one prediction.
type Score struct {
	Model string `json:"model"`
	// Predictions counts them all, and Open those that have neither come true nor expired.
	Predictions int `json:"predictions"`
	Open        int `json:"open"`
	// Tested counts those that a later document of their story came in time for, and Settled those of these that are not open.
	Tested  int `json:"tested"`
	Settled int `json:"settled"`
	// Stories counts those with a tested prediction.
	Stories int `json:"stories"`
	Tally
	// Baseline is that of listing the commonest events in their place.
	Baseline Tally `json:"baseline"`
	// Lift is the hit rate over the baseline's, or zero if that has no hit.
	Lift         float64    `json:"lift"`
	LiftInterval [2]float64 `json:"lift_interval"`
	Calibration  []Band     `json:"calibration"`
}

// A Tally counts the hits among the tested predictions.
type Tally struct {
	Hits    int     `json:"hits"`
	HitRate float64 `json:"hit_rate"`
	// Interval is that of 95% confidence. It allows for the predictions of one story going together, and is all zeros until there are two stories and ten hits.
	Interval [2]float64 `json:"interval"`
	// LeadSeconds is the mean time from a prediction to its hit.
	LeadSeconds int64 `json:"lead_seconds"`
}

// A Band sets the probabilities from From up to To beside what happened.
type Band struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
	// Sentences counts those that came while such a prediction was open, once for each prediction.
	Sentences int `json:"sentences"`
	// Promised is the mean probability for one of them, and Observed the share that made the prediction come true.
	Promised float64 `json:"promised"`
	Observed float64 `json:"observed"`
}
