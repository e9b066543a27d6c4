// Package eval measures predictions on documents that have been cut short or
// have lost a sentence, beside the counting baselines.
package eval

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"

	"ensue/infer"
	"ensue/internal/lexicon"
	"ensue/internal/model/counting"
	"ensue/mine"
	"ensue/schemas"
)

// The tasks.
const (
	Next    = "next"
	Missing = "missing"
)

// Top is the length of the list that recall is measured on.
const Top = 10

// A Case is what is left of a document, and the fresh lemmas of the sentence to predict.
type Case struct {
	Given *schemas.Events
	Want  []string
	// Offset is where a missing sentence was.
	Offset int
}

// Cases cuts a document at up to n sentences, which its id chooses. What is
// left is read anew, since coreference in the whole would leak the answer.
func Cases(task string, d *schemas.Document, n int, read func(*schemas.Document) (*schemas.Events, error)) ([]Case, error) {
	whole, err := read(d)
	if err != nil {
		return nil, err
	}
	places := len(whole.Sentences) - 1
	if task == Missing {
		places--
	}
	seed := fnv.New64()
	seed.Write([]byte(d.ID))
	var cases []Case
	for _, i := range rand.New(rand.NewPCG(seed.Sum64(), 0)).Perm(max(places, 0))[:max(0, min(n, places))] {
		target := i + 1
		cut, c := *d, Case{Offset: whole.Sentences[target].Start}
		if cut.Text = d.Text[:c.Offset]; task == Missing {
			// A paragraph break after the sentence stays, or its neighbours might run together.
			if gap := d.Text[whole.Sentences[target].End:whole.Sentences[target+1].Start]; strings.Contains(gap, "\n") && !strings.HasSuffix(cut.Text, "\n") {
				cut.Text += gap
			}
			c.Offset = len(cut.Text)
			cut.Text += d.Text[whole.Sentences[target+1].Start:]
		}
		if c.Given, err = read(&cut); err != nil {
			return nil, err
		}
		fresh := lexicon.Fresh(c.Given)
		for _, e := range whole.Events {
			if e.Sentence == target && fresh(e.Lemma) && !slices.Contains(c.Want, e.Lemma) {
				c.Want = append(c.Want, e.Lemma)
			}
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// A Tally sums the results of cases.
type Tally struct {
	Cases, Wanted int
	// Hits, Frequency and Counting are the wanted lemmas in each one's list.
	Hits, Frequency, Counting int
	// Listed counts predictions, and Expected is the hits that their probabilities promise.
	Listed   int
	Expected float64
	// Placed counts the hits that are in the right gap, and ByChance those that a random gap would have.
	Placed   int
	ByChance float64
}

// Add adds another tally.
func (t *Tally) Add(o Tally) {
	*t = Tally{
		t.Cases + o.Cases, t.Wanted + o.Wanted, t.Hits + o.Hits, t.Frequency + o.Frequency, t.Counting + o.Counting,
		t.Listed + o.Listed, t.Expected + o.Expected, t.Placed + o.Placed, t.ByChance + o.ByChance,
	}
}

// Score predicts one case.
func Score(task string, c Case, p *infer.Predictor, k *mine.Knowledge, counts counting.Table) (Tally, error) {
	prediction, err := p.Predict(c.Given, k, infer.Options{Top: Top})
	if err != nil {
		return Tally{}, err
	}
	hits := func(lemmas ...string) int {
		return len(slices.DeleteFunc(lemmas, func(l string) bool { return !slices.Contains(c.Want, l) }))
	}
	fresh := lexicon.Fresh(c.Given)
	t := Tally{Cases: 1, Wanted: len(c.Want), Frequency: hits(counts.Frequent(Top, fresh)...), Counting: hits(counts.Cooccurring(c.Given, Top, fresh)...)}
	listed := prediction.Next
	if task == Missing {
		listed = nil
		for _, m := range prediction.Missing {
			if listed = append(listed, m.Expectation); hits(m.Lemma) > 0 {
				if t.ByChance += 1 / float64(len(c.Given.Sentences)-1); m.Offset == c.Offset {
					t.Placed++
				}
			}
		}
	}
	for _, e := range listed {
		t.Listed, t.Hits, t.Expected = t.Listed+1, t.Hits+hits(e.Lemma), t.Expected+e.Probability
	}
	return t, nil
}
