package eval

import (
	"slices"

	"ensue/abstract"
	"ensue/internal/entity/gazetteer"
	"ensue/internal/eval/gold"
	"ensue/internal/model/atlas"
	"ensue/schemas"
)

// The baselines of places. Each takes the place with the most people among those of exactly that name.
const (
	// largestTown takes a town, for each name that the annotator tags as a place.
	largestTown = "town"
	// townOnGold takes a town, and is told where the marked names are.
	townOnGold = "town_on_gold"
	// townOrCountry takes a country or else a town, for those names and for all others that ensue placed.
	townOrCountry = "town_or_country"
	// largestPlace is townOrCountry with regions, districts and seas too.
	largestPlace = "any_place"
)

// nearEnough is the usual limit in kilometres, which is 100 miles.
const nearEnough = 161

// Places scores the places found in raw texts. It returns the number of marked names that have a point.
//
// A found name answers a marked name if the two overlap, and each answers at most one. Recall is the share of the
// marked names that are answered within 161 km. Precision is the share of the answers that are within 161 km.
// Strict precision also counts, as wrong, each placed name that overlaps no marked name.
func Places(
	texts []gold.MappedText, annotate func(*schemas.Document) (*schemas.Annotation, error),
) (figures []Figure, items int, err error) {
	g, err := atlas.Bundled()
	if err != nil {
		return nil, 0, err
	}
	var total Sheet
	for _, t := range texts {
		a, err := annotate(&schemas.Document{Header: schemas.Header{ID: "article"}, Text: t.Text})
		if err != nil {
			return nil, 0, err
		}
		events, err := abstract.Events(a)
		if err != nil {
			return nil, 0, err
		}
		total.Add(scorePlaces(g, t, a.Names, events.Places))
	}
	return total.Figures(), total.Items(), nil
}

func scorePlaces(g *gazetteer.Gazetteer, t gold.MappedText, names []schemas.Name, found []schemas.PlaceMention) Sheet {
	var tagged, marked, own []schemas.Span
	for _, m := range found {
		own = append(own, m.Span)
	}
	for _, name := range names {
		if name.Type != "LOC" {
			continue
		}
		tagged = append(tagged, name.Span)
		if !slices.ContainsFunc(own, func(s schemas.Span) bool { return spansOverlap(s, name.Span) }) {
			own = append(own, name.Span)
		}
	}
	for _, name := range t.Names {
		marked = append(marked, name.Span)
	}
	largest := func(spans []schemas.Span, levels ...gazetteer.Level) (placed []schemas.PlaceMention) {
		for _, span := range spans {
			if p := g.Largest(t.Text[span.Start:span.End], levels...); p != nil {
				placed = append(placed, schemas.PlaceMention{Span: span, Place: *p})
			}
		}
		return placed
	}
	var sheet Sheet
	sheet.place(Model, t.Names, found)
	sheet.place(largestTown, t.Names, largest(tagged, gazetteer.Town))
	sheet.place(townOnGold, t.Names, largest(marked, gazetteer.Town))
	sheet.place(townOrCountry, t.Names, largest(own, gazetteer.Town, gazetteer.Country))
	sheet.place(largestPlace, t.Names,
		largest(own, gazetteer.Town, gazetteer.District, gazetteer.Region, gazetteer.Country, gazetteer.Feature))
	return sheet
}

// place counts one system's places for one text.
func (s *Sheet) place(system string, marked []gold.MappedName, found []schemas.PlaceMention) {
	var mapped, answered, right, unmarked float64
	used := make([]bool, len(marked))
	for _, name := range marked {
		mapped += oneIf(name.Point != nil)
	}
	for _, m := range found {
		overlaps := false
		for i, name := range marked {
			if !spansOverlap(m.Span, name.Span) {
				continue
			}
			overlaps = true
			if !used[i] && name.Point != nil {
				used[i] = true
				answered++
				right += oneIf(gazetteer.Distance(m.Place, *name.Point) <= nearEnough)
				break
			}
		}
		unmarked += oneIf(!overlaps)
	}
	s.put(system, "recall", right, mapped)
	s.put(system, "precision", right, answered)
	s.put(system, "strict_precision", right, answered+unmarked)
}

func spansOverlap(a, b schemas.Span) bool { return a.Start < b.End && b.Start < a.End }
