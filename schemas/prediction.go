package schemas

// A Prediction says what a text is likely to tell next, and what it may have
// left out. These are expectations about text, not reports of fact.
type Prediction struct {
	Header
	Title     string `json:"title"`
	URL       string `json:"url,omitempty"`
	Published string `json:"published,omitempty"`
	// Story is the id that the documents about one story share.
	Story string `json:"story,omitempty"`
	// Entities has the names that take part in the text's events.
	Entities []string `json:"entities,omitempty"`
	// Model and Knowledge name the event models and the state of the knowledge base.
	Model     string `json:"model"`
	Knowledge string `json:"knowledge"`

	Next    []Expectation `json:"next"`
	Missing []Omission    `json:"missing"`
	// Scenarios has what the story may be an instance of, likeliest first. It needs SHEM.
	Scenarios []Scenario `json:"scenarios"`
	// Observed has an item for each event of the text. It needs KnowSemLM.
	Observed []Observation `json:"observed"`
	// Rollout is a story that goes on from the text, each step the likeliest after those before it.
	Rollout []Expectation `json:"rollout,omitempty"`
	// Candidates has the events that the user asked about, likeliest first.
	Candidates []Expectation `json:"candidates,omitempty"`
	// Note says why there are no predictions.
	Note string `json:"note,omitempty"`
	// Forecast is about the whole story, where the lists above are about this document. It needs the stage thread.
	Forecast *Forecast `json:"forecast,omitempty"`
}

// A Forecast says what a story is likely to tell next, after one of its documents.
type Forecast struct {
	// Joined is that of the document's Thread.
	Joined int64 `json:"joined"`
	// Next has no event that the story has told, and none that is negated. Its entities and reasons refer to the Thread's events, if that has any.
	Next []Expectation `json:"next"`
	// Baseline has as many of the commonest lemmas that the story has not told.
	Baseline []string `json:"baseline"`
}

// A Scenario is an abstract frame of FrameNet, such as Crime_scenario.
type Scenario struct {
	Frame       string  `json:"frame"`
	Probability float64 `json:"probability"`
}

// An Expectation is an event that the text does not have.
type Expectation struct {
	FES string `json:"fes"`
	// Predicate is the middle of FES, and Frame its commonest frame.
	Predicate string `json:"predicate,omitempty"`
	Frame     string `json:"frame,omitempty"`
	Lemma     string `json:"lemma"`
	Text      string `json:"text"`
	// Subject and Object are set where the text's own entities fill the slots.
	Subject *Referent `json:"subject,omitempty"`
	Object  *Referent `json:"object,omitempty"`
	// SubjectWords and ObjectWords have the likeliest common nouns for those slots. They need SHEM.
	SubjectWords []Word `json:"subject_words,omitempty"`
	ObjectWords  []Word `json:"object_words,omitempty"`
	// Probability is the chance that one more sentence would have an event with this lemma.
	Probability float64  `json:"probability"`
	Because     []Reason `json:"because"`
}

// A Referent is an entity of the text, as a Slot has it.
type Referent struct {
	Entity int    `json:"entity"`
	Name   string `json:"name"`
	Type   string `json:"type,omitempty"`
	Word   string `json:"word,omitempty"`
}

// A Word is the head of a slot, and its probability if the slot is filled.
type Word struct {
	Word        string  `json:"word"`
	Probability float64 `json:"probability"`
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

// InScenario is the source of a reason that is no rule: both events belong to its Frame.
const InScenario = "scenario"

// A Reason is a rule or a scenario that ties a prediction to an event of the text.
type Reason struct {
	// Text is like "crash ⇒ die". Cause and Effect are the patterns of a rule.
	Text   string `json:"text"`
	Cause  string `json:"cause"`
	Effect string `json:"effect"`
	// Source is Mined, Derived, Declared or InScenario, and Support counts the distinct sentences behind a rule.
	Source  string `json:"source"`
	Support int    `json:"support"`
	// Via holds the predicates between the two, if the rule is derived.
	Via   []string `json:"via,omitempty"`
	Frame string   `json:"frame,omitempty"`
	// Event is the index of the event of the text. The steps of a rollout count on from the last.
	Event int `json:"event"`
}
