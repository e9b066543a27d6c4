package title

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"ensue/internal/entity/actors"
	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/text"
	"ensue/internal/model/atlas"
	"ensue/internal/model/whoswho"
	"ensue/schemas"
)

// A Name is a proper name in a summary.
type Name struct {
	// Key is the same for one thing in every document.
	Key  string `json:"key"`
	Text string `json:"text"`
	Sort Sort   `json:"sort"`
	// Country is the code of the country that a place is in, or that a body belongs to.
	Country string `json:"country,omitempty"`
	// Adjective is the word that the document has for what is of a country or a group, such as "Peruvian".
	Adjective string `json:"adjective,omitempty"`
	// Implied says that the document does not name the place, but only somewhere or someone in it.
	Implied bool `json:"implied,omitempty"`
}

// A Sort says what a name is the name of.
type Sort uint8

const (
	person Sort = iota + 1
	// A body is a company, a party, an army or any other organisation.
	body
	// A thing is a product, a disease or anything else that is of no other sort.
	thing
	// An occasion is an event with a name of its own, such as a hurricane or a tournament.
	occasion
	country
	// A locality is any place but a country.
	locality
)

// places is nil if the binary's gazetteer cannot be read, which the stage abstract reports.
var places = sync.OnceValue(func() *gazetteer.Gazetteer {
	g, _ := atlas.Bundled()
	return g
})

// knownActors is nil under the same condition.
var knownActors = sync.OnceValue(func() *actors.Table {
	if places() == nil {
		return nil
	}
	table, _ := whoswho.Bundled(places())
	return table
})

var (
	namedStorm = regexp.MustCompile(`\b(?:Hurricane|Typhoon|Cyclone|Tropical Storm|Tropical Depression|Storm) ` +
		`\p{Lu}\p{Ll}+`)
	occasionWords = text.Set(`Act Awards Bowl Championship Championships Conference Cup Festival Fire Flight Games
		Olympics Operation Open Oscars Paralympics Prix Prize Series Summit`)
	// hyphenated matches the rest of a word that the annotator has ended at a hyphen, as in "COVID-19".
	hyphenated = regexp.MustCompile(`^(?:-[\p{Lu}\d][\pL\d]*)+`)
)

// A roster gathers the names of one document.
type roster struct {
	list []Name
	// keys has the key of each name as it was written.
	keys map[string]string
}

func (l lead) names() *roster {
	r := &roster{keys: map[string]string{}}
	for _, s := range l.sentences {
		for _, storm := range namedStorm.FindAllString(s.Text, mostNames) {
			r.addStorm(storm)
		}
		done := 0
		for _, n := range s.Names {
			at := locate(s, n.Text, n.Start)
			if at < done {
				continue
			}
			written := n.Text + hyphenated.FindString(s.Text[at+len(n.Text):])
			done = at + len(written)
			if p := l.placeAt(n.Span); p != nil {
				r.addMention(p, n.Text)
			} else if n.Type != "LOC" {
				r.keys[n.Text] = r.addName(written, n.Type, l.slotNamed(n.Text))
			}
		}
	}
	return r
}

// placeAt returns the place that all the words of a span stand for, or nil.
func (l lead) placeAt(span schemas.Span) *schemas.PlaceMention {
	for i, p := range l.document.Places {
		if p.Start <= span.Start && span.End <= p.End {
			return &l.document.Places[i]
		}
		if p.Start > span.End {
			break
		}
	}
	return nil
}

// slotNamed returns the first slot of the lead that a name fills, or an empty slot.
func (l lead) slotNamed(name string) schemas.Slot {
	for _, e := range l.events {
		for _, slot := range []schemas.Slot{e.Subject, e.Object, e.Modifier} {
			if slot.Name == name {
				return slot
			}
		}
	}
	return schemas.Slot{}
}

// add puts a name on the roster, and returns its key. It returns "" if the name is not taken.
func (r *roster) add(n Name) string {
	if r.find(n.Key) != nil {
		return n.Key
	}
	if len(r.list) == mostNames || len(n.Text) > longestName || len(n.Text) < 2 || n.Key == "" {
		return ""
	}
	r.list = append(r.list, n)
	return n.Key
}

