package story

import (
	"cmp"
	"slices"

	"ensue/schemas"
)

// mostMembers is how many documents a story remembers.
const mostMembers = 200

// A roll lists the documents of a story.
type roll struct {
	// Members are in the order in which they are filed.
	Members []member `msgpack:"members"`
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

// strike removes a document.
func (r *roll) strike(id string) {
	r.Members = slices.DeleteFunc(r.Members, func(m member) bool { return m.ID == id })
}
