package abstract

import (
	"cmp"
	"slices"
	"strings"

	"ensue/internal/entity/actors"
)

// fullest returns the name at the end of the chain of fuller names. Each is longer than the last, so the chain ends.
func (n *actorName) fullest() *actorName {
	for n.fuller != nil {
		n = n.fuller
	}
	return n
}

// shorten makes the name stand for a fuller name, whatever a table says of it.
func (n *actorName) shorten(long *actorName) {
	n.fuller = long
	n.actor = actors.Actor{}
	n.place = nil
	n.demonym = false
}

// linkAcronyms points each acronym to the name that the document spells it out as.
func (c *cast) linkAcronyms() {
	defined := map[string]*actorName{}
	byInitials := map[string]*actorName{}
	for i, n := range c.names {
		if i > 0 && defines(c.names[i-1], n) {
			defined[actors.Key(n.written)] = c.names[i-1]
		}
		if i > 0 && defines(n, c.names[i-1]) {
			defined[actors.Key(c.names[i-1].written)] = n
		}
		if words := strings.Fields(n.written); len(words) > 1 && n.Type != "PER" && n.place == nil {
			initials := actors.Initials(words)
			byInitials[initials] = cmp.Or(byInitials[initials], n)
		}
	}
	for _, n := range c.names {
		if !isAcronym(n.written) {
			continue
		}
		key := actors.Key(n.written)
		long := defined[key]
		if long == nil && n.actor.ID == "" && n.place == nil {
			long = byInitials[key]
		}
		if long != nil && len(n.key) < len(long.key) && !long.isPlace() {
			n.shorten(long)
		}
	}
}

// isAcronym reports whether a name is one word with several capitals, such as KDU or DoJ.
func isAcronym(name string) bool {
	return len(name) > 1 && !strings.Contains(name, " ") && actors.Capitalised(name[1:])
}

// defines reports whether two names stand side by side, one of them in brackets, and the short name abbreviates
// the long name.
func defines(long, short *actorName) bool {
	s := long.sentence
	gap := min(long.End, short.End)
	if s != short.sentence || max(long.Start, short.Start) != gap+1 || s.tokens[gap].Text != "(" {
		return false
	}
	words := strings.Fields(long.written)
	if len(words) < 2 || !isAcronym(short.written) {
		return false
	}
	initials := actors.Initials(words)
	if initials == actors.Key(short.written) || initials == actors.Initials(strings.Split(short.written, "")) {
		return true
	}
	// The acronym of a name in another language has other letters. But "Ivo Brandt (CDU)" defines nothing.
	return long.Type == "ORG" && !short.listed
}

// linkShortNames points a surname, or the first word of an organisation's name, to the fullest name that has it.
func (c *cast) linkShortNames() {
	first := map[string]*actorName{}
	for _, n := range slices.Backward(c.names) {
		for _, key := range n.shortForms() {
			first[key] = n
		}
	}
	latest := map[string]*actorName{}
	// ending has the latest organisation whose name ends in each word.
	ending := map[string]*actorName{}
	for _, n := range c.names {
		long := latest[n.key]
		// A name that the table knows means what the table says, until the document brings in a namesake.
		if long == nil && n.actor.ID == "" {
			long = first[n.key]
		}
		if long != nil && n.fuller == nil && len(n.key) < len(long.key) && n.mayShorten(long) {
			n.shorten(long)
		}
		if long := ending[n.key]; long != nil && n.fuller == nil && len(n.key) < len(long.key) && n.mayEnd() {
			n.shorten(long)
		}
		if n.Type == "ORG" && !n.isPlace() && strings.Contains(n.written, " ") {
			ending[actors.Key(n.sentence.lower(n.End-1))] = n
		}
		for _, key := range n.shortForms() {
			latest[key] = n
		}
	}
}

// shortForms returns the keys of what a text may call the name's bearer for short.
func (n *actorName) shortForms() []string {
	if n.isPlace() {
		return nil
	}
	words := actors.Trim(n.written, n.Type)
	var forms []string
	switch {
	case len(words) < 2:
	case n.isPerson():
		if actors.Generation(words[len(words)-1]) {
			forms = append(forms, actors.Key(strings.Join(words[1:], " ")))
			words = words[:len(words)-1]
		}
		// Many names have the family name first, or two family names, or a particle.
		for i, word := range words {
			forms = append(forms, actors.Key(word))
			if i > 0 && i < len(words)-1 {
				forms = append(forms, actors.Key(strings.Join(words[i:], " ")))
			}
		}
		if len(words) > 2 {
			forms = append(forms, actors.Key(words[0]+" "+words[len(words)-1]))
		}
		if _, surname, ok := strings.Cut(words[len(words)-1], "-"); ok {
			forms = append(forms, actors.Key(surname))
		}
	case n.Type == "ORG":
		for i := 1; i < len(words); i++ {
			forms = append(forms, actors.Key(strings.Join(words[:i], " ")))
		}
	}
	return forms
}

func (n *actorName) isPerson() bool {
	return n.actor.Sort == actors.Person || n.actor.ID == "" && n.Type == "PER"
}

// mayEnd reports whether the name may be the last word of an organisation's name, as in "the Trust". It may also be
// the surname of a person whom the annotator took for an organisation.
func (n *actorName) mayEnd() bool {
	unknown := n.actor.ID == "" && n.place == nil
	return unknown && (n.Type == "PER" || n.sentence.lower(n.Start-1) == "the" && n.sentence.lower(n.End) != "of")
}

// mayShorten reports whether the name may stand for a longer name that has its words.
func (n *actorName) mayShorten(long *actorName) bool {
	s := n.sentence
	if !long.isPerson() {
		return !n.listed && !n.isPlace() && !actors.Common(n.written) && n.Type != "PER" && n.Type != "LOC"
	}
	if n.actor.Sort == actors.Person {
		return s.lemma(n.Start-1) != "president"
	}
	return n.Type == "PER" || n.actor.ID == "" && n.place == nil
}
