package story

import (
	"cmp"
	"hash/fnv"
	"math"
	"slices"
)

// leastNorm keeps an empty vector from causing a division by zero.
const leastNorm = 1e-9

// A term is a word, by its hash, with a weight.
type term struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Hash     uint32
	Weight   float32
}

func hashOf(word string) uint32 {
	h := fnv.New32a()
	h.Write([]byte(word))
	return h.Sum32()
}

// A vector is a sparse list of terms, sorted by hash.
type vector []term

// vectorOf returns a vector of the heaviest terms, up to a limit.
func vectorOf(weights map[uint32]float32, most int) vector {
	v := make(vector, 0, len(weights))
	for hash, weight := range weights {
		v = append(v, term{Hash: hash, Weight: weight})
	}
	v = v.heaviest(most)
	slices.SortFunc(v, func(a, b term) int { return cmp.Compare(a.Hash, b.Hash) })
	return v
}

// heaviest returns a copy of the n heaviest terms. The copy is sorted by weight, and not by hash.
func (v vector) heaviest(n int) vector {
	sorted := slices.Clone(v)
	slices.SortFunc(sorted, func(a, b term) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Hash, b.Hash))
	})
	// A second copy lets the light terms be freed.
	return slices.Clone(sorted[:min(n, len(sorted))])
}

func (v vector) norm() float64 {
	var sum float32
	for _, t := range v {
		sum += t.Weight * t.Weight
	}
	return math.Sqrt(float64(sum))
}

// divisor returns what each weight must be divided by to give the vector a length of one.
func (v vector) divisor() float32 { return float32(max(v.norm(), leastNorm)) }

func (v vector) normalise() {
	norm := v.divisor()
	for i := range v {
		v[i].Weight /= norm
	}
}

func (v vector) cosine(other vector) float64 {
	var dot float32
	for i, j := 0, 0; i < len(v) && j < len(other); {
		a, b := v[i], other[j]
		switch {
		case a.Hash < b.Hash:
			i++
		case a.Hash > b.Hash:
			j++
		default:
			dot += a.Weight * b.Weight
			i++
			j++
		}
	}
	return float64(dot) / max(v.norm()*other.norm(), leastNorm)
}
