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
// fast. It also keeps the pairs that make no rule: they say what is common by
// chance, and later documents may tip them over into rules.
type base struct {
	Documents int `msgpack:"documents"`
	// Predicates is sorted.
	Predicates []string `msgpack:"predicates"`
	// Words is the glossary.
	Words []string `msgpack:"words"`
	// Edges is a run of varints. For each predicate it has the number of edges that leave the predicate.
	// For each of those edges it then has the index of the effect, less the index of the previous
	// edge's effect, and the edge's support.
	Edges []byte `msgpack:"edges"`
	// Sentences has the sentence hash of each witness, in the order of the edges.
	Sentences []byte `msgpack:"sentences"`
	// Parts has two columns for each part of the witnesses' details: the low bytes of the ids, and the high bytes.
	Parts [parts][2][]byte `msgpack:"parts"`
}

// hashBytes is the size of a sentence hash in a base.
const hashBytes = 4

// The two columns of a part.
const (
	lowByte = iota
	highByte
)

// Load returns the knowledge in a base file. An empty path is the bundled base,
// and "none" is a base with no pairs. Rules names rule files or sets to declare.
func Load(path string, rules ...string) (*Knowledge, error) {
	k, err := loadBase(path)
	if err != nil {
		return nil, err
	}
	// The mistakes in all the files are reported together.
	var mistakes []error
	for _, name := range rules {
		file, err := k.ReadRules(name)
		if err != nil {
			mistakes = append(mistakes, err)
			continue
		}
		k.Declare(file)
	}
	if len(mistakes) > 0 {
		return nil, errors.Join(mistakes...)
	}
	return k, nil
}

func loadBase(path string) (*Knowledge, error) {
	if path == noBase {
		return newKnowledge(), nil
	}
	return bundled.Open(baseKind, path, openBase)
}

func openBase(file *bundle.Bundle) (*Knowledge, error) {
	var b base
	if err := file.Open(baseKind, &b); err != nil {
		return nil, err
	}
	k := newKnowledge()
	witnesses, ok := b.witnesses(&k.glossary)
	if !ok || !b.connect(&k.graph, witnesses) {
		return nil, errors.New("its columns do not match; make it again with ensue train knowledge")
	}
	k.stats = Stats{Base: file.Name, BaseDocuments: b.Documents, BasePairs: k.support}
	return k, nil
}

// witnesses returns all the witnesses of the base, with their words added to a glossary.
// It reports whether the columns are sound.
func (b *base) witnesses(g *glossary) (all []witness, ok bool) {
	ids := make([]uint16, len(b.Words))
	for i, word := range b.Words {
		ids[i] = g.id(word)
	}
	all = make([]witness, len(b.Sentences)/hashBytes)
	for i := range all {
		all[i].sentence = binary.LittleEndian.Uint32(b.Sentences[hashBytes*i:])
		all[i].copies = inBase
	}
	for part, columns := range b.Parts {
		low, high := columns[lowByte], columns[highByte]
		if len(low) != len(all) || len(high) != len(all) {
			return nil, false
		}
		for i := range all {
			word := int(low[i]) | int(high[i])<<8
			if word >= len(ids) {
				return nil, false
			}
			all[i].details[part] = ids[word]
		}
	}
	return all, true
}

// connect fills an empty graph with the edges of the base, and deals the witnesses out among them.
// It reports whether the columns are sound.
func (b *base) connect(g *graph, witnesses []witness) bool {
	if !slices.IsSorted(b.Predicates) {
		return false
	}
	nodes := make([]*node, len(b.Predicates))
	for i, p := range b.Predicates {
		nodes[i] = g.node(p)
	}
	numbers := varints{rest: b.Edges}
	for _, from := range nodes {
		edges := make([]edge, numbers.next(len(nodes)))
		from.out = make([]*edge, len(edges))
		to := 0
		for i := range edges {
			to += numbers.next(len(nodes) - 1 - to)
			support := numbers.next(len(witnesses))
			e := &edges[i]
			e.ends = [2]*node{from, nodes[to]}
			// The capacity is cut, so that a later insertion cannot run into the next edge's witnesses.
			e.witnesses = witnesses[:support:support]
			witnesses = witnesses[support:]
			from.out[i] = e
			g.weigh(e, support)
		}
	}
	if numbers.failed || len(witnesses) > 0 {
		return false
	}
	// Indexing looks for reverse edges, so it waits until all the edges are there.
	for _, from := range nodes {
		for _, e := range from.out {
			g.index(e, nil)
		}
	}
	return true
}

// varints reads numbers from a file that may be damaged.
type varints struct {
	rest   []byte
	failed bool
}

// next returns a number from 0 to most. If the number is missing or too large,
// next sets failed, and returns 0 from then on.
func (v *varints) next(most int) int {
	n, size := binary.Uvarint(v.rest)
	if v.failed || size <= 0 || most < 0 || n > uint64(most) {
		v.failed = true
		return 0
	}
	v.rest = v.rest[size:]
	return int(n)
}

// EncodeBase returns a base file that holds the pairs of some documents. The
// command, licence and credits go on the file's card.
func EncodeBase(docs iter.Seq2[*schemas.Pairs, error], command, licence string, credits []string) ([]byte, error) {
	k := newKnowledge()
	for d, err := range docs {
		if err != nil {
			return nil, err
		}
		if err := Check(d); err != nil {
			return nil, err
		}
		k.add(d, put)
	}
	card := bundle.Card{
		Command: command,
		Licence: licence,
		Data:    credits,
		Scores: []bundle.Score{
			{Name: "pairs", Value: float64(k.support)},
			{Name: "mined rules", Value: float64(k.Stats().Mined)},
		},
	}
	return bundle.Encode(baseKind, card, newBase(&k.graph, k.stats.Documents), nil)
}

// newBase lays a graph out in columns, with one witness for each sentence of an edge.
func newBase(g *graph, documents int) base {
	b := base{Documents: documents, Predicates: slices.Sorted(maps.Keys(g.nodes))}
	// Numbering the words anew makes the file the same for any order of documents.
	renumbered := newGlossary()
	for _, predicate := range b.Predicates {
		edges := g.nodes[predicate].out
		b.Edges = binary.AppendUvarint(b.Edges, uint64(len(edges)))
		previous := 0
		for _, e := range edges {
			to, _ := slices.BinarySearch(b.Predicates, e.effect().predicate)
			b.Edges = binary.AppendUvarint(b.Edges, uint64(to-previous))
			b.Edges = binary.AppendUvarint(b.Edges, uint64(e.support))
			previous = to
			for _, w := range distinct(e.witnesses, nil) {
				for part, id := range w.details {
					w.details[part] = renumbered.id(g.words[id])
				}
				b.appendWitness(w)
			}
		}
	}
	b.Words = renumbered.words
	return b
}

func (b *base) appendWitness(w witness) {
	b.Sentences = binary.LittleEndian.AppendUint32(b.Sentences, w.sentence)
	for part, id := range w.details {
		columns := &b.Parts[part]
		columns[lowByte] = append(columns[lowByte], byte(id))
		columns[highByte] = append(columns[highByte], byte(id>>8))
	}
}
