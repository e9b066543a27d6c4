package question

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"ensue/internal/entity/actors"
	"ensue/internal/entity/gazetteer"
)

// slips counts the wrong, missing and spare letters of a typed word. Two letters that have changed places are one
// slip. Words of very different lengths are not compared, and get a high count.
func slips(typed, meant string) int {
	const many, mostApart = 99, 3
	if len(typed) > len(meant)+mostApart || len(meant) > len(typed)+mostApart {
		return many
	}
	for i := 0; len(typed) == len(meant) && i+1 < len(typed); i++ {
		if typed[i] != meant[i] {
			if typed[i] == meant[i+1] && typed[i+1] == meant[i] && typed[i+2:] == meant[i+2:] {
				return 1
			}
			break
		}
	}
	return levenshtein.ComputeDistance(typed, meant)
}

// forgivable returns how many slips a word may have, and still be taken for what it is nearest to.
func forgivable(typed string) int {
	const shortest, long = 4, 9
	switch {
	case len(typed) < shortest:
		return 0
	case len(typed) < long:
		return 1
	}
	return 2
}

// A spelling is a name that a slip may be meant for.
type spelling struct {
	key, name string
	country   bool
}

// listSpellings returns the names of countries, then of actors, and then of other famous places.
func (r *Reader) listSpellings() []spelling {
	var countries, known, places []spelling
	for _, p := range r.places.Famous() {
		s := spelling{key: actors.Key(p.Name), name: p.Name, country: r.places.Level(p.ID) == gazetteer.Country}
		if s.country {
			countries = append(countries, s)
		} else {
			places = append(places, s)
		}
	}
	for key, actor := range r.actors.Keys() {
		known = append(known, spelling{key: key, name: actor.Name})
	}
	return slices.Concat(countries, known, places)
}

// nearest returns the names that are within so many slips of a text, the nearest first.
func (r *Reader) nearest(typed string, most int) (near []spelling) {
	key := actors.Key(typed)
	for _, s := range r.spellings() {
		if len(s.key) <= len(key)+most && len(key) <= len(s.key)+most && slips(key, s.key) <= most {
			near = append(near, s)
		}
	}
	slices.SortStableFunc(near, func(a, b spelling) int { return cmp.Compare(slips(key, a.key), slips(key, b.key)) })
	return near
}

// meant returns the name that a text misspells, and whether it is clear that it does.
func (r *Reader) meant(typed string) (s spelling, sure bool) {
	key := actors.Key(typed)
	near := r.nearest(typed, forgivable(key))
	// People seldom get the first letter wrong, and one letter is all that parts Gambia from Zambia.
	near = slices.DeleteFunc(near, func(s spelling) bool { return s.key == "" || s.key[0] != key[0] })
	if len(near) == 0 {
		return r.meantPeople(key)
	}
	first := near[0]
	rivalled := slices.ContainsFunc(near, func(s spelling) bool {
		return s.name != first.name && s.country == first.country && slips(key, s.key) == slips(key, first.key)
	})
	return first, !rivalled && first.key != key
}

// meantPeople returns the country whose people a text misspells, as "isaeli" does.
func (r *Reader) meantPeople(key string) (s spelling, sure bool) {
	for _, ending := range []string{"ian", "an", "n", "i"} {
		stem, ends := strings.CutSuffix(key, ending)
		if !ends || forgivable(stem) == 0 {
			continue
		}
		if near := r.nearest(stem, 1); len(near) > 0 && near[0].country && near[0].key[0] == key[0] {
			return near[0], true
		}
	}
	return s, false
}

// NearestNames returns a few known names that are most like a text.
func (r *Reader) NearestNames(typed string) (names []string) {
	const most, lettersPerSlip = 3, 3
	for _, s := range r.nearest(typed, min(max(1, (len(typed)+1)/lettersPerSlip), most)) {
		if len(names) < most && !slices.Contains(names, s.name) {
			names = append(names, s.name)
		}
	}
	return names
}

// NearestKinds returns a few kinds that have a word like one of a text's.
func (r *Reader) NearestKinds(text string) (near []string) {
	const most, stem = 3, 5
	for _, w := range r.split(text) {
		for _, c := range r.cues {
			cue := c.words[0]
			alike := len(w.key) >= stem && (strings.HasPrefix(cue, w.key[:stem]) || slips(w.key, cue) <= len(cue)/4)
			if alike && len(c.words) == 1 && len(near) < most && !slices.Contains(near, c.kind) {
				near = append(near, c.kind)
			}
		}
	}
	return near
}

// mendGrammar mends the slips in the words that are not names: cues, times and the words of grammar.
func (d *reading) mendGrammar(words []word) []word {
	for i, w := range words {
		known := d.isPlain(words[i:i+1]) || timeWords[w.key] || d.cueAt(words, i) != nil
		if known || w.marked || d.exactName(words[i:i+1], false) != nil {
			continue
		}
		meant := d.commonWord(w.key)
		if meant == "" || d.InNews != nil && d.InNews(w.typed).ID != "" {
			continue
		}
		// The start of "sri lanka" or of "el salvador" is no slip.
		if i+1 < len(words) && d.places.Has(typed(words[i:i+2])) || i > 0 && d.places.Has(typed(words[i-1:i+1])) {
			continue
		}
		if name, sure := d.meant(w.typed); sure && name.country {
			continue
		}
		words[i] = d.word(meant)
		if !grammar[meant] {
			d.caveatf("%q is read as %q.", w.typed, meant)
		}
	}
	return words
}

// commonWord returns the cue, the word of time or the word of grammar that a word misspells, or "".
func (d *reading) commonWord(key string) (meant string) {
	candidates := []string{"will", "the", "there", "week", "next", "likely", "chance", "chances", "happen"}
	for _, c := range d.cues {
		for _, w := range c.words {
			candidates = append(candidates, w, w+"s")
		}
	}
	candidates = slices.Concat(candidates, slices.Sorted(maps.Keys(timeWords)), slices.Sorted(maps.Keys(grammar)))
	fewest := max(1, forgivable(key)) + 1
	for _, candidate := range candidates {
		if n := slips(key, candidate); n < fewest && candidate[0] == key[0] && len(key) > 2 {
			meant = candidate
			fewest = n
		}
	}
	return meant
}
