// Package search turns the filters that a user has typed into a query of the board, for the commands and the API
// alike. It knows the bundled kinds, actors and places, and those of the user's glossary.
//
// A value that cannot be meant is refused with its cure. A value that may be meant, but that the board does not
// have, only finds nothing.
package search

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"ensue/abstract"
	"ensue/internal/story/board"
)

// Filters has what a user asks for, as it was typed. Any field may be empty.
type Filters struct {
	// Kind and Country may each be a list with commas.
	Kind, Country string
	Actor, Place  string
	// Since and Until are each a day, a month, a year, or a span such as 7d before the stream's clock.
	Since, Until string
	Words        string
	// Story and Situation are ids.
	Story, Situation string
	// Sort is date or importance.
	Sort string
}

// A Refusal is an error in what the user has typed. It names the cure.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refusef(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// A Reader reads filters. It is safe for concurrent use.
type Reader struct {
	// names is called only when a filter needs it, since the gazetteer is slow to load beside a query.
	names func() (*abstract.Names, error)
}

// NewReader returns a reader that knows the names of a glossary, which may be "".
func NewReader(glossary string) *Reader {
	return &Reader{names: sync.OnceValues(func() (*abstract.Names, error) { return abstract.OpenNames(glossary) })}
}

// Query returns the query of a board that some filters stand for. The notes tell the user of any choice that was
// made among namesakes, and of an id that leads nowhere.
func (r *Reader) Query(b *board.Board, f Filters) (q board.Query, notes []string, err error) {
	d := &draft{Reader: r, board: b}
	d.query = board.Query{Words: f.Words, Story: f.Story, Situation: f.Situation}
	steps := []struct {
		typed string
		read  func(string) error
	}{
		{f.Sort, d.readOrder},
		{f.Since, d.readSince},
		{f.Until, d.readUntil},
		{f.Kind, eachOfList(d.readKind)},
		// The countries help to choose the place, so they come before it.
		{f.Country, eachOfList(d.readCountry)},
		{f.Place, d.readPlace},
		{f.Actor, d.readActor},
		{f.Words, d.readWords},
		{f.Story, d.checkStory},
		{f.Situation, d.checkSituation},
	}
	for _, step := range steps {
		typed := strings.TrimSpace(step.typed)
		if typed == "" {
			continue
		}
		if err := step.read(typed); err != nil {
			return board.Query{}, nil, err
		}
	}
	return d.query, d.notes, nil
}

// A draft is a query that is being read.
type draft struct {
	*Reader
	board *board.Board
	query board.Query
	notes []string
}

func (d *draft) notef(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

// eachOfList returns a function that gives read each item of a list with commas.
func eachOfList(read func(string) error) func(string) error {
	return func(list string) error {
		for item := range strings.SplitSeq(strings.Trim(list, ", "), ",") {
			if err := read(strings.TrimSpace(item)); err != nil {
				return err
			}
		}
		return nil
	}
}

func (d *draft) readOrder(typed string) error {
	order, known := map[string]board.Order{"date": board.ByDate, "importance": board.ByImportance}[typed]
	if !known {
		return refusef("cannot sort by %.40q; choose date or importance", typed)
	}
	d.query.Order = order
	return nil
}

func (d *draft) readActor(typed string) error {
	actor, err := d.Actor(typed)
	d.query.Actors = []board.Actor{actor}
	return err
}

// Actor returns what a query must ask in order to find an actor by a name or an id.
func (r *Reader) Actor(typed string) (board.Actor, error) {
	names, err := r.names()
	if err != nil {
		return board.Actor{}, err
	}
	known := names.Actors.Lookup(typed)
	if known.ID == "" {
		return board.Actor{IDs: []string{typed}, Name: typed}, nil
	}
	actor := board.Actor{IDs: []string{known.ID, typed}}
	// A country goes by its id alone, since "South Sudan" has the words of "Sudan". Any other actor goes by its
	// usual name too, so that all its names find the same.
	if known.ID != known.Country {
		actor.Name = cmp.Or(known.Name, typed)
	}
	return actor, nil
}

// readWords lets each abbreviation of a known actor find that actor's full name too.
func (d *draft) readWords(typed string) error {
	for _, short := range board.Abbreviations(typed) {
		names, err := d.names()
		if err != nil {
			return err
		}
		known := names.Actors.Lookup(short)
		if known.IsCountry() {
			known.Name = cmp.Or(names.Places.Place(known.Country), &nowhere).Name
		}
		if strings.Contains(known.Name, " ") {
			if d.query.LongForms == nil {
				d.query.LongForms = map[string]string{}
			}
			d.query.LongForms[short] = known.Name
		}
	}
	return nil
}

func (d *draft) checkStory(string) error {
	s, err := d.board.Story(d.query.Story)
	if s == nil {
		d.notef("There is no story %.80q.", d.query.Story)
	}
	return err
}

func (d *draft) checkSituation(string) error {
	found, err := d.board.HasSituation(d.query.Situation)
	if !found {
		d.notef("There is no situation %.80q.", d.query.Situation)
	}
	return err
}
