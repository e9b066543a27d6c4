package gazetteer

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// An Entry is a place that a user adds, or more names for a place that is known.
type Entry struct {
	// Place is the id or the name of a known place. It goes with Aliases alone.
	Place string `yaml:"place,omitempty" doc:"The id or the name of a known place that gets the aliases."`
	// Name is the name of a new place.
	Name    string   `yaml:"name,omitempty" doc:"The name of a new place."`
	Aliases []string `yaml:"aliases,omitempty" doc:"Other names of the place."`
	Country string   `yaml:"country,omitempty" doc:"The new place's country, as a two-letter code such as UA."`
	Lat     *float64 `yaml:"lat,omitempty" doc:"The new place's latitude, in degrees north."`
	Lon     *float64 `yaml:"lon,omitempty" doc:"The new place's longitude, in degrees east."`
}

// Add adds a place or its aliases. The user's names win over their namesakes, unless a text says otherwise, as
// "Paris, Texas" does. An entry that is refused changes nothing.
func (g *Gazetteer) Add(e Entry) error {
	names := slices.Clone(e.Aliases)
	if e.Name != "" {
		names = append(names, e.Name)
	}
	for _, name := range names {
		if Key(name) == "" {
			return fmt.Errorf("the name %q has no letter or digit; write it as the news does, or remove it", name)
		}
	}
	find := g.addPlace
	if e.Place != "" {
		find = g.knownPlace
	}
	n, err := find(e)
	if err != nil {
		return err
	}
	for _, name := range names {
		key := Key(name)
		if !slices.Contains(g.aliases[key], n) {
			g.aliases[key] = append(g.aliases[key], n)
		}
	}
	return nil
}

// knownPlace returns the number of the place that an entry gives aliases to.
func (g *Gazetteer) knownPlace(e Entry) (int, error) {
	if e.Name != "" || e.Country != "" || e.Lat != nil || e.Lon != nil {
		const cure = "give place and aliases for a known place, or name, lat and lon for a new one"
		return 0, fmt.Errorf("the entry for %q mixes two forms; %s", e.Place, cure)
	}
	if len(e.Aliases) == 0 {
		return 0, fmt.Errorf("the entry for %q adds nothing; list its other names under aliases", e.Place)
	}
	if n := g.number(e.Place); n != nowhere {
		return n, nil
	}
	found := g.candidates(Mention{Text: e.Place})
	if len(found) == 0 {
		return 0, fmt.Errorf("no place has the id or the name %q; to add it, give name, lat and lon", e.Place)
	}
	// A name is enough if news means the first place by it ten times as often as the next.
	if len(found) == 1 || found[0].prior >= found[1].prior+1 {
		return found[0].number, nil
	}
	const mostShown = 5
	var choices []string
	for _, c := range found[:min(len(found), mostShown)] {
		p := g.place(c.number)
		where := ""
		if region := g.place(g.above(c.Parent, Region)); region != nil {
			where = region.Name + ", "
		}
		choices = append(choices, fmt.Sprintf("%s (%s, %s%s)", p.ID, c.Level, where, p.Country))
	}
	return 0, fmt.Errorf("several places are called %q; give an id, such as %s", e.Place, strings.Join(choices, " or "))
}

// addPlace adds the new place of an entry, and returns its number.
func (g *Gazetteer) addPlace(e Entry) (int, error) {
	switch {
	case e.Name == "":
		return 0, errors.New("the entry names no place; give name for a new place, or place for a known one")
	case e.Lat == nil || e.Lon == nil:
		const cure = "give both in degrees, or write place in place of name to add aliases to a known place"
		return 0, fmt.Errorf("%q lacks lat or lon; %s", e.Name, cure)
	case math.IsNaN(*e.Lat) || math.Abs(*e.Lat) > 90:
		return 0, fmt.Errorf("%q has the lat %v; give degrees from -90 (south) to 90 (north)", e.Name, *e.Lat)
	case math.IsNaN(*e.Lon) || math.Abs(*e.Lon) > 180:
		return 0, fmt.Errorf("%q has the lon %v; give degrees from -180 (west) to 180 (east)", e.Name, *e.Lon)
	}
	// A user's place is a site or a village as far as its neighbours are concerned.
	const weight = 4
	r := Row{ID: "user:" + Slug(e.Name), Name: e.Name, Level: Town, Lat: *e.Lat, Lon: *e.Lon, Weight: weight}
	if g.number(r.ID) != nowhere {
		return 0, fmt.Errorf("%q is added twice; give one a longer name, and the short name as an alias", e.Name)
	}
	r.Parent = g.table.number(strings.ToUpper(e.Country))
	if e.Country != "" && r.Parent == nowhere {
		code := "UA"
		if meant := g.Largest(e.Country, Country); meant != nil {
			code = meant.ID
		}
		const cure = "give a two-letter code of ISO 3166, such as"
		return 0, fmt.Errorf("%q has the unknown country %q; %s %s", e.Name, e.Country, cure, code)
	}
	g.added = append(g.added, r)
	return g.table.size() + len(g.added) - 1, nil
}
