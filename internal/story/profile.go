package story

import (
	"cmp"
	"hash/fnv"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// The aspects in which two texts are compared.
const (
	wording = iota
	people
	places
	numbers
	years
	weekdays
	aspects
)

// mostTerms bounds each aspect of a profile.
var mostTerms = [aspects]int{wording: 200, people: 24, places: 24, numbers: 32, years: 8, weekdays: 7}

type term struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Hash     uint32
	Weight   float32
}

// A vector is sorted by hash.
type vector []term

// A profile describes a document, or is the sum of those of a story.
type profile [aspects]vector

func vectorOf(weights map[uint32]float32, most int) vector {
	v := make(vector, 0, len(weights))
	for hash, weight := range weights {
		v = append(v, term{Hash: hash, Weight: weight})
	}
	v = v.heaviest(most)
	slices.SortFunc(v, func(a, b term) int { return cmp.Compare(a.Hash, b.Hash) })
	return v
}

// heaviest returns a copy of the first few terms by weight.
func (v vector) heaviest(n int) vector {
	v = slices.Clone(v)
	slices.SortFunc(v, func(a, b term) int { return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Hash, b.Hash)) })
	return slices.Clone(v[:min(n, len(v))])
}

func (v vector) norm() float64 {
	var sum float32
	for _, t := range v {
		sum += t.Weight * t.Weight
	}
	return math.Sqrt(float64(sum))
}

func (v vector) cosine(o vector) float64 {
	var dot float32
	for i, j := 0, 0; i < len(v) && j < len(o); {
		switch a, b := v[i], o[j]; {
		case a.Hash < b.Hash:
			i++
		case a.Hash > b.Hash:
			j++
		default:
			dot, i, j = dot+a.Weight*b.Weight, i+1, j+1
		}
	}
	return float64(dot) / max(v.norm()*o.norm(), 1e-9)
}

// add lets a story's older documents fade, so that it can move on.
func (p *profile) add(document *profile) {
	const fade = 0.95
	for aspect := range p {
		weights := map[uint32]float32{}
		for _, t := range p[aspect] {
			weights[t.Hash] = fade * t.Weight
		}
		for _, t := range document[aspect] {
			weights[t.Hash] += t.Weight
		}
		p[aspect] = vectorOf(weights, mostTerms[aspect])
	}
}

var (
	number   = regexp.MustCompile(`\d+([.,]\d+)*`)
	year     = regexp.MustCompile(`^(19|20)\d\d$`)
	dayNames = text.Set("monday tuesday wednesday thursday friday saturday sunday")
)

// ranks has the place of each lemma among the commonest. It stands in for counts of
// the user's own news, so that threading works from the first document.
type ranks map[string]int

func (r ranks) rarity(word string) float64 {
	rank, known := r[word]
	if word[0] >= '0' && word[0] <= '9' {
		rank = 300 * int(math.Pow(3, float64(min(len(word)-1, 3))))
	} else if !known {
		rank = 2 * len(r)
	}
	return math.Log(1 + float64(rank)/30)
}

func words(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// describe returns the profile of a document. Its first sentences count most.
func (r ranks) describe(d *schemas.Events) *profile {
	var counts [aspects]map[string]float64
	for aspect := range counts {
		counts[aspect] = map[string]float64{}
	}
	specific := map[string]bool{}
	for n, s := range d.Sentences[:min(len(d.Sentences), mostSentences)] {
		weight, types, seen := 0.3+0.7/(1+float64(n*n)/16), map[string]string{}, map[string]bool{"": true}
		for _, name := range s.Names {
			for _, word := range words(name.Text) {
				types[word] = name.Type
			}
		}
		figures := number.FindAllString(s.Text, -1)
		for i, word := range slices.Concat(figures, s.Words) {
			if seen[word] {
				continue
			}
			aspect := wording
			switch figure := i < len(figures); {
			case year.MatchString(word):
				aspect = years
			case figure:
				aspect = numbers
			case dayNames[word]:
				aspect = weekdays
			case types[word] == "PER":
				aspect = people
			case types[word] == "LOC":
				aspect = places
			}
			if counts[wording][word] += weight; aspect != wording {
				counts[aspect][word] += weight
			}
			seen[word], specific[word] = true, specific[word] || i < len(figures) || types[word] != ""
		}
	}
	// A title has no tags, so only the words that are known to carry meaning are read.
	for _, stems := range lexicon.TitleStems(d) {
		if i := slices.IndexFunc(stems, func(s string) bool { return counts[wording][s] > 0 || r[s] > 0 }); i >= 0 {
			counts[wording][stems[i]]++
		}
	}
	p := new(profile)
	for aspect := range p {
		weights := map[uint32]float32{}
		for word, count := range counts[aspect] {
			weight := math.Sqrt(count)
			if aspect < years {
				weight *= r.rarity(word)
			}
			if specific[word] {
				weight *= 1.5
			}
			h := fnv.New32a()
			h.Write([]byte(word))
			weights[h.Sum32()] += float32(weight)
		}
		v := vectorOf(weights, mostTerms[aspect])
		for i, norm := 0, float32(max(v.norm(), 1e-9)); i < len(v); i++ {
			v[i].Weight /= norm
		}
		p[aspect] = v
	}
	return p
}
