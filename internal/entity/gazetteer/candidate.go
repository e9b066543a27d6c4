package gazetteer

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ensue/schemas"
)

// A candidate is a place that a name may stand for.
type candidate struct {
	entry
	Row
	// prior is the place's weight, less what the form of the name takes from it.
	prior float64
	// region and country are those that the place is or lies in, or nowhere.
	region, country int
	containers      []int
	// share is the probability that the name stands for the place, before the other names are read.
	share float64
}

// formCosts has what each form of name takes from the weight of its place.
var formCosts = [...]float64{Bare: 1, Alternate: 1.5, custom: -5}

// designators has the words that tell a place's level, as in "Helmand province" and "the town of Bucha".
var designators = map[string]Level{
	"city": Town, "town": Town, "village": Town, "capital": Town, "port": Town, "suburb": Town,
	"county": District, "district": District, "parish": District, "raion": District, "regency": District,
	"municipality": District, "borough": District, "township": District, "division": District,
	"state": Region, "province": Region, "oblast": Region, "governorate": Region, "prefecture": Region,
	"region": Region, "krai": Region, "department": Region, "canton": Region, "voivodeship": Region,
	"territory": Region, "emirate": Region,
	"island": Feature, "islands": Feature, "peninsula": Feature,
}

// IsDesignator reports whether a word tells the level of the place that it goes with, as "Province" does.
func IsDesignator(word string) bool { return designators[strings.ToLower(word)] != 0 }

// candidates returns the places that a mention may stand for, the likeliest first.
func (g *Gazetteer) candidates(m Mention) []candidate {
	var all []candidate
	level := designators[strings.ToLower(m.Designator)]
	for _, e := range g.entries(m, m.Text) {
		c := g.candidate(e)
		if level != 0 {
			c = g.designated(c, level)
		}
		all = append(all, c)
	}
	if level != 0 {
		for _, e := range g.entries(m, m.Text+" "+m.Designator) {
			c := g.candidate(e)
			c.prior += 0.5
			all = append(all, c)
		}
	}
	sortByPrior(all)
	seen := map[int]bool{}
	return slices.DeleteFunc(all, func(c candidate) bool {
		repeated := seen[c.number]
		seen[c.number] = true
		return repeated
	})
}

func sortByPrior(candidates []candidate) {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.prior, a.prior) })
}

// entries returns the entries of a name that fit the way in which a mention is written.
func (g *Gazetteer) entries(m Mention, name string) []entry {
	key := Key(name)
	entries, _ := g.table.entries(key)
	capitals := m.Text == strings.ToUpper(m.Text)
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		switch e.form {
		case Acronym:
			return !capitals
		case Postal:
			return !m.Trailing
		}
		return m.Initials
	})
	for _, n := range g.aliases[key] {
		entries = append(entries, entry{number: n, form: custom})
	}
	return entries
}

func (g *Gazetteer) candidate(e entry) candidate {
	c := candidate{entry: e, Row: g.row(e.number), containers: g.containers(e.number)}
	c.prior = c.Weight - formCosts[e.form]
	c.region = g.above(e.number, Region)
	c.country = g.above(e.number, Country)
	return c
}

// designated returns a candidate as it stands once the text has given its level.
func (g *Gazetteer) designated(c candidate, level Level) candidate {
	division := func(l Level) bool { return l == District || l == Region }
	if c.form == Bare && division(level) {
		c.prior = c.Weight
	}
	switch {
	case c.Level == level || c.form == custom:
	case level == Region && c.Level == Town && c.region != nowhere && g.namedAfter(c.region, c.number):
		// The table has one spelling of most regions, and many of the towns that they are named after.
		c = g.candidate(entry{number: c.region, form: c.form})
	case level == Town && division(c.Level), division(level) && c.Level == Town:
		c.prior -= 1.2
	case c.Level == Country && division(level):
		// Niger State is not Niger.
		c.prior -= 3
	case level == Town, c.Level == Town:
		c.prior -= 1
	case division(level) && division(c.Level):
		c.prior -= 0.5
	}
	return c
}

// namedAfter reports whether the name of a region, or one of its other names, is that of a town.
func (g *Gazetteer) namedAfter(region, town int) bool {
	entries, _ := g.table.entries(Key(g.place(town).Name))
	return slices.ContainsFunc(entries, func(e entry) bool { return e.number == region })
}

func (c *candidate) liesIn(outer *candidate) bool { return slices.Contains(c.containers, outer.number) }

func (c *candidate) distance(other *candidate) float64 {
	return Distance(schemas.Place{Lat: c.Lat, Lon: c.Lon}, schemas.Place{Lat: other.Lat, Lon: other.Lon})
}

// Distance returns the kilometres between two places along a great circle.
func Distance(a, b schemas.Place) float64 {
	const earthRadius, radians = 6371, math.Pi / 180
	north := math.Sin((a.Lat - b.Lat) * radians / 2)
	east := math.Sin((a.Lon - b.Lon) * radians / 2)
	haversine := north*north + math.Cos(a.Lat*radians)*math.Cos(b.Lat*radians)*east*east
	return 2 * earthRadius * math.Asin(math.Sqrt(min(haversine, 1)))
}
