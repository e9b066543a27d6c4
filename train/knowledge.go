package train

import (
	"iter"

	"ensue/mine"
	"ensue/schemas"
)

// Knowledge mines documents as they come, and returns the bundle of a base for
// a knowledge base. It passes over boilerplate.
func Knowledge(docs iter.Seq2[*schemas.Events, error], o Options) ([]byte, error) {
	return mine.EncodeBase(func(yield func(*schemas.Pairs, error) bool) {
		filter := boilerplate{}
		for d, err := range docs {
			var pairs *schemas.Pairs
			if err == nil {
				err = d.Validate()
			}
			if err == nil {
				pairs, err = mine.Pairs(filter.strip(d))
			}
			if !yield(pairs, err) {
				return
			}
		}
	}, o.Command, o.Licence, o.Credits)
}
