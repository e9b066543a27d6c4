package model

import (
	"math"
	"slices"

	"ensue/schemas"
)

// These index the lists of a prediction.
const (
	// Next lists the events of the sentence after the document.
	Next = iota
	// Missing lists the events of a sentence that is missing inside the document.
	Missing
	// Lists is the number of lists.
	Lists
)

// A Question asks about one document. It is answered once, since advisers write their opinions into it.
type Question struct {
	// Document is valid and has at least one event. A model must not change it.
	Document *schemas.Events
	// Effects has, for each event, the rules whose cause it fits, and Causes the rules whose effect it fits.
	Effects, Causes [][]*schemas.Rule
	// Top is the most guesses that a list may have. It is above zero.
	Top int
	// Stale has the lemmas that the document has told, or that are too common to be news.
	// The lists leave them out unless All is set.
	Stale map[string]bool
	All   bool
	// OnlyNext says that neither the Missing list nor the surprise is wanted.
	OnlyNext bool
	// WantRate says that the answer's Rate will be called.
	WantRate bool
	// Opinions has the advisers' opinion of each list, or nil. The model that ranks should heed it.
	Opinions [Lists]*Opinion
}

// Wants reports whether a list is asked for.
func (q *Question) Wants(list int) bool { return list == Next || !q.OnlyNext }

// An Opinion is an adviser's correction of a list.
type Opinion struct {
	// Proposed has lemmas to weigh besides those that the ranker finds likeliest.
	Proposed []string
	// Rate corrects the ranker's expected number of events with a lemma in the sentence.
	Rate func(lemma string, rate float64) float64
}

// AddOpinion gives an adviser's opinion of a list. Its correction applies before those that were added earlier,
// because the adviser that is nearest to the ranker is the last to see the question.
func (q *Question) AddOpinion(list int, o Opinion) {
	earlier := q.Opinions[list]
	if earlier == nil {
		q.Opinions[list] = &o
		return
	}
	q.Opinions[list] = &Opinion{
		Proposed: slices.Concat(o.Proposed, earlier.Proposed),
		Rate: func(lemma string, rate float64) float64 {
			return earlier.Rate(lemma, o.Rate(lemma, rate))
		},
	}
}

// An Answer is what a model expects of one document. A model leaves empty whatever it cannot tell.
type Answer struct {
	// Unread says that the model reads none of the document's events, and so has nothing to tell.
	Unread bool
	// Guesses has each list, likeliest first, with one guess at most for a lemma.
	Guesses [Lists][]Guess
	// Surprise has the surprise of each event of the document, in bits.
	Surprise []float64
	// Scenarios has every scenario that the model knows, with its probability for this document.
	Scenarios []Scenario
	// ScenarioOf returns the index in Scenarios of the scenario that a frame belongs to, or -1.
	// It is set whenever Scenarios is.
	ScenarioOf func(frame string) int
	// Rate returns the expected number of events like e in the next sentence. It may be called only if the
	// question set WantRate.
	Rate func(e *schemas.Event) float64
}

// A Guess is a lemma that a sentence is expected to have an event with.
type Guess struct {
	Lemma, Predicate string
	// Chance is the probability that the sentence has at least one such event.
	Chance float64
	// Sentence is the sentence of the document that a missing event would come before.
	Sentence int
	// Backing has the rules that gave the guess weight, weightiest first.
	Backing []Backing
	// SubjectWords and ObjectWords are the likeliest common nouns in those slots.
	SubjectWords, ObjectWords []Word
}

// A Backing is a rule that speaks for a guess.
type Backing struct {
	Rule *schemas.Rule
	// Event is the index of the document's event that the rule matched.
	Event int
	// Share is the rule's part of the guess's probability.
	Share float32
}

// A Word is a likely word of a slot, and its probability if the slot is filled.
type Word struct {
	Word   string
	Chance float32
}

// A Scenario is a frame that a whole story may be about.
type Scenario struct {
	Frame  string
	Chance float32
}

// LikelyScenario is the probability from which a story counts as being about a scenario.
const LikelyScenario = 0.25

// InSentence turns a sentence's expected number of some event into the probability that it has at least one.
func InSentence(rate float64) float64 { return 1 - math.Exp(-rate) }

// FirstEvent returns the index of a document's first event that is in a sentence or after it.
func FirstEvent(d *schemas.Events, sentence int) int {
	i, _ := slices.BinarySearchFunc(d.Events, sentence, func(e schemas.Event, sentence int) int {
		return e.Sentence - sentence
	})
	return i
}
