package mine

import (
	"cmp"
	"fmt"

	"ensue/internal/ingest/copies"
	"ensue/internal/store"
	"ensue/schemas"
)

// Documents with nearly the same text are a family, of which only one member counts.
//
// The store finds families by the records' sketches, and counts the live member that is first by date and id.
// A record's DuplicateOf plays no part in that: it is missing from a document that was written straight to its
// topic, and it names whichever member was sent first.
//
// A record with no sketch has only DuplicateOf to go by. An original and the records that name it are a named
// family. Its head is the original for as long as the original is live, and otherwise the duplicate with the least
// id. A head with no sketch counts for its whole named family, since no sketch can show what it repeats.
const lineup = copies.Lineup("s/")

func countedKey(id string) []byte { return []byte("o/" + id) }

// copiesPrefix starts the keys of an original's duplicates. The length keeps ids with slashes apart.
func copiesPrefix(original string) string { return fmt.Sprintf("c/%d:%s/", len(original), original) }

func copyKey(duplicate *schemas.Pairs) []byte {
	return []byte(copiesPrefix(duplicate.DuplicateOf) + duplicate.ID)
}

// familyOf returns the id of the original in a record's named family.
func familyOf(d *schemas.Pairs) string { return cmp.Or(d.DuplicateOf, d.ID) }

func liveDuplicate(d *schemas.Pairs) bool { return live(d) && d.DuplicateOf != "" }

// sketched reports whether a record is live and has a sketch.
func sketched(d *schemas.Pairs) bool { return live(d) && len(d.Sketch) > 0 }

func member(d *schemas.Pairs) copies.Member {
	return copies.Member{ID: d.ID, Published: d.Published, Sketch: d.Sketch}
}

// counts reports whether a stored record is the one that counts for its family.
func counts(r *store.Reader, d *schemas.Pairs) bool {
	switch {
	case sketched(d):
		return r.Bytes(countedKey(d.ID)) != nil
	case liveDuplicate(d):
		return idOf(unsketchedHead(r, d.DuplicateOf)) == d.ID
	}
	return live(d)
}

// unsketchedHead returns the head of a named family if that head has no sketch, and otherwise nil.
func unsketchedHead(r *store.Reader, original string) *schemas.Pairs {
	head := latest(r, original)
	if !live(head) || head.DuplicateOf != "" {
		head = nil
		eachDuplicate(r, original, func(id string) bool {
			head = latest(r, id)
			return false
		})
	}
	if sketched(head) {
		return nil
	}
	return head
}

// eachDuplicate gives visit the ids of the live records that name an original, in order, while it returns true.
func eachDuplicate(r *store.Reader, original string, visit func(id string) (more bool)) {
	prefix := copiesPrefix(original)
	r.Each(store.Within(prefix), func(key, _ []byte) bool { return visit(string(key[len(prefix):])) })
}

// idOf returns the id of a record, or "" if the record is nil.
func idOf(d *schemas.Pairs) string {
	if d == nil {
		return ""
	}
	return d.ID
}

// leave takes a record that is being replaced out of its families. It returns the ids of the records to judge again.
func (c *changes) leave(b *store.Batch, old *schemas.Pairs) (affected []string) {
	if liveDuplicate(old) {
		b.Delete(copyKey(old))
	}
	if !sketched(old) {
		return nil
	}
	c.setCounted(b, old, false)
	return lineup.Remove(b, member(old))
}

// join puts a record in its families. It returns the ids of the other records to judge again.
func join(b *store.Batch, d *schemas.Pairs) (affected []string) {
	if liveDuplicate(d) {
		b.Set(copyKey(d), nil)
	}
	if !sketched(d) {
		return nil
	}
	return lineup.Add(b, member(d))
}

// judge decides whether a stored record with a sketch counts. It passes over any other record.
func (c *changes) judge(b *store.Batch, d *schemas.Pairs) {
	if !sketched(d) {
		return
	}
	spokenFor := d.DuplicateOf != "" && unsketchedHead(&b.Reader, d.DuplicateOf) != nil
	c.setCounted(b, d, !spokenFor && !lineup.IsCopy(&b.Reader, member(d)))
}

// setCounted makes a record with a sketch count, or cease to count.
func (c *changes) setCounted(b *store.Batch, d *schemas.Pairs, wanted bool) {
	switch {
	case wanted == counts(&b.Reader, d):
	case wanted:
		b.Set(countedKey(d.ID), nil)
		c.counted = append(c.counted, swap{next: d})
	default:
		b.Delete(countedKey(d.ID))
		c.counted = append(c.counted, swap{old: d})
	}
}
