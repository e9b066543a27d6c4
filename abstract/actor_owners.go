package abstract

import (
	"cmp"
	"slices"
	"strings"

	"ensue/internal/entity/actors"
	"ensue/internal/lang/parse"
)

// owners are the names that say whose something is.
type owners struct {
	// state is a country or one of its organs, party is any other actor, and place is a place within a country.
	state, party, place *actorName
	// organ says that one of the names is that of an organ of the state.
	organ bool
	// unofficial says that a word such as "former" or "rebel" parts the noun from its owner.
	unofficial bool
	// home says that the owner is "the country".
	home bool
}

// add takes a name that is further from the noun than those that it has taken. Of two countries the further is the
// owner, as in "the US Ukraine envoy". Of two parties the nearer is.
func (o *owners) add(n *actorName) {
	switch {
	case n.place != nil:
		o.place = n
	case n.actor.ID != "" && n.actor.ID == n.actor.Country:
		o.state = n
		o.organ = o.organ || n.actor.Sort == actors.Organ
	case n.actor.ID != "":
		o.party = cmp.Or(o.party, n)
	// A name such as Kurdish narrows a noun, but that of a model of aircraft does not.
	case n.sentence.tokens[n.End-1].UPOS == "ADJ" && !actors.Portfolio(n.written):
		o.unofficial = true
	}
}

// ownersBefore returns the owners among the words that lead up to word start of the phrase that a noun heads.
// It reads them in a row, since parsers often err on which of these words depends on which.
func (c *cast) ownersBefore(s *sentence, noun, start int) owners {
	const mostWords = 12
	names := c.nameAt[s]
	var o owners
	for i := start - 1; i >= max(0, start-mostWords) && c.leadsUpTo(s, i, noun); i-- {
		n := names[i]
		switch {
		case n == nil && s.tokens[i].XPOS == "POS" && i > 0 && names[i-1] == nil:
			o.home = s.lemmaIn(i-1, "country", "nation") && !s.isPlural(i-1)
			return o
		case n == nil:
			o.unofficial = o.unofficial || unofficial[s.lemma(i)]
			continue
		// A Turkish Cypriot is not Turkish, and a British Pakistani may be either.
		case n.demonym && o.state != nil && o.state.demonym && o.state.Start == n.End:
			return owners{}
		case n.tellsOwner():
			o.add(n)
		}
		i = n.Start
	}
	return o
}

// leadsUpTo reports whether word i may be one of the words that describe a noun before it.
func (c *cast) leadsUpTo(s *sentence, i, noun int) bool {
	t := &s.tokens[i]
	if n := c.nameAt[s][i]; n != nil {
		return s.Under(n.head(), noun) || c.nameAt[s][noun] != nil && n.demonym && t.UPOS == "ADJ"
	}
	if t.UPOS == "DET" || t.UPOS == "ADP" && s.Words[i].Head == noun {
		return false
	}
	// A title before a name is its bearer's, wherever the parser hangs it.
	title := c.nameAt[s][noun] != nil && (t.XPOS == "NN" || t.UPOS == "ADJ" || t.Text == "-")
	return title || s.Under(i, noun)
}

// tellsOwner reports whether a name says whose the noun after it is. "Pro-Russian" and "Iran-backed" do not.
func (n *actorName) tellsOwner() bool {
	s := n.sentence
	before := s.lower(n.Start - 1)
	switch {
	case n.hyphenated():
		return seatings[s.lower(n.End+1)]
	case before == "-" || before == "–":
		return s.lemmaIn(n.Start-2, "ex", "then")
	case sponsorships[s.lower(n.End)] && s.Words[n.End].Deprel == "amod", stances[before]:
		return false
	}
	return !americas[before] || !strings.HasPrefix(n.written, "America")
}

// hyphenated reports whether a hyphen ties the name to the word after it.
func (n *actorName) hyphenated() bool {
	s := n.sentence
	return s.lemmaIn(n.End, "-", "–") && s.tokens[n.End].Start == s.tokens[n.End-1].End
}

