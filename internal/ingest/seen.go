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
}

func markOf(r input.Record) mark {
	if d := r.Document; d != nil && r.Item {
		// The id is no part of the sum, since an item's id may change when another item comes with the same GUID.
		return mark{ID: hashOf(d.ID), Sum: hashOf(d.URL, d.Title, d.Text)}
	}
	// Any other record is known only by the whole of its content.
	var content any = r.Document
	if r.Document == nil {
		content = []any{r.Place, r.Annotation}
	}
	encoded, _ := json.Marshal(content)
	sum := hashOf(encoded)
	return mark{ID: sum, Sum: sum}
}

func hashOf(parts ...any) uint64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return binary.BigEndian.Uint64(sum[:])
}

// A memory has the latest version of each item of a feed, the most recently seen first.
type memory []mark

// mostGone is how many items are remembered after they have left their feed, in case they come back.
const mostGone = 500

// sums returns the set of the content hashes in a memory.
func (m memory) sums() map[uint64]bool {
	sums := make(map[uint64]bool, len(m))
	for _, item := range m {
		sums[item.Sum] = true
	}
	return sums
}

// update returns the items that are in the feed now, followed by the items that left it most recently.
// It overwrites m.
func (m memory) update(current memory) memory {
	present := map[uint64]bool{}
	for _, item := range current {
		present[item.ID] = true
	}
	gone := slices.DeleteFunc(m, func(item mark) bool { return present[item.ID] })
	return slices.Concat(current, gone[:min(len(gone), mostGone)])
}
