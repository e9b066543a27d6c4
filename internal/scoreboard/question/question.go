// Package question reads a question about the news to come, as a user types it: in any case, with slips, and with
// or without grammar. It finds the kind of incident, who does it to whom, where, and how soon.
//
// No word is dropped in silence. Each is either part of the reading, or a word of grammar, or is given back to the
// caller as ignored or unknown. A question that no forecast can answer gets a refusal that says why.
package question

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"ensue/internal/entity/actors"
	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/kinds"
	"ensue/internal/model/dictionary"
	"ensue/schemas"
)

// A Name is an actor or a place that a question names. A country is both.
type Name struct {
	// Typed is the name as the user wrote it.
	Typed string
	// Actor has no ID if the name is only a place.
	Actor actors.Actor
	// Place is nil if the name is only an actor.
	Place *schemas.Place
	// Namesakes has the other places that bear the name.
	Namesakes []schemas.Place
	// bearers has all the actors that bear the name.
	bearers []actors.Actor
}

// IsPerson reports whether the name is that of a human being.
func (n *Name) IsPerson() bool { return n.Actor.Sort == actors.Person }

// A Question is what has been read in a user's words. Any field may be empty.
type Question struct {
	// Kinds has the kind that is asked about. It has several if the words fit them equally.
	Kinds []string
	// Covered has the other kinds that the one kind stands for too, as "attack" does for an airstrike.
	Covered []string
	// Related has the other kinds that the words name or may mean.
	Related                []string
	Subject, Object, Place *Name
	// Story has the words by which the question names a story.
	Story string
	// Days is the horizon, which may be of any length. It is zero if the question gives none.
	Days int
	// Negated says that the question asks whether no such incident will come.
	Negated bool
	// Personal says that the question is about someone in particular, by name or by office.
	Personal bool
	// Grim says that the question speaks of dying, of injury or of extradition, whatever its kind.
	Grim bool
	// Unknown has what looks like a name, and is none that is known. Ignored has the other words that were not read.
	Unknown, Ignored []string
	// Caveats has a sentence for each liberty that the reading has taken.
	Caveats []string
	// Refusal says why no forecast answers the question.
	Refusal string
}

func (q *Question) caveatf(format string, args ...any) {
	if caveat := fmt.Sprintf(format, args...); !slices.Contains(q.Caveats, caveat) {
		q.Caveats = append(q.Caveats, caveat)
	}
}

// A Context is what a question is read against.
type Context struct {
	// Today is the last day that has been read, from which the horizon is counted.
	Today time.Time
	// InNews returns the actor that the user's own news calls by a name, or one with no ID. It may be nil.
	InNews func(name string) actors.Actor
}

// A Reader reads questions. It is safe for concurrent use.
type Reader struct {
	places  *gazetteer.Gazetteer
	actors  *actors.Table
	english *dictionary.Dictionary
	cues    []cue
	// spellings has the names that a slip may be meant for. Most questions never need them.
	spellings func() []spelling
}

// NewReader returns a reader that knows some kinds, places and actors.
func NewReader(all []kinds.Kind, places *gazetteer.Gazetteer, table *actors.Table) (*Reader, error) {
	english, err := dictionary.Bundled()
	if err != nil {
		return nil, err
	}
	r := &Reader{places: places, actors: table, english: english, cues: cuesOf(all)}
	r.spellings = sync.OnceValue(r.listSpellings)
	return r, nil
}

// A reading is a question that is being read.
type reading struct {
	*Reader
	Context
	Question
}

// Read reads a question.
func (r *Reader) Read(text string, c Context) Question {
	d := &reading{Reader: r, Context: c}
	words := d.mendGrammar(r.split(text))
	words = d.takeHorizon(words)
	words = d.takeStory(words)
	main, aside := cutAside(words)
	parts := d.group(main)
	head := d.chooseKind(parts)
	d.readForm(parts, head)
	d.cast(parts, head)
	d.settleKind(parts, head)
	d.readAside(aside)
	d.collectRest(parts)
	return d.Question
}

// Name returns the one actor or place that all of a text names, or nil. The caveats tell of any slip that was mended.
func (r *Reader) Name(text string, c Context) (name *Name, caveats []string) {
	d := &reading{Reader: r, Context: c}
	if place := r.places.Place(text); place != nil {
		return d.placeName(text, []schemas.Place{*place}), nil
	}
	words := slices.DeleteFunc(r.split(text), func(w word) bool { return w.key == "the" })
	for i := range words {
		words[i].marked = true
	}
	if name := d.exactName(words, true); name != nil {
		d.chooseBearer(name, nil)
		return name, nil
	}
	parts := slices.DeleteFunc(d.group(words), func(p *part) bool { return p.key() == "," })
	if len(parts) != 1 {
		return nil, nil
	}
	return parts[0].name, d.Caveats
}

// readAside tells the user that a condition is left out. The condition still gives the place if nothing else does,
// as in "aftershocks after the earthquake in Japan".
func (d *reading) readAside(aside []word) {
	if len(aside) == 0 {
		return
	}
	d.caveatf("The odds are not conditional on %q.", typed(aside))
	if d.Subject != nil || d.Object != nil || d.Place != nil {
		return
	}
	for _, p := range d.group(aside) {
		if p.name != nil && p.name.Place != nil {
			d.Place = p.name
			return
		}
	}
}

// collectRest gives back the parts that the reading has not used.
func (d *reading) collectRest(parts []*part) {
	joins := false
	for _, p := range parts {
		switch {
		case p.unknown:
			d.Unknown = append(d.Unknown, typed(p.words))
		case p.used || p.isGrammar() || p.name == nil && p.isAny(idle):
		case joins:
			d.Ignored[len(d.Ignored)-1] += " " + typed(p.words)
			continue
		default:
			d.Ignored = append(d.Ignored, typed(p.words))
			joins = true
			continue
		}
		joins = false
	}
}

// takeStory takes out the words that name a story, as in "in the ferry story" and "in the story about the ferry".
func (d *reading) takeStory(words []word) []word {
	at := slices.IndexFunc(words, func(w word) bool { return storyWords[w.key] })
	if at < 0 {
		return words
	}
	from, to := at, at+1
	if to < len(words) && slices.Contains([]string{"about", "of", "on"}, words[to].key) {
		for to < len(words) && words[to].key != "," && !auxiliaries[words[to].key] {
			to++
		}
	} else {
		for from > 0 && !grammar[words[from-1].key] {
			from--
		}
	}
	var named []string
	for _, w := range words[from:to] {
		if !grammar[w.key] && !storyWords[w.key] {
			named = append(named, w.typed)
		}
	}
	d.Story = strings.Join(named, " ")
	for _, p := range d.group(words[from:to]) {
		d.Personal = d.Personal || p.name != nil && p.name.IsPerson()
	}
	return slices.Delete(words, from, to)
}

// cutAside parts a question from the condition that it may have, as in "if the talks fail".
func cutAside(words []word) (main, aside []word) {
	for from, w := range words {
		// "Tell me if" opens the question itself.
		if !conditions[w.key] || from > 0 && asking[words[from-1].key] {
			continue
		}
		to := from + 1
		for to < len(words) && words[to].key != "," && (from > 0 || !auxiliaries[words[to].key]) {
			to++
		}
		if from > 0 || to < len(words) {
			return slices.Concat(words[:from], words[to:]), words[from:to]
		}
	}
	return words, nil
}