// wields reports whether the name of a state before a weapon or an attack says whose it is. "The Syrian attack" is
// Syria's, and "the Syria attack" is in Syria. The names that have no adjective serve as both.
func (n *actorName) wields() bool {
	s := n.sentence
	possessive := n.End < len(s.tokens) && s.tokens[n.End].XPOS == "POS"
	return n.actor.Sort != actors.State || possessive || n.actor.Country == "US" || actors.InCapitals(n.written)
}

// ownersOf returns the owners of a common noun, from the words before it and from "of" after it.
func (c *cast) ownersOf(s *sentence, word int) owners {
	o := c.ownersBefore(s, word, word)
	noun := s.noun(word)
	switch {
	// Only an adjective tells the country of an ally or a critic.
	case outsiders[noun] && o.state != nil && o.state.demonym:
		return owners{state: o.state}
	case outsiders[noun]:
		return owners{}
	case o.state != nil || !isOfficial(noun) && !isMember(noun) && !natives[noun]:
		return o
	}
	of := s.nounAfter(word, "of")
	if of < 0 && strings.HasPrefix(noun, "spokes") {
		of = s.nounAfter(word, "for")
	}
	if of < 0 {
		return o
	}
	if n := c.nameAt[s][of]; n != nil && n.referent().ID != "" && !n.demonym {
		o.add(n)
		return o
	}
	// "The chief of Russia's army" has its owner one phrase down.
	below := c.ownersOf(s, of)
	below.organ = below.organ || isOfficial(s.noun(of))
	below.unofficial = below.unofficial || o.unofficial || !isOfficial(s.noun(of))
	below.state = cmp.Or(below.state, o.state)
	below.party = cmp.Or(o.party, below.party)
	return below
}

// nounAfter returns the head of the phrase that follows a noun with a preposition, or -1.
func (s *sentence) nounAfter(noun int, preposition string) int {
	return s.child(noun, func(i int, w *parse.Word) bool {
		return i > noun && w.Relation() == "nmod" && s.preposition(i) == preposition
	})
}

// countryOf returns the country that a common noun with some owners belongs to.
func (c *cast) countryOf(s *sentence, word int, o owners) string {
	noun := s.noun(word)
	kind := s.tokens[word].Kind
	event := kind == "event" && !isOfficial(noun) && !isMember(noun) || weapons[noun]
	switch {
	case o.state != nil && (!event || o.state.wields()):
		return o.state.actor.Country
	case o.party != nil && o.party.actor.Sort == actors.Group && (isMember(noun) || organs[noun]):
		return o.party.actor.Country
	case o.home:
		return c.homes[s]
	case event:
		return ""
	case o.place != nil:
		return o.place.country()
	}
	if kind == "person" && !leavers[noun] || kind == "organization" || organs[noun] {
		if country := c.countryAfter(s, word, "from"); country != "" {
			return country
		}
	}
	// Where one person is tells little of where that person is from.
	crowd := kind == "person" && s.tokens[word].XPOS == "NNS"
	local := localOrgans[noun] || kind == "organization" || kind == "place" || crowd
	foreign := s.hasChild(word, func(i int, w *parse.Word) bool {
		return w.Deprel == "nmod:poss" && kind != "place" || s.lemmaIn(i, "foreign", "international", "western")
	})
	switch {
	case !local || visitors[noun] || foreign:
		return ""
	case kind == "place" && o.party == nil:
		return cmp.Or(c.countryAfter(s, word, "in"), c.countryAfter(s, word, "across"), c.countryOfWhole(s, word))
	case o.party != nil || o.unofficial:
		return ""
	}
	return c.countryAfter(s, word, "in")
}

// countryOfWhole returns the country of the place that a noun is a part of, as in "the north of Peru".
func (c *cast) countryOfWhole(s *sentence, word int) string {
	if !placeNouns[s.lemma(word)] && !s.lemmaIn(word, "area", "outskirts", "suburb", "north", "south", "east", "west") {
		return ""
	}
	return c.countryAfter(s, word, "of")
}

