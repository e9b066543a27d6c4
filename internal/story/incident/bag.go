package incident

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"ensue/internal/model/wordlist"
)

// A bag is a set of weighted words, packed so that it is compared where it lies. Each word has four bytes: three of
// its hash and one of its weight. The words are in the order of their hashes, and the weights have a length of 255.
type bag []byte

const wordBytes = 4

// hashOf returns three bytes of the FNV-1a hash of a word.
func hashOf(word string) uint32 {
	h := uint32(2166136261)
	for i := range len(word) {
		h = (h ^ uint32(word[i])) * 16777619
	}
	return (h ^ h>>24) & 0xffffff
}

// bagOf returns a bag of the heaviest words, up to a limit.
func bagOf(weights map[string]float64, most int) bag {
	type word struct {
		hash   uint32
		weight float64
	}
	words := make([]word, 0, len(weights))
	for w, weight := range weights {
		words = append(words, word{hashOf(w), weight})
	}
	slices.SortFunc(words, func(a, b word) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.hash, b.hash))
	})
	words = words[:min(len(words), most)]
	var length float64
	for _, w := range words {
		length = math.Hypot(length, w.weight)
	}
	slices.SortStableFunc(words, func(a, b word) int { return cmp.Compare(a.hash, b.hash) })
	var packed bag
	for _, w := range words {
		packed = binary.BigEndian.AppendUint32(packed, w.hash<<8|uint32(math.Round(255*w.weight/length)))
	}
	return packed
}

func (b bag) size() int { return len(b) / wordBytes }

func (b bag) at(i int) (hash, weight uint32) {
	word := binary.BigEndian.Uint32(b[i*wordBytes:])
	return word >> 8, word & 0xff
}

// compare returns the cosine of two bags, and the share of the first bag's squared weight that the second has at all.
func (b bag) compare(other bag) (cosine, covered float64) {
	var dot, squares uint32
	for i, j := 0, 0; i < b.size() && j < other.size(); {
		x, xWeight := b.at(i)
		y, yWeight := other.at(j)
		if x == y {
			dot += xWeight * yWeight
			squares += xWeight * xWeight
		}
		if x <= y {
			i++
		}
		if y <= x {
			j++
		}
	}
	return float64(dot) / (255 * 255), float64(squares) / (255 * 255)
}

func (b bag) cosine(other bag) float64 {
	cosine, _ := b.compare(other)
	return cosine
}

// within returns the share of a bag that another has.
func (b bag) within(other bag) float64 {
	_, covered := b.compare(other)
	return covered
}

// heaviest returns the hashes of a bag's heaviest words, up to a limit.
func (b bag) heaviest(most int) []uint32 {
	words := make([]uint32, b.size())
	for i := range words {
		hash, weight := b.at(i)
		words[i] = weight<<24 | hash
	}
	slices.Sort(words)
	words = words[max(0, len(words)-most):]
	for i := range words {
		words[i] &= 0xffffff
	}
	return words
}

// ranks has the place of each lemma among the commonest.
var ranks = sync.OnceValue(func() map[string]int {
	table, err := wordlist.Bundled()
	if err != nil {
		panic(err)
	}
	r := make(map[string]int, len(table.Words))
	for rank, word := range table.Words {
		r[word] = rank
	}
	return r
})

// rarity returns the weight of a word, which is higher the more seldom news uses it.
func rarity(word string) float64 {
	rank, known := ranks()[word]
	if !known {
		rank = len(ranks())
	}
	return math.Log(2 + float64(rank)/30)
}
