package grouping

import (
	news "ensue/internal/lang/kinds"
)

// A shape is what is measured of one profile alone. It is worked out once for each change of the profile.
type shape struct {
	*Profile
	lengths [aspects]float32
	// traits are the measures that a judge is given.
	traits [traits]float32
}

// steadyAspects are those in which it matters whether a profile's documents agree with each other.
var steadyAspects = [...]aspect{wording, topic, names, towns, countries, kinds}

// countedAspects are those in which it matters how many terms a profile has.
var countedAspects = [...]aspect{names, towns, countries, kinds}

const (
	// plainTraits counts the first measures of one profile, which are its size and the length of its texts.
	plainTraits = 2
	traits      = plainTraits + len(steadyAspects) + len(countedAspects) + len(news.Spheres)
)

func shapeOf(p *Profile) *shape {
	s := &shape{Profile: p, lengths: p.lengths()}
	runs := p.Terms.byAspect()
	weight := max(p.Weight, 1)
	row := append(s.traits[:0], log1p(float64(max(0, p.Documents-1)))/2, p.Sentences/weight/2)
	for _, a := range steadyAspects {
		row = append(row, s.lengths[a]/weight)
	}
	for _, a := range countedAspects {
		row = append(row, spread(runs[a], s.lengths[a]))
	}
	for _, sphere := range news.Spheres {
		row = append(row, weightOf(runs[spheres], keyOf(spheres, sphere))/weight)
	}
	return s
}

// spread returns the logarithm of how many equal terms a run is worth.
func spread(run terms, length float32) float32 {
	if len(run) == 0 {
		return 0
	}
	var sum float32
	for _, t := range run {
		sum += t.weight
	}
	return log1p(float64(sum*sum/length/length)) / 2
}

func weightOf(run terms, key uint32) float32 {
	for _, t := range run {
		if t.key == key {
			return t.weight
		}
	}
	return 0
}

// A probe is a profile that is to be compared with many others.
type probe struct {
	*shape
	// rarity says for each term how few of the recent stories have it, from 0 to 1.
	rarity []float32
	// crowd says how busy the stream is on the day of the profile, from 0 to 1.
	crowd float32
}

// An overlap sums over the terms that two profiles share in one aspect.
type overlap struct {
	// dot is the product of the two, and rare is the same with each term weighed by its rarity.
	dot, rare float32
	// covered sums the squares of the probe's weights.
	covered float32
	// rarest is the highest rarity of a shared term.
	rarest float32
}

// rareAspects are those in which it matters how rare the shared terms are.
var rareAspects = [...]aspect{wording, topic, names, people, actors, towns, countries, pairs, kinds}

// The numbers of measures in a comparison.
const (
	plainMeasures = 2*int(aspects) + 2*plainTraits
	timeMeasures  = 7
	fineMeasures  = timeMeasures + int(aspects) + 2*len(rareAspects) + 2*(traits-plainTraits)

	// Measures is how many numbers a judge is given for each candidate.
	Measures = plainMeasures + fineMeasures
)

// compare appends the measures of how alike a probe and another profile are. Each is scaled to be about as large
// as the rest. There is too little labelled news without dates to learn the fine measures from, so if either
// profile has no date they are zero.
func (p *probe) compare(row []float32, other *shape) []float32 {
	overlaps := p.overlaps(other.Terms)
	var scales [aspects]float32
	for a, o := range overlaps {
		// This measure tells an aspect in which the two differ from one that either lacks.
		var bothHave float32
		if product := p.lengths[a] * other.lengths[a]; product > 0 {
			scales[a] = 1 / product
			bothHave = 0.5
		}
		row = append(row, 2*o.dot*scales[a], bothHave)
	}
	row = append(row, p.traits[:plainTraits]...)
	row = append(row, other.traits[:plainTraits]...)
	if len(p.Dates) == 0 || len(other.Dates) == 0 {
		return append(row, make([]float32, fineMeasures)...)
	}
	row = p.appendTimes(row, other.Dates)
	for a, o := range overlaps {
		row = append(row, o.covered/max(p.lengths[a]*p.lengths[a], faintest))
	}
	for _, a := range rareAspects {
		row = append(row, 4*overlaps[a].rare*scales[a], overlaps[a].rarest)
	}
	row = append(row, p.traits[plainTraits:]...)
	return append(row, other.traits[plainTraits:]...)
}

func (p *probe) overlaps(other terms) (overlaps [aspects]overlap) {
	own := p.Terms
	for i, j := 0, 0; i < len(own) && j < len(other); {
		a, b := own[i], other[j]
		if a.key == b.key {
			o := &overlaps[a.aspect()]
			o.dot += a.weight * b.weight
			o.rare += a.weight * b.weight * p.rarity[i]
			o.covered += a.weight * a.weight
			o.rarest = max(o.rarest, p.rarity[i])
		}
		// These compile to no jump, which the processor could not foresee.
		i += count01(a.key <= b.key)
		j += count01(b.key <= a.key)
	}
	return overlaps
}

func count01(is bool) int {
	if is {
		return 1
	}
	return 0
}

// appendTimes appends the measures of how near the probe's dates are to some others. The nearest two dates count most,
// so that a document with a wrong date does not part its story from all that follows.
func (p *probe) appendTimes(row []float32, other []int64) []float32 {
	// longest is the most days that a gap counts as, since no model has seen a longer one.
	const longest = 1000
	nearest, total := float64(longest), 0.0
	for _, date := range other {
		gap := float64(longest)
		for _, ownDate := range p.Dates {
			gap = min(gap, daysApart(date, ownDate))
		}
		nearest = min(nearest, gap)
		total += gap
	}
	usual := total / float64(len(other))
	sameDay := float32(1 / (1 + nearest))
	sameWeek := float32(1 / (1 + nearest/10))
	return append(row, 1, log1p(nearest)/2, log1p(usual)/2, sameDay, sameWeek, p.crowd, sameDay*p.crowd)
}
