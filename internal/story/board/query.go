package board

import (
	"slices"
	"strings"

	"ensue/internal/entity/actors"
	"ensue/internal/model/dictionary"
)

// An Order is a way to sort what a query finds.
type Order int

const (
	// ByDate puts the latest first. A story or a situation goes by its latest document.
	ByDate Order = iota
	// ByImportance puts the most important first.
	ByImportance
)

// An Actor is whom a query asks about. A party fits if it has one of the IDs, or has the whole words of Name.
type Actor struct {
	// IDs may also have the names of parties that have no id.
	IDs  []string
	Name string
}

// A Query chooses incidents, stories or situations. The zero value chooses all, and package search makes a query
// from what a user has typed.
//
// An incident must fit each field that is set. A story must have one document that fits all of Kinds, Actors,
// Places, Countries, Since and Until, and must fit the other fields as a whole. A situation must have such a story.
type Query struct {
	// Kinds has kinds of news, of which any one fits.
	Kinds []string
	// Actors must all take part.
	Actors []Actor
	// Places has the ids of places, and Countries has the codes of countries. Something must have happened in or
	// within any one of each.
	Places, Countries []string
	// Since and Until are the first and the last day, as YYYY-MM-DD.
	Since, Until string

	// Words must each be a form of a word, or start a word, of an incident's sentences, kind, parties or place.
	// In a story they may also be in its titles, names, events or scenarios. An abbreviation must be a whole word.
	Words string
	// LongForms has, for some of the Abbreviations in Words, the name that may stand in its place.
	LongForms map[string]string
	// Story and Situation are ids, which may be old.
	Story, Situation string

	// Entity must be whole words of one of a story's proper names. It has no effect on incidents.
	Entity string
	// Predicate must be a form of the lemma of an event that a story asserts. It has no effect on incidents.
	Predicate string
	// Scenario must be whole words of the name of one of a story's scenarios. It has no effect on incidents.
	Scenario string
	// Least is the fewest documents of a story or a situation, and the fewest sources of an incident.
	Least int

	Order Order
	// Before lists only the stories with a lower Joined, though all are counted. Zero is no limit.
	Before int64
	// Offset is how many matches to pass over, and Top is the most to list. A Top of zero is no limit.
	Offset, Top int
}

// A Page is a part of what a query finds.
type Page[T any] struct {
	// Items is never nil.
	Items []T
	// Matches counts all that fit the query, on any page.
	Matches int
	// More says that matches follow the last of the items.
	More bool
}

func (q *Query) period() period {
	p := always
	p.from = dayOf(q.Since)
	if q.Until != "" {
		p.to = dayOf(q.Until)
	}
	return p
}

// facts returns the conditions that one document or one incident must meet within the query's period.
func (q *Query) facts(x index) (all []condition) {
	anyOf := func(field term, texts []string) (c condition) {
		for _, text := range texts {
			c = append(c, lookup{bounds: x.exactly(field+term(text), q.period())})
		}
		return c
	}
	if len(q.Kinds) > 0 {
		var kinds []string
		for _, kind := range q.Kinds {
			kinds = append(kinds, strings.ToLower(kind))
		}
		all = append(all, anyOf(kindField, kinds))
	}
	for _, ids := range [][]string{q.Places, q.Countries} {
		if len(ids) > 0 {
			all = append(all, anyOf(placeField, ids))
		}
	}
	// The only words that the index of incidents has are those of actors.
	var as role
	if x == documentIndex {
		as = asActor
	}
	for _, a := range q.Actors {
		ids := slices.Clone(a.IDs)
		for _, id := range a.IDs {
			// A country's code is no name: IS is Iceland.
			if slug := actors.Slug(id); slug != id && !actors.InCapitals(id) {
				ids = append(ids, slug)
			}
		}
		all = append(all, append(anyOf(actorField, ids), x.wholeWords(wordField, a.Name, as)...))
	}
	if len(all) == 0 && q.period() != always {
		all = append(all, anyOf(everything, []string{""}))
	}
	return all
}

// wordConditions returns a condition for each of a query's words, which may be met in any of some fields.
func (r reader) wordConditions(q *Query, fields ...term) (all []condition) {
	// A search for nothing but punctuation finds all, as an empty search does.
	for _, w := range searchWords(q.Words) {
		var c condition
		for _, field := range fields {
			for _, start := range r.beginnings(w) {
				c = append(c, lookup{bounds: documentIndex.starting(field + term(start))})
			}
			c = append(c, documentIndex.wholeWords(field, q.LongForms[w.text], 0)...)
		}
		all = append(all, c)
	}
	return all
}