func (r *roster) find(key string) *Name {
	if i := slices.IndexFunc(r.list, func(n Name) bool { return n.Key == key }); i >= 0 {
		return &r.list[i]
	}
	return nil
}

// addStorm adds a storm. Its key is its own name alone, since a tropical storm may become a hurricane.
func (r *roster) addStorm(name string) {
	own := name[strings.LastIndexByte(name, ' ')+1:]
	if !slices.Contains([]string{"Center", "Centre", "Prediction", "Season", "Warning", "Watch"}, own) {
		r.add(Name{Key: actors.Slug(own), Text: name, Sort: occasion})
	}
}

// addName adds a name that is no place, and returns its key. The slot is one that the name fills, if any does.
func (r *roster) addName(written, nameType string, slot schemas.Slot) string {
	words := actors.Trim(written, nameType)
	n := Name{Text: strings.Join(words, " "), Sort: thing, Country: slot.Country}
	n.Key = actors.Slug(n.Text)
	for _, known := range r.list {
		short := known.Sort == person && strings.HasSuffix(known.Text, " "+n.Text) ||
			(known.Sort == person || known.Sort == body) && strings.HasPrefix(known.Text, n.Text+" ") ||
			known.Sort == occasion && strings.HasSuffix(known.Text, n.Text)
		if short {
			return known.Key
		}
	}
	switch {
	case nameType == "PER":
		n.Sort = person
	case len(words) > 1 && slices.ContainsFunc(words, func(w string) bool { return occasionWords[w] }):
		n.Sort = occasion
	case nameType == "ORG":
		n.Sort = body
	}
	if slot.ID != "" && slot.ID != slot.Country && written == slot.Name {
		n.Key = slot.ID
	}
	if n.Sort == body || n.Sort == thing {
		r.identify(&n)
	}
	if n.Sort == thing && (isEmpty(strings.ToLower(n.Text)) || strings.ContainsAny(n.Text, "$€£")) {
		return ""
	}
	return r.add(n)
}

// identify gives a name the key that all the names of its bearer share, if the bearer is well known.
// To name a part of a state, such as its army, is to name that state too.
func (r *roster) identify(n *Name) {
	if knownActors() == nil {
		return
	}
	switch a := knownActors().Identify(n.Text, actors.Context{}); {
	case a.Sort == actors.Organ && a.ID == a.Country:
		n.Country = a.Country
		r.addState(a.Country)
	case a.Sort == actors.Body || a.Sort == actors.Group || a.Sort == actors.Firm:
		n.Key, n.Sort, n.Country = a.ID, body, a.Country
		if a.Sort == actors.Group && n.Text+"s" == a.Name {
			n.Text, n.Adjective = a.Name, n.Text
		}
		if a.Sort == actors.Group && a.Country != "" {
			r.addPlace(places().Place(a.Country))
		}
	}
}

// addState adds a country that acts in the document.
func (r *roster) addState(code string) {
	if places() == nil {
		return
	}
	r.addPlace(places().Place(code))
	if n := r.find(code); n != nil {
		n.Implied = false
	}
}

// addMention adds a place that the text names in some words.
func (r *roster) addMention(p *schemas.PlaceMention, written string) {
	r.addPlace(&p.Place)
	r.keys[written] = p.ID
	n := r.find(p.ID)
	if n == nil {
		return
	}
	n.Implied = false
	if n.Sort == country && p.Demonym && isAdjective(written) {
		n.Adjective = written
	}
}

// isAdjective reports whether a demonym can describe a noun, as "Polish" can and "Poles" and "Pole" cannot.
func isAdjective(demonym string) bool {
	endings := []string{"an", "ese", "ish", "i", "ch", "ic", "ek", "iss", "ine", "yz", "bek", "akh", "ak", "ik", "ot"}
	noun := strings.HasSuffix(demonym, "hman")
	return !noun && slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(demonym, ending) })
}

// adjectives remembers what adjectiveOf has returned for each country.
var adjectives sync.Map

