// Package trial decides whether a newly trained model beats the model in use. It is the only part of
// evaluation that a running pipeline needs, so it reads no gold data and no text, only stored events.
package trial

import (
	"cmp"
	"context"
	"hash/fnv"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"ensue/infer"
	"ensue/internal/lang/lexicon"
	"ensue/mine"
	"ensue/schemas"
)

// Top is the length of the lists that recall is measured on.
const Top = 10

// cutsPerDocument is the most sentences of one held-out document that are predicted.
const cutsPerDocument = 4

// Contest scores two predictors by fresh recall@10 of the next sentence, at up to four cuts of each held-out
// document. The challenger wins if the 95% interval of its gain lies above zero.
//
// It cuts the events and does not read the text anew, so coreference may leak a little, to both predictors alike.
func Contest(
	ctx context.Context, challenger, rival *infer.Predictor, k *mine.Knowledge, trained, heldOut []*schemas.Events,
) (*schemas.Trial, error) {
	c := contest{challenger: challenger, rival: rival, knowledge: k, commonest: commonestLemmas(trained)}
	var outcomes []outcome
	for _, d := range heldOut {
		before := c.total()
		for _, sentence := range PickSentences(d.ID, len(d.Sentences)-1, cutsPerDocument) {
			if err := c.scoreCut(ctx, d, sentence); err != nil {
				return nil, err
			}
		}
		after := c.total()
		outcomes = append(outcomes, outcome{items: after.items - before.items, lead: after.lead - before.lead})
	}
	t := &schemas.Trial{
		Documents:   len(trained),
		HeldOut:     len(heldOut),
		Rival:       rival.Name(),
		Items:       c.wanted,
		Recall:      c.recall(c.challengerHits),
		RivalRecall: c.recall(c.rivalHits),
		Frequency:   c.recall(c.frequencyHits),
	}
	decide(t, outcomes)
	return t, nil
}

// PickSentences returns up to n sentence numbers from 1 to last, in an order that depends only on a document's id.
func PickSentences(id string, last, n int) []int {
	if last < 1 || n < 1 {
		return nil
	}
	seed := fnv.New64()
	seed.Write([]byte(id))
	random := rand.New(rand.NewPCG(seed.Sum64(), 0))
	sentences := random.Perm(last)[:min(n, last)]
	for i := range sentences {
		sentences[i]++
	}
	return sentences
}

// A contest counts the hits of two predictors, and of a baseline that lists the commonest lemmas.
type contest struct {
	challenger, rival *infer.Predictor
	knowledge         *mine.Knowledge
	commonest         []string

	// wanted counts the fresh lemmas of all the sentences that were predicted.
	wanted                                   int
	challengerHits, rivalHits, frequencyHits int
}

// total returns the outcome of all the sentences that were predicted.
func (c *contest) total() outcome {
	return outcome{items: c.wanted, lead: c.challengerHits - c.rivalHits}
}

func (c *contest) recall(hits int) float64 {
	return math.Round(1e4*float64(hits)/float64(max(c.wanted, 1))) / 1e4
}

// scoreCut counts the hits on one sentence of a document, given the sentences before it.
func (c *contest) scoreCut(ctx context.Context, d *schemas.Events, sentence int) error {
	given, want := cutBefore(d, sentence)
	challengerList, err := c.predict(ctx, c.challenger, given)
	if err != nil {
		return err
	}
	rivalList, err := c.predict(ctx, c.rival, given)
	if err != nil {
		return err
	}
	c.wanted += len(want)
	c.challengerHits += countHits(challengerList, want)
	c.rivalHits += countHits(rivalList, want)
	c.frequencyHits += countHits(c.frequent(given), want)
	return nil
}

func (c *contest) predict(ctx context.Context, p *infer.Predictor, given *schemas.Events) ([]string, error) {
	prediction, err := p.Predict(given, c.knowledge, infer.Options{Top: Top})
	if err != nil {
		return nil, err
	}
	var lemmas []string
	for _, e := range prediction.Next {
		lemmas = append(lemmas, e.Lemma)
	}
	return lemmas, ctx.Err()
}

// frequent returns the commonest lemmas that are fresh in a document.
func (c *contest) frequent(given *schemas.Events) []string {
	fresh := lexicon.Fresh(given)
	var lemmas []string
	for _, lemma := range c.commonest {
		if len(lemmas) == Top {
			break
		}
		if fresh(lemma) {
			lemmas = append(lemmas, lemma)
		}
	}
	return lemmas
}

func countHits(lemmas []string, want map[string]bool) int {
	hits := 0
	for _, lemma := range lemmas {
		if want[lemma] {
			hits++
		}
	}
	return hits
}

// cutBefore returns a document up to a sentence, and the fresh lemmas of that sentence.
func cutBefore(d *schemas.Events, sentence int) (given *schemas.Events, want map[string]bool) {
	given = new(*d)
	given.Sentences = d.Sentences[:sentence]
	given.Events = slices.DeleteFunc(slices.Clone(d.Events), func(e schemas.Event) bool {
		return e.Sentence >= sentence
	})
	given.Links = slices.DeleteFunc(slices.Clone(d.Links), func(l schemas.Link) bool {
		return max(l.Cause, l.Effect) >= len(given.Events)
	})
	want = map[string]bool{}
	fresh := lexicon.Fresh(given)
	for _, e := range d.Events {
		if e.Sentence == sentence && fresh(e.Lemma) {
			want[e.Lemma] = true
		}
	}
	return given, want
}

func commonestLemmas(docs []*schemas.Events) []string {
	counts := map[string]int{}
	for _, d := range docs {
		for _, e := range d.Events {
			counts[e.Lemma]++
		}
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
}
