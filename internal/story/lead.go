package story

import (
	"slices"

	"ensue/schemas"
)

// Gone reports whether a record stands for a document that was retracted or skipped, and so tells nothing.
func Gone(d *schemas.Events) bool { return d.Deleted || d.Skipped != "" }

// Lead returns a valid document as far as so many sentences, with no links and no fingerprint.
func Lead(d *schemas.Events, sentences int) *schemas.Events {
	events, _ := slices.BinarySearchFunc(d.Events, sentences, func(e schemas.Event, n int) int {
		return e.Sentence - n
	})
	lead := *d
	lead.Events = d.Events[:events]
	lead.Sentences = d.Sentences[:min(sentences, len(d.Sentences))]
	lead.Links = nil
	lead.Fingerprint = nil
	if t := d.Thread; t != nil {
		lead.Thread = &schemas.Thread{Joined: t.Joined, Time: t.Time}
	}
	return &lead
}
