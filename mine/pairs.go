package mine

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"ensue/internal/ingest/copies"
	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// vague has the lemmas and rolesets that say nothing once their arguments are gone.
var vague = text.Set(`able accompany affect allow appear ask attempt base believe call cause characterize cite
	concern condition consider consist constitute contain contrast culminate demonstrate.01 describe end engage
	ensure expect express facilitate feature feel find focus follow force help highlight illustrate impact include
	indicate involve know last lead let look maintain mark mean necessary need note pend plague prompt provide
	range reach refer reflect rely remain represent require result seem set show signify spark spend state stress
	subject suggest think trigger turn utilize vary want go_on.15 leave.12 leave.13`)

// weighty has the verbs that are light only beside a noun event, as in "fighting erupted". A link goes
// straight to the noun there, so the uses that reach a pair are the full ones, about volcanoes and rockets.
var weighty = text.Set("erupt launch")

// empty reports whether an event says too little to be a cause or an effect.
func empty(e *schemas.Event) bool {
	// A particle makes another word, as in "break out" and "call off".
	word := lexicon.Gloss(strings.TrimSuffix(e.Predicate, lexicon.Not))
	light := lexicon.Light(word) && !weighty[word]
	return light || lexicon.Stop(e.Lemma) || vague[word] || vague[e.Roleset]
}

// Pairs returns the cause-effect pairs of a document. It leaves out the pairs of
// a lemma with itself, and the pairs with a lemma as empty as "say" or "happen".
func Pairs(d *schemas.Events) (*schemas.Pairs, error) {
	out, err := unsketchedPairs(d)
	if err != nil {
		return nil, err
	}
	out.Published = d.Published
	if live(out) {
		out.Sketch = copies.MemberOf(d).Sketch
	}
	return out, nil
}

// unsketchedPairs is like Pairs, but leaves out what only a store needs.
func unsketchedPairs(d *schemas.Events) (*schemas.Pairs, error) {
	if err := d.Validate(); err != nil {
		return nil, err
	}
	out := &schemas.Pairs{Header: d.Header, Title: d.Title, URL: d.URL, Pairs: []schemas.Pair{}}
	if d.Deleted {
		return out, nil
	}
	// Links come in the order of the text, so the current sentence's pairs are those from this index on.
	sentenceStart := 0
	for _, l := range d.Links {
		cause, effect := &d.Events[l.Cause], &d.Events[l.Effect]
		if cause.Lemma == effect.Lemma || empty(cause) || empty(effect) {
			continue
		}
		first := min(cause.Sentence, effect.Sentence)
		last := max(cause.Sentence, effect.Sentence)
		p := schemas.Pair{
			Cause:       cause.Pattern(),
			Effect:      effect.Pattern(),
			CauseFrame:  cause.Frame,
			EffectFrame: effect.Frame,
			Shared:      shared(cause, effect),
			Connective:  l.Connective,
			Sentence:    d.Sentences[last].Hash,
		}
		if len(out.Pairs) == 0 || out.Pairs[len(out.Pairs)-1].Sentence != p.Sentence {
			sentenceStart = len(out.Pairs)
			out.Quotes = append(out.Quotes, schemas.Quote{Sentence: p.Sentence, Text: d.Sentences[last].Text})
		}
		if first < last {
			out.Quotes[len(out.Quotes)-1].Text = d.Sentences[first].Text + " " + d.Sentences[last].Text
		}
		same := func(other schemas.Pair) bool { return reflect.DeepEqual(other, p) }
		if !slices.ContainsFunc(out.Pairs[sentenceStart:], same) {
			out.Pairs = append(out.Pairs, p)
		}
	}
	return out, Check(out)
}

// shares lists the ways in which two events can have an entity in common. Base files store indexes into it.
var shares = [...]schemas.Share{
	{Cause: "subject", Effect: "subject"},
	{Cause: "subject", Effect: "object"},
	{Cause: "object", Effect: "subject"},
	{Cause: "object", Effect: "object"},
}

// shared returns the slots of two events that the same entity fills.
func shared(cause, effect *schemas.Event) (out []schemas.Share) {
	for _, s := range shares {
		if entity := cause.Slot(s.Cause).Entity; entity != 0 && entity == effect.Slot(s.Effect).Entity {
			out = append(out, s)
		}
	}
	return out
}

// Check reports what would keep a record out of the knowledge base.
func Check(d *schemas.Pairs) error {
	if len(d.Sketch) > 0 && !copies.Sketch(d.Sketch).Valid() {
		return fmt.Errorf("the sketch has %d bytes, which is not the size of a sketch; leave it out", len(d.Sketch))
	}
	for i, p := range d.Pairs {
		if _, err := strconv.ParseUint(p.Sentence, 16, 64); err != nil {
			return fmt.Errorf("pair %d has the sentence hash %q, which is not 16 hexadecimal digits", i, p.Sentence)
		}
		if p.Cause.Predicate == "" || p.Effect.Predicate == "" || p.Cause.Predicate == p.Effect.Predicate {
			return fmt.Errorf("pair %d does not have two different predicates", i)
		}
	}
	for i, r := range d.Rules {
		if r.Cause.Predicate == "" || r.Effect.Predicate == "" {
			return fmt.Errorf("rule %d does not have two predicates", i)
		}
	}
	return nil
}

// sentenceOf returns the sentence hash of a pair that has passed Check. The hash is compared only
// among the pairs of the same two predicates, so half of its bits are enough.
func sentenceOf(p schemas.Pair) uint32 {
	hash, _ := strconv.ParseUint(p.Sentence, 16, 64)
	return uint32(hash)
}
