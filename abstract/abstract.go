package abstract

import (
	"sync"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

var bundledReader = sync.OnceValues(func() (*Reader, error) { return Open(Options{}) })

// Events returns the events of an annotation, as a Reader with the bundled tables finds them.
func Events(a *schemas.Annotation) (*schemas.Events, error) {
	r, err := bundledReader()
	if err != nil {
		return nil, err
	}
	return r.Events(a)
}

// Events returns the events of an annotation. It fails if a span or a tree is malformed.
func (r *Reader) Events(a *schemas.Annotation) (*schemas.Events, error) {
	if err := a.Validate(); err != nil {
		return nil, err
	}
	d := newDocument(a, r.english)
	r.code(d)
	out := &schemas.Events{
		Header:    a.Header,
		Title:     a.Title,
		URL:       a.URL,
		Published: a.Published,
		Story:     a.Story,
		Events:    []schemas.Event{},
		Links:     []schemas.Link{},
		Sentences: []schemas.Gist{},
	}
	geo := d.locate(r.places)
	out.Places = geo.mentions
	times := d.readTimes(a.Published)
	out.Times = d.timeMentions(times)

	var happenings []happening
	// previous is the main event of the sentence before.
	previous := -1
	for n, s := range d.sentences {
		written := d.plain(s.bytes(parse.Span{End: len(s.tokens)}))
		gist := s.gist(written)
		gist.Vector = a.Sentences[n].Vector
		// The names and verbs of a credit or of furniture are about the report, not the story.
		if text.Credit(written) || text.Furniture(written) {
			out.Sentences = append(out.Sentences, gist)
			continue
		}
		gist.Names = d.properNames(s)
		out.Sentences = append(out.Sentences, gist)

		ties := s.ties()
		events := eventIndex{}
		for _, parts := range s.compounds(ties) {
			for _, p := range parts {
				events[p.Word] = len(happenings)
			}
			h := d.event(s, parts)
			h.Sentence = n
			happenings = append(happenings, h)
		}
		out.Links = append(out.Links, s.links(ties, events, previous)...)
		previous = s.eventOf(events, s.root())
	}

	// A toll hands its place, its time and its object to its cause, so the tolls come last.
	d.date(happenings, times)
	d.attribute(happenings)
	r.newCast(d, geo.mentions).identify(happenings)
	setScenes(r.places, geo, happenings)
	countTolls(happenings)

	for _, h := range happenings {
		out.Events = append(out.Events, *h.Event)
	}
	return out, nil
}
