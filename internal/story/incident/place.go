package incident

import (
	"math"

	"ensue/schemas"
)

// regionWidth is how far a town may lie from the middle of its region, in kilometres. A place does not say which
// of the two it is, so places that are so near each other may be one.
const regionWidth = 250

// sumPlace gives an incident its place, and notes a dispute over it.
func sumPlace(in *schemas.Incident, sources []*Telling) {
	votes := map[string]int{}
	for _, t := range sources {
		if t.Place != nil {
			votes[t.Place.ID]++
		}
	}
	place := fact[schemas.Place]{
		of:    func(t *Telling) *schemas.Place { return t.Place },
		agree: samePlace,
		detail: func(p *schemas.Place) int {
			if isCountry(p) {
				return 1
			}
			return 1 + votes[p.ID]
		},
		name: func(p *schemas.Place) string { return p.Name },
	}
	best, versions := place.sum(sources)
	in.Place = best
	if versions != nil {
		in.Disagreements = append(in.Disagreements, schemas.Disagreement{Field: "place", Versions: versions})
	}
}

func isCountry(p *schemas.Place) bool { return p.Country != "" && p.ID == p.Country }

// samePlace reports whether two places may be one, or one may lie in the other.
func samePlace(a, b *schemas.Place) bool {
	if isCountry(a) || isCountry(b) {
		return a.Country == b.Country || a.Country == "" || b.Country == ""
	}
	return kilometres(a.Lat, a.Lon, b.Lat, b.Lon) <= regionWidth
}

// kilometres returns the distance between two points, as on a flat map. That is close enough for points that are near.
func kilometres(lat1, lon1, lat2, lon2 float64) float64 {
	const perDegree = 111.2
	east := math.Remainder(lon1-lon2, 360) * math.Cos((lat1+lat2)*math.Pi/360)
	return perDegree * math.Hypot(lat1-lat2, east)
}
