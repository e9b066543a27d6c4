package train

import (
	"ensue/mine"
	"ensue/schemas"
)

// Knowledge mines documents as they come, and returns the bundle of a base for
// a knowledge base. It passes over boilerplate.
func Knowledge(docs Corpus, o Options) ([]byte, error) {
	pairs := func(yield func(*schemas.Pairs, error) bool) {
		filter := boilerplate{}
		for d, err := range filter.clean(docs) {
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(mine.Pairs(d)) {
				return
			}
		}
	}
	return mine.EncodeBase(pairs, o.Command, o.Licence, o.Credits)
}
