package actors

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ensue/internal/entity/gazetteer"
)

// A Declared is an actor that a user adds, or a known actor to which a user adds names.
type Declared struct {
	// Name gives a new actor its id. If the table knows the name, the actor keeps the id that it has.
	Name string `yaml:"name" doc:"The actor's name. A known actor keeps its id, and gains the aliases."`
	// Aliases has the actor's other names.
	Aliases []string `yaml:"aliases,omitempty" doc:"Other names of the actor."`
	// Country is a two-letter code in ISO 3166, or is empty.
	Country string `yaml:"country,omitempty" doc:"The actor's country, as a two-letter code such as UA."`
}

// Add adds an actor, whose names overrule those of the bundled actors. After an error the table is as it was.
// It must not be called while the table is in use.
func (t *Table) Add(d Declared) error {
	words := Trim(d.Name, "ORG")
	if len(keysOf(words)) == 0 {
		return fmt.Errorf("an actor has the name %q; give it a name with a letter or a digit in it", d.Name)
	}
	country, err := t.countryCode(d.Country)
	if err != nil {
		return fmt.Errorf("the actor %q: %w", d.Name, err)
	}
	actor := t.whole(words).Actor
	switch {
	case actor.ID == "":
		actor = named(words, "", Group)
	case actor.ID == actor.Country && country != "" && country != actor.Country:
		return fmt.Errorf("the actor %q stands for the country %s, not %s; leave out its country, or give it a "+
			"fuller name", d.Name, actor.Country, country)
	}
	actor.Country = cmp.Or(country, actor.Country)
	actor.Mined = actor.Country == ""

	var rows []row
	for _, name := range append([]string{d.Name, strings.Join(words, " ")}, d.Aliases...) {
		r := newRow(strings.TrimSpace(name), &actor, false)
		r.added = true
		if r.key == "" {
			return fmt.Errorf("the actor %q has the alias %q; remove it, or give it a letter or a digit", d.Name, name)
		}
		if next := t.from(r.key); len(next) > 0 && r.clashes(next[0]) {
			return fmt.Errorf("%q is a name of both %q and %q; remove it from one of them",
				name, next[0].actor.Name, d.Name)
		}
		rows = append(rows, r)
	}
	t.setCountry(actor)
	for _, r := range rows {
		t.rows = slices.Insert(t.rows, len(t.rows)-len(t.from(r.key)), r)
	}
	return nil
}

// clashes reports whether a user has given the row's name to another actor.
func (r row) clashes(other row) bool {
	return other.added && other.key == r.key && other.actor.ID != r.actor.ID
}

// setCountry gives an actor's country to all the names that the actor has already.
func (t *Table) setCountry(actor Actor) {
	for i, r := range t.rows {
		if r.actor.ID == actor.ID && r.actor.Country != actor.Country {
			t.rows[i].actor = &actor
		}
	}
}

// countryCode returns the code that a user wrote, in capitals.
func (t *Table) countryCode(written string) (string, error) {
	code := strings.ToUpper(strings.TrimSpace(written))
	if code == "" || t.places.Level(code) == gazetteer.Country {
		return code, nil
	}
	if a := t.Lookup(written); a.IsCountry() {
		return "", fmt.Errorf("a country is a two-letter code; write %s for %q", a.Country, written)
	}
	return "", fmt.Errorf("there is no country %q; give a two-letter code of ISO 3166, such as FR, or none", written)
}
