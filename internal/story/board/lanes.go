package board

import (
	"ensue/internal/store"
	"ensue/schemas"
)

// otherVersions has as much of a document's history in the other lane as is needed to tell whether any
// version there supersedes a given version and differs from it.
type otherVersions struct {
	// Winner is the version that supersedes all the others.
	Winner *schemas.Header
	// RunnerUp is the winner among the versions whose content differs from Winner's, or nil.
	RunnerUp *schemas.Header
}

func (v *otherVersions) add(h *schemas.Header) {
	switch {
	case v.Winner == nil:
		v.Winner = h
	case h.Supersedes(v.Winner):
		if !h.SameContent(v.Winner) {
			v.RunnerUp = v.Winner
		}
		v.Winner = h
	case !h.SameContent(v.Winner) && (v.RunnerUp == nil || h.Supersedes(v.RunnerUp)):
		v.RunnerUp = h
	}
}

// overrule reports whether one of the versions corrects or retracts a version.
func (v *otherVersions) overrule(h *schemas.Header) bool {
	corrects := func(other *schemas.Header) bool { return other != nil && !other.SameContent(h) && other.Supersedes(h) }
	return corrects(v.Winner) || corrects(v.RunnerUp)
}

// overruled reports whether the other lane has corrected or retracted a version.
func overruled(r *store.Reader, h *schemas.Header) bool {
	var versions otherVersions
	return r.Get([]byte(otherLaneKind+h.ID), &versions) && versions.overrule(h)
}

// ApplyOtherLane takes in the versions that have gone through the other lane, with the caller's place in their
// topic. For a board of live news that lane is the replays, and for a board of replays it is live news.
// A document leaves the board if one of them corrects or retracts it.
func (b *Board) ApplyOtherLane(versions []*schemas.Header, topic string, mark []byte) error {
	return b.write(func(c *change) {
		for _, h := range versions {
			// Release 1 numbered the versions of each lane apart, so its records cannot be ordered across lanes.
			if h.Origin != "" {
				c.takeOtherVersion(*h)
			}
		}
		c.batch.Set([]byte(markKind+topic), mark)
	})
}

func (c *change) takeOtherVersion(h schemas.Header) {
	// These fields play no part in the order of versions.
	h.Pipeline = ""
	h.Replay = nil
	key := []byte(otherLaneKind + h.ID)
	var versions otherVersions
	c.Get(key, &versions)
	versions.add(&h)
	c.batch.Put(key, versions)
	if f := c.filing(h.ID); f.shown() && versions.overrule(&f.Header) {
		c.hide(f)
		c.batch.Put([]byte(filingKind+h.ID), f)
	}
}
