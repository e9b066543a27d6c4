package forecast

import (
	"cmp"
	"slices"

	"ensue/internal/model/rates"
)

// addPartner notes that an actor, in the role of this history, has been in a pair with another.
func (h *history) addPartner(id string) {
	if i, found := slices.BinarySearch(h.Partners, id); !found {
		h.Partners = slices.Insert(h.Partners, i, id)
	}
}

// pairWith returns the pair of an actor, in the role of its scope, and a partner.
func (s Scope) pairWith(partner string) Scope {
	if s.Level == objectLevel {
		return PairOf(partner, s.About)
	}
	return PairOf(s.About, partner)
}

// roles has the levels of an actor's two histories.
var roles = [...]Level{subjectLevel, objectLevel}

// prunePartners drops the partners whose pairs have been dropped.
func (w *World) prunePartners() {
	for _, role := range roles {
		for id, h := range w.Histories[role] {
			gone := func(partner string) bool { return w.find(Scope{role, id}.pairWith(partner)) == &noHistory }
			h.Partners = slices.DeleteFunc(h.Partners, gone)
		}
	}
}

// A circle is all whom an actor has dealt with, in either role.
type circle struct {
	// ties has the strongest tie first.
	ties []*tie
	byID map[string]*tie
	// recent and lasting are the sums over the ties.
	recent, lasting float32
}

// A tie is an actor's dealings with one partner.
type tie struct {
	id string
	// recent and lasting count the incidents at half-lives of days and of months.
	recent, lasting float32
	// marks has those of the pair in which the actor has each of the roles.
	marks [len(roles)][]mark
}

// circleOf returns an actor's circle, which it works out only once.
func (r *reading) circleOf(actor string) *circle {
	if c := r.circles[actor]; c != nil {
		return c
	}
	c := &circle{byID: make(map[string]*tie, len(r.world.find(Scope{subjectLevel, actor}).Partners))}
	weights := weightsByAge()
	for side, role := range roles {
		s := Scope{role, actor}
		for _, id := range r.world.find(s).Partners {
			marks := r.world.find(s.pairWith(id)).marksIn(r.asOf-tieDays, r.asOf)
			var recent, lasting float32
			for _, m := range marks {
				reported := flag(m.Counts[Reported] > 0)
				recent += reported * weights[r.asOf-m.Day][weekLane]
				lasting += reported * weights[r.asOf-m.Day][seasonLane]
			}
			if lasting == 0 {
				continue
			}
			t := c.open(id)
			t.marks[side] = marks
			t.recent += recent
			t.lasting += lasting
			c.recent += recent
			c.lasting += lasting
		}
	}
	slices.SortStableFunc(c.ties, func(a, b *tie) int { return cmp.Compare(b.lasting, a.lasting) })
	r.circles[actor] = c
	return c
}

// busyness returns the fading count of the documents that have an actor in a pair, which it works out only once.
func (r *reading) busyness(actor string) float32 {
	documents, known := r.busy[actor]
	if known {
		return documents
	}
	weights := weightsByAge()
	for _, role := range roles {
		for _, n := range r.world.find(Scope{role, actor}).newsIn(r.asOf-tieDays, r.asOf) {
			documents += float32(n.Documents) * weights[r.asOf-n.Day][seasonLane]
		}
	}
	r.busy[actor] = documents
	return documents
}

// tieDays is how long an incident ties two actors.
const tieDays = 500

func (c *circle) open(id string) *tie {
	if c.byID[id] == nil {
		c.byID[id] = &tie{id: id}
		c.ties = append(c.ties, c.byID[id])
	}
	return c.byID[id]
}

// shares returns a tie's share of the circle's recent and lasting incidents. The tie may be nil.
func (c *circle) shares(t *tie) (recent, lasting float32) {
	if t == nil {
		return 0, 0
	}
	return t.recent / (c.recent + 1), t.lasting / (c.lasting + 1)
}

// partnerEvidence is how the two actors of a pair stand among all the others. It has nothing on the other levels.
type partnerEvidence struct {
	*view
	// circles, own and other are for the subject and then the object. Own sums up the actor in the role that it has
	// in the pair, and other in the other role.
	circles    [len(roles)]*circle
	own, other [len(roles)]*summary
	swapped    *summary
	// shared has the two actors' ties to each partner that they share.
	shared [][len(roles)]*tie
	// through has, for each actor, how much of each kind its partners have had with the other actor in its place.
	through [len(roles)][]float32
}

