package main

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/text"
)

// A world is a table of places that is still being made.
type world struct {
	folder string
	places []*place
	// byCode has countries, regions and districts by their codes in GeoNames, such as US, US.LA and US.LA.079.
	byCode map[string]*place
	// features has seas, islands and areas by their ids.
	features map[string]*place
	// continents has the countries of each continent, by its name.
	continents map[string][]*place
	// rivals has, by key, how often news uses a name for anything but a place.
	rivals map[string]float64
}

type place struct {
	gazetteer.Row
	parent     *place
	population float64
	names      []gazetteer.Name
	// towns has the towns in a district or a region.
	towns []*place
	// members has the places in an area, and neighbours has the countries beside a country.
	members, neighbours []*place
	// pinned says that the place's point is given, and is not to be worked out from its towns.
	pinned bool
	// standing is the population of an ordinary town that news would name as often, before any news is counted.
	standing float64
	mentions float64
	// spellings counts the ways in which news writes the name, and renamed says that the name is settled already.
	spellings map[string]int
	renamed   bool
	number    int
}

func (w *world) add(id, name string, level gazetteer.Level, parent *place) *place {
	p := &place{Row: gazetteer.Row{ID: id, Name: name, Level: level}, parent: parent}
	p.call(gazetteer.Own, name)
	w.places = append(w.places, p)
	return p
}

// call gives a place some names.
func (p *place) call(form gazetteer.Form, names ...string) {
	for _, name := range names {
		if len(gazetteer.Key(name)) > 1 {
			p.names = append(p.names, gazetteer.Name{Text: name, Form: form})
		}
	}
}

// callPeople gives a place some demonyms, with their plurals.
func (p *place) callPeople(demonyms ...string) {
	for _, demonym := range demonyms {
		p.call(gazetteer.Demonym, demonym)
		if !noPlural.MatchString(demonym) {
			p.call(gazetteer.Demonym, demonym+"s")
		}
	}
}

var (
	noPlural = regexp.MustCompile(`(s|sh|ch|ese|ic|x|ine)$`)
	// designator matches what the name of a region or a district has besides the name proper.
	designator = regexp.MustCompile(`(?i)^(county|city|(royal |metropolitan |london )?borough of|` +
		`(city|state|province|department|republic|district|municipality|region|canton|county) of( the)?|` +
		`(provincia|departamento|département|province|région|distrito) (de|del|di|du|de la|des)|` +
		`kabupaten|landkreis) |` +
		` (county|parish|borough|district|province|state|region|oblast'?|governorate|prefecture|department|` +
		`republic|kra[iy]|division|municipality|regency|raion|rayon|voivodeship|census area|shi|sheng)$`)
	article = regexp.MustCompile(`^(The|[AE]l|A[dnrstzḑşţz̧]h?)[ -]`)
)

func (p *place) country() *place {
	for p != nil && p.Level != gazetteer.Country {
		p = p.parent
	}
	return p
}

// settle works out what follows from the towns of each place, and drops the divisions that add nothing.
func (w *world) settle() error {
	w.places = slices.DeleteFunc(w.places, func(p *place) bool {
		isDivision := p.Level == gazetteer.District || p.Level == gazetteer.Region
		return isDivision && !p.pinned && len(p.towns) == 0
	})
	w.dropBorrowedNames()
	dropped := map[*place]bool{}
	for _, p := range w.places {
		if p.Level == gazetteer.District || p.Level == gazetteer.Region {
			p.settleDivision()
			dropped[p] = p.isMunicipality()
		}
		if p.Level == gazetteer.Town && article.MatchString(p.Name) {
			p.call(gazetteer.Bare, article.ReplaceAllString(p.Name, ""))
		}
		p.standing = cmp.Or(p.standing, p.standingByPopulation())
	}
	w.places = slices.DeleteFunc(w.places, func(p *place) bool { return dropped[p] })
	for _, p := range w.places {
		if dropped[p.parent] {
			p.parent = p.parent.parent
		}
	}
	slices.SortFunc(w.places, func(a, b *place) int { return gazetteer.CompareIDs(a.ID, b.ID) })
	return nil
}

