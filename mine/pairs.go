// Package mine finds which events cause which, after section 4.2 of KnowSemLM
// (Peng, Ning and Roth 2019).
//
// A pair is one sentence that joins two events with a causal connective. A
// rule is a direction that the pairs of two predicates clearly favour. The
// knowledge base depends only on the latest pairs of each document, so the
// order in which they come, and how often, makes no difference.
package mine

import (
	"fmt"
	"slices"
	"strconv"

	"ensue/internal/lexicon"
	"ensue/schemas"
)

// Pairs returns the cause-effect pairs of a document. It leaves out those of
// one lemma with itself, and those with a lemma as empty as "say" or "come".
func Pairs(d *schemas.Events) (*schemas.Pairs, error) {
	if err := d.Validate(); err != nil {
		return nil, err
	}
	out := &schemas.Pairs{Header: d.Header, Pairs: []schemas.Pair{}}
	for _, l := range d.Links {
		cause, effect := &d.Events[l.Cause], &d.Events[l.Effect]
		if d.Deleted || cause.Lemma == effect.Lemma || lexicon.Stop(cause.Lemma) || lexicon.Stop(effect.Lemma) {
			continue
		}
		p := schemas.Pair{
			Cause: cause.Pattern(), Effect: effect.Pattern(), Connective: l.Connective,
			Sentence: d.Sentences[max(cause.Sentence, effect.Sentence)].Hash,
		}
		if !slices.Contains(out.Pairs, p) {
			out.Pairs = append(out.Pairs, p)
		}
	}
	return out, Check(out)
}

// Check reports what would keep a record out of the knowledge base.
func Check(d *schemas.Pairs) error {
	for i, p := range d.Pairs {
		if _, err := strconv.ParseUint(p.Sentence, 16, 64); err != nil {
			return fmt.Errorf("pair %d has the sentence hash %q, which is not 16 hexadecimal digits", i, p.Sentence)
		}
		if p.Cause.Predicate == "" || p.Effect.Predicate == "" || p.Cause.Predicate == p.Effect.Predicate {
			return fmt.Errorf("pair %d does not have two different predicates", i)
		}
	}
	return nil
}

// sentenceOf returns the hash of a pair that has passed Check.
func sentenceOf(p schemas.Pair) uint64 {
	hash, _ := strconv.ParseUint(p.Sentence, 16, 64)
	return hash
}
