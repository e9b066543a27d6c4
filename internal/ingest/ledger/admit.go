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

// A Pass says how a document has come.
type Pass struct {
	// Input names one pass over one input, or is Posted.
	Input string
	// Text says that the document is bound for a documents topic, and is not another system's annotation or events.
	Text bool
	// Awaited says that the caller waits for the prediction. The document is then also sent
	// again after a change of the pipeline, or when an earlier run sent it in vain.
	Awaited bool
}

// A record is all that the ledger has on one id.
type record struct {
	predicted schemas.Prediction
	last      sending
	history   history
	// These say which of the three the ledger has. Last may be another route's version, and not one sent from here.
	wasPredicted, wasSent, wasSeen bool
}

// recall reads the record of an id, and makes its last sending the latest version by any route.
func (l *Ledger) recall(r *store.Reader, d *schemas.Document, pass Pass) *record {
	c := new(record)
	c.wasPredicted = r.GetRecord(l.key(predictionPrefix+d.ID), &c.predicted)
	c.wasSent = r.GetRecord(l.key(sendingPrefix+d.ID), &c.last)
	c.wasSeen = r.GetRecord(l.key(historyPrefix+d.ID), &c.history)
	adopt := func(h schemas.Header, logged bool) {
		if !h.HasOwnRevision() && c.last.Revision > h.Revision {
			h.Revision, h.Counted = c.last.Revision, true
		}
		c.last = sending{Header: h, Story: d.Story, Logged: logged}
		c.wasSent = true
	}
	if p := &c.predicted; c.wasPredicted && (!c.wasSent || c.last.isBehind(&p.Header)) {
		adopt(p.Header, true)
	}
	if h := &c.history; c.wasSeen && (!c.wasSent || h.overtakes(&c.last)) {
		// The version may be in the other lane, so this lane is not known to have it.
		adopt(h.Header, false)
	}
	pruned := pass.Text && !l.stillHolds(&c.history) && (c.last.Run != l.run || c.last.Logged && c.history.InOwnLane)
	if pruned {
		c.wasPredicted = false
		c.last.Run, c.last.Logged = "", false
	}
	return c
}

// isBehind reports whether a prediction is of a later version than the sending, which another process must have sent.
func (s *sending) isBehind(predicted *schemas.Header) bool {
	if predicted.Origin == "" {
		return s.Origin == "" && predicted.Revision > s.Revision
	}
	return predicted.Arrived > s.Arrived && predicted.Supersedes(&s.Header)
}

// processed reports whether the stored prediction is that of a document as it stands.
func (c *record) processed(d *schemas.Document) bool {
	p := &c.predicted
	return c.wasPredicted && c.last.matches(d, &c.last.Header) && c.last.matches(d, &p.Header) &&
		p.Revision == d.Revision && p.Pipeline == d.Pipeline
}

// Admit decides whether a document must be sent. It marks a duplicate and, unless the source
// gave a revision, numbers the document after the last version of its id that differs.
func (l *Ledger) Admit(d *schemas.Document, pass Pass) (v Verdict, err error) {
	err = l.update(func(b *store.Batch) {
		c := l.recall(&b.Reader, d, pass)
		last := &c.last
		replaced := last.reread(d, pass.Input)
		// A replay is old news. It must not bring back a text that has been corrected or retracted since.
		outdated := d.Replay != nil && d.Revision == 0 && c.wasSeen && last.Run != l.run && c.history.hasReplaced(d)
		if d.Revision == 0 && c.wasSent {
			d.Revision = last.Revision
			if !last.matches(d, &last.Header) {
				d.Revision++
			}
			d.Counted = d.Revision != 0
		}
		d.DuplicateOf = last.DuplicateOf

		switch {
		case replaced, outdated:
		case c.processed(d):
			v.Known = &c.predicted
		case l.onItsWay(d, last, pass):
		case d.Revision < last.Revision && last.HasOwnRevision():
			v.Send = pass.Awaited || d.Replay != nil
		default:
			if !last.SameContent(&d.Header) || last.Pipeline == "" || last.Run == "" {
				l.markDuplicate(b, d, last.Read > 1)
			}
			v.Send = true
			last.Header, last.Story = d.Header, d.Story
			last.Run, last.Logged = l.run, false
		}
		b.PutRecord(l.key(sendingPrefix+d.ID), last)
	})
	return v, err
}

// onItsWay reports whether the last sending of a document will do for it.
func (l *Ledger) onItsWay(d *schemas.Document, last *sending, pass Pass) bool {
	if !last.matches(d, &last.Header) || last.Revision != d.Revision {
		return false
	}
	if last.Run == l.run {
		// A request may be the retry of a request whose write failed.
		return last.Logged || pass.Input != Posted
	}
	return last.Logged && !pass.Awaited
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