// dropBorrowedNames takes from each town the other names that are a large town's own in the same country.
// GeoNames has "New Delhi" among the names of Delhi.
func (w *world) dropBorrowedNames() {
	const large = 50_000
	type name struct {
		key     string
		country *place
	}
	owned := map[name]bool{}
	for _, p := range w.places {
		if p.Level == gazetteer.Town && p.population >= large {
			owned[name{gazetteer.Key(p.Name), p.country()}] = true
		}
	}
	for _, p := range w.places {
		p.names = slices.DeleteFunc(p.names, func(n gazetteer.Name) bool {
			return n.Form == gazetteer.Alternate && owned[name{gazetteer.Key(n.Text), p.country()}]
		})
	}
}

// isMunicipality reports whether a district is little more than the town whose name it has.
func (p *place) isMunicipality() bool {
	return p.Level == gazetteer.District && !p.pinned && gazetteer.Key(p.Name) == gazetteer.Key(p.towns[0].Name)
}

// settleDivision gives a region or a district its population, its middle and its short names.
func (p *place) settleDivision() {
	// Each half-degree square with a town counts once, so that the middle is that of the land and not of the people.
	squares := map[[2]int]bool{}
	var lat, lon float64
	seats := map[string]bool{}
	for _, town := range p.towns {
		p.population += town.population
		square := [2]int{int(math.Floor(2 * town.Lat)), int(math.Floor(2 * town.Lon))}
		if !squares[square] {
			lat += town.Lat
			// A region may lie across the date line.
			lon += p.towns[0].Lon + math.Remainder(town.Lon-p.towns[0].Lon, 360)
		}
		squares[square] = true
		if town.population >= p.towns[0].population/4 {
			seats[gazetteer.Key(town.Name)] = true
		}
	}
	// A great city may lie outside the region that shares its name, as Washington and Buenos Aires do.
	const great = 500_000
	for _, town := range p.country().towns {
		if town.population < great {
			break
		}
		seats[gazetteer.Key(town.Name)] = true
	}
	if !p.pinned {
		p.Lat = lat / float64(len(squares))
		p.Lon = math.Remainder(lon/float64(len(squares)), 360)
	}
	for i, name := range p.names {
		if name.Form != gazetteer.Own {
			continue
		}
		short := designator.ReplaceAllString(name.Text, "")
		form := gazetteer.Own
		// "Kharkiv" is the city before it is the oblast, and an American county is seldom named without "County".
		if seats[gazetteer.Key(short)] || short != name.Text && p.Level == gazetteer.District {
			form = gazetteer.Bare
		}
		if short == name.Text {
			p.names[i].Form = form
		}
		p.call(form, short, article.ReplaceAllString(short, ""))
	}
}

// englishPress has the countries whose small places are in English news the most.
var englishPress = text.Set("US GB CA AU NZ IE")

func (p *place) standingByPopulation() float64 {
	// GeoNames has no population for many villages, and the smallest are named more than their size suggests.
	const least = 2000
	standing := p.population + least
	if p.Level == gazetteer.District || p.Level == gazetteer.Region {
		standing *= 0.4
	}
	if c := p.country(); c != nil && englishPress[c.ID] {
		standing *= 3
	}
	if p.Level == gazetteer.Country {
		// The name of the smallest country is still that country's.
		standing += 2e6
	}
	return standing
}

// peoplePerMention is the population that earns an ordinary town one mention in the news that is counted.
const peoplePerMention = 1e4

// table packs the places as they stand.
func (w *world) table() (*gazetteer.Table, error) {
	for n, p := range w.places {
		p.number = n
	}
	var rows []gazetteer.Row
	var names []gazetteer.Name
	var members, borders [][2]int
	for _, p := range w.places {
		row := p.Row
		row.Parent = -1
		if p.parent != nil {
			row.Parent = p.parent.number
		}
		row.People = math.Log10(1 + p.population)
		row.Weight = math.Log10(p.standing + peoplePerMention*p.mentions)
		rows = append(rows, row)
		for _, name := range p.names {
			name.Number = p.number
			names = append(names, name)
		}
		for _, member := range p.members {
			members = append(members, [2]int{p.number, member.number})
		}
		for _, neighbour := range p.neighbours {
			borders = append(borders, [2]int{p.number, neighbour.number})
		}
	}
	rivals := map[string]float64{}
	for key, uses := range w.rivals {
		rivals[key] = math.Log10(peoplePerMention * uses)
	}
	return gazetteer.NewTable(rows, names, rivals, members, borders)
}

// split returns the items of a list, without the space around them.
func split(list, separator string) []string {
	var items []string
	for item := range strings.SplitSeq(list, separator) {
		if item := strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
