package schemas

// A Forecast gives the odds that the sources report a new incident of one kind, in one scope, within some days.
type Forecast struct {
	// Kind is the kind of incident, such as airstrike.
	Kind string `json:"kind"`
	// Text is the incident in plain words.
	Text string `json:"text"`
	// Probability is the chance that such an incident is reported in time.
	Probability float64 `json:"probability"`
}

// A Hit is an incident that a forecast had expected.
type Hit struct {
	// Text is the incident in plain words, as it was forecast.
	Text string `json:"text"`
	// Kind is the kind of the incident.
	Kind string `json:"kind"`
	// Probability is the probability that the forecast gave.
	Probability float64 `json:"probability"`
	// Model names the model that made the forecast.
	Model string `json:"model"`
	// Document is the id of the document that first reported the incident.
	Document string `json:"document"`
	// Sentence is the index of the document's sentence that tells of the incident.
	Sentence int `json:"sentence"`
	// Quote is the text of that sentence.
	Quote string `json:"quote"`
	// LeadSeconds is the time from the forecast to the report.
	LeadSeconds int64 `json:"lead_seconds"`
}
