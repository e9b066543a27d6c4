package ledger

import (
	"fmt"
	"slices"

	"ensue/internal/store"
	"ensue/schemas"
)

// A Sighting is a version of a document as a documents topic holds it.
type Sighting struct {
	schemas.Header
	// OwnLane says that the topic is the topic that this ledger's documents are sent to.
	OwnLane   bool
	Partition int
	Offset    int64
}

// A history is what the documents topics hold of one id, by every route.
type history struct {
	// Header is that of the version that wins.
	schemas.Header
	// Replaced has the marks of the last few contents that have been corrected or retracted.
	Replaced []string `json:"replaced,omitempty"`
	// LastSent is the arrival of the last version that a run sent, as against another program.
	LastSent int64 `json:"last_sent,omitempty"`
	// InOwnLane says that the ledger's own topic has had the id, and Partition and Offset say where it last had it.
	InOwnLane bool  `json:"in_own_lane,omitempty"`
	Partition int   `json:"partition,omitempty"`
	Offset    int64 `json:"offset,omitempty"`
}

const mostReplaced = 16

// retractedMark stands for the content of a retraction.
const retractedMark = "retracted"

func contentMark(h *schemas.Header) string {
	if h.Deleted {
		return retractedMark
	}
	return fmt.Sprintf("%.12s", h.Hash)
}

func (h *history) add(s *Sighting, known bool) {
	if s.OwnLane {
		h.InOwnLane, h.Partition, h.Offset = true, s.Partition, s.Offset
	}
	if s.Pipeline != "" {
		h.LastSent = max(h.LastSent, s.Arrived)
	}
	if !known {
		h.Header = s.Header
		return
	}
	loser := s.Header
	if s.Supersedes(&h.Header) {
		loser, h.Header = h.Header, s.Header
	}
	if mark := contentMark(&loser); !slices.Contains(h.Replaced, mark) {
		h.Replaced = append(h.Replaced[max(0, len(h.Replaced)+1-mostReplaced):], mark)
	}
}

// hasReplaced reports whether a document's content was once in force and no longer is.
func (h *history) hasReplaced(d *schemas.Document) bool {
	if h.SameContent(&d.Header) {
		return false
	}
	// Pruning and compaction may leave only a retraction. Any text is then taken for the one that it retracted.
	isText := func(mark string) bool { return mark != retractedMark }
	if h.Deleted && !slices.ContainsFunc(h.Replaced, isText) {
		return true
	}
	return slices.Contains(h.Replaced, contentMark(&d.Header))
}

// overtakes reports whether another route has given a different version since a sending.
func (h *history) overtakes(last *sending) bool {
	// Another program's clock may be behind. If the sending itself has been seen and does not win, it was replaced.
	return !h.SameContent(&last.Header) && (h.Arrived > last.Arrived || h.LastSent >= last.Arrived)
}

// WitnessPlace returns the offsets that Witness was last given for a topic.
func (l *Ledger) WitnessPlace(topic string) ([]int64, error) {
	var offsets []int64
	r := store.NewReader(l.db)
	r.Get(l.key(witnessPrefix+topic), &offsets)
	return offsets, r.Err()
}

// Witness adds what a documents topic holds to the histories of its documents, with the offsets after it.
func (l *Ledger) Witness(topic string, seen []Sighting, offsets []int64) error {
	return l.update(func(b *store.Batch) {
		for i := range seen {
			key := l.key(historyPrefix + seen[i].ID)
			var h history
			h.add(&seen[i], b.GetRecord(key, &h))
			b.PutRecord(key, &h)
		}
		b.Put(l.key(witnessPrefix+topic), offsets)
	})
}

// PrunedBefore tells the ledger the first offset that each partition of its own documents topic still holds.
func (l *Ledger) PrunedBefore(firsts []int64) { l.firsts = firsts }

// stillHolds reports whether the ledger's own topic still has a version of a document.
func (l *Ledger) stillHolds(h *history) bool {
	return h.InOwnLane && h.Partition < len(l.firsts) && h.Offset >= l.firsts[h.Partition]
}
