package grouping

import (
	"math"
	"slices"
)

const (
	// fade is what is left of a document's weight when another is added, so that a story can move on.
	fade = 0.97
	// mostDates is how many dates a profile remembers.
	mostDates = 8
)

// A Profile describes a document, a story or a situation. In a document's profile, the terms of
// each aspect have a length of one. The zero value describes nothing.
type Profile struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.

	Terms terms
	// Documents counts the documents, and Weight is what is left of that count after fading.
	Documents int
	Weight    float32
	// Sentences sums the logarithms of the documents' lengths, and fades as Weight does.
	Sentences float32
	// Dates has the last few different dates of the documents, as they came, in seconds since 1970.
	Dates []int64
}

// Plus returns the profile of the documents of two profiles. The other's count as the later.
func (p *Profile) Plus(other *Profile) *Profile {
	factor := float32(1)
	if other.Documents == 1 {
		factor = fade
	}
	sum := &Profile{
		Terms:     p.Terms.plus(factor, other.Terms).cut(&mostTerms),
		Documents: p.Documents + other.Documents,
		Weight:    float32(factor*p.Weight) + other.Weight,
		Sentences: float32(factor*p.Sentences) + other.Sentences,
	}
	isRepeated := func(date int64) bool { return slices.Contains(other.Dates, date) }
	dates := slices.DeleteFunc(slices.Clone(p.Dates), isRepeated)
	dates = append(dates, other.Dates...)
	sum.Dates = dates[max(0, len(dates)-mostDates):]
	return sum
}

// lengths returns the length of the terms of each aspect.
func (p *Profile) lengths() (lengths [aspects]float32) {
	for _, t := range p.Terms {
		lengths[t.aspect()] += t.weight * t.weight
	}
	for a, square := range lengths {
		lengths[a] = float32(math.Sqrt(float64(square)))
	}
	return lengths
}

// normalise gives the terms of each aspect a length of one.
func (p *Profile) normalise() {
	lengths := p.lengths()
	for i := range p.Terms {
		p.Terms[i].weight /= lengths[p.Terms[i].aspect()]
	}
}

func (p *Profile) lastDate() int64 { return p.Dates[len(p.Dates)-1] }

func daysApart(a, b int64) float64 {
	const secondsPerDay = 24 * 60 * 60
	return math.Abs(float64(a)-float64(b)) / secondsPerDay
}
