package question

import (
	"cmp"
	"slices"

	"ensue/internal/entity/actors"
	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// seats has the ordinary words that are also the name of one state's organ.
var seats = text.Set("pentagon kremlin fed congress")

// isPlain reports whether all of some words are ordinary English, with no capital to say otherwise.
func (d *reading) isPlain(words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool {
		return w.marked || !grammar[w.key] && !isNumber(w.key) && !w.isAny(idle) && !d.english.Knows(w.key)
	})
}

// exactName returns the known actor or place that some words spell, or nil. Located says that they follow a word
// such as "in". Most short words are the name of some village, so a small place needs that or a capital.
func (d *reading) exactName(words []word, located bool) *Name {
	if len(words) == 0 {
		return nil
	}
	spelt := typed(words)
	plain := d.isPlain(words)
	if len(words) == 1 && plain && words[0].isAny(idle) {
		return nil
	}
	places := d.places.Find(spelt)
	if len(places) == 0 {
		places = d.places.FindDesignated(spelt)
	}
	famous := len(places) > 0 && d.places.IsFamous(places[0].ID)
	// Hamas is an old spelling of a German town, so only a place's own name may outweigh an actor's.
	ownName := famous && actors.Key(places[0].Name) == actors.Key(spelt)
	famous = famous && (ownName || located || !plain || d.places.Level(places[0].ID) != gazetteer.Feature)
	bearers := d.bearers(words, plain)
	actor := cmp.Or(bearers...)
	switch {
	case actor.IsCountry():
		return &Name{Typed: spelt, Actor: actor, Place: d.places.Place(actor.ID)}
	case famous && (actor.ID == "" || actor.Sort == actors.Seat || ownName && (actor.Mined || located)):
		return d.famousName(spelt, places, actor, ownName)
	case actor.ID != "":
		return &Name{Typed: spelt, Actor: actor, bearers: bearers}
	case len(places) > 0 && located && (words[0].marked || len(words) > 1 && !plain):
		return d.placeName(spelt, places)
	}
	return nil
}

// famousName returns the name of a famous place, which may be the seat of an actor.
func (d *reading) famousName(spelt string, places []schemas.Place, actor actors.Actor, ownName bool) *Name {
	if actor.Sort == actors.Seat {
		// Washington is the capital, and not the state.
		isCapital := func(p schemas.Place) bool {
			return p.Country == actor.Country && d.places.Level(p.ID) == gazetteer.Town
		}
		name := d.placeName(spelt, places[max(0, slices.IndexFunc(places, isCapital)):])
		name.Actor = actor
		return name
	}
	// Columbia is more often a slip for the country than a short name of the district.
	if !ownName && d.places.Level(places[0].ID) != gazetteer.Country {
		const shortest = 6
		near := d.nearest(spelt, 1)
		if i := slices.IndexFunc(near, func(s spelling) bool { return s.country }); i >= 0 && len(spelt) >= shortest {
			d.caveatf("%q is read as %s.", spelt, near[i].name)
			return d.placeName(spelt, d.places.Find(near[i].name))
		}
	}
	return d.placeName(spelt, places)
}

// bearers returns the actors of the table that some words may name, the likeliest first.
func (d *reading) bearers(words []word, plain bool) []actors.Actor {
	bearers := d.actors.Bearers(typed(words))
	if len(bearers) == 0 {
		return nil
	}
	first := bearers[0]
	// Many countries have a supreme court, and "ice" and "aid" are more often words than acronyms.
	if actors.Common(typed(words)) || plain && len(words) == 1 && first.Sort == actors.Organ && !seats[words[0].key] {
		return nil
	}
	return bearers
}

// chooseBearer settles a name that several actors bear: by the countries of the other names, or else by the news.
func (d *reading) chooseBearer(name *Name, parts []*part) {
	if len(name.bearers) < 2 {
		return
	}
	isNamed := func(a actors.Actor) bool {
		return a.Country != "" && slices.ContainsFunc(parts, func(p *part) bool {
			return p.name != nil && p.name.Place != nil && p.name.Place.Country == a.Country
		})
	}
	i := slices.IndexFunc(name.bearers, isNamed)
	if i < 0 && d.InNews != nil {
		id := d.InNews(name.Typed).ID
		i = slices.IndexFunc(name.bearers, func(a actors.Actor) bool { return a.ID == id })
	}
	name.Actor = name.bearers[max(i, 0)]
}

