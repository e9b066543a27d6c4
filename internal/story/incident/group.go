package incident

import (
	"cmp"
	"slices"

	"ensue/internal/entity"
	"ensue/schemas"
)

// openGroups is how many of a document's groups a mention is compared with: the first, and the latest few.
const openGroups = 24

// A group is the mentions of one document that tell of one happening. The first tells of it best.
type group struct {
	mentions []*mention
	facts    schemas.Facts
	// nature is that of the kind among the facts.
	nature nature
	// subject and object are the slots that the parties of the facts were taken from.
	subject, object schemas.Slot
}

// groupsOf puts each mention in the group that it most clearly tells of again, or else in a new group.
func groupsOf(mentions []*mention) (groups []*group) {
	for _, m := range mentions {
		var best *group
		most := 0
		for i, g := range groups {
			if i > 0 && i < len(groups)-openGroups {
				continue
			}
			if bond := g.bond(m); bond > most {
				best = g
				most = bond
			}
		}
		if best == nil {
			best = new(group)
			groups = append(groups, best)
		}
		best.add(m)
	}
	return groups
}

func (g *group) head() *mention { return g.mentions[0] }

// bond says how clearly a mention tells of a group's happening. It is zero if the mention tells of another.
func (g *group) bond(m *mention) int {
	head := g.head()
	if !g.nature.related(&m.nature) || g.contradicts(m) {
		return 0
	}
	if m.bare {
		// A program that lists two events means two, unless one is the toll of the other.
		counted := m.nature.casualty && (m.Killed != nil || m.Injured != nil)
		return count(counted && !head.nature.casualty && m.index == head.index+1)
	}
	sameKind := g.facts.Kind == m.Kind
	shared := count(sameSlot(g.subject, m.Subject), sameSlot(g.object, m.Object))
	if mutual[m.Kind] {
		shared = max(shared, count(sameSlot(g.subject, m.Object), sameSlot(g.object, m.Subject)))
	}
	sameToll := m.Killed != nil && g.facts.Killed != nil && *m.Killed == *g.facts.Killed
	harm := m.nature.harm && head.nature.harm
	// A death may set off a riot, and so is its toll only if the riot is given a toll.
	if !sameKind && (m.Kind == "riot" && m.Killed == nil || head.Kind == "riot" && g.facts.Killed == nil) {
		harm = harm && !isCasualty(m.Kind) && !isCasualty(head.Kind)
	}
	// A report of harm goes on to tell its details, in whatever words.
	detail := harm && (head.Sentence < leadSentences || m.Sentence-head.Sentence <= 2)
	rival := differentSlots(g.object, m.Object) || differentSlots(g.subject, m.Subject)
	plain := sameKind && (!rival || shared > 0 || singular[m.Kind] || lasting[m.Kind] || m.Lemma == head.Lemma)
	// An agreement to buy is called "the acquisition" in the next sentence.
	renamed := !rival && !m.nature.casualty && !g.nature.casualty
	recalls := m.isDefinite() && (sameKind || harm || renamed || m.Lemma == head.Lemma)
	if !detail && !plain && !recalls && shared < 2 && !sameToll {
		return 0
	}
	return 1 + shared + count(sameKind, sameToll, m.Lemma == head.Lemma, head.Sentence < leadSentences)
}

// contradicts reports whether a mention cannot tell of a group's happening.
func (g *group) contradicts(m *mention) bool {
	return m.isNovel() && !m.nature.casualty || g.otherTime(m) || g.otherPlace(m) || g.otherParties(m)
}

// otherTime reports whether a mention is of another time than a group's happening.
func (g *group) otherTime(m *mention) bool {
	head := g.head()
	known := g.facts.Time
	if m.isPrior() && !head.isPrior() && (known == nil || g.inLead() && !m.isDefinite()) {
		return true
	}
	switch {
	case m.Time == nil:
		return false
	case known == nil:
		// The news of a lead is recent, and so is not dated to a whole month or year. Nor is it another event
		// like it, which the body tells of last week.
		old := !isBrief(m.Time) || m.stale && !m.isDefinite() && m.Sentence >= leadSentences
		return old && g.inLead() && !head.isPresupposed() && m.Sentence != head.Sentence
	case !apart(m.Time, known) || m.isUpdate():
		return false
	}
	diedLater := (m.nature.casualty || g.nature.casualty) && isBrief(m.Time) && isBrief(known)
	// A digest dates each of its sentences to the day, though it tells of "the attack" of the day before.
	return !diedLater && (!m.isDefinite() || m.Time.To < known.From)
}

// otherPlace reports whether a mention is in another place than a group's happening.
func (g *group) otherPlace(m *mention) bool {
	known := g.facts.Place
	if m.Place == nil || known == nil || m.isDefinite() {
		return false
	}
	// The hurt are taken to other towns, and what lasts may spread to them.
	spreads := m.nature.casualty || g.nature.casualty || m.nature.lasting
	if spreads && m.Place.Country == known.Country {
		return false
	}
	return !samePlace(m.Place, known)
}

