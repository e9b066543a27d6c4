package incident

import "slices"

// HasOtherNews reports whether a document with nearly the text of its DuplicateOf gives another event as its news.
// Digests and market reports fill one form of words again and again. Such a document is to be decided as no copy.
func (r *Register) HasOtherNews(d Document, claims Claims) bool {
	original := r.papers[d.DuplicateOf]
	if original == nil {
		return false
	}
	p := paperOf(d, claims)
	i := slices.IndexFunc(p.Entries, func(e *entry) bool { return e.is(isSolid) && e.isFresh() || e.is(isUpdate) })
	if i < 0 {
		return false
	}
	news := p.Entries[i]
	// An update may put a new lead before the old text. Only a claim with a like in the original is a filled form.
	alike := false
	for _, old := range original.Entries {
		if !old.is(isLead) || !news.nature.related(&old.nature) {
			continue
		}
		if !news.refills(old) {
			return false
		}
		alike = true
	}
	return alike
}

// refills reports whether an entry of a copy has another place, party or day than an entry of its original.
// Another toll alone is an update.
func (e *entry) refills(old *entry) bool {
	const allNames = 0.95
	c := compare(e, old, []*entry{old})
	// The place or the party of the same words may be read in two ways, so the text must have a new name too.
	renamed := len(e.Names) > 0 && e.Names.within(old.paper.Setting.Cast) < allNames
	moved := c[otherTown]+c[otherCountry] > 0
	// An update of an attack often names its actor and its target better.
	recast := !e.nature.harm && c[otherSubject]+c[otherObject] > 0.5
	if renamed && (moved || recast || c[otherPerson] > 0) {
		return true
	}
	if c[silence] == 0 || e.is(isUpdate) {
		return false
	}
	recounted := !slices.Equal(e.Figures, old.Figures)
	if e.is(isPeriodic) && recounted {
		return true
	}
	// A reprint of an article keeps its "on Monday" or "today", which then seems to mean a later day.
	redated := e.is(isItem) || e.Weekday != old.Weekday && old.Weekday > 0 && e.Weekday > 0
	return c[otherDays] > 0 && (redated || recounted && daysBetween(e, old) > 1)
}
