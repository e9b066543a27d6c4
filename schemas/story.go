package schemas

// An Outline sums up the documents of a story or of a situation.
type Outline struct {
	// ID identifies the story or the situation. Its documents carry it in their field of that name.
	ID string `json:"id"`
	// Title stands for all the documents.
	Title string `json:"title"`
	// Documents counts the documents.
	Documents int `json:"documents"`
	// Started is the time of the first document, in RFC 3339.
	Started string `json:"started"`
	// Updated is the time of the latest document, in RFC 3339.
	Updated string `json:"updated"`
	// Importance ranks stories and situations. It grows with the sources, and with the gravest incident.
	Importance float64 `json:"importance"`
	// Entities has the names that the documents tell of most.
	Entities []string `json:"entities"`
	// Kinds has the main kinds of their incidents, the commonest first.
	Kinds []string `json:"kinds"`
	// Countries has the codes of the main countries in which their news happens, the commonest first.
	Countries []string `json:"countries"`
	// Place is the one place that stands for them on a map. It is absent if no document tells where.
	Place *Place `json:"place,omitempty"`
}

// A Situation sums up the stories of one wider matter, such as a war. It is on no topic, but is worked out
// from the topic threads.
type Situation struct {
	Outline
	// StoryCount counts the situation's stories.
	StoryCount int `json:"story_count"`
	// StoryIDs has the ids of all those stories, the most important first.
	StoryIDs []string `json:"story_ids"`
	// Stories outlines the first 3 of them in a list of situations, and the first 200 in a situation on its own.
	Stories []Outline `json:"stories"`
}

// A Story sums up the documents about one thing in the world. It is on no topic, but is worked out
// from the topics threads and predictions.
type Story struct {
	Outline
	// Situation is the id of the situation that the story is part of. It is absent for a story of release 1.
	Situation string `json:"situation,omitempty"`
	// Merged has the ids of the stories that have turned out to be this one. Each of them leads here.
	Merged []string `json:"merged,omitempty"`
	// Joined is the place of the story's latest document, as its Thread has it. Stories are listed by it.
	Joined int64 `json:"joined"`
	// Scenarios has the scenarios that the story may be an instance of, likeliest first.
	Scenarios []Scenario `json:"scenarios"`
	// Next has the story's likeliest forecasts. It is empty once the story has been quiet for long.
	Next []Forecast `json:"next"`
	// Model names the model that made the forecasts.
	Model string `json:"model,omitempty"`
	// Expires is when the forecasts expire, in RFC 3339.
	Expires string `json:"expires,omitempty"`
	// CameTrue has the story's incidents that a forecast had expected, newest first.
	CameTrue []Hit `json:"came_true"`
}

// A Dossier is a story with its documents.
type Dossier struct {
	Story
	// Incidents has the incidents that the story's last 50 documents tell of, newest first.
	Incidents []Incident `json:"incidents"`
	// Actors has the named entities that take part in the story.
	Actors []Actor `json:"actors"`
	// Articles has the story's last 50 documents, oldest first.
	Articles []Article `json:"articles"`
}

// An Actor is an entity that has been linked across the documents of a story.
type Actor struct {
	// ID numbers the entities of one story from 1.
	ID int `json:"id"`
	// Name is the fullest name that the documents give the actor.
	Name string `json:"name"`
	// Type is the type of the actor's name, such as PER or ORG.
	Type string `json:"type"`
	// Documents counts the documents in whose events the actor takes part.
	Documents int `json:"documents"`
}

// An Article is the first 200 sentences of a document, laid out for a reader.
type Article struct {
	// ID identifies the document.
	ID string `json:"id"`
	// Title is the document's headline.
	Title string `json:"title"`
	// URL is the document's address.
	URL string `json:"url,omitempty"`
	// Time is when the document was published, or else when it arrived, in RFC 3339.
	Time string `json:"time,omitempty"`
	// DuplicateOf is the id of an earlier document with nearly the same text.
	DuplicateOf string `json:"duplicate_of,omitempty"`
	// Sentences has each sentence, cut into pieces at its events and names.
	Sentences [][]Piece `json:"sentences"`
	// Timeline has the document's events that are new to the story, and the events that may be missing between them.
	Timeline []Step `json:"timeline"`
}

// A Piece is a run of a sentence's text.
type Piece struct {
	// Text is the piece as written.
	Text string `json:"text"`
	// Event is the event's lemma, if the piece is the words of an event.
	Event string `json:"event,omitempty"`
	// Type is the name's type, if the piece is a proper name.
	Type string `json:"type,omitempty"`
	// Actor is the actor's id, if the piece names an actor of the story.
	Actor int `json:"actor,omitempty"`
}

// A Step is an event of a timeline. If the text does not tell of the event, the step has only Sentence and Missing.
type Step struct {
	// Sentence is the index of the sentence that the event is in, or that a missing event would come before.
	Sentence int `json:"sentence"`
	// Subject is the name that the story has for the event's subject.
	Subject string `json:"subject,omitempty"`
	// Object is the name that the story has for the event's object.
	Object string `json:"object,omitempty"`
	// Word is the predicate's dictionary form, with its particle.
	Word string `json:"word,omitempty"`
	// Text is the predicate's words as written.
	Text string `json:"text,omitempty"`
	// Form is how the text puts the event: active, passive, middle, noun or adjective.
	Form string `json:"form,omitempty"`
	// Modality is asserted, negated or possible.
	Modality string `json:"modality,omitempty"`
	// Reports counts the documents that tell of the event.
	Reports int `json:"reports,omitempty"`
	// Missing is the event that a model expects here, if the text does not tell of it.
	Missing *Expectation `json:"missing,omitempty"`
}
