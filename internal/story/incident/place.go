package incident

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"ensue/internal/entity/gazetteer"
	"ensue/internal/model/atlas"
	"ensue/schemas"
)

// townWidth is the distance in kilometres within which two towns may be one scene, as a city and its suburb are.
const townWidth = 15

var world = sync.OnceValue(func() *gazetteer.Gazetteer {
	g, err := atlas.Bundled()
	if err != nil {
		panic(err)
	}
	return g
})

// A site is a place as it is compared. Its ids are hashes, and 0 is none.
type site struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Country  uint32
	// Town is the place, if that is a town, a district or a region. Areas has the district and the region around it.
	Town     uint32
	Areas    []uint32
	Lat, Lon float32
}

// siteOf returns the site of a place, which may be nil. A sea or a range of mountains has no bounds, and so no Town.
func siteOf(p *schemas.Place) (s site) {
	if p == nil {
		return s
	}
	if p.Country != "" {
		s.Country = hashOf(p.Country)
	}
	if isCountry(p) || world().Level(p.ID) == gazetteer.Feature {
		return s
	}
	s.Town = hashOf(cmp.Or(p.ID, p.Name))
	s.Lat = float32(p.Lat)
	s.Lon = float32(p.Lon)
	for area := world().Parent(p.ID); area != nil && !isCountry(area); area = world().Parent(area.ID) {
		s.Areas = append(s.Areas, hashOf(area.ID))
	}
	return s
}

// apart reports whether two sites are in different towns or regions, and neither lies in the other.
func (s *site) apart(other *site) bool {
	if s.Town == 0 || other.Town == 0 || s.Town == other.Town {
		return false
	}
	if slices.Contains(s.Areas, other.Town) || slices.Contains(other.Areas, s.Town) {
		return false
	}
	// A flat map is close enough for places that are near each other.
	const kilometresPerDegree = 111.2
	north := float64(s.Lat - other.Lat)
	east := math.Remainder(float64(s.Lon-other.Lon), 360) * math.Cos(float64(s.Lat)*math.Pi/180)
	unmapped := s.Lat == 0 && s.Lon == 0 || other.Lat == 0 && other.Lon == 0
	return unmapped || kilometresPerDegree*math.Hypot(north, east) > townWidth
}

func isCountry(p *schemas.Place) bool { return p.Country != "" && p.ID == p.Country }

// samePlace reports whether two places may be one, or one may lie in the other.
func samePlace(a, b *schemas.Place) bool {
	if a.Name == b.Name {
		return true
	}
	x := siteOf(a)
	y := siteOf(b)
	if x.Town == 0 || y.Town == 0 {
		return a.Country == b.Country || a.Country == "" || b.Country == ""
	}
	return !x.apart(&y)
}

// liesIn reports whether a place is a narrower one within another.
func liesIn(inner, outer *schemas.Place) bool {
	return placeDetail(inner) > placeDetail(outer) && samePlace(inner, outer)
}

// placeDetail ranks a town above a region, that above a country, and that above a sea or a continent.
func placeDetail(p *schemas.Place) int {
	switch world().Level(p.ID) {
	case gazetteer.Feature:
		return 1
	case gazetteer.Country:
		return 2
	case gazetteer.Region:
		return 3
	case gazetteer.District:
		return 4
	}
	return 5
}

// sumPlace gives an incident its place, and notes a dispute over it.
func sumPlace(in *schemas.Incident, sources []*Telling) {
	place := fact[schemas.Place]{
		of:     func(t *Telling) *schemas.Place { return t.Place },
		agree:  samePlace,
		detail: placeDetail,
		name:   func(p *schemas.Place) string { return p.Name },
	}
	best, versions := place.sum(sources)
	in.Place = best
	// A flood or a strike may be in many places.
	if versions != nil && !lasting[in.Kind] {
		in.Disagreements = append(in.Disagreements, schemas.Disagreement{Field: "place", Versions: versions})
	}
}
