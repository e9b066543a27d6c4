package forecast

// A Term is one source of the model's knowledge.
type Term string

// These are the terms, in the order in which they are added up.
const (
	HistoryTerm   Term = "history"
	RulesTerm     Term = "rules"
	TextTerm      Term = "text"
	AnnouncedTerm Term = "announced"
)

// An Explanation says why a forecast has its odds.
type Explanation struct {
	Probability float64
	// Usual is the probability by the recurrence baseline.
	Usual float64
	// Reasons has the history first, and then each other term that has anything to go on.
	Reasons []Reason
}

// A Reason is one term's part in a forecast.
type Reason struct {
	Term Term
	// Change is what the term adds to the probability that the terms before it give. The change of the history is
	// from zero, so the changes sum to the forecast.
	Change float64
	// Text gives the facts in words, such as "it was reported in 5 of the last 6 weeks".
	Text string
	// Documents has the documents that the reason rests on, where the world remembers them.
	Documents []Source
}

// A Source is a sentence of a document.
type Source struct {
	ID       string
	Day      Day
	Sentence int
}