// adjectiveOf returns the regular adjective of a country if the gazetteer knows that word, and otherwise "".
func adjectiveOf(n Name) string {
	if known, ok := adjectives.Load(n.Key); ok || places() == nil {
		adjective, _ := known.(string)
		return adjective
	}
	adjective := ""
	for cut := 0; cut < min(4, len(n.Text)) && adjective == ""; cut++ {
		for _, ending := range []string{"ian", "n", "an", "ese", "i", "ish"} {
			word := n.Text[:len(n.Text)-cut] + ending
			code, demonym := places().CountryNamed(word)
			if demonym && code == n.Key && adjective == "" {
				adjective = word
			}
		}
	}
	adjectives.Store(n.Key, adjective)
	return adjective
}

// addPlace adds a place and the region and the country that it is in, and returns their keys. The place may be nil.
func (r *roster) addPlace(p *schemas.Place) (keys []string) {
	for p != nil {
		n := Name{Key: p.ID, Text: p.Name, Sort: locality, Country: p.Country, Implied: true}
		if p.ID == p.Country {
			n.Sort = country
			n.Adjective = adjectiveOf(n)
		}
		if r.add(n) != "" {
			keys = append(keys, n.Key)
		}
		p = container(p.ID)
	}
	return keys
}

// container returns the region or the country that a place is in, or nil. Few readers know a district's name.
func container(id string) *schemas.Place {
	g := places()
	if g == nil {
		return nil
	}
	parent := g.Parent(id)
	if parent != nil && g.Level(parent.ID) == gazetteer.District {
		return g.Parent(parent.ID)
	}
	return parent
}

// party returns the key of the name that fills a slot, or else that of the slot's country, or "".
func (r *roster) party(slot schemas.Slot) string {
	if slot.ID != "" && slot.ID == slot.Country {
		r.addState(slot.Country)
		return slot.Country
	}
	if key := r.keys[slot.Name]; key != "" {
		return key
	}
	if slot.ID != "" && r.find(slot.ID) != nil {
		return slot.ID
	}
	if slot.Type == "PER" || slot.Type == "ORG" {
		return r.addName(clip(slot.Name), slot.Type, slot)
	}
	return slot.Country
}

var (
	// shortForms has what a title calls some countries before a noun or in a pair.
	shortForms = map[string]string{"US": "US", "GB": "UK", "AE": "UAE", "CD": "DR Congo"}
	// articleWords are the words that make the name of a place take "the".
	articleWords = text.Set(`Alps Arctic Atlantic Bahamas Balkans Bank Canal Caribbean Channel Coast Comoros East
		Emirates Gambia Gulf Heights Himalayas Islands Kingdom Maldives Mediterranean Mountains Netherlands Ocean
		Pacific Peninsula Philippines Plant Region Republic River Sahel Sea Seychelles States Strait Strip Territory
		Union Valley`)
)

// noun returns the name as it stands after a preposition.
func (n Name) noun() string {
	takesArticle := slices.ContainsFunc(strings.Fields(n.Text), func(w string) bool { return articleWords[w] })
	if takesArticle && n.Sort != person && n.Text != "Ivory Coast" && !strings.HasPrefix(n.Text, "East ") &&
		!strings.HasPrefix(n.Text, "The ") {
		return "the " + n.Text
	}
	return n.Text
}

// short returns the name as it stands in a pair.
func (n Name) short() string {
	if form, ok := shortForms[n.Key]; ok {
		return form
	}
	if n.Sort == body && n.Adjective != "" {
		return n.Adjective
	}
	return strings.TrimPrefix(n.Text, "The ")
}

var siteWords = text.Set("Airport Base Bridge Dam Hospital Mount Plant Prison Station University")

// isSite reports whether things happen at the place, and not in it.
func (n Name) isSite() bool {
	return slices.ContainsFunc(strings.Fields(n.Text), func(w string) bool { return siteWords[w] })
}

// attribute returns the name as it stands before a noun. It is "" for a country whose adjective is not known.
func (n Name) attribute() string {
	if n.Sort != country || shortForms[n.Key] != "" {
		return n.short()
	}
	return n.Adjective
}
