package ledger

import (
	"fmt"

	"ensue/internal/store"
	"ensue/schemas"
)

// Posted is the name of the input for a document that came in a request, which is never read again as a file is.
const Posted = ""

// mostVersions bounds the Versions of a sending.
const mostVersions = 256

// A Version identifies a document as one run sent it. Its prediction has the same Version.
type Version struct {
	id, hash, pipeline string
	revision           int64
}

// VersionOf returns the version in a header.
func VersionOf(h *schemas.Header) Version {
	return Version{id: h.ID, hash: h.Hash, pipeline: h.Pipeline, revision: h.Revision}
}

// A sending is the header of a document as it was last sent.
type sending struct {
	schemas.Header
	Run string `json:"run"`
	// Story is the story that the document named. Naming another is a correction too.
	Story string `json:"story,omitempty"`
	// Logged says that the document is known to be on its topic.
	Logged bool `json:"logged"`
	// Versions lists the versions of the id that one input gave in turn, as a file that is appended to does.
	Versions []string `json:"versions"`
	// Input names the latest pass over that input, and Read counts the versions that this pass has come to.
	Input string `json:"input"`
	Read  int    `json:"read"`
}

// reread moves on through the versions of an id that its input had when it was last read.
// It reports whether the document is one of them that a later version replaced.
func (s *sending) reread(d *schemas.Document, input string) (replaced bool) {
	if input == Posted {
		s.Versions, s.Read = nil, 0
		return false
	}
	if s.Input != input {
		s.Input, s.Read = input, 0
	}
	version := fmt.Sprintf("%.8s%t%d%s", d.Hash, d.Deleted, d.Revision, d.Story)
	known := len(s.Versions)
	if s.Read < known && s.Versions[s.Read] == version {
		s.Read++
		return s.Read < known
	}
	if known == 0 || s.Versions[known-1] != version {
		s.Versions = append(s.Versions[:min(s.Read, mostVersions)], version)
	}
	s.Read = len(s.Versions)
	return false
}

// matches reports whether a document has the content that a header stands for, and names the story that was last sent.
func (s *sending) matches(d *schemas.Document, h *schemas.Header) bool {
	return h.Hash == d.Hash && h.Deleted == d.Deleted && (d.Deleted || s.Story == d.Story)
}

// A Verdict says what to do with a document of the input.
type Verdict struct {
	// Send says that the document must be written to its topic.
	Send bool
	// Known is the document's prediction, if it has already been processed as it stands.
	Known *schemas.Prediction
}

// Admit decides whether a document must be sent. It marks a duplicate and, unless the source gave a
// revision, numbers the document after the last version of its id that differs. Input names one pass
// over one input, or is Posted.
//
// If the caller awaits its prediction, a document is also sent again after a change of
// the pipeline, or when an earlier run sent it in vain.
func (l *Ledger) Admit(d *schemas.Document, input string, awaited bool) (v Verdict, err error) {
	err = l.update(func(b *store.Batch) {
		var predicted schemas.Prediction
		var last sending
		wasPredicted := b.GetRecord(l.key(predictionPrefix+d.ID), &predicted)
		wasSent := b.GetRecord(l.key(sendingPrefix+d.ID), &last)
		if wasPredicted && (!wasSent || predicted.Revision > last.Revision) {
			// Another process has sent a later version than this ledger has.
			last = sending{Header: predicted.Header, Story: d.Story, Logged: true}
		}
		replaced := last.reread(d, input)
		if d.Revision == 0 && (wasSent || wasPredicted) {
			d.Revision = last.Revision
			if !last.matches(d, &last.Header) {
				d.Revision++
			}
		}
		d.DuplicateOf = last.DuplicateOf

		processed := wasPredicted && last.matches(d, &predicted.Header) &&
			predicted.Revision == d.Revision && predicted.Pipeline == d.Pipeline
		switch {
		case replaced:
		case processed:
			v.Known = &predicted
		case l.onItsWay(d, &last, input, awaited):
		case d.Revision < last.Revision:
			v.Send = awaited
		default:
			if last.Hash != d.Hash || last.Deleted != d.Deleted {
				l.markDuplicate(b, d, last.Read > 1)
			}
			v.Send = true
			last.Header, last.Story = d.Header, d.Story
			last.Run, last.Logged = l.run, false
		}
		b.PutRecord(l.key(sendingPrefix+d.ID), &last)
	})
	return v, err
}

// onItsWay reports whether the last sending of a document will do for it.
func (l *Ledger) onItsWay(d *schemas.Document, last *sending, input string, awaited bool) bool {
	if !last.matches(d, &last.Header) || last.Revision != d.Revision {
		return false
	}
	if last.Run == l.run {
		// A request may be the retry of a request whose write failed.
		return last.Logged || input != Posted
	}
	return last.Logged && !awaited
}

// Logged notes that some documents are on their topics.
func (l *Ledger) Logged(docs []*schemas.Document) error {
	return l.update(func(b *store.Batch) {
		for _, d := range docs {
			key := l.key(sendingPrefix + d.ID)
			var last sending
			if b.GetRecord(key, &last) && VersionOf(&last.Header) == VersionOf(&d.Header) {
				last.Logged = true
				b.PutRecord(key, &last)
			}
		}
	})
}
