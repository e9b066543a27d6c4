package schemas

// Pairs holds all the cause-effect pairs of a document, or all the rules of a
// file, and replaces the earlier record with its id.
type Pairs struct {
	Header
	Title string `json:"title,omitempty"`
	URL   string `json:"url,omitempty"`
	Pairs []Pair `json:"pairs"`
	// Quotes holds the text of the pairs' sentences.
	Quotes []Quote       `json:"quotes,omitempty"`
	Rules  []Declaration `json:"rules,omitempty"`
}

// A Pair is one sentence's evidence for a rule.
type Pair struct {
	Cause       Pattern `json:"cause"`
	Effect      Pattern `json:"effect"`
	CauseFrame  string  `json:"cause_frame,omitempty"`
	EffectFrame string  `json:"effect_frame,omitempty"`
	Shared      []Share `json:"shared,omitempty"`
	Connective  string  `json:"connective"`
	// Sentence is the Gist.Hash of the sentence with the connective.
	Sentence string `json:"sentence"`
}

// A Share says that one entity fills a slot of the cause and a slot of the
// effect. Each is "subject" or "object".
type Share struct {
	Cause  string `json:"cause"`
	Effect string `json:"effect"`
}

// A Quote is the text of the sentence with a hash.
type Quote struct {
	Sentence string `json:"sentence"`
	Text     string `json:"text"`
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

// A Declaration is a rule that someone wrote.
type Declaration struct {
	Cause  Pattern `json:"cause"`
	Effect Pattern `json:"effect"`
	// AnyCause and AnyEffect say that the side fits every sense of its predicate's word.
	AnyCause  bool    `json:"any_cause,omitempty"`
	AnyEffect bool    `json:"any_effect,omitempty"`
	Shared    []Share `json:"shared,omitempty"`
	// Origin is the file and line.
	Origin string `json:"origin"`
}

// The values of a rule's Source.
const (
	Mined    = "mined"
	Derived  = "derived"
	Declared = "declared"
)

// A Rule says that one kind of event leads to another.
type Rule struct {
	Cause  Pattern `json:"cause"`
	Effect Pattern `json:"effect"`
	Shared []Share `json:"shared,omitempty"`
	// Source is Mined, Derived or Declared.
	Source string `json:"source"`
	// Support counts the distinct sentences that say so, and Reverse those that
	// say the opposite. A chain has the support of its weakest step.
	Support int `json:"support"`
	Reverse int `json:"reverse"`
	// Added is the part of a mined rule's support that the base lacks.
	Added int `json:"added"`
	// Connectives are those of the sentences, commonest first.
	Connectives []string `json:"connectives"`
	// Via holds the predicates between the two, if the rule is derived from a chain.
	Via []string `json:"via,omitempty"`
	// Like holds predicates of one frame that each have the rule, if it is derived
	// from them. The frame's name then stands for a predicate on that side.
	Like []string `json:"like,omitempty"`
	// Origin is the file and line of a declared rule.
	Origin string `json:"origin,omitempty"`
}
