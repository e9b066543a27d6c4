package train

import (
	"ensue/mine"
	"ensue/schemas"
)

// Knowledge mines documents, and returns the bundle of a base for a knowledge base.
func Knowledge(docs []*schemas.Events, o Options) ([]byte, error) {
	pairs := make([]*schemas.Pairs, len(docs))
	for i, d := range docs {
		var err error
		if pairs[i], err = mine.Pairs(d); err != nil {
			return nil, err
		}
	}
	return mine.EncodeBase(pairs, o.Command, o.Licence, o.Credits)
}
