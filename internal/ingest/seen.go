package ingest

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"

	"ensue/internal/ingest/input"
)

// A mark stands for one version of an item. Marks are stored, so the way that they are hashed must not change.
type mark struct {
	// ID is a hash of the item's id.
	ID uint64 `json:"id"`
	// Sum is a hash of the item's content.
	Sum uint64 `json:"sum"`
	// Teaser says that only the item's teaser has been sent, and its article is still to be fetched.
	Teaser bool `json:"teaser,omitempty"`
}

func markOf(r input.Record) mark {
	switch {
	case r.Err != nil:
		// The place of a bad record is no part of its sum, since it moves when newer records come.
		_, content := r.Salvage()
		if len(content) == 0 {
			content = []byte(r.Place)
		}
		sum := hashOf("bad", r.Feed, content)
		return mark{ID: sum, Sum: sum}
	case r.Item:
		// The id is no part of the sum, since an item's id may change when another item comes with the same GUID.
		return mark{ID: hashOf(r.Document.ID), Sum: hashOf(r.Link, r.Document.Title, r.Document.Text)}
	case r.Annotation != nil:
		return mark{ID: hashOf(r.Annotation.ID), Sum: hashOfJSON(r.Annotation)}
	case r.Events != nil:
		return mark{ID: hashOf(r.Events.ID), Sum: hashOfJSON(r.Events)}
	}
	return mark{ID: hashOf(r.Document.ID), Sum: hashOfJSON(r.Document)}
}

func hashOfJSON(content any) uint64 {
	encoded, _ := json.Marshal(content)
	return hashOf(encoded)
}

func hashOf(parts ...any) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return binary.BigEndian.Uint64(sum[:])
}

// A memory has the latest version of each item of a feed, the most recently seen first.
type memory []mark

// mostGone is how many items are remembered after they have left their feed, in case they come back.
const mostGone = 500

// bySum returns the marks of a memory by the hashes of their contents.
func (m memory) bySum() map[uint64]mark {
	marks := make(map[uint64]mark, len(m))
	for _, item := range slices.Backward(m) {
		marks[item.Sum] = item
	}
	return marks
}

// update returns the items that are in the feed now, followed by the items that left it most recently.
// It overwrites m.
func (m memory) update(current memory) memory {
	present := map[uint64]bool{}
	for _, item := range current {
		present[item.ID] = true
		present[item.Sum] = true
	}
	gone := slices.DeleteFunc(m, func(item mark) bool { return present[item.ID] || present[item.Sum] })
	return slices.Concat(current, gone[:min(len(gone), mostGone)])
}
