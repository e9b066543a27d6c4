package eval

import (
	"strings"

	"ensue/internal/eval/trial"
	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// A Cut says which sentences of a document to predict.
type Cut int

const (
	// Next is a sentence, given the sentences before it.
	Next Cut = iota
	// Missing is a sentence, given all the others.
	Missing
	// Lead is the sentence after the first two, which with the title are all that most feeds carry.
	Lead
	// Last is the last sentence.
	Last
)

const leadSentences = 2

// A riddle is what is left of a document after a cut, and what is to be predicted from it.
type riddle struct {
	given *schemas.Events
	// want has the first event of each fresh lemma in the sentence that was cut.
	want map[string]*schemas.Event
	// offset is where that sentence was, in the text that is left.
	offset int
}

// targets returns up to n sentences of a document to predict. The document's id chooses them.
func (c Cut) targets(d *schemas.Events, n int) []int {
	last := len(d.Sentences) - 1
	if last < 1 || n < 1 {
		return nil
	}
	switch c {
	case Lead:
		if last < leadSentences {
			return nil
		}
		return []int{leadSentences}
	case Last:
		return []int{last}
	case Missing:
		return trial.PickSentences(d.ID, last-1, n)
	default:
		return trial.PickSentences(d.ID, last, n)
	}
}

// A documentReader returns the events of each of some documents.
type documentReader func(...*schemas.Document) ([]*schemas.Events, error)

// riddles cuts a document in up to n places. What is left is read anew, since coreference in the whole document
// would leak the answer.
func (c Cut) riddles(d *schemas.Document, n int, read documentReader) ([]riddle, error) {
	events, err := read(d)
	if err != nil {
		return nil, err
	}
	whole := events[0]
	var riddles []riddle
	for _, target := range c.targets(whole, n) {
		before, after := c.textAround(d.Text, whole.Sentences, target)
		rest := *d
		rest.Text = before + after
		events, err := read(&rest)
		if err != nil {
			return nil, err
		}
		given := events[0]
		riddles = append(riddles, riddle{given: given, want: freshEvents(whole, target, given), offset: len(before)})
	}
	return riddles, nil
}

// textAround returns the text that is given before the target sentence and after it.
func (c Cut) textAround(text string, sentences []schemas.Gist, target int) (before, after string) {
	before = text[:sentences[target].Start]
	if c != Missing {
		return before, ""
	}
	resume := sentences[target+1].Start
	// A paragraph break after the sentence stays, or its neighbours might run together.
	gap := text[sentences[target].End:resume]
	if strings.Contains(gap, "\n") && !strings.HasSuffix(before, "\n") {
		before += gap
	}
	return before, text[resume:]
}

// freshEvents returns the first event of each lemma in a sentence of the whole document that is fresh in given.
func freshEvents(whole *schemas.Events, sentence int, given *schemas.Events) map[string]*schemas.Event {
	fresh := lexicon.Fresh(given)
	events := map[string]*schemas.Event{}
	for i, e := range whole.Events {
		if e.Sentence == sentence && fresh(e.Lemma) && events[e.Lemma] == nil {
			events[e.Lemma] = &whole.Events[i]
		}
	}
	return events
}

// list returns the list of a prediction that answers the cut.
func (c Cut) list(p *schemas.Prediction) []schemas.Expectation {
	if c != Missing {
		return p.Next
	}
	var listed []schemas.Expectation
	for _, m := range p.Missing {
		listed = append(listed, m.Expectation)
	}
	return listed
}
