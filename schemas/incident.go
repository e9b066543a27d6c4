package schemas

// A Report is what one document tells of one incident.
type Report struct {
	// Incident is the id of the incident.
	Incident string `json:"incident"`
	// New says that no earlier document has told of the incident.
	New bool `json:"new,omitempty"`
	// Recalled says that the document only looks back at the incident, and does not give it as news.
	Recalled bool `json:"recalled,omitempty"`
	// Events has the indexes of the document's events that tell of the incident. The first tells of it best.
	Events []int `json:"events"`
	Facts
}

// Facts say what happened in an incident. A fact that no text supports is absent.
type Facts struct {
	// Kind is the kind of news that the incident is, such as airstrike.
	Kind string `json:"kind"`
	// Subject is who did it.
	Subject *Party `json:"subject,omitempty"`
	// Object is who or what it was done to.
	Object *Party `json:"object,omitempty"`
	// Place is where it happened.
	Place *Place `json:"place,omitempty"`
	// Time has the first and the last day on which it may have happened.
	Time *Period `json:"time,omitempty"`
	// Killed is how many people it killed.
	Killed *int `json:"killed,omitempty"`
	// Injured is how many people it injured.
	Injured *int `json:"injured,omitempty"`
}

// A Party is the actor or the target of an incident.
type Party struct {
	// Name is the best name that the text gives the party.
	Name string `json:"name"`
	// Type is PER, LOC, ORG or MISC for a party with a proper name, and otherwise ARG.
	Type string `json:"type,omitempty"`
	// ID is the same for one actor in every document. It is absent if the text does not tell who the party is.
	ID string `json:"id,omitempty"`
	// Country is the two-letter code, in ISO 3166, of the country that the party is or belongs to.
	Country string `json:"country,omitempty"`
}

// An Incident is one real event, with all its reports. It is on no topic, but is worked out from the topic threads.
type Incident struct {
	// ID identifies the incident.
	ID string `json:"id"`
	// Text is the incident in plain words.
	Text string `json:"text"`
	// The tolls among the facts are the latest that have been reported.
	Facts
	// Date is the day under which the incident is listed, as YYYY-MM-DD. It is the first day of Time if that is
	// known, and otherwise the day of the first report.
	Date string `json:"date"`
	// FirstReported is the time of the incident's first report, in RFC 3339.
	FirstReported string `json:"first_reported"`
	// Updated is the time of the incident's latest report, in RFC 3339.
	Updated string `json:"updated"`
	// Sources counts the documents that report the incident. A text and its copies count once.
	Sources int `json:"sources"`
	// Importance ranks incidents. It grows with the sources and the toll.
	Importance float64 `json:"importance"`
	// Disagreements has the facts on which the reports differ.
	Disagreements []Disagreement `json:"disagreements,omitempty"`
	// Story is the id of the story of the first report.
	Story string `json:"story"`
	// Situation is the id of that story's situation.
	Situation string `json:"situation,omitempty"`
	// Reports has the documents that report the incident, oldest first.
	Reports []Citation `json:"reports"`
}

// A Citation is the sentence in which a document reports an incident.
type Citation struct {
	// ID identifies the document.
	ID string `json:"id"`
	// Title is the document's headline.
	Title string `json:"title,omitempty"`
	// URL is the document's address.
	URL string `json:"url,omitempty"`
	// Published is the time at which the document is filed, in RFC 3339.
	Published string `json:"published"`
	// Sentence is the text of the sentence.
	Sentence string `json:"sentence"`
	// Source is who tells of the incident, if that is not the writer.
	Source string `json:"source,omitempty"`
	// Killed is how many people the document says were killed.
	Killed *int `json:"killed,omitempty"`
	// Injured is how many people the document says were injured.
	Injured *int `json:"injured,omitempty"`
	// Copies has the ids of the later documents with nearly the same text.
	Copies []string `json:"copies,omitempty"`
}

// A Disagreement is a fact on which the reports of an incident differ.
type Disagreement struct {
	// Field names the fact, such as killed.
	Field string `json:"field"`
	// Versions has what the reports say, in the order in which each was first said.
	Versions []Account `json:"versions"`
}

// An Account is one version of a fact.
type Account struct {
	// Value is the fact in words or figures.
	Value string `json:"value"`
	// Reports has the ids of the documents that give this version.
	Reports []string `json:"reports"`
}
