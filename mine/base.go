package mine

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"unique"

	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/schemas"
)

const baseKind = "knowledge"

// A base is the pairs of a corpus, a column for each part. It keeps those that
// make no rule too, since later documents may tip them over.
type base struct {
	Documents int      `msgpack:"documents"`
	Words     []string `msgpack:"words"`
	Sentences []uint64 `msgpack:"sentences"`
	// Parts index Words. They are the cause, the effect, and then those of a shape.
	Parts [2 + len(shape{})][]int `msgpack:"parts"`
}

// Load returns the knowledge in a base file. An empty path is the bundled
// base, and "none" is one with no pairs.
func Load(path string) (*Knowledge, error) {
	if path == "none" {
		return newKnowledge(), nil
	}
	return bundled.Open(baseKind, path, func(file *bundle.Bundle) (*Knowledge, error) {
		var b base
		if err := file.Open(baseKind, &b); err != nil {
			return nil, err
		}
		for _, column := range b.Parts {
			if len(column) != len(b.Sentences) || len(column) > 0 && (slices.Min(column) < 0 || slices.Max(column) >= len(b.Words)) {
				return nil, errors.New("its columns do not match; make it again with ensue train knowledge")
			}
		}
		k := newKnowledge()
		k.stats = Stats{Base: file.Name, BaseDocuments: b.Documents, BasePairs: len(b.Sentences)}
		for i, sentence := range b.Sentences {
			var s shape
			for j := range s {
				s[j] = b.Words[b.Parts[2+j][i]]
			}
			k.count(b.Words[b.Parts[0][i]], b.Words[b.Parts[1][i]], witness{sentence, unique.Make(s), 1, true})
		}
		k.settle()
		return k, nil
	})
}

// EncodeBase returns a base file that holds the pairs of some documents. The
// command, licence and credits go on its card.
func EncodeBase(docs []*schemas.Pairs, command, licence string, credits []string) ([]byte, error) {
	k := newKnowledge()
	for _, d := range docs {
		if err := Check(d); err != nil {
			return nil, err
		}
		k.add(d, 1)
	}
	k.settle()
	b, ids := base{Documents: k.stats.Documents}, map[string]int{}
	for _, e := range slices.SortedFunc(maps.Values(k.edges), func(a, b *edge) int {
		return cmp.Or(strings.Compare(a.cause.predicate, b.cause.predicate), strings.Compare(a.effect.predicate, b.effect.predicate))
	}) {
		for _, w := range e.distinct(nil) {
			s := w.shape.Value()
			for j, word := range append([]string{e.cause.predicate, e.effect.predicate}, s[:]...) {
				if _, ok := ids[word]; !ok {
					ids[word], b.Words = len(b.Words), append(b.Words, word)
				}
				b.Parts[j] = append(b.Parts[j], ids[word])
			}
			b.Sentences = append(b.Sentences, w.sentence)
		}
	}
	scores := []bundle.Score{{Name: "pairs", Value: float64(len(b.Sentences))}, {Name: "rules", Value: float64(len(k.rules()))}}
	return bundle.Encode(baseKind, bundle.Card{Command: command, Licence: licence, Data: credits, Scores: scores}, b, nil)
}
