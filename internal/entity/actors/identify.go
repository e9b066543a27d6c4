package actors

import (
	"cmp"
	"slices"
	"strings"
)

// A Context is what a document says about a name. Any field may be empty.
type Context struct {
	// Type is PER, LOC, ORG or MISC.
	Type string
	// Country is the country that the words around the name give it.
	Country string
	// Home is the country that the document has been about so far.
	Home string
	// Countries has every country that the document speaks of.
	Countries map[string]bool
	// Words returns the words of the document, in lower case. It is seldom called.
	Words func() map[string]bool
}

// Lookup returns the actor that a bare name stands for, as in a search. A capital stands for its government.
// A name that the table does not know gets the id that it would have in a document.
func (t *Table) Lookup(name string) Actor {
	// People type acronyms in small letters.
	if m := t.whole(Trim(strings.ToUpper(name), "")); m.Actor.ID != "" {
		return m.Actor
	}
	return t.Identify(name, Context{})
}

// Identify returns the actor that a name stands for in a document. Its ID is empty if the name has no letters,
// or is one that many actors bear and the context does not tell which is meant.
func (t *Table) Identify(name string, c Context) Actor {
	// A title or a legal form may be part of a name that the table knows.
	if a, ok := t.known(strings.Fields(name), c); ok {
		return a
	}
	words := Trim(name, c.Type)
	if len(words) == 0 {
		return Actor{}
	}
	if a, ok := t.known(words, c); ok {
		return a
	}
	switch c.Type {
	case "PER":
		return t.person(words, c)
	case "":
		if a := t.body(words, c); a.ID != Slug(strings.Join(words, " ")) {
			return a
		}
		return t.person(words, c)
	}
	return t.body(words, c)
}

// known returns the actor of the table that a name stands for.
func (t *Table) known(words []string, c Context) (Actor, bool) {
	m := t.whole(words)
	a := m.Actor
	// Jordan and Chad are names of people too.
	if c.Type == "PER" && (a.IsCountry() || a.Sort == Seat && c.Country != "") {
		return Actor{}, false
	}
	if a.ID == "" {
		a = choose(m.shared, c, len(words) > 1 && commonParty(keysOf(words)))
	}
	if a.ID == "" || c.Country == "" || c.Country == a.Country {
		return a, a.ID != ""
	}
	switch {
	// Nigeria's CDC is not that of the United States.
	case a.Sort == Organ:
		return OrganOf(c.Country), true
	case a.Mined:
		a.Country = c.Country
	}
	return a, true
}

// choose returns the bearer of a shared name that a context points to, or the zero Actor. A name that
// is common to many countries needs more than a mention of the bearer's country.
func choose(bearers []Actor, c Context, common bool) Actor {
	var present, stateless []Actor
	for _, a := range bearers {
		switch {
		case c.Type == "PER" && a.Sort != Person:
		case a.Country == "":
			stateless = append(stateless, a)
		case a.Country == cmp.Or(c.Country, c.Home):
			return a
		case c.Country != "" || common:
		// Every country has a senate, so a text about another country means its own.
		case a.Sort == Organ && c.Home != "":
		case c.Countries[a.Country], a.Sort == Firm && c.Type == "ORG":
			present = append(present, a)
		case a.Sort == Group && len(bearers) == 1 && len(c.Countries) == 0:
			return a
		}
	}
	switch {
	case len(present) == 1:
		return present[0]
	case len(present) > 1 || len(stateless) == 0:
		return Actor{}
	}
	// No country tells the International Cricket Council from the International Criminal Court, but "cricket" does.
	for _, a := range stateless[1:] {
		if c.Words != nil && hasOwnWord(a.Name, stateless[0].Name, c.Words()) {
			return a
		}
	}
	return stateless[0]
}

// hasOwnWord reports whether some words have one of a name's words that is not common, nor in a rival's name.
func hasOwnWord(name, rival string, words map[string]bool) bool {
	return slices.ContainsFunc(keysOf(strings.Fields(name)), func(key string) bool {
		return words[key] && !sharedHeads[key] && !strings.Contains(Key(rival), key)
	})
}

// person returns a person whom the table does not know under all the words of the name.
func (t *Table) person(words []string, c Context) Actor {
	words = withoutInitials(words)
	if last := words[len(words)-1]; len(words) > 1 && !Generation(last) {
		a, _ := t.known([]string{words[0], last}, c)
		// A middle name may be what tells a namesake from the person in the table.
		if a.Sort == Person && (len(words) == 2 || a.Country == c.Country) {
			return a
		}
	}
	return named(words, c.Country, Person)
}

// body returns an organisation or a place that the table does not know under all the words of the name.
func (t *Table) body(words []string, c Context) Actor {
	rest, owner := t.splitOwner(words, c)
	keys := keysOf(rest)
	if len(keys) == 0 {
		return Actor{}
	}
	if owner.ID != "" && !owner.IsCountry() && owner.Sort != Organ {
		if organ(keys, false) {
			return owner
		}
		return named(words, c.Country, "")
	}
	if owner.ID != "" {
		c.Country = owner.Country
		if a, ok := t.known(rest, c); ok && a.Country == c.Country && a.Sort != Seat {
			return a
		}
	}
	country := cmp.Or(c.Country, c.Home)
	shared := len(t.whole(rest).shared) > 0
	switch {
	case owner.Sort == State && allIn(keys, stateForms):
		return owner
	case organ(keys, owner.ID != "") && c.Country != "", commonOrgan(keys) && country != "":
		return OrganOf(country)
	case commonParty(keys) && country != "":
		return national(rest, country)
	case shared && c.Country != "":
		return national(rest, c.Country)
	case commonOrgan(keys), commonParty(keys), shared:
		return Actor{}
	// The Indian Ocean is not India's, nor is the Gulf of Mexico Mexico's.
	case owner.ID != "" && c.Type != "ORG" && c.Type != "":
		return named(words, "", "")
	}
	return named(words, c.Country, "")
}

// splitOwner parts a name such as "Russian Defence Ministry" or "Bank of Japan" into its owner and the rest.
// If the name has no owner that the table knows, the rest is the whole name.
func (t *Table) splitOwner(words []string, c Context) (rest []string, owner Actor) {
	const mostWords = 8
	for n := min(len(words)-1, mostWords); n > 0; n-- {
		first := Trim(strings.Join(words[:n], " "), "MISC")
		if a := t.whole(first).Actor; owns(a, c) {
			return words[n:], a
		}
	}
	for i := len(words) - 2; i > max(0, len(words)-mostWords); i-- {
		if words[i] != "of" {
			continue
		}
		last := Trim(strings.Join(words[i+1:], " "), "MISC")
		if a := t.whole(last).Actor; a.Sort == State && owns(a, c) {
			return words[:i], a
		}
	}
	return words, Actor{}
}

// owns reports whether an actor whose name is part of a longer name may be the owner of what that names.
func owns(a Actor, c Context) bool {
	// Georgia is a state of the United States too.
	if a.Country == "GE" && a.Sort == State {
		return c.Countries["GE"] || c.Countries == nil
	}
	return slices.Contains([]Sort{State, People, Organ, Group}, a.Sort)
}

// national returns a group whose name others bear too, so that its id needs its country.
func national(words []string, country string) Actor {
	a := named(words, country, Group)
	a.ID += "-" + strings.ToLower(country)
	return a
}

// named returns an actor that the table does not know.
func named(words []string, country string, sort Sort) Actor {
	name := strings.Join(words, " ")
	return Actor{ID: Slug(name), Name: name, Country: country, Sort: sort, Mined: true}
}
