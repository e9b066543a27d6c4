package story

import "ensue/schemas"

// A filing is the permanent record of a document: its winning version, and where that version is filed.
// It outlasts the document's roll and its story, so that no old version and no repeat is threaded anew.
type filing struct {
	Header    schemas.Header `msgpack:"header"`
	Published string         `msgpack:"published,omitempty"`
	// Story, Joined and Time are empty if the document has only ever been retracted or skipped.
	Story  string `msgpack:"story,omitempty"`
	Joined int64  `msgpack:"joined,omitempty"`
	Time   string `msgpack:"time,omitempty"`
	// Situation and Merged are as the output had them.
	Situation string   `msgpack:"situation,omitempty"`
	Merged    []string `msgpack:"merged,omitempty"`
	// Sequence is the number of the output that made the filing.
	Sequence int64 `msgpack:"sequence,omitempty"`
	// Reports has the reports of the output, so that a repeat is given the same.
	Reports []schemas.Report `msgpack:"reports,omitempty"`
	// Early marks content that release 1 threaded, which is not in the index of copies.
	Early bool `msgpack:"early,omitempty"`
}

// filingOf returns the filing of a document that has a thread.
func filingOf(d *schemas.Events) *filing {
	f := &filing{
		Header:    d.Header,
		Published: d.Published,
		Story:     d.Story,
		Situation: d.Situation,
		Merged:    d.Thread.Merged,
		Joined:    d.Thread.Joined,
		Time:      d.Thread.Time,
		Sequence:  d.Thread.Sequence,
		Reports:   d.Thread.Reports,
		Early:     d.Thread.Sequence == 0,
	}
	// These fields say how a version travelled, and not which version it is.
	f.Header.Version = 0
	f.Header.Load = ""
	f.Header.Pipeline = ""
	f.Header.Replay = nil
	return f
}

// filing returns the filing of a document, which is empty if the document is unknown.
func (c *change) filing(id string) *filing {
	f := new(filing)
	if id != "" {
		c.Get([]byte(filingPrefix+id), f)
	}
	return f
}

// repeat gives a document all that was decided when the filing was made.
func (f *filing) repeat(d *schemas.Events) {
	d.DuplicateOf = f.Header.DuplicateOf
	d.Situation = f.Situation
	d.Thread = &schemas.Thread{
		Joined:   f.Joined,
		Time:     f.Time,
		Sequence: f.Sequence,
		Merged:   f.Merged,
		Reports:  f.Reports,
	}
}

func (f *filing) known() bool { return f.Header.ID != "" }

// sameVersion reports whether neither of two headers supersedes the other.
func sameVersion(a, b *schemas.Header) bool { return !a.Supersedes(b) && !b.Supersedes(a) }

// sameNews reports whether a version has the filing's content, as the same annotator read it, and its date and story.
func (f *filing) sameNews(h *schemas.Header, published, storyID string) bool {
	old := &f.Header
	// Two versions with no hash may differ in anything.
	comparable := h.Hash != "" || h.Deleted || sameVersion(old, h)
	sameReading := old.Annotator == h.Annotator && old.Generation == h.Generation && old.Skipped == h.Skipped
	sameContent := f.known() && comparable && old.SameContent(h) && sameReading
	return sameContent && f.Published == published && f.Story == storyID
}

// sameEffect reports whether two filings differ in nothing that a story is made from.
func (f *filing) sameEffect(other *filing) bool {
	samePlace := f.Joined == other.Joined && f.Time == other.Time && f.Header.DuplicateOf == other.Header.DuplicateOf
	return samePlace && f.Header.ID == other.Header.ID && f.sameNews(&other.Header, other.Published, other.Story)
}

// equal reports whether two filings are one version of a document, filed alike.
func (f *filing) equal(other *filing) bool {
	return f.sameEffect(other) && sameVersion(&f.Header, &other.Header)
}

// covers reports whether a store with the filing has nothing to learn from another filing of the document.
func (f *filing) covers(other *filing) bool {
	if !f.known() || other.Header.Supersedes(&f.Header) {
		return false
	}
	return f.Header.Supersedes(&other.Header) || f.equal(other) || f.Sequence > other.Sequence
}
