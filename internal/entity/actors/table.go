package actors

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/text"
)

// A Sort says what an actor is.
type Sort string

// The sorts of actor. An actor that no table knows may have none.
const (
	// State is a country, under one of its names.
	State Sort = "state"
	// People is a country under the name of its people, such as French.
	People Sort = "people"
	// Seat is a city whose name stands for a government, when it acts.
	Seat Sort = "seat"
	// Organ is a part of a state, such as an army or a court.
	Organ Sort = "organ"
	// Body is an international organisation.
	Body Sort = "body"
	// Group is a party, a movement or an armed group. Its members are taken to be of its country.
	Group Sort = "group"
	// Firm is a company or a like institution. Its staff may be of any country.
	Firm Sort = "firm"
	// Person is one human being.
	Person Sort = "person"
)

// An Actor is a person, a state or an organisation. A field is empty if it is not known.
type Actor struct {
	ID      string `msgpack:"id"`
	Name    string `msgpack:"name"`
	Country string `msgpack:"country,omitempty"`
	Sort    Sort   `msgpack:"sort,omitempty"`
	// Mined says that the country was read off a corpus, so a text that gives another may be about a namesake.
	Mined bool `msgpack:"mined,omitempty"`
}

// IsCountry reports whether the actor was named as a country or as its people, and not as one of its organs.
func (a Actor) IsCountry() bool { return a.Sort == State || a.Sort == People }

// An Entry is an actor with its names.
type Entry struct {
	Actor `msgpack:",inline"`
	// Aliases has the other names that mean this actor wherever they are written.
	Aliases []string `msgpack:"aliases,omitempty"`
	// Shared has the names that other actors may bear too. It may have the actor's Name.
	Shared []string `msgpack:"shared,omitempty"`
}

// A row ties one name to one actor.
type row struct {
	key   string
	actor *Actor
	// capitals says that the name matches only if it is written in capitals, as WHO must be.
	capitals bool
	shared   bool
	// added says that a user gave the name.
	added bool
}

// A Table knows some actors by name. It is safe for concurrent use, but for Add.
type Table struct {
	// rows is in the order of the keys. Among the rows of one key, the earlier is preferred.
	rows []row
	// places knows the names of countries and of their peoples.
	places *gazetteer.Gazetteer
}

// New returns the table of some actors and of the countries in a gazetteer.
// If two actors have one name, the earlier keeps it.
func New(entries []Entry, places *gazetteer.Gazetteer) *Table {
	t := &Table{places: places}
	for i := range entries {
		e := &entries[i]
		if !slices.Contains(e.Shared, e.Name) {
			t.rows = append(t.rows, newRow(e.Name, &e.Actor, false))
		}
		// Nouri al-Maliki is Nouri Maliki too.
		if bare := articles.Replace(e.Name); e.Sort == Person && bare != e.Name {
			t.rows = append(t.rows, newRow(bare, &e.Actor, false))
		}
		for _, name := range e.Aliases {
			t.rows = append(t.rows, newRow(name, &e.Actor, false))
		}
		for _, name := range e.Shared {
			t.rows = append(t.rows, newRow(name, &e.Actor, true))
		}
	}
	slices.SortStableFunc(t.rows, func(a, b row) int { return cmp.Compare(a.key, b.key) })
	return t
}

var articles = strings.NewReplacer(" al-", " ", " el-", " ")

func newRow(name string, actor *Actor, shared bool) row {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "the "), "The ")
	return row{key: Key(name), actor: actor, capitals: acronym(name), shared: shared}
}

// acronym reports whether a name is a short word in capitals, which may be a common word in small letters.
func acronym(name string) bool {
	const mostLetters = 6
	return InCapitals(name) && len(Key(name)) <= mostLetters
}

// from returns the rows from the first whose key is not less than a key.
func (t *Table) from(key string) []row {
	return t.rows[sort.Search(len(t.rows), func(i int) bool { return t.rows[i].key >= key }):]
}

// A Match is what a table knows of a name.
type Match struct {
	// Words is the number of words in the name. It is zero if the table does not know the name.
	Words int
	// Actor is who the name means wherever it is written. It is zero if the name is shared.
	Actor Actor
	// shared has the actors that may bear the name.
	shared []Actor
}

// match returns what the first of some rows say of a name that has a key.
func match(rows []row, key string, words []string) Match {
	var m Match
	for _, r := range rows {
		if r.key != key {
			break
		}
		if r.capitals && !InCapitals(strings.Join(words, "")) {
			continue
		}
		m.Words = len(words)
		if !r.shared {
			m.Actor = *r.actor
			break
		}
		m.shared = append(m.shared, *r.actor)
	}
	return m
}

// whole returns what the table knows of the name that is all of some words.
func (t *Table) whole(words []string) Match {
	key := strings.Join(keysOf(words), "")
	if m := match(t.from(key), key, words); m.Words > 0 {
		return m
	}
	code, demonym := t.places.CountryNamed(strings.Join(words, " "))
	if code == "" {
		return Match{}
	}
	return Match{Words: len(words), Actor: Country(code, demonym)}
}

// tails are the words that may end a name though they are in small letters.
var tails = text.Set("party movement coalition network cartel group s")

// Longest returns the longest name that the table knows at the start of some words or tokens.
// It leaves countries to the gazetteer, which reads them in their context.
func (t *Table) Longest(words []string) Match {
	const mostWords = 16
	var longest Match
	key := ""
	for i, word := range words[:min(len(words), mostWords)] {
		part := Key(word)
		if part == "" {
			if i == 0 || !strings.ContainsAny(word, "-–'’.") {
				break
			}
			continue
		}
		key += part
		rows := t.from(key)
		if len(rows) == 0 || !strings.HasPrefix(rows[0].key, key) {
			break
		}
		// "Lebanese forces" are not the party that is called Lebanese Forces.
		mayEnd := word != strings.ToLower(word) || part[0] <= '9' || i > 0 && (tails[part] || words[i-1] == "-")
		if m := match(rows, key, words[:i+1]); mayEnd && m.Words > 0 {
			longest = m
		}
	}
	return longest
}

// Country returns the actor that the name of a country stands for, or the name of its people.
func Country(code string, demonym bool) Actor {
	if demonym {
		return Actor{ID: code, Country: code, Sort: People}
	}
	return Actor{ID: code, Country: code, Sort: State}
}

// OrganOf returns the actor that any organ of a country is.
func OrganOf(code string) Actor { return Actor{ID: code, Country: code, Sort: Organ} }
