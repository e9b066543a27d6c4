package mine

import (
	"bytes"
	"slices"

	"ensue/schemas"
)

// Evidence is a sentence of a stored document that speaks for a rule.
type Evidence struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	URL   string `json:"url,omitempty"`
	Text  string `json:"text"`
}

// Evidence returns, for each rule, up to most distinct sentences that lead from
// its cause to its effect. It reads the whole store.
func (s *Store) Evidence(rules []*schemas.Rule, most int) ([][]Evidence, error) {
	byEnds := map[[2]string][]int{}
	for i, r := range rules {
		ends := [2]string{r.Cause.Predicate, r.Effect.Predicate}
		byEnds[ends] = append(byEnds[ends], i)
	}
	found, hashes := make([][]Evidence, len(rules)), make([][]string, len(rules))
	// Most documents have neither predicate, which shows without decoding them.
	wanted := func(record []byte) bool {
		return slices.ContainsFunc(rules, func(r *schemas.Rule) bool {
			return bytes.Contains(record, []byte(r.Cause.Predicate)) && bytes.Contains(record, []byte(r.Effect.Predicate))
		})
	}
	err := s.each(wanted, func(d *schemas.Pairs, counts bool) {
		for _, p := range d.Pairs {
			for _, i := range byEnds[[2]string{p.Cause.Predicate, p.Effect.Predicate}] {
				at := slices.IndexFunc(d.Quotes, func(q schemas.Quote) bool { return q.Sentence == p.Sentence })
				if at >= 0 && counts && len(found[i]) < most && !slices.Contains(hashes[i], p.Sentence) {
					found[i], hashes[i] = append(found[i], Evidence{d.ID, d.Title, d.URL, d.Quotes[at].Text}), append(hashes[i], p.Sentence)
				}
			}
		}
	})
	return found, err
}