// beginnings returns the ways in which a term may begin, if it is to match a word of a search.
func (r reader) beginnings(w word) []string {
	if w.abbreviated {
		return []string{w.text + " "}
	}
	starts := []string{w.text}
	for _, form := range r.forms(w.text) {
		if !strings.HasPrefix(form, w.text) {
			starts = append(starts, form+" ")
		}
	}
	return starts
}

// forms returns all the forms of a word, itself among them.
func (r reader) forms(word string) []string {
	english, err := dictionary.Bundled()
	if err != nil {
		r.Check(err)
		return nil
	}
	return english.Forms(word)
}

// predicateCondition returns the condition that a document asserts an event with a lemma, in any of its forms.
func (r reader) predicateCondition(lemma string) condition {
	c := documentIndex.wholeWords(wordField, lemma, asPredicate)
	if ws := words(lemma); len(ws) == 1 {
		for _, form := range r.forms(ws[0].text) {
			if form != ws[0].text {
				c = append(c, documentIndex.wholeWords(wordField, form, asPredicate)...)
			}
		}
	}
	return c
}

// narrow returns the numbers of a set that fill also gives.
func (s set) narrow(fill func(keep func(number))) set {
	kept := set{}
	if s != nil && len(s) == 0 {
		return kept
	}
	fill(func(n number) {
		if s.has(n) {
			kept[n] = true
		}
	})
	return kept
}

// chosenStories returns the stories that a query names, by their own id or by that of their situation.
func (r reader) chosenStories(q *Query) (chosen set) {
	if q.Story != "" {
		chosen = set{r.findStory(q.Story).number: true}
	}
	if q.Situation != "" {
		chosen = chosen.narrow(func(keep func(number)) {
			for _, s := range r.findSituation(q.Situation) {
				keep(s.number)
			}
		})
	}
	return chosen
}

// matchStories returns the stories that fit a query, but for its Least.
func (r reader) matchStories(q *Query) set {
	stories := r.chosenStories(q)
	facts := q.facts(documentIndex)
	wholes := r.wordConditions(q, wordField, scenarioField)
	if q.Entity != "" {
		wholes = append(wholes, documentIndex.wholeWords(wordField, q.Entity, asName))
	}
	if q.Predicate != "" {
		wholes = append(wholes, r.predicateCondition(q.Predicate))
	}
	if q.Scenario != "" {
		wholes = append(wholes, documentIndex.wholeWords(scenarioField, q.Scenario, 0))
	}
	if len(facts)+len(wholes) == 0 {
		return stories
	}
	survivor := r.survivors()
	if last := len(facts) - 1; last >= 0 {
		documents := r.meetingAll(facts[:last], q.period())
		stories = stories.narrow(func(keep func(number)) {
			r.scan(facts[last], q.period(), func(p posting) {
				if documents.has(p.of) {
					keep(survivor(p.story))
				}
			})
		})
	}
	for _, c := range wholes {
		stories = stories.narrow(func(keep func(number)) {
			r.scan(c, always, func(p posting) { keep(survivor(p.story)) })
		})
	}
	return stories
}

// meetingAll returns the documents or the incidents that meet each of some conditions within a period.
func (r reader) meetingAll(conditions []condition, within period) (found set) {
	for _, c := range conditions {
		found = found.narrow(func(keep func(number)) {
			r.scan(c, within, func(p posting) { keep(p.of) })
		})
	}
	return found
}

// matchIncidents returns the incidents that fit a query, but for its Least.
func (r reader) matchIncidents(q *Query) set {
	incidents := r.meetingAll(q.facts(incidentIndex), q.period())
	if stories := r.chosenStories(q); stories != nil {
		incidents = incidents.narrow(func(keep func(number)) {
			for story := range stories {
				r.eachMember(story, func(_ seat, m *member) bool {
					for _, n := range m.Incidents {
						keep(n)
					}
					return true
				})
			}
		})
	}
	for _, c := range r.wordConditions(q, wordField) {
		incidents = incidents.narrow(func(keep func(number)) {
			r.scan(c, always, func(p posting) { p.eachIncident(keep) })
		})
	}
	return incidents
}
