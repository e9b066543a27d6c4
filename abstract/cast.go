package abstract

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"ensue/internal/entity/actors"
	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// A cast knows who the phrases of one document stand for.
//
// It first finds the document's proper names, ties each short name to its fullest form, and asks the table of actors
// who bears that. A common noun then gets its id and its country from the names around it, and a pronoun gets them
// from its entity.
type cast struct {
	*document
	table *actors.Table
	atlas *gazetteer.Gazetteer
	// names has the proper names of the document, in order.
	names []*actorName
	// nameAt has, for each word of each sentence, the name that the word is in, or nil.
	nameAt map[*sentence][]*actorName
	// countries has the countries that the document speaks of.
	countries map[string]bool
	// homes has the country that "the country" is in each sentence, where there is no doubt of it.
	homes map[*sentence]string
	// mentionsOf has the head words of each entity's mentions, in order.
	mentionsOf map[int][]wordPlace
	// entities has who each entity is, once that has been asked.
	entities map[int]referent
}

// newCast identifies the names of a document, given its names of places.
func (r *Reader) newCast(d *document, places []schemas.PlaceMention) *cast {
	c := &cast{
		document:   d,
		table:      r.actors,
		atlas:      r.places,
		nameAt:     map[*sentence][]*actorName{},
		countries:  map[string]bool{},
		homes:      map[*sentence]string{},
		mentionsOf: map[int][]wordPlace{},
		entities:   map[int]referent{},
	}
	placed := map[int]*schemas.PlaceMention{}
	for i := range places {
		placed[places[i].Start] = &places[i]
	}
	for _, s := range d.sentences {
		c.read(s, placed)
	}
	c.linkAcronyms()
	c.linkShortNames()
	c.countCountries()
	// People come last, since the organisation in a title may tell their country.
	says := sync.OnceValue(d.vocabulary)
	c.identifyNames(false, says)
	c.identifyNames(true, says)
	return c
}

// read notes the names and the mentions in a sentence.
func (c *cast) read(s *sentence, placed map[int]*schemas.PlaceMention) {
	c.nameAt[s] = make([]*actorName, len(s.tokens))
	for _, n := range c.findNames(s, placed) {
		c.names = append(c.names, n)
		for i := n.Start; i < n.End; i++ {
			c.nameAt[s][i] = n
		}
	}
	for i := range s.tokens {
		for _, m := range s.mentions[i] {
			c.mentionsOf[m.Entity] = append(c.mentionsOf[m.Entity], wordPlace{s, i})
		}
	}
}

// vocabulary returns the words of a document, in lower case.
func (d *document) vocabulary() map[string]bool {
	return text.Set(strings.Join(text.Terms(d.text), " "))
}

// countCountries notes the countries that the document speaks of, and gives each name its home. That is the
// country of two thirds of the names before it. Later names do not count, since "The Senate votes on aid to
// Ukraine" is not about the senate of Ukraine.
func (c *cast) countCountries() {
	counts := map[string]int{}
	total := 0
	top, home := "", ""
	for _, s := range c.sentences {
		var own []string
		for i, n := range c.nameAt[s] {
			if n == nil || n.Start != i {
				continue
			}
			n.home = home
			country := n.country()
			if country == "" || n.fuller != nil || n.actor.Sort == actors.Firm || n.within != nil && n.Type != "LOC" {
				continue
			}
			own = append(own, country)
			c.countries[country] = true
			counts[country]++
			total++
			if counts[country] > counts[top] {
				top = country
			}
			home = ""
			if 3*counts[top] >= 2*total {
				home = top
			}
		}
		if !slices.ContainsFunc(own, func(country string) bool { return country != home }) {
			c.homes[s] = home
		}
	}
	// Gallup is a town too, so the place in an organisation's name needs the support of another name.
	for _, n := range c.names {
		if n.within != nil && !c.countries[n.within.Country] && !actors.Official(n.written) {
			n.within = nil
		}
	}
}

// identifyNames gives actors to the names of people, or to all other names. What one mention tells of an actor's
// country holds for all of its mentions.
func (c *cast) identifyNames(people bool, says func() map[string]bool) {
	names := slices.DeleteFunc(slices.Clone(c.names), func(n *actorName) bool {
		return n.isPlace() || n.fullest().isPerson() != people
	})
	// told has the country of each full name, from the first of its mentions that gives one.
	told := map[string]string{}
	// things has the full names that some mention shows to be no actor's.
	things := map[string]bool{}
	own := make([]string, len(names))
	for i, n := range names {
		own[i] = c.countryOfName(n)
		key := n.fullest().key
		told[key] = cmp.Or(told[key], own[i])
		things[key] = things[key] || n.namesStorm()
	}
	for i, n := range names {
		if n.fuller != nil {
			continue
		}
		context := actors.Context{Type: n.Type, Country: told[n.key], Home: n.home, Countries: c.countries, Words: says}
		// One document may tell of the ministries or the parties of two countries.
		if own[i] != "" && actors.Common(n.written) {
			context.Country = own[i]
		}
		n.actor = c.table.Identify(n.written, context)
		if things[n.key] || !n.mayAct() {
			n.actor = actors.Actor{}
		}
	}
	for _, n := range names {
		n.actor = n.fullest().actor
	}
}

// storms, and military operations too, are named as people are.
var storms = text.Set("hurricane typhoon cyclone storm operation")

func (n *actorName) namesStorm() bool {
	s := n.sentence
	return storms[s.lower(n.Start-1)] || storms[s.lower(n.Start)] && n.End > n.Start+1 && !n.listed
}

// mayAct reports whether a name may be that of an actor or a place, and not of a disease, a prize or an office.
func (n *actorName) mayAct() bool {
	s := n.sentence
	head := &s.tokens[n.head()]
	single := n.End == n.Start+1
	switch {
	// "An IED" and "a Toyota" are each one of a sort.
	case single && s.lemmaIn(n.Start-1, "a", "an") && !s.relationIn(n.Start, "compound", "amod", "nmod"):
		return n.actor.Sort == actors.Group
	case !n.actor.Mined || n.listed:
		return true
	case single && (head.UPOS != "PROPN" || actors.Title(n.written) || len(n.written) == 1):
		return false
	// "Public Security" is a minister's field.
	case s.lower(n.Start-1) == "of" && s.lemmaIn(n.Start-2, "minister", "secretary") && n.Type != "LOC":
		return n.Type == "PER"
	}
	return n.Type != "MISC" || s.namesBody(n.head())
}
