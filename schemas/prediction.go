package schemas

// A Prediction says what a text is likely to tell next, and what it may have
// left out. These are expectations about text, not reports of fact.
type Prediction struct {
	Header
	Title string `json:"title"`
	URL   string `json:"url,omitempty"`
	// Model and Knowledge name the event model and the state of the knowledge base.
	Model     string `json:"model"`
	Knowledge string `json:"knowledge"`

	Next    []Expectation `json:"next"`
	Missing []Omission    `json:"missing"`
	// Observed has an item for each event of the text.
	Observed []Observation `json:"observed"`
	// Rollout is a story that goes on from the text, each step the likeliest after those before it.
	Rollout []Expectation `json:"rollout,omitempty"`
	// Candidates has the events that the user asked about, likeliest first.
	Candidates []Expectation `json:"candidates,omitempty"`
	// Note says why there are no predictions.
	Note string `json:"note,omitempty"`
}

// An Expectation is an event that the text does not have.
type Expectation struct {
	FES   string `json:"fes"`
	Lemma string `json:"lemma"`
	Text  string `json:"text"`
	// Subject and Object are set where the text's own entities fill the slots.
	Subject *Referent `json:"subject,omitempty"`
	Object  *Referent `json:"object,omitempty"`
	// Probability is the chance that one more sentence would have an event with this lemma.
	Probability float64  `json:"probability"`
	Because     []Reason `json:"because"`
}

// A Referent is an entity of the text, as a Slot has it.
type Referent struct {
	Entity int    `json:"entity"`
	Name   string `json:"name"`
}

// An Observation says how unexpected an event of the text was.
type Observation struct {
	Lemma string `json:"lemma"`
	Span
	Text string `json:"text"`
	// Surprise is −log₂ of the probability that the model gave its predicate, just before it.
	Surprise float64 `json:"surprise"`
}

// An Omission is an event that belongs inside the text.
type Omission struct {
	// After is the index of the event that it would follow, or -1.
	After int `json:"after"`
	// Offset is where its sentence would start, and Before is the text of an event soon after it.
	Offset int    `json:"offset"`
	Before string `json:"before"`
	Expectation
}

// A Reason is a rule that ties a prediction to an event of the text.
type Reason struct {
	// Text is like "crash ⇒ die". Cause and Effect are patterns.
	Text   string `json:"text"`
	Cause  string `json:"cause"`
	Effect string `json:"effect"`
	// Source is Mined, Derived or Declared, and Support counts the distinct sentences behind the rule.
	Source  string `json:"source"`
	Support int    `json:"support"`
	// Via holds the predicates between the two, if the rule is derived.
	Via []string `json:"via,omitempty"`
	// Event is the index of the event of the text. The steps of a rollout count on from the last.
	Event int `json:"event"`
}