// otherParties reports whether a mention names other parties than a group's. One attack may have many targets.
func (g *group) otherParties(m *mention) bool {
	if (m.nature.casualty || g.nature.casualty) && m.Kind != g.facts.Kind {
		return false
	}
	if mutual[m.Kind] {
		return g.isFull() && (g.lacks(m.Subject) || g.lacks(m.Object))
	}
	return differentNames(g.subject, m.Subject) || differentNames(g.object, m.Object) && !deadly[m.Kind]
}

// isFull reports whether both parties of a group have names.
func (g *group) isFull() bool { return isNamed(g.facts.Subject) && isNamed(g.facts.Object) }

// lacks reports whether a slot names someone who is neither party of a group.
func (g *group) lacks(s schemas.Slot) bool {
	return differentNames(g.subject, s) && differentNames(g.object, s)
}

// add adds a mention to a group, and fills in the facts that it tells better.
func (g *group) add(m *mention) {
	g.mentions = append(g.mentions, m)
	f := &g.facts
	if f.Kind == "" || isCasualty(f.Kind) && !isCasualty(m.Kind) && m.Sentence-g.head().Sentence < leadSentences {
		f.Kind = m.Kind
		g.nature = m.nature
	}
	// Whoever was hurt is the target only if the cause names none.
	if !isCasualty(m.Kind) || isCasualty(f.Kind) || f.Object == nil {
		g.takeParties(m)
	}
	if f.Place == nil || m.Place != nil && liesIn(m.Place, f.Place) {
		f.Place = m.Place
	}
	// A year or a month that is told further on is often that of an earlier event like this one.
	datesHead := m.Sentence == g.head().Sentence || deadly[f.Kind] && g.head().isPresupposed()
	if m.Time != nil && (datesHead || isBrief(m.Time)) {
		f.Time = narrow(f.Time, m.Time)
	}
	f.Killed = betterToll(f.Killed, m.Killed, m)
	f.Injured = betterToll(f.Injured, m.Injured, m)
}

// betterToll keeps the first figure of a text, since later ones are mostly parts of it, unless a later one is a total.
func betterToll(known, given *int, m *mention) *int {
	if known != nil && given != nil && *given > *known && m.isUpdate() {
		return given
	}
	return cmp.Or(known, given)
}

func (g *group) takeParties(m *mention) {
	subject, object := m.Subject, m.Object
	if mutual[m.Kind] && (sameSlot(g.subject, object) || sameSlot(g.object, subject)) {
		subject, object = object, subject
	}
	if betterSlot(g.subject, subject) && !sameSlot(g.object, subject) {
		g.subject = subject
		g.facts.Subject = partyOf(subject)
	}
	if betterSlot(g.object, object) && (m.bare || object.Name != g.subject.Name) {
		g.object = object
		g.facts.Object = partyOf(object)
	}
}

// betterSlot reports whether a slot should stand for a party in place of a known one. A name replaces a description
// only if the text makes them one entity.
func betterSlot(known, s schemas.Slot) bool {
	if isBlank(s) {
		return false
	}
	return isBlank(known) || sameSlot(known, s) && entity.Identify(s).Fuller(entity.Identify(known))
}

// partyOf returns the party in a slot, with its name cut to a bounded length.
func partyOf(s schemas.Slot) *schemas.Party {
	const longestName = 120
	name := []rune(cmp.Or(s.Name, s.ID, s.Country))
	return &schemas.Party{Name: string(name[:min(len(name), longestName)]), Type: s.Type, ID: s.ID, Country: s.Country}
}

func hasName(s schemas.Slot) bool { return s.Name != "" && s.Type != "" && s.Type != "ARG" }

// isBlank reports whether a slot is empty, or has only a pronoun or a clause.
func isBlank(s schemas.Slot) bool {
	return s.ID == "" && !hasName(s) && (s.Word == "" || s.Kind == "clause")
}

func sameSlot(a, b schemas.Slot) bool {
	if isBlank(a) || isBlank(b) {
		return false
	}
	if a.Entity != 0 && a.Entity == b.Entity || a.ID != "" && a.ID == b.ID {
		return true
	}
	return entity.Identify(a).Same(entity.Identify(b))
}

func differentSlots(a, b schemas.Slot) bool { return !isBlank(a) && !isBlank(b) && !sameSlot(a, b) }

func differentNames(a, b schemas.Slot) bool {
	known := (hasName(a) || a.ID != "") && (hasName(b) || b.ID != "")
	return known && !sameSlot(a, b) && !sameParty(partyOf(a), partyOf(b))
}

// apart reports whether two periods share no day.
func apart(a, b *schemas.Period) bool { return a.From > b.To || b.From > a.To }

// isBrief reports whether a period is a week or less.
func isBrief(p *schemas.Period) bool { return dayNumber(p.To)-dayNumber(p.From) < 7 }

// count returns how many of some conditions hold.
func count(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

// has reports whether any mention of a group meets a condition.
func (g *group) has(condition func(*mention) bool) bool {
	return slices.ContainsFunc(g.mentions, condition)
}
