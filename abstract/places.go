package abstract

import (
	"strings"

	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// A geography is what a document says of where its story is.
type geography struct {
	// mentions has the names that could be put on the map, in order.
	mentions []schemas.PlaceMention
	// dateline is where the report was filed, or nil.
	dateline *schemas.Place
	// chief is the place that the text is about, or nil if none clearly leads. It may be a whole country.
	chief *schemas.Place
}

// placeAt returns the place that a word names, or nil. A demonym gives its country. A longer name gives the place
// in it, as "Kabul University" does. An unknown town gives the nearest known place that the text puts it in.
func (s *sentence) placeAt(word int) *schemas.Place { return s.places[word] }

// locate resolves the names of places in a document, after which placeAt answers for its sentences.
func (d *document) locate(g *gazetteer.Gazetteer) geography {
	toponyms := d.toponyms(g)
	mentions := make([]gazetteer.Mention, len(toponyms))
	for i, t := range toponyms {
		mentions[i] = t.Mention
	}
	answers := g.Resolve(mentions)

	var geo geography
	// settings has the places that may be where the story is. A demonym tells who, and seldom where.
	var settings []*schemas.Place
	for i, t := range toponyms {
		if answers[i].Place != nil && !answers[i].Demonym && !d.tellsOrigin(&t) {
			settings = append(settings, answers[i].Place)
		}
	}
	for i, t := range toponyms {
		place := answers[i].Place
		if place != nil {
			found := schemas.PlaceMention{Span: t.bytes, Place: *place, Demonym: answers[i].Demonym}
			geo.mentions = append(geo.mentions, found)
		} else {
			place = nearestContainer(toponyms, answers, i)
		}
		if place == nil {
			continue
		}
		t.mark(place)
		if t.dateline && geo.dateline == nil {
			geo.dateline = place
		}
	}
	if len(settings) == 0 {
		geo.chief = geo.dateline
	} else {
		geo.chief = chiefPlace(g, settings)
	}
	return geo
}

// tellsOrigin reports whether a toponym says where the report or an actor is from, as a dateline, a credit
// and "Paris-based" do.
func (d *document) tellsOrigin(t *toponym) bool {
	s := t.sentence
	based := s.lower(t.words.End) == "-" && strings.HasSuffix(s.lower(t.words.End+1), "ed")
	return t.dateline || based || text.Credit(d.written(s, parse.Span{End: len(s.tokens)}))
}

// nearestContainer returns the first known place that the text puts an unknown place in, or nil.
func nearestContainer(toponyms []toponym, answers []gazetteer.Answer, i int) *schemas.Place {
	const mostSteps = 3
	if toponyms[i].Clue > gazetteer.Named {
		return nil
	}
	for range mostSteps {
		if toponyms[i].Within == 0 || toponyms[i].listed {
			return nil
		}
		i += toponyms[i].Within
		if answers[i].Place != nil {
			return answers[i].Place
		}
	}
	return nil
}

// mark gives a place to the words of a toponym, and to the other words of its longer name that have none.
func (t *toponym) mark(place *schemas.Place) {
	s := t.sentence
	if s.places == nil {
		s.places = map[int]*schemas.Place{}
	}
	for i := t.whole.Start; i < t.whole.End; i++ {
		if t.words.Contains(i) || s.places[i] == nil {
			s.places[i] = place
		}
	}
}

// chiefPlace returns the smallest place that holds most of what a text names, or nil if no place or country does.
// The places around it count neither for it nor against it, so "Kharkiv, Ukraine" is about Kharkiv.
func chiefPlace(g *gazetteer.Gazetteer, mentions []*schemas.Place) *schemas.Place {
	// inside counts the mentions of each place and of the places in it.
	named, inside := map[string]int{}, map[string]int{}
	parents := map[string]*schemas.Place{}
	var places []*schemas.Place
	for _, mention := range mentions {
		named[mention.ID]++
		for p := mention; p != nil; p = parents[p.ID] {
			if inside[p.ID] == 0 {
				places = append(places, p)
				parents[p.ID] = g.Parent(p.ID)
			}
			inside[p.ID]++
		}
	}
	var chief *schemas.Place
	chiefDepth := -1
	for _, p := range places {
		around, depth := 0, 0
		for outer := parents[p.ID]; outer != nil; outer = parents[outer.ID] {
			around += named[outer.ID]
			depth++
		}
		// A town that is named once in a long text about its country is not what the text is about.
		leads := 3*inside[p.ID] >= 2*(len(mentions)-around) && 3*inside[p.ID] >= around
		spokenOf := named[p.ID] > 0 || p.ID == p.Country
		if leads && spokenOf && depth > chiefDepth {
			chief, chiefDepth = p, depth
		}
	}
	return chief
}
