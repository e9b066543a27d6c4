package grouping

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
)

// An aspect is one respect in which two texts are compared.
type aspect uint32

// Stored profiles and trained models depend on the order of the aspects.
const (
	// wording has the lemmas and the figures of the whole text.
	wording aspect = iota
	// topic has the lemmas of the title and the opening that are no names.
	topic
	// names has the words of the proper names that are no places.
	names
	people
	// actors has the ids of those who take part in events, other than states.
	actors
	// towns has the ids of the places that are no countries.
	towns
	countries
	// pairs has each two countries that a sentence names together.
	pairs
	// scene has the countries in which the events happen.
	scene
	// area has the squares of the map in which the places lie, so that neighbours are alike.
	area
	kinds
	spheres
	numbers
	years
	months
	weekdays
	aspects
)

// mostTerms bounds each aspect of a profile.
var mostTerms = [aspects]int{
	wording: 160, topic: 48, names: 32, people: 16, actors: 16, towns: 16, countries: 8, pairs: 8, scene: 4,
	area: 12, kinds: 12, spheres: 8, numbers: 16, years: 6, months: 6, weekdays: 7,
}

// hashBits is how much of a term's key is the hash of its word. The bits above have its aspect.
const hashBits = 28

// A term is a word of some aspect, with a weight.
type term struct {
	key    uint32
	weight float32
}

func (t term) aspect() aspect { return aspect(t.key >> hashBits) }

// keyOf returns the key of a word. The hash is FNV-1a.
func keyOf(a aspect, word string) uint32 {
	hash := uint32(2166136261)
	for i := range len(word) {
		hash = (hash ^ uint32(word[i])) * 16777619
	}
	return uint32(a)<<hashBits | (hash^hash>>hashBits)&(1<<hashBits-1)
}

// terms is sorted by key, and so by aspect. Every weight is above zero.
type terms []term

// byAspect returns the run of each aspect.
func (ts terms) byAspect() (runs [aspects]terms) {
	start := 0
	for a := range aspects {
		end := start
		for end < len(ts) && ts[end].aspect() == a {
			end++
		}
		runs[a] = ts[start:end]
		start = end
	}
	return runs
}

// appendHeaviest appends the n heaviest terms of a run, in their order. Of equal terms it takes the first.
func appendHeaviest(to, run terms, n int) terms {
	if len(run) <= n || n == 0 {
		return append(to, run[:min(n, len(run))]...)
	}
	weights := make([]float32, len(run))
	for i, t := range run {
		weights[i] = t.weight
	}
	slices.Sort(weights)
	heaviest := weights[len(weights)-n:]
	least := heaviest[0]
	ties := 0
	for ties < n && heaviest[ties] == least {
		ties++
	}
	for _, t := range run {
		if t.weight == least && ties > 0 {
			ties--
			to = append(to, t)
		} else if t.weight > least {
			to = append(to, t)
		}
	}
	return to
}

// cut returns the heaviest terms of each aspect, up to its limit.
func (ts terms) cut(limits *[aspects]int) terms {
	runs := ts.byAspect()
	size := 0
	for a, run := range runs {
		size += min(len(run), limits[a])
	}
	kept := make(terms, 0, size)
	for a, run := range runs {
		kept = appendHeaviest(kept, run, limits[a])
	}
	return kept
}

// faintest is the weight under which a term that has faded is forgotten.
const faintest = 1e-3

// plus returns the sum of the terms times a factor, and some other terms.
func (ts terms) plus(factor float32, other terms) terms {
	sum := make(terms, 0, len(ts)+len(other))
	for _, t := range ts {
		for len(other) > 0 && other[0].key < t.key {
			sum = append(sum, other[0])
			other = other[1:]
		}
		// The conversion forbids a fused multiply and add, which only some processors have.
		t.weight = float32(t.weight * factor)
		if len(other) > 0 && other[0].key == t.key {
			t.weight += other[0].weight
			other = other[1:]
		}
		if t.weight >= faintest {
			sum = append(sum, t)
		}
	}
	return append(sum, other...)
}

// termBytes is the size of a stored term.
const termBytes = 8

// EncodeMsgpack stores the terms as one string of bytes, which is many times quicker than a list.
func (ts terms) EncodeMsgpack(e *msgpack.Encoder) error {
	packed := make([]byte, 0, termBytes*len(ts))
	for _, t := range ts {
		packed = binary.LittleEndian.AppendUint32(packed, t.key)
		packed = binary.LittleEndian.AppendUint32(packed, math.Float32bits(t.weight))
	}
	return e.EncodeBytes(packed)
}

// DecodeMsgpack reads what EncodeMsgpack wrote.
func (ts *terms) DecodeMsgpack(d *msgpack.Decoder) error {
	packed, err := d.DecodeBytes()
	if err != nil {
		return err
	}
	read := make(terms, len(packed)/termBytes)
	for i := range read {
		t := term{
			key:    binary.LittleEndian.Uint32(packed[termBytes*i:]),
			weight: math.Float32frombits(binary.LittleEndian.Uint32(packed[termBytes*i+termBytes/2:])),
		}
		inOrder := i == 0 || read[i-1].key < t.key
		hasWeight := t.weight > 0 && t.weight < math.MaxInt32
		if !inOrder || !hasWeight || t.aspect() >= aspects {
			return errors.New("the terms of a profile are damaged")
		}
		read[i] = t
	}
	*ts = read
	return nil
}