// placeName returns the name of the first of some places.
func (d *reading) placeName(spelt string, places []schemas.Place) *Name {
	name := &Name{Typed: spelt, Place: &places[0], Namesakes: places[1:]}
	if d.places.Level(name.Place.ID) == gazetteer.Country {
		name.Actor = actors.Country(name.Place.ID, false)
	}
	return name
}

// strangePart returns the part at the start of some words that start with no cue and no well-known name. It may be
// a name of the user's news, a small place, a slip, an unknown name, or just a word.
func (d *reading) strangePart(words []word, before string) *part {
	const longestName = 4
	first := words[0]
	if !mayBeName(words[:1], before) || first.isAny(idle) {
		return &part{words: words[:1]}
	}
	run := 1
	for run < min(len(words), longestName) && mayBeName(words[run:run+1], "") && d.cueAt(words, run) == nil {
		run++
	}
	for n := run; n > 0; n-- {
		name := d.strangeName(words[:n], locatives[before])
		// A village does not act, so "will Norland strike" names an actor that is unknown.
		if name != nil && (name.Actor.ID != "" || !auxiliaries[before] || d.places.IsFamous(name.Place.ID)) {
			return &part{words: words[:n], name: name}
		}
	}
	if d.isPlain(words[:1]) {
		return &part{words: words[:1]}
	}
	n := 1
	for n < run && !d.isPlain(words[n:n+1]) && d.exactName(words[n:n+1], false) == nil {
		n++
	}
	return &part{words: words[:n], unknown: true}
}

func (d *reading) strangeName(words []word, located bool) *Name {
	spelt := typed(words)
	places := d.places.Find(spelt)
	plain := d.isPlain(words)
	if plain && !located && len(words) == 1 {
		return nil
	}
	if !plain && d.InNews != nil && (len(places) == 0 || !located) {
		if actor := d.InNews(spelt); actor.ID != "" && (len(places) == 0 || actor.Sort != "") {
			return &Name{Typed: spelt, Actor: actor}
		}
	}
	if !plain {
		meant, sure := d.meant(spelt)
		// A slip for a country is likelier than a village that nobody has heard of.
		if sure && (len(places) == 0 || meant.country) {
			d.caveatf("%q is read as %s.", spelt, meant.name)
			return d.exactName(d.asName(meant.name), located)
		}
	}
	if len(places) > 0 && (located || !plain) {
		return d.placeName(spelt, places)
	}
	return nil
}

// asName returns the words of a name that is known to be one.
func (d *reading) asName(name string) []word { return []word{{typed: name, key: name, marked: true}} }

// joinNames makes one name of "Paris, Texas", and of "French president Macron".
func (d *reading) joinNames(parts []*part) []*part {
	for i := 0; i < len(parts); i++ {
		name := parts[i].name
		next := i + 1
		for next < len(parts) && (parts[next].key() == "," || parts[next].isAny(offices)) {
			next++
		}
		if name == nil || next == len(parts) || parts[next].name == nil {
			continue
		}
		other := parts[next].name
		if inner := d.within(name, other); inner != nil {
			name.Place = inner
			name.Namesakes = nil
			parts = slices.Delete(parts, i+1, next+1)
		} else if name.Actor.IsCountry() && other.IsPerson() && other.Actor.Country == name.Actor.ID {
			parts = slices.Delete(parts, i, next)
		}
	}
	for _, p := range parts {
		if p.name != nil {
			d.chooseBearer(p.name, parts)
		}
	}
	return parts
}

// within returns the bearer of a name that lies in a bearer of another, or nil.
func (d *reading) within(name, outer *Name) *schemas.Place {
	if name.Place == nil || outer.Place == nil {
		return nil
	}
	for _, inner := range append([]schemas.Place{*name.Place}, name.Namesakes...) {
		for _, container := range append(d.places.Find(outer.Typed), *outer.Place) {
			if d.places.Contains(container.ID, inner.ID) {
				return &inner
			}
		}
	}
	return nil
}
