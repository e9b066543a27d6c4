package schemas

// Pairs holds all the cause-effect pairs of a document, and replaces its earlier ones.
type Pairs struct {
	Header
	Pairs []Pair `json:"pairs"`
}

// A Pair is one sentence's evidence for a rule.
type Pair struct {
	Cause      Pattern `json:"cause"`
	Effect     Pattern `json:"effect"`
	Connective string  `json:"connective"`
	// Sentence is the Gist.Hash of the sentence with the connective.
	Sentence string `json:"sentence"`
}

// A Pattern is an event with no words of the text. In a rule, any part but
// the predicate may be a wildcard.
type Pattern struct {
	// Subject and Object are like PER[old], PER[*] or *[*].
	Subject   string `json:"subject"`
	Predicate string `json:"predicate"`
	Object    string `json:"object"`
	Sentiment string `json:"sentiment"`
}

// String returns the pattern in the form of Event.FES.
func (p Pattern) String() string {
	return p.Subject + "-" + p.Predicate + "-" + p.Object + "(" + p.Sentiment + ")"
}

// A Rule says that one kind of event leads to another.
type Rule struct {
	Cause  Pattern `json:"cause"`
	Effect Pattern `json:"effect"`
	// Support counts the distinct sentences that say so, and Reverse those that
	// say the opposite. A derived rule has the support of its weakest step.
	Support int `json:"support"`
	Reverse int `json:"reverse"`
	// Added is the part of a mined rule's support that the base lacks.
	Added int `json:"added"`
	// Connectives are those of the sentences, commonest first.
	Connectives []string `json:"connectives"`
	// Via holds the predicates between the two, if the rule is derived.
	Via []string `json:"via,omitempty"`
}