func readPartners(v *view) evidence {
	e := &partnerEvidence{view: v}
	if v.scope.Level != Pair {
		return e
	}
	subject, object := v.scope.Actors()
	for side, actor := range []string{subject, object} {
		e.circles[side] = v.circleOf(actor)
		e.own[side] = v.summaryOf(v.world.find(Scope{roles[side], actor}))
		e.other[side] = v.summaryOf(v.world.find(Scope{roles[1-side], actor}))
	}
	e.swapped = v.summaryOf(v.world.find(v.scope.Swapped()))
	smaller := 0
	if len(e.circles[1].ties) < len(e.circles[0].ties) {
		smaller = 1
	}
	for _, t := range e.circles[smaller].ties {
		if theirs := e.circles[1-smaller].byID[t.id]; theirs != nil {
			var ties [len(roles)]*tie
			ties[smaller], ties[1-smaller] = t, theirs
			e.shared = append(e.shared, ties)
		}
	}
	e.sumThrough()
	return e
}

// sumThrough weighs each shared partner by its share of one actor's dealings, and adds up what it has done in that
// actor's place.
func (e *partnerEvidence) sumThrough() {
	// A partner with a smaller share adds next to nothing.
	const leastShare = 0.01
	weights := weightsByAge()
	for side, c := range e.circles {
		e.through[side] = make([]float32, len(e.world.Kinds))
		for _, ties := range e.shared {
			_, share := c.shares(ties[side])
			if share < leastShare {
				continue
			}
			for _, m := range ties[1-side].marks[1-side] {
				if m.Counts[Reported] > 0 {
					e.through[side][m.Kind] += share * weights[e.asOf-m.Day][monthLane]
				}
			}
		}
	}
}

// These are the numbers of values that partnerEvidence gives.
const (
	partnerContext  = 19
	partnerFeatures = 12
)

func (e *partnerEvidence) describe(row *rates.Row) {
	if e.scope.Level != Pair {
		row.Context = append(row.Context, make([]float32, partnerContext)...)
		return
	}
	subject, object := e.scope.Actors()
	for side, partner := range []string{object, subject} {
		c := e.circles[side]
		recent, lasting := c.shares(c.byID[partner])
		row.Context = append(row.Context, squash(float32(len(c.ties)))/2, squash(100*recent), squash(100*lasting),
			squash(e.other[side].documents[daysLane])/2, squash(e.other[side].documents[monthLane])/2)
	}
	// The overlaps are those of the two actors' shares. A walk goes from one actor through a partner to the other.
	var recentOverlap, lastingOverlap, together float32
	var walks [len(roles)]float32
	for _, ties := range e.shared {
		var recent, lasting [len(roles)]float32
		for side, c := range e.circles {
			recent[side], lasting[side] = c.shares(ties[side])
		}
		recentOverlap += rootOf(recent[0] * recent[1])
		lastingOverlap += rootOf(lasting[0] * lasting[1])
		together += min(ties[0].recent, ties[1].recent)
		busy := e.busyness(ties[0].id)
		for side := range walks {
			walks[side] += lasting[side] * ties[1-side].lasting / (busy + 1)
		}
	}
	known := e.swapped.latest > 0
	row.Context = append(row.Context, squash(float32(len(e.shared))), 2*recentOverlap, 2*lastingOverlap,
		squash(4*together), squash(1000*walks[0]), squash(1000*walks[1]),
		flag(known), flag(known && e.swapped.last == e.asOf), squash(float32(e.asOf-e.swapped.last))/2)
}

func (e *partnerEvidence) features(to []float32, kind int32) []float32 {
	if e.scope.Level != Pair {
		return append(to, make([]float32, partnerFeatures)...)
	}
	for side := range roles {
		own, other := &e.own[side].kinds[kind], &e.other[side].kinds[kind]
		to = append(to, squash(2*own.days[daysLane]), squash(own.reports[seasonLane])/2,
			squash(2*other.days[weekLane]), squash(other.days[seasonLane]), squash(50*e.through[side][kind]))
	}
	swapped := &e.swapped.kinds[kind]
	return append(to, squash(4*swapped.days[daysLane]), squash(2*swapped.days[fortnight]))
}

// reason has nothing to add, since neighbourEvidence tells of the same actors.
func (e *partnerEvidence) reason(int32, int) Reason { return Reason{} }
