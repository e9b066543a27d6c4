package mine

import (
	"bytes"
	"slices"

	"ensue/schemas"
)

// Evidence is a sentence of a stored document that speaks for a rule.
type Evidence struct {
	// ID identifies the document.
	ID string `json:"id"`
	// Title is the document's headline.
	Title string `json:"title,omitempty"`
	// URL is the document's address.
	URL string `json:"url,omitempty"`
	// Text is the sentence.
	Text string `json:"text"`
}

// Evidence returns, for each rule, up to most distinct sentences that lead from
// the rule's cause to its effect. It reads the whole store.
func (s *Store) Evidence(rules []*schemas.Rule, most int) ([][]Evidence, error) {
	type ends struct{ cause, effect string }
	indexes := map[ends][]int{}
	for i, r := range rules {
		key := ends{r.Cause.Predicate, r.Effect.Predicate}
		indexes[key] = append(indexes[key], i)
	}
	// Most records lack the predicates of every rule, which shows without decoding them.
	wanted := func(record []byte) bool {
		return slices.ContainsFunc(rules, func(r *schemas.Rule) bool {
			return bytes.Contains(record, []byte(r.Cause.Predicate)) &&
				bytes.Contains(record, []byte(r.Effect.Predicate))
		})
	}
	found := make([][]Evidence, len(rules))
	foundHashes := make([][]string, len(rules))
	err := s.each(wanted, func(d *schemas.Pairs, counts bool) {
		if !counts {
			return
		}
		for _, p := range d.Pairs {
			for _, i := range indexes[ends{p.Cause.Predicate, p.Effect.Predicate}] {
				if len(found[i]) >= most || slices.Contains(foundHashes[i], p.Sentence) {
					continue
				}
				if text, ok := quote(d, p.Sentence); ok {
					found[i] = append(found[i], Evidence{ID: d.ID, Title: d.Title, URL: d.URL, Text: text})
					foundHashes[i] = append(foundHashes[i], p.Sentence)
				}
			}
		}
	})
	return found, err
}

// quote returns the text of the sentence with a hash, if the record has it.
func quote(d *schemas.Pairs, hash string) (text string, ok bool) {
	for _, q := range d.Quotes {
		if q.Sentence == hash {
			return q.Text, true
		}
	}
	return "", false
}
