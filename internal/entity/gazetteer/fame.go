package gazetteer

import (
	"math"

	"ensue/schemas"
)

// famousWeight is the least Weight of a famous place. An ordinary town has it with 300,000 people.
const famousWeight = 5.5

func (g *Gazetteer) famous(n int) bool {
	r := g.row(n)
	return n >= g.table.size() || r.Level == Country || r.Weight >= famousWeight
}

// IsFamous reports whether the place with an id is a country, is the user's own, or is often named in news.
func (g *Gazetteer) IsFamous(id string) bool {
	n := g.number(id)
	return n != nowhere && g.famous(n)
}

// Famous returns all the places of which IsFamous is true.
func (g *Gazetteer) Famous() (places []schemas.Place) {
	for n := range g.table.size() + len(g.added) {
		if g.famous(n) {
			places = append(places, *g.place(n))
		}
	}
	return places
}

// People returns about how many people live in the place with an id. It is at most 1 if that is not known.
func (g *Gazetteer) People(id string) float64 {
	n := g.number(id)
	if n == nowhere {
		return 0
	}
	return math.Pow(10, g.row(n).People)
}

// CountriesIn returns the codes of the countries that lie in an area such as the Middle East, in order.
func (g *Gazetteer) CountriesIn(area string) (codes []string) {
	for first := 'A'; first <= 'Z'; first++ {
		for second := 'A'; second <= 'Z'; second++ {
			if code := string([]rune{first, second}); g.Contains(area, code) {
				codes = append(codes, code)
			}
		}
	}
	return codes
}
