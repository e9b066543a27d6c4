package incident

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"ensue/schemas"
)

// The bounds of the search for one claim's incident.
const (
	// scanned is how many of the latest entries under each key are looked at.
	scanned = 20
	// commonKey is the score for sharing a key that has more entries than that.
	commonKey = 2
	// shortlist is how many incidents are compared in full.
	shortlist = 6
	// witnesses is how many of an incident's latest entries are compared, besides its first.
	witnesses = 3
)

// Thresholds on the logarithm of the odds that two claims tell of one happening.
const (
	// toJoin is what a claim needs to join the incident of another document.
	toJoin = 0.8
	// inItsStory is what a claim gains for an incident of its own story, if it tells too little to found one. Such a
	// mention has few words to be alike in, and its writer takes the matter as known.
	inItsStory = 0.8
	// toldApart is what a claim loses if another claim of its document has joined that incident.
	toldApart = 1
	// hopeless is so low that no other entry of the incident is worth comparing.
	hopeless = -4
	// worstWitness is the least that one of its other entries counts for, since that entry may have a misread fact.
	worstWitness = -2.5
	// toKeep is what it needs to keep an incident of its earlier version or its original, which it most likely repeats.
	toKeep = -3
)

// Decide returns the reports of a document, in the order of its text. It changes nothing. A claim joins the incident
// that it is most like, or else founds one if it tells enough. A corrected document keeps the incidents that it still
// tells of, so the earlier version must not have been withdrawn yet. A copy has the incidents of its original.
func (r *Register) Decide(d Document, claims Claims) []schemas.Report {
	p := paperOf(d, claims)
	isCopy := d.DuplicateOf != ""
	model := r.papers[d.ID]
	if isCopy {
		model = r.papers[d.DuplicateOf]
	}
	if model != nil {
		inherit(p, model)
	}
	var reports []schemas.Report
	// reported has the index of each incident's report.
	reported := map[string]int{}
	for i, e := range p.Entries {
		if e.Incident == "" && (!isCopy || model == nil) {
			e.Incident = r.match(e, reported)
		}
		if e.Incident == "" && e.is(isSolid) && !isCopy {
			e.Incident = r.newID(e, model, reported)
			e.New = true
		}
		if e.Incident == "" {
			continue
		}
		c := &claims.List[i]
		if at, ok := reported[e.Incident]; ok {
			reports[at].Events = slices.Concat(reports[at].Events, c.Events)
			continue
		}
		reported[e.Incident] = len(reports)
		reports = append(reports, schemas.Report{
			Incident: e.Incident,
			New:      e.New && !isCopy,
			Recalled: e.is(isRecalled),
			Events:   c.Events,
			Facts:    c.Facts,
		})
	}
	return reports
}

// correctable has the cues that count against a pair for facts that a correction may have changed.
var correctable = []int{
	otherToll, otherFigures, figuresApart, otherTown, otherScene, otherCountry, elsewhere, repeated, rivalNews,
	otherDays, deedAgain, windowsApart, daysApart, lastingApart, silence, bothFresh, undated,
	violentSilence,
}

// inherit gives each incident of a paper's earlier version, or of its original, to the entry that is most like it.
func inherit(p, model *paper) {
	for i, old := range model.Entries {
		var heir *entry
		best := float64(toKeep)
		// The two lists are in nearly the same order, so a long one need not be searched whole.
		for _, e := range p.Entries[min(max(0, i-mostClaims), len(p.Entries)):min(i+mostClaims, len(p.Entries))] {
			if e.Incident != "" || !e.nature.related(&old.nature) {
				continue
			}
			c := compare(e, old, []*entry{old})
			for _, cue := range correctable {
				c[cue] = 0
			}
			if odds := c.odds(); odds > best {
				heir = e
				best = odds
			}
		}
		if heir != nil {
			heir.Incident = old.Incident
			heir.New = old.New
		}
	}
}

// match returns the id of the incident that an entry most likely tells of, or "".
// The entry's document has already reported some incidents.
func (r *Register) match(e *entry, reported map[string]int) (id string) {
	best := float64(toJoin)
	for _, candidate := range r.candidates(e) {
		odds := r.likeness(e, candidate)
		if !e.is(isSolid) && e.sharesStory(candidate) {
			odds += inItsStory
		}
		if _, again := reported[candidate.Incident]; again {
			odds -= toldApart
		}
		if odds > best {
			id = candidate.Incident
			best = odds
		}
	}
	return id
}

// A hit is an entry that shares keys with a claim. Its score grows with their number and their rarity.
type hit struct {
	entry *entry
	score int
}

// candidates returns an entry of each of the incidents that share the most and the rarest keys with an entry.
func (r *Register) candidates(e *entry) []*entry {
	hits := r.hits(e)
	// One common key is no reason to look at an entry, and most hits have no more.
	hits = slices.DeleteFunc(hits, func(h hit) bool {
		return h.score <= commonKey || h.entry.paper.ID == e.paper.ID || !e.nature.related(&h.entry.nature)
	})
	slices.SortStableFunc(hits, func(a, b hit) int { return b.score - a.score })
	found := make([]*entry, 0, shortlist)
	for _, h := range hits {
		if len(found) == shortlist {
			break
		}
		if !slices.ContainsFunc(found, func(f *entry) bool { return f.Incident == h.entry.Incident }) {
			found = append(found, h.entry)
		}
	}
	return found
}

// hits returns the latest entries under each key of an entry.
func (r *Register) hits(e *entry) []hit {
	hits := make([]hit, 0, 4*scanned)
	at := make(map[*entry]int, 4*scanned)
	for _, key := range e.keys() {
		listed := r.index[key]
		worth := commonKey + count(len(listed) <= scanned, len(listed) <= scanned/4)
		for _, other := range slices.Backward(listed[max(0, len(listed)-scanned):]) {
			i, ok := at[other]
			if !ok {
				i = len(hits)
				at[other] = i
				hits = append(hits, hit{entry: other})
			}
			hits[i].score += worth
		}
	}
	return hits
}

// likeness returns the logarithm of the odds that an entry tells of a candidate's incident. It lies between the odds
// for the incident's likest entry and their mean, so that one stray report does not draw others in.
func (r *Register) likeness(e, candidate *entry) float64 {
	entries := r.incidents[candidate.Incident]
	c := compare(e, candidate, entries)
	best := c.odds()
	if best < hopeless {
		return best
	}
	sum, compared := best, 1.0
	for _, other := range slices.Concat(entries[:1], entries[max(1, len(entries)-witnesses):]) {
		if other == candidate || other.paper.ID == e.paper.ID {
			continue
		}
		c = compare(e, other, entries)
		odds := c.odds()
		best = max(best, odds)
		sum += max(odds, worstWitness)
		compared++
	}
	return (best + sum/compared) / 2
}

// newID returns an id for an incident that an entry founds. It is none that the register, the document's earlier
// version or its other reports have.
func (r *Register) newID(e *entry, earlier *paper, reported map[string]int) string {
	for n := len(reported); ; n++ {
		id := fmt.Sprintf("i-%.6x", sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%d", e.paper.ID, e.Kind, n)))
		_, taken := reported[id]
		hasID := func(old *entry) bool { return old.Incident == id }
		former := earlier != nil && slices.ContainsFunc(earlier.Entries, hasID)
		if !taken && !former && r.incidents[id] == nil {
			return id
		}
	}
}
