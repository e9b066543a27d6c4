package mine

import (
	"encoding/binary"
	"errors"
	"iter"
	"maps"
	"slices"

	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/schemas"
)

const baseKind = "knowledge"

// A base is the pairs of a corpus, in columns that compress well and load
// fast. It keeps those that make no rule too: they say what is common by
// chance, and later documents may tip them over.
type base struct {
	Documents int `msgpack:"documents"`
	// Predicates is sorted, and Words is the glossary.
	Predicates []string `msgpack:"predicates"`
	Words      []string `msgpack:"words"`
	// Edges is varints. For each predicate it has the number of its edges, and
	// for each of these the step to its effect's index and its support.
	Edges []byte `msgpack:"edges"`
	// Sentences has four bytes for each witness, and Parts the low and the high bytes of their readings.
	Sentences []byte           `msgpack:"sentences"`
	Parts     [parts][2][]byte `msgpack:"parts"`
}

// Load returns the knowledge in a base file. An empty path is the bundled
// base, and "none" is one with no pairs. Rules names files or sets to declare.
func Load(path string, rules ...string) (*Knowledge, error) {
	k, err := loadBase(path)
	if err != nil {
		return nil, err
	}
	var errs []error
	for _, name := range rules {
		d, err := k.ReadRules(name)
		if errs = append(errs, err); err == nil {
			k.Declare(d)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return k, nil
}

func loadBase(path string) (*Knowledge, error) {
	if path == "none" {
		return newKnowledge(), nil
	}
	return bundled.Open(baseKind, path, func(file *bundle.Bundle) (*Knowledge, error) {
		var b base
		if err := file.Open(baseKind, &b); err != nil {
			return nil, err
		}
		k := newKnowledge()
		if witnesses, ok := b.witnesses(&k.glossary); !ok || !b.connect(&k.graph, witnesses) {
			return nil, errors.New("its columns do not match; make it again with ensue train knowledge")
		}
		k.stats = Stats{Base: file.Name, BaseDocuments: b.Documents, BasePairs: k.support}
		return k, nil
	})
}

func (b *base) witnesses(g *glossary) (all []witness, ok bool) {
	ids := make([]uint16, len(b.Words))
	for i, word := range b.Words {
		ids[i] = g.id(word)
	}
	all = make([]witness, len(b.Sentences)/4)
	for i := range all {
		all[i].sentence, all[i].copies = binary.LittleEndian.Uint32(b.Sentences[4*i:]), inBase
	}
	for part, bytes := range b.Parts {
		if len(bytes[0]) != len(all) || len(bytes[1]) != len(all) {
			return nil, false
		}
		for i := range all {
			id := int(bytes[0][i]) | int(bytes[1][i])<<8
			if id >= len(ids) {
				return nil, false
			}
			all[i].reading[part] = ids[id]
		}
	}
	return all, true
}

func (b *base) connect(g *graph, witnesses []witness) bool {
	ok, rest := slices.IsSorted(b.Predicates), b.Edges
	next := func(most int) int {
		n, size := binary.Uvarint(rest)
		if ok = ok && size > 0 && most >= 0 && n <= uint64(most); !ok {
			return 0
		}
		rest = rest[size:]
		return int(n)
	}
	nodes := make([]*node, len(b.Predicates))
	for i, p := range b.Predicates {
		nodes[i] = g.node(p)
	}
	for _, from := range nodes {
		edges, to := make([]edge, next(len(nodes))), 0
		from.out = make([]*edge, len(edges))
		for i := range edges {
			to += next(len(nodes) - 1 - to)
			e, n := &edges[i], next(len(witnesses))
			e.ends, e.witnesses, witnesses, from.out[i] = [2]*node{from, nodes[to]}, witnesses[:n:n], witnesses[n:], e
			g.weigh(e, n)
		}
	}
	for _, from := range nodes {
		for _, e := range from.out {
			g.index(e, nil)
		}
	}
	return ok && len(witnesses) == 0
}

// EncodeBase returns a base file that holds the pairs of some documents. The
// command, licence and credits go on its card.
func EncodeBase(docs iter.Seq2[*schemas.Pairs, error], command, licence string, credits []string) ([]byte, error) {
	k := newKnowledge()
	for d, err := range docs {
		if err == nil {
			err = Check(d)
		}
		if err != nil {
			return nil, err
		}
		k.add(d, 1)
	}
	b, words := base{Documents: k.stats.Documents, Predicates: slices.Sorted(maps.Keys(k.nodes))}, newGraph().glossary
	for _, predicate := range b.Predicates {
		out, last := k.nodes[predicate].out, 0
		b.Edges = binary.AppendUvarint(b.Edges, uint64(len(out)))
		for _, e := range out {
			to, _ := slices.BinarySearch(b.Predicates, e.ends[1].predicate)
			b.Edges, last = binary.AppendUvarint(binary.AppendUvarint(b.Edges, uint64(to-last)), uint64(e.support)), to
			for _, w := range distinct(e.witnesses, nil) {
				b.Sentences = binary.LittleEndian.AppendUint32(b.Sentences, w.sentence)
				for part, id := range w.reading {
					// Numbering the words anew makes the file the same for any order of documents.
					id, column := words.id(k.words[id]), &b.Parts[part]
					column[0], column[1] = append(column[0], byte(id)), append(column[1], byte(id>>8))
				}
			}
		}
	}
	b.Words = words.words
	scores := []bundle.Score{{Name: "pairs", Value: float64(k.support)}, {Name: "mined rules", Value: float64(k.Stats().Mined)}}
	return bundle.Encode(baseKind, bundle.Card{Command: command, Licence: licence, Data: credits, Scores: scores}, b, nil)
}
