package schemas

// A Prediction says what a text is likely to tell next, and what it may have
// left out. These are expectations about text, not reports of fact.
type Prediction struct {
	Header
	// Title is the document's headline.
	Title string `json:"title"`
	// URL is the document's address.
	URL string `json:"url,omitempty"`
	// Published is a time in RFC 3339 and UTC, or a day, a month or a year.
	Published string `json:"published,omitempty"`
	// Story is the id that the documents about one story share.
	Story string `json:"story,omitempty"`
	// Situation is the id that the stories of one wider matter share, such as a war.
	Situation string `json:"situation,omitempty"`
	// Entities has the names that take part in the text's events.
	Entities []string `json:"entities,omitempty"`
	// Model names the models of events that made the prediction, joined by +.
	Model string `json:"model"`
	// Knowledge names the state of the knowledge base that the models consulted.
	Knowledge string `json:"knowledge"`

	// Next has the events that the text is likely to tell next.
	Next []Expectation `json:"next"`
	// Missing has the events that the text may have left out.
	Missing []Omission `json:"missing"`
	// Scenarios has the scenarios that the story may be an instance of, likeliest first.
	// It is empty unless a model of scenarios is in use.
	Scenarios []Scenario `json:"scenarios"`
	// Observed says how unexpected each event of the text was.
	// It is empty unless a language model of events is in use.
	Observed []Observation `json:"observed"`
	// Rollout is a story that goes on from the text. Each step is the likeliest event after the steps before it.
	Rollout []Expectation `json:"rollout,omitempty"`
	// Candidates has the events that the user asked about, likeliest first.
	Candidates []Expectation `json:"candidates,omitempty"`
	// Note says why there are no predictions.
	Note string `json:"note,omitempty"`
}

// A Scenario is a kind of story.
type Scenario struct {
	// Frame is an abstract frame of FrameNet, such as Crime_scenario.
	Frame string `json:"frame"`
	// Probability is the chance that the story is an instance of the scenario.
	Probability float64 `json:"probability"`
}

// An Expectation is an event that a model expects, and that the text does not have.
type Expectation struct {
	// FES is the event's frame, entities and sentiment, as in PER[new]-commit.01-ARG[new](NEG).
	FES string `json:"fes"`
	// Predicate is the middle of FES.
	Predicate string `json:"predicate,omitempty"`
	// Frame is the predicate's commonest FrameNet frame.
	Frame string `json:"frame,omitempty"`
	// Lemma is the predicate's lemma.
	Lemma string `json:"lemma"`
	// Text is the event in plain words.
	Text string `json:"text"`
	// Subject is set if one of the text's own entities is the event's subject.
	Subject *Referent `json:"subject,omitempty"`
	// Object is set if one of the text's own entities is the event's object.
	Object *Referent `json:"object,omitempty"`
	// SubjectWords has the likeliest common nouns for the subject. It needs a model that predicts arguments.
	SubjectWords []Word `json:"subject_words,omitempty"`
	// ObjectWords has the likeliest common nouns for the object. It needs a model that predicts arguments.
	ObjectWords []Word `json:"object_words,omitempty"`
	// Probability is the chance that one more sentence would have an event with this lemma.
	Probability float64 `json:"probability"`
	// Because has the rules and scenarios that tie the event to the text.
	Because []Reason `json:"because"`
}

// A Referent is an entity of the text that takes part in an expected event.
type Referent struct {
	// Entity is the number that the entity has in the slots of the text's events.
	Entity int `json:"entity"`
	// Name is the entity's best name.
	Name string `json:"name"`
	// Type is PER, LOC, ORG or MISC for an entity with a proper name, and otherwise ARG.
	Type string `json:"type,omitempty"`
	// Word is the lemma that heads the name.
	Word string `json:"word,omitempty"`
}

// A Word is a noun that may head a slot of an expected event.
type Word struct {
	// Word is the noun.
	Word string `json:"word"`
	// Probability is the chance that the noun heads the slot, given that the slot is filled.
	Probability float64 `json:"probability"`
}

// An Observation says how unexpected an event of the text was.
type Observation struct {
	// Lemma is the event's lemma.
	Lemma string `json:"lemma"`
	Span
	// Text is the event's words as written.
	Text string `json:"text"`
	// Surprise is −log₂ of the probability that the model gave the event's predicate, just before reading it.
	Surprise float64 `json:"surprise"`
}

// An Omission is an event that belongs inside the text, but is not there.
type Omission struct {
	// After is the index of the event that the missing event would follow, or -1 if it would come first.
	After int `json:"after"`
	// Offset is where the missing event's sentence would start in the text.
	Offset int `json:"offset"`
	// Before is the text of an event that comes soon after the gap.
	Before string `json:"before"`
	Expectation
}

// InScenario is the Source of a reason that is not a rule: the expected event and an event of the text
// both belong to the reason's Frame.
const InScenario = "scenario"

// A Reason is a rule or a scenario that ties an expected event to an event of the text.
type Reason struct {
	// Text is the reason in plain words, such as "crash ⇒ die".
	Text string `json:"text"`
	// Cause is the pattern of the rule's cause. It is empty for a scenario.
	Cause string `json:"cause"`
	// Effect is the pattern of the rule's effect. It is empty for a scenario.
	Effect string `json:"effect"`
	// Source is mined, derived or declared for a rule, and otherwise scenario.
	Source string `json:"source"`
	// Support counts the distinct sentences behind the rule.
	Support int `json:"support"`
	// Via has the predicates between the cause and the effect, if the rule is derived from a chain.
	Via []string `json:"via,omitempty"`
	// Frame is the scenario that both events belong to. It is set only if Source is scenario.
	Frame string `json:"frame,omitempty"`
	// Event is the index of the text's event. The steps of a rollout are numbered on from the text's last event.
	Event int `json:"event"`
}
