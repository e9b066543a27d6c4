package schemas

import "cmp"

// Unplaced is the Origin of a version that ensue has sent, until a reader of its topic fills in the partition.
const Unplaced = "input"

// These are the values of a header's Load.
const (
	LoadOpen   = "open"
	LoadClosed = "closed"
)

// Supersedes reports whether a record replaces another record of the same document.
//
// If the source gave both a revision, the higher revision wins. Otherwise the later to enter the pipeline wins,
// by whichever route each came. Within one partition that is the later offset, so a producer's clock cannot matter.
func (h *Header) Supersedes(old *Header) bool {
	order := cmp.Or(h.compareEntry(old), cmp.Compare(h.Generation, old.Generation), cmp.Compare(h.Hash, old.Hash))
	switch {
	case order != 0:
		return order > 0
	case h.Deleted != old.Deleted:
		return h.Deleted
	}
	return h.Annotator > old.Annotator
}

// SameContent reports whether two versions of a document have the same text, or are both retractions.
func (h *Header) SameContent(other *Header) bool {
	return h.Deleted == other.Deleted && (h.Deleted || h.Hash == other.Hash)
}

// HasOwnRevision reports whether the source gave the version its revision.
func (h *Header) HasOwnRevision() bool { return h.Revision != 0 && !h.Counted }

// compareEntry orders two versions by their revisions, or else by how they entered the pipeline.
func (h *Header) compareEntry(other *Header) int {
	if h.HasOwnRevision() && other.HasOwnRevision() && h.Revision != other.Revision {
		return cmp.Compare(h.Revision, other.Revision)
	}
	// A record with no origin was stored before records had one, so it is older than any record that has.
	switch {
	case h.Origin == "" && other.Origin == "":
		return cmp.Or(cmp.Compare(h.Revision, other.Revision), cmp.Compare(h.Arrived, other.Arrived))
	case h.Origin == "":
		return -1
	case other.Origin == "":
		return +1
	case h.Origin == other.Origin && h.Origin != Unplaced:
		return cmp.Compare(h.OriginOffset, other.OriginOffset)
	}
	return cmp.Compare(h.Arrived, other.Arrived)
}
