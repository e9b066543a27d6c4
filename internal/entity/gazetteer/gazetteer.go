// Package gazetteer knows the places of the world, and decides which of them the names in a text stand for.
//
// A place's id never changes: a country has its ISO 3166 code, a town or a region has its GeoNames number, as in
// "geonames:706483", and a district has its GeoNames code, as in "admin2:US.LA.079". Seas, mountains and areas
// that no government draws have their name, as in "feature:black-sea". So do the places that a user adds, as in
// "user:tarn-mill".
//
// Names match whatever their case, accents, full stops, hyphens and spaces.
package gazetteer

import (
	"cmp"
	"slices"
	"strings"

	"ensue/schemas"
)

// A Level is a sort of place. From Town to Country, a place may lie in the places of higher levels.
type Level uint8

// The levels of place.
const (
	// Town is a city, a town, a village or a site.
	Town Level = iota + 1
	// District is a county, or another part of a region.
	District
	// Region is a state, a province or another part of a country.
	Region
	// Country is a country or a territory with a code in ISO 3166.
	Country
	// Feature is a sea, an island, a range, a continent, or an area such as the Middle East.
	Feature
)

// String returns the level in a word, such as "town".
func (l Level) String() string {
	return [...]string{"", "town", "district", "region", "country", "feature"}[l]
}

// A Gazetteer is a table of places, and the places and names that a user has added to it.
// It is safe for concurrent use once the calls to Add are over.
type Gazetteer struct {
	table *Table
	// added has the user's places. Their numbers follow those of the table's places.
	added []Row
	// aliases has the user's names, by key.
	aliases map[string][]int
}

// New returns a gazetteer with the places of a table, which it does not change.
func New(t *Table) *Gazetteer { return &Gazetteer{table: t, aliases: map[string][]int{}} }

// Find returns the places that bear a name, the likeliest in news first. "Peruvian" is not a name of Peru.
func (g *Gazetteer) Find(name string) []schemas.Place {
	return g.find(Mention{Text: name, Trailing: true})
}

// FindDesignated is Find for a name that ends in a word for its level, as "Helmand province" does.
func (g *Gazetteer) FindDesignated(name string) []schemas.Place {
	space := strings.LastIndexByte(name, ' ')
	if space < 0 || !IsDesignator(name[space+1:]) {
		return nil
	}
	return g.find(Mention{Text: name[:space], Designator: name[space+1:]})
}

func (g *Gazetteer) find(m Mention) []schemas.Place {
	var places []schemas.Place
	for _, c := range g.candidates(m) {
		if c.form != Demonym {
			places = append(places, *g.place(c.number))
		}
	}
	return places
}

// Has reports whether a text is a name or a demonym of any place.
func (g *Gazetteer) Has(name string) bool {
	key := Key(name)
	entries, _ := g.table.entries(key)
	return len(entries) > 0 || g.aliases[key] != nil
}

// Place returns the place with an id, or nil.
func (g *Gazetteer) Place(id string) *schemas.Place { return g.place(g.number(id)) }

// Level returns the level of the place with an id, or 0 if there is no such place.
func (g *Gazetteer) Level(id string) Level {
	n := g.number(id)
	if n == nowhere {
		return 0
	}
	return g.row(n).Level
}

// Parent returns the smallest district, region or country that the place with an id lies in, or nil.
func (g *Gazetteer) Parent(id string) *schemas.Place {
	n := g.number(id)
	if n == nowhere {
		return nil
	}
	return g.place(g.row(n).Parent)
}

// Contains reports whether the place with the id inner lies in the place with the id outer.
// No place contains itself.
func (g *Gazetteer) Contains(outer, inner string) bool {
	n := g.number(inner)
	return n != nowhere && slices.Contains(g.containers(n), g.number(outer))
}

// Containers returns the ids of all the places that the place with an id lies in.
func (g *Gazetteer) Containers(id string) (ids []string) {
	for _, n := range g.containers(g.number(id)) {
		ids = append(ids, g.place(n).ID)
	}
	return ids
}

// Largest returns the place that has the most people among those of some levels that bear exactly a name, or nil.
// It reads no context, and is the baseline that Resolve is scored against.
func (g *Gazetteer) Largest(name string, levels ...Level) *schemas.Place {
	entries, _ := g.table.entries(Key(name))
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		return e.form == Demonym || e.form == Postal || !slices.Contains(levels, g.row(e.number).Level)
	})
	if len(entries) == 0 {
		return nil
	}
	// Another language's name for a place counts only if no place has the name as its own.
	rank := func(e entry) float64 {
		if e.form == Alternate {
			return g.row(e.number).People - everyone
		}
		return g.row(e.number).People
	}
	return g.place(slices.MaxFunc(entries, func(a, b entry) int { return cmp.Compare(rank(a), rank(b)) }).number)
}

// nowhere is the number of no place.
const nowhere = -1

// number returns the number of the place with an id, or nowhere.
func (g *Gazetteer) number(id string) int {
	if i := slices.IndexFunc(g.added, func(r Row) bool { return r.ID == id }); i >= 0 {
		return g.table.size() + i
	}
	return g.table.number(id)
}

// row returns a place's row. The row of a place of the table lacks its ID and Name, which only place needs.
func (g *Gazetteer) row(n int) Row {
	if n >= g.table.size() {
		return g.added[n-g.table.size()]
	}
	return g.table.row(n)
}

func (g *Gazetteer) place(n int) *schemas.Place {
	if n == nowhere {
		return nil
	}
	r := g.row(n)
	if n < g.table.size() {
		r.ID, r.Name = g.table.label(n)
	}
	p := &schemas.Place{ID: r.ID, Name: r.Name, Lat: r.Lat, Lon: r.Lon}
	if country := g.above(n, Country); country != nowhere {
		p.Country, _ = g.table.label(country)
	}
	return p
}

// above returns the place of a level that a place is or lies in, or nowhere.
func (g *Gazetteer) above(n int, level Level) int {
	for n != nowhere && g.row(n).Level != level {
		n = g.row(n).Parent
	}
	return n
}

// containers returns all the places that a place lies in.
func (g *Gazetteer) containers(n int) []int {
	var all []int
	for n != nowhere {
		all = append(all, g.table.areas[n]...)
		n = g.row(n).Parent
		if n != nowhere {
			all = append(all, n)
		}
	}
	return all
}
