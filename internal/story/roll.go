package story

import (
	"cmp"
	"maps"
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

const (
	// mostMembers is how many documents a story remembers.
	mostMembers = 200
	// mostTold is how many lemmas a story remembers.
	mostTold = 4000
)

// A roll lists the documents of a story, and what they have told.
type roll struct {
	// Members are in the order in which they are filed.
	Members []member `msgpack:"members"`
	// Told has, for each lemma, the Joined of the first document to tell it.
	Told map[string]int64 `msgpack:"told"`
}

type member struct {
	ID     string `msgpack:"id"`
	Joined int64  `msgpack:"joined"`
	// Quiet marks a member that adds nothing, such as a duplicate.
	Quiet bool `msgpack:"quiet,omitempty"`
}

// position returns how many members are filed before a place.
func (r *roll) position(joined int64) int {
	at, _ := slices.BinarySearchFunc(r.Members, joined, func(m member, t int64) int { return cmp.Compare(m.Joined, t) })
	return at
}

// admit makes a threaded document a member, and returns the oldest members if they have had to make room.
func (r *roll) admit(d *schemas.Events) (forgotten []member) {
	m := member{ID: d.ID, Joined: d.Thread.Joined, Quiet: quiet(d)}
	members := slices.Insert(r.Members, r.position(m.Joined), m)
	excess := max(0, len(members)-mostMembers)
	r.Members = members[excess:]
	return members[:excess]
}

// strike removes a document, and the lemmas that it was the first to tell.
func (r *roll) strike(id string, joined int64) {
	r.Members = slices.DeleteFunc(r.Members, func(m member) bool { return m.ID == id })
	maps.DeleteFunc(r.Told, func(_ string, first int64) bool { return first == joined })
}

// tell notes the lemmas of a document. When half of the room is used, it notes only the lemmas of
// events, since only events could be predicted.
func (r *roll) tell(d *schemas.Events) {
	words := slices.Sorted(maps.Keys(lexicon.Stale(d)))
	room := max(0, mostTold/2-len(r.Told))
	for _, lemma := range words[:min(len(words), room)] {
		r.note(lemma, d.Thread.Joined)
	}
	for _, e := range d.Events {
		r.note(e.Lemma, d.Thread.Joined)
	}
}

func (r *roll) note(lemma string, joined int64) {
	if lexicon.Stop(lemma) {
		return
	}
	if first, known := r.Told[lemma]; known {
		r.Told[lemma] = min(first, joined)
		return
	}
	if len(r.Told) < mostTold {
		r.Told[lemma] = joined
	}
}

// toldBefore returns the lemmas of the documents that are filed before a place, sorted.
func (r *roll) toldBefore(joined int64) (lemmas []string) {
	for lemma, first := range r.Told {
		if first < joined {
			lemmas = append(lemmas, lemma)
		}
	}
	slices.Sort(lemmas)
	return lemmas
}
