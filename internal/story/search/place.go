package search

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"ensue/abstract"
	"ensue/internal/entity/gazetteer"
	"ensue/internal/story/board"
	"ensue/schemas"
)

// nowhere stands in for a place that the gazetteer lacks.
var nowhere schemas.Place

func (d *draft) readCountry(typed string) error {
	code := strings.ToUpper(typed)
	// A code that the board has needs no gazetteer.
	reported, err := d.board.HasPlace(code)
	if err == nil && !reported {
		code, err = d.Country(typed)
	}
	d.query.Countries = append(d.query.Countries, code)
	return err
}

// Country returns the two-letter code of a country that is given by a name, or by a code of two or three letters.
func (r *Reader) Country(typed string) (string, error) {
	names, err := r.names()
	if err != nil {
		return "", err
	}
	if code := countryCode(names, typed); code != "" {
		return code, nil
	}
	if towns := names.Places.Find(typed); len(towns) > 0 && len(nearCountries(names.Places, typed)) == 0 {
		return "", refusef("%.40q is no country; look for it as a place", typed)
	}
	const cure = "give its name in English, or its code in ISO 3166, such as UA"
	return "", refusef("there is no country %.40q; %s%s", typed, suggest(nearCountries(names.Places, typed)), cure)
}

// countryCode returns the code of the country that a text stands for, or "".
func countryCode(names *abstract.Names, typed string) string {
	isCountry := func(code string) bool { return names.Places.Level(code) == gazetteer.Country }
	if code := strings.ToUpper(typed); isCountry(code) {
		return code
	}
	if known := names.Actors.Lookup(typed); known.IsCountry() {
		return known.Country
	}
	if region, err := language.ParseRegion(typed); err == nil && isCountry(region.String()) {
		return region.String()
	}
	return ""
}

// nearCountries returns the names of the countries that a text may misspell.
func nearCountries(places *gazetteer.Gazetteer, typed string) (near []string) {
	for first := 'A'; first <= 'Z'; first++ {
		for second := 'A'; second <= 'Z'; second++ {
			country := places.Place(string([]rune{first, second}))
			if country != nil && misspells(gazetteer.Key(typed), gazetteer.Key(country.Name)) {
				near = append(near, country.Name)
			}
		}
	}
	return near
}

func (d *draft) readPlace(typed string) error {
	place, note, err := d.Place(d.board, typed, d.query.Countries)
	d.query.Places = []string{place.ID}
	if note != "" {
		d.notes = append(d.notes, note)
	}
	return err
}

// Place returns the place that a name or an id stands for. Among namesakes it prefers a country, and then those that
// are in one of some countries, and then the likeliest in which something on a board has happened. The note is empty
// unless the user should be told of that choice.
func (r *Reader) Place(b *board.Board, typed string, countries []string) (p schemas.Place, note string, err error) {
	names, err := r.names()
	if err != nil {
		return p, "", err
	}
	candidates := namesakes(names, typed)
	elsewhere := func(p schemas.Place) bool { return !slices.Contains(countries, p.Country) }
	if inCountry := slices.DeleteFunc(slices.Clone(candidates), elsewhere); len(inCountry) > 0 {
		candidates = inCountry
	}
	if len(candidates) > 0 && candidates[0].ID == candidates[0].Country {
		return candidates[0], "", nil
	}
	// The events that a user supplies may have places that are declared nowhere.
	own := []schemas.Place{{ID: board.OwnPlaceID(typed), Name: typed}, {ID: typed, Name: typed}}
	reported, err := reportedAmong(b, slices.Concat(candidates, own))
	switch {
	case err != nil:
		return p, "", err
	case len(reported) > 0:
		return reported[0], explainChoice(names.Places, reported, candidates), nil
	case len(candidates) > 0:
		return candidates[0], "", nil
	}
	const cure = "check its spelling, search for it as a word, or add it to a glossary"
	return p, "", refusef("there is no place %.60q; %s%s", typed, suggest(nearCountries(names.Places, typed)), cure)
}

// reportedAmong returns the places in which something on a board has happened.
func reportedAmong(b *board.Board, places []schemas.Place) (reported []schemas.Place, err error) {
	for _, p := range places {
		has, err := b.HasPlace(p.ID)
		if err != nil {
			return nil, err
		}
		if has && !slices.ContainsFunc(reported, func(other schemas.Place) bool { return other.ID == p.ID }) {
			reported = append(reported, p)
		}
	}
	return reported, nil
}

// namesakes returns the places that a text may stand for, the likeliest first.
func namesakes(names *abstract.Names, typed string) []schemas.Place {
	places := names.Places
	if p := places.Place(typed); p != nil {
		return []schemas.Place{*p}
	}
	found := places.Find(typed)
	if code := countryCode(names, typed); code != "" {
		// Some towns have the name of a country's code.
		if len(found) == 0 || len(typed) <= len("USA") {
			return []schemas.Place{*places.Place(code)}
		}
	}
	if len(found) > 0 {
		return found
	}
	if name, container, qualified := strings.Cut(typed, ","); qualified {
		containers := places.Find(strings.TrimSpace(container))
		return slices.DeleteFunc(namesakes(names, strings.TrimSpace(name)), func(p schemas.Place) bool {
			return !slices.ContainsFunc(containers, func(c schemas.Place) bool { return places.Contains(c.ID, p.ID) })
		})
	}
	if name, hasArticle := strings.CutPrefix(strings.ToLower(typed), "the "); hasArticle {
		return namesakes(names, name)
	}
	return places.FindDesignated(typed)
}

// explainChoice says which place was taken and which others have news. It returns "" if the likeliest of the
// candidates was taken, and has no rival.
func explainChoice(places *gazetteer.Gazetteer, reported, candidates []schemas.Place) string {
	const mostRivals = 3
	taken := reported[0]
	var rivals []string
	for _, p := range reported[1:] {
		nested := places.Contains(taken.ID, p.ID) || places.Contains(p.ID, taken.ID)
		if !nested && len(rivals) < mostRivals {
			rivals = append(rivals, describe(places, p))
		}
	}
	switch {
	case len(rivals) > 0:
		return fmt.Sprintf("The place is %s. There is news of %s too.",
			describe(places, taken), strings.Join(rivals, " and of "))
	case len(candidates) > 0 && candidates[0].ID != taken.ID:
		return fmt.Sprintf("The place is %s.", describe(places, taken))
	}
	return ""
}

// describe tells a place from its namesakes, and gives the id by which to ask for it.
func describe(places *gazetteer.Gazetteer, p schemas.Place) string {
	parts := []string{p.Name}
	if country := places.Place(p.Country); country != nil && country.ID != p.ID {
		parts = append(parts, country.Name)
	}
	return fmt.Sprintf("%s (%s)", strings.Join(parts, ", "), strings.TrimSpace(places.Level(p.ID).String()+" "+p.ID))
}
