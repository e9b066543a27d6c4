package abstract

import (
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// Events returns the events of an annotation. It fails if a span or a tree is malformed.
func Events(a *schemas.Annotation) (*schemas.Events, error) {
	if err := a.Validate(); err != nil {
		return nil, err
	}
	d := newDocument(a)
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
	// previous is the main event of the sentence before.
	previous := -1
	for n, s := range d.sentences {
		written := a.Text[s.tokens[0].Start:s.tokens[len(s.tokens)-1].End]
		gist := s.gist(written)
		gist.Vector = a.Sentences[n].Vector
		// The names and verbs of a credit are about the report, not the story.
		if text.Credit(written) {
			out.Sentences = append(out.Sentences, gist)
			continue
		}
		gist.Names = d.properNames(s)
		out.Sentences = append(out.Sentences, gist)

		ties := s.ties()
		events := eventIndex{}
		for _, parts := range s.compounds(ties) {
			for _, p := range parts {
				events[p.Word] = len(out.Events)
			}
			e := d.event(s, parts)
			e.Sentence = n
			out.Events = append(out.Events, e)
		}
		out.Links = append(out.Links, s.links(ties, events, previous)...)
		previous = s.eventOf(events, s.root())
	}
	return out, nil
}
