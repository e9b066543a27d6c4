package schemas

// Pairs holds all the cause-effect pairs of a document, or all the rules of a
// file. It replaces any earlier record with the same id.
type Pairs struct {
	Header
	// Title is the document's headline.
	Title string `json:"title,omitempty"`
	// URL is the document's address.
	URL string `json:"url,omitempty"`
	// Published is a time in RFC 3339 and UTC, or a day, a month or a year. It is empty if the date is unknown.
	Published string `json:"published,omitempty"`
	// Sketch is a MinHash of the document's sentences, by which the knowledge base finds copies. Of the documents
	// with nearly the same text, only the first by date and id counts. If Sketch is empty, DuplicateOf decides.
	Sketch []byte `json:"sketch,omitempty"`
	// Pairs has the document's cause-effect pairs, in the order of its text.
	Pairs []Pair `json:"pairs"`
	// Quotes has the text of the pairs' sentences.
	Quotes []Quote `json:"quotes,omitempty"`
	// Rules has the declared rules, if the record is of a rule file.
	Rules []Declaration `json:"rules,omitempty"`
}

// A Pair is one sentence's evidence for a rule.
type Pair struct {
	// Cause is the event that the sentence gives as the cause.
	Cause Pattern `json:"cause"`
	// Effect is the event that the sentence gives as the effect.
	Effect Pattern `json:"effect"`
	// CauseFrame is the FrameNet frame of the cause.
	CauseFrame string `json:"cause_frame,omitempty"`
	// EffectFrame is the FrameNet frame of the effect.
	EffectFrame string `json:"effect_frame,omitempty"`
	// Shared lists the slots of the two events that the same entity fills.
	Shared []Share `json:"shared,omitempty"`
	// Connective is what joins the two events in the text, such as "because".
	Connective string `json:"connective"`
	// Sentence is the hash of the sentence with the connective, as its Gist has it.
	Sentence string `json:"sentence"`
}

// A Share says that one entity fills a slot of the cause and a slot of the effect.
type Share struct {
	// Cause is the entity's slot in the cause: "subject" or "object".
	Cause string `json:"cause"`
	// Effect is the entity's slot in the effect: "subject" or "object".
	Effect string `json:"effect"`
}

// A Quote is the text behind some pairs.
type Quote struct {
	// Sentence is the hash by which the pairs name their sentence.
	Sentence string `json:"sentence"`
	// Text is the sentence. If a pair spans two sentences, Text has both.
	Text string `json:"text"`
}

// A Pattern is an event with no words of the text. In a rule, any part but
// the predicate may be the wildcard *.
type Pattern struct {
	// Subject is the subject's type, and whether it is old or new to the text: PER[old], PER[*] or *[*], say.
	Subject string `json:"subject"`
	// Predicate is a roleset with any particle and negation, such as arrest.01.
	Predicate string `json:"predicate"`
	// Object is the object's type, and whether it is old or new to the text: PER[old], PER[*] or *[*], say.
	Object string `json:"object"`
	// Sentiment is POS, NEU or NEG.
	Sentiment string `json:"sentiment"`
}

// String returns the pattern in the form of Event.FES.
func (p Pattern) String() string {
	return p.Subject + "-" + p.Predicate + "-" + p.Object + "(" + p.Sentiment + ")"
}

// A Declaration is a rule that someone wrote in a rule file.
type Declaration struct {
	// Cause is the event on the left of the arrow.
	Cause Pattern `json:"cause"`
	// Effect is the event on the right of the arrow.
	Effect Pattern `json:"effect"`
	// AnyCause says that the cause fits every sense of its predicate's word.
	AnyCause bool `json:"any_cause,omitempty"`
	// AnyEffect says that the effect fits every sense of its predicate's word.
	AnyEffect bool `json:"any_effect,omitempty"`
	// Shared lists the slots of the two events that the same entity fills.
	Shared []Share `json:"shared,omitempty"`
	// Origin is the file and line of the rule.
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
	// Cause is the kind of event that comes first.
	Cause Pattern `json:"cause"`
	// Effect is the kind of event that the cause leads to.
	Effect Pattern `json:"effect"`
	// Shared lists the slots of the two events that the same entity tends to fill.
	Shared []Share `json:"shared,omitempty"`
	// Source is mined (from sentences), derived (from mined rules) or declared (in a rule file).
	Source string `json:"source"`
	// Support counts the distinct sentences that lead from the cause to the effect.
	// A chain has the support of its weakest step.
	Support int `json:"support"`
	// Reverse counts the distinct sentences that lead the other way, from the effect to the cause.
	Reverse int `json:"reverse"`
	// Added is the part of a mined rule's support that comes from added documents, and not from the base.
	Added int `json:"added"`
	// Connectives has the connectives of the supporting sentences, commonest first.
	Connectives []string `json:"connectives"`
	// Via has the predicates between the cause and the effect, if the rule is derived from a chain.
	Via []string `json:"via,omitempty"`
	// Like is set if the rule is derived for a whole frame, and lists the frame's predicates that each have
	// the rule. The frame's name then stands in place of a predicate on that side of the rule.
	Like []string `json:"like,omitempty"`
	// Origin is the file and line of a declared rule.
	Origin string `json:"origin,omitempty"`
}