// countryAfter returns the country of the place that follows a noun with a preposition. Of several places in a list
// it returns the country only if they share it.
func (c *cast) countryAfter(s *sentence, noun int, preposition string) string {
	i := s.nounAfter(noun, preposition)
	if i < 0 {
		return ""
	}
	n := c.nameAt[s][i]
	if n == nil {
		n = c.apposed(s, i)
	}
	switch {
	case n == nil && s.tokens[i].Kind == "place" && preposition == "in":
		return c.countryOf(s, i, c.ownersOf(s, i))
	case n == nil || n.demonym:
		return ""
	case n.actor.Sort == actors.Organ && preposition != "in", n.Type == "LOC" && !n.isPlace():
		return n.country()
	case !n.isPlace():
		return ""
	}
	elsewhere := s.hasChild(i, func(j int, w *parse.Word) bool {
		other := c.nameAt[s][j]
		return w.Deprel == "conj" && other != nil && other.isPlace() && other.country() != n.country()
	})
	if elsewhere {
		return ""
	}
	return n.country()
}

// countryOfName returns the country that the words around a name give its bearer.
func (c *cast) countryOfName(n *actorName) string {
	s := n.sentence
	head := n.head()
	o := c.ownersBefore(s, head, n.Start)
	switch {
	case n.within != nil:
		return n.within.Country
	case o.state != nil:
		return o.state.actor.Country
	}
	for _, noun := range s.descriptions(head) {
		if other := c.nameAt[s][noun]; other != nil && other.actor.ID != "" {
			continue
		}
		if country := c.countryOf(s, noun, c.ownersOf(s, noun)); country != "" {
			return country
		}
	}
	switch {
	case o.home:
		return c.homes[s]
	case o.place != nil:
		return o.place.country()
	case o.party != nil && o.party.actor.Sort == actors.Group && n.isPerson():
		return o.party.actor.Country
	case n.Type == "LOC":
		return cmp.Or(c.countryAfter(s, head, "in"), c.countryAfter(s, head, "of"), c.countryAfterComma(n))
	case actors.Common(n.written):
		return cmp.Or(c.countryAfter(s, head, "of"), c.countryAfter(s, head, "in"))
	}
	return cmp.Or(c.countryAfter(s, head, "of"), c.countryAfter(s, head, "from"))
}

// countryAfterComma returns the country of the place that holds an unknown place, as in "Tarn Mill, Cumbria".
func (c *cast) countryAfterComma(n *actorName) string {
	s := n.sentence
	if s.lower(n.End) != "," || n.End+1 == len(s.tokens) {
		return ""
	}
	next := c.nameAt[s][n.End+1]
	if next == nil || !next.isPlace() || s.relationIn(next.head(), "conj") {
		return ""
	}
	return next.country()
}

// descriptions returns the nouns that say what the bearer of a name is: its title, a noun in apposition to it, the
// noun after "is", and the office to which it is appointed.
func (s *sentence) descriptions(head int) []int {
	var nouns []int
	for i := range s.Words {
		if w := &s.Words[i]; w.Head == head && (w.Deprel == "appos" || w.Deprel == "nmod:desc") {
			nouns = append(nouns, i)
		}
	}
	parent := s.Words[head].Head
	subject := s.Words[head].Deprel == "nsubj"
	switch {
	case s.relationIn(head, "appos", "flat"), placeNouns[s.lemma(parent)] && s.preposition(head) == "of":
		nouns = append(nouns, parent)
	case subject && s.has(parent, "cop") && !s.negated(parent) && s.preposition(parent) == "":
		nouns = append(nouns, parent)
	case appointments[s.lemma(parent)] && s.relationIn(head, "nsubj", "obj") && (!subject || !s.has(parent, "obj")):
		nouns = append(nouns, s.child(parent, func(i int, w *parse.Word) bool {
			return organs[s.noun(i)] && (w.Deprel == "xcomp" || s.preposition(i) == "as")
		}))
	}
	return slices.DeleteFunc(nouns, func(i int) bool { return i < 0 || !s.isNoun(i) && s.tokens[i].UPOS != "PROPN" })
}
