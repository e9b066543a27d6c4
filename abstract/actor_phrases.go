package abstract

import (
	"cmp"
	"strings"

	"ensue/internal/entity/actors"
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// A referent is who a phrase stands for.
type referent struct {
	actors.Actor
	// name is the proper name that tells who it is, or nil if a description tells.
	name *actorName
	// noun heads the description that tells who an entity with no name is.
	noun string
}

// referent returns who bears the name. A capital is a city.
func (n *actorName) referent() referent {
	if n.place != nil {
		return referent{Actor: actors.Actor{ID: n.place.ID, Country: n.place.Country}, name: n}
	}
	return referent{Actor: n.actor, name: n}
}

// referentOf returns who the phrase that a word heads stands for, by what its own sentence says.
func (c *cast) referentOf(s *sentence, word int) referent {
	word = s.meant(word)
	n := c.nameAt[s][word]
	switch {
	case n != nil && n.demonym:
		return c.people(n)
	case n != nil && n.referent().ID != "":
		return n.referent()
	}
	if n := c.apposed(s, word); n != nil {
		return n.referent()
	}
	return referent{Actor: c.described(s, word)}
}

// meant returns the word that tells what a word stands for: the noun before "who", or after "hundreds of".
func (s *sentence) meant(word int) int {
	clause := s.Words[word].Head
	if s.lemmaIn(word, "who", "which", "that") && clause >= 0 && s.Words[clause].Deprel == "acl:relcl" {
		word = s.Words[clause].Head
	}
	if s.Words[word].Deprel == "nummod" {
		return s.Words[word].Head
	}
	if quantities[s.lemma(word)] || s.tokens[word].UPOS == "NUM" {
		if whole := s.nounAfter(word, "of"); whole >= 0 && s.isPlural(whole) {
			return whole
		}
	}
	return word
}

func (s *sentence) isPlural(i int) bool {
	return s.tokens[i].XPOS == "NNS" || s.tokens[i].XPOS == "NNPS"
}

// people returns who the name of a people stands for. As an adjective it stands for the state, as in "a Russian
// strike", unless it only tells where someone is from.
func (c *cast) people(n *actorName) referent {
	s := n.sentence
	citizen := referent{Actor: actors.Actor{Country: n.country()}}
	head := n.head()
	// In "Russian and Ukrainian officials" the first adjective holds the second.
	if s.relationIn(head, "conj") && s.tokens[head].UPOS == "ADJ" {
		head = s.Words[head].Head
	}
	noun := s.Words[head].Head
	switch {
	// It is Russia that occupies in "Russian-occupied".
	case n.hyphenated() && n.End+1 < len(s.tokens) && strings.HasSuffix(s.lower(n.End+1), "ed"):
		return n.referent()
	case !n.tellsOwner():
		return referent{}
	case !s.relationIn(head, "amod", "compound"):
		return citizen
	}
	kind := s.tokens[noun].Kind
	if kind != "person" && kind != "organization" || weapons[s.noun(noun)] {
		return n.referent()
	}
	if a := c.described(s, noun); a.Sort == actors.Organ || a.ID == n.referent().ID {
		return n.referent()
	}
	return citizen
}

// apposed returns the name that a common noun introduces, as in "the minister, Ivo Brandt", or nil.
func (c *cast) apposed(s *sentence, noun int) *actorName {
	i := s.child(noun, func(i int, w *parse.Word) bool {
		n := c.nameAt[s][i]
		switch {
		case n == nil || n.demonym || n.referent().ID == "":
			return false
		case !n.isPlace() && (n.listed || n.Type != "LOC"):
			return i > noun && s.relationIn(i, "appos", "flat") && !s.isPlural(noun)
		case !placeNouns[s.lemma(noun)]:
			return false
		case w.Deprel == "appos":
			return true
		}
		// "The capital of Texas" is not Texas, and "a region of Peru" is not Peru.
		capital := s.lemma(noun) == "capital" && !s.has(noun, "amod") && !s.has(noun, "nmod:poss")
		whole := n.actor.Sort == actors.State || capital || s.indefinite(noun)
		return !whole && (s.preposition(i) == "of" || w.Deprel == "compound" && n.place != nil)
	})
	if i < 0 {
		return nil
	}
	return c.nameAt[s][i]
}

func (s *sentence) indefinite(noun int) bool {
	return s.lemmaIn(s.Child(noun, "det"), "a", "an", "another", "no")
}

// described returns who a common noun stands for, by the names around it.
func (c *cast) described(s *sentence, word int) actors.Actor {
	o := c.ownersOf(s, word)
	noun := s.noun(word)
	a := actors.Actor{Country: c.countryOf(s, word, o)}
	switch p := o.party; {
	case p != nil && p.actor.Sort == actors.Person && reigns[noun] && p.actor.Country != "":
		return actors.OrganOf(p.actor.Country)
	case p != nil && c.actsForParty(s, word, o):
		a.ID = p.actor.ID
		a.Country = cmp.Or(p.actor.Country, a.Country)
	case a.Country == "" || o.unofficial || p != nil && !weapons[noun]:
	case o.state != nil && !o.state.hyphenated():
		if c.actsForState(s, word, o) {
			return actors.OrganOf(a.Country)
		}
	// The government of a province is not that of its state, but the officials of a capital are the state's.
	case o.place != nil && (organs[noun] || noun == "government") && o.place.actor.Sort != actors.Seat:
		a.ID = o.place.place.ID
	case localOrgans[noun], organs[noun] && (o.home || o.place != nil || noun == "official"):
		return actors.OrganOf(a.Country)
	}
	return a
}

// actsForParty reports whether a noun acts for the person or the organisation that owns it.
func (c *cast) actsForParty(s *sentence, word int, o owners) bool {
	noun := s.noun(word)
	p := o.party
	switch {
	case p.hyphenated() || s.hasChild(word, func(i int, _ *parse.Word) bool { return s.lemmaIn(i, "former", "ex") }):
		return false
	case p.actor.Sort == actors.Person:
		return s.lemmaIn(word, "force", "troop", "army")
	case firmNouns[noun] && p.End <= word && p.Type != "MISC" && !s.indefinite(word):
		return true
	case p.actor.Sort == actors.Firm:
		return voices[noun] || noun == "official"
	}
	return isOfficial(noun) || (isMember(noun) || c.isWeapon(s, word)) && (p.listed || p.Type == "ORG")
}

// actsForState reports whether a noun acts for the state that owns it.
func (c *cast) actsForState(s *sentence, word int, o owners) bool {
	noun := s.noun(word)
	before := s.noun(word - 1)
	switch {
	case isOfficial(noun), c.isWeapon(s, word) && o.state.wields():
		return true
	case noun == "bank":
		return before == "central"
	case s.tokens[word].Kind == "object":
		return o.organ || services[before]
	case voices[noun] && o.state.End == word:
		return !s.isPlural(word)
	}
	ofOrgan := o.organ || services[before] || isOfficial(before) && before != "state"
	return ofOrgan && isMember(noun) || noun == "member" && before == "service"
}

// isWeapon reports whether a noun is a weapon or an attack, and the names before it are not those of its victim.
func (c *cast) isWeapon(s *sentence, word int) bool {
	return weapons[s.noun(word)] && !s.hasChild(word, func(i int, w *parse.Word) bool {
		return w.Deprel == "compound" && c.nameAt[s][i] == nil && victims[s.lemma(i)]
	})
}

// entity returns who an entity is: the bearer of its first name, or else what its descriptions tell.
func (c *cast) entity(id int) referent {
	if r, ok := c.entities[id]; ok {
		return r
	}
	var found referent
	for _, m := range c.mentionsOf[id] {
		r := c.referentOf(m.sentence, m.word)
		if r.name != nil && !r.name.demonym {
			found = r
			break
		}
		if found.ID == "" && found.Country == "" {
			found = r
			found.noun = m.sentence.lemma(m.word)
		}
	}
	c.entities[id] = found
	return found
}

// possessor returns the state or the group that a noun such as "its troops" acts for, or the zero referent.
func (c *cast) possessor(s *sentence, word int) referent {
	pronoun := s.child(word, func(i int, w *parse.Word) bool { return w.Deprel == "nmod:poss" && s.lower(i) == "its" })
	noun := s.noun(word)
	if pronoun < 0 || len(s.mentions[pronoun]) == 0 || !isOfficial(noun) && !isMember(noun) && !weapons[noun] {
		return referent{}
	}
	owner := c.entity(s.mentions[pronoun][0].Entity)
	state := owner.ID != "" && owner.ID == owner.Country
	if state && !isMember(noun) || owner.Sort == actors.Group {
		return referent{Actor: owner.Actor}
	}
	return referent{}
}

// completed returns who a pronoun or a common noun stands for, once its entity has added to it. Coreference errs
// often, so an entity that does not fit the word adds nothing.
func (r referent) completed(entity referent, t *schemas.Token) referent {
	disagree := r.Country != "" && entity.Country != "" && r.Country != entity.Country
	if disagree || !entity.fits(t) || r.ID != "" && entity.Sort != actors.Person {
		return r
	}
	entity.ID = cmp.Or(entity.ID, r.ID)
	entity.Country = cmp.Or(entity.Country, r.Country)
	return entity
}

var (
	onePerson = text.Set("he him his himself she her hers herself i me my")
	noPerson  = text.Set("it its itself they them their themselves this that there")
)

// fits reports whether a pronoun or a common noun may stand for the referent.
func (r referent) fits(t *schemas.Token) bool {
	word := strings.ToLower(t.Text)
	switch {
	case r.name == nil:
		return t.UPOS == "PRON" || strings.EqualFold(t.Lemma, r.noun) || t.Kind == "organization"
	case t.UPOS == "PRON" && r.Sort == actors.Person:
		return !noPerson[word]
	case t.UPOS == "PRON":
		return !onePerson[word]
	case r.Sort == actors.Person:
		return t.Kind == "person" && t.XPOS != "NNS"
	case r.name.isPlace():
		return t.Kind == "place" || t.Kind == "organization"
	}
	return t.Kind != "event" && (t.Kind != "person" || t.XPOS == "NNS")
}
