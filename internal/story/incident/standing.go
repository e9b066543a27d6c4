package incident

import (
	"math"
	"strings"
)

// Spans of time, in days.
const (
	// newsDays is how long before its report a main event with no date may have happened.
	newsDays = 1
	// knownDays is the same for news of an event that the reader knows of, such as its toll.
	knownDays = 120
	// staleInBody and staleInLead are the ages past which a dated event is background. What a lead tells of last week
	// has often only now come to light.
	staleInBody = 3
	staleInLead = 14
	// longPeriod is the length past which a period, such as "this year", does not make an event news.
	longPeriod = 10
	// forever is the last day of a window that has no end.
	forever = math.MaxInt32
)

// inLead reports whether a group is told in the sentences that give a text's news.
func (g *group) inLead() bool { return g.head().bare || g.head().Sentence < leadSentences }

func (g *group) hasToll() bool { return g.facts.Killed != nil || g.facts.Injured != nil }

// isUpdate reports whether a group is first told as the toll of a known event.
func (g *group) isUpdate() bool { return !g.head().bare && g.head().isUpdate() }

// isRecalled reports whether a document of a day, which is 0 if unknown, only looks back at a group's happening.
func (g *group) isRecalled(today int32) bool {
	head := g.head()
	if t := g.facts.Time; t != nil && today > 0 {
		age := today - dayNumber(t.To)
		long := dayNumber(t.To)-dayNumber(t.From) > longPeriod
		switch {
		case head.bare:
			return age > staleInLead
		case head.Kind == "economic_change" && head.Sentence == 0 && !head.isPresupposed():
			// The figures for a month or a year are news when they come out.
			return age > 366
		case head.Sentence == 0 && !head.isPresupposed():
			return age > staleInLead
		case !long:
			return age > staleInBody
		}
		return age > 0 || !g.hasToll() || !g.inLead()
	}
	switch {
	case head.bare:
		return false
	case head.isPrior() || g.facts.Time != nil && !isBrief(g.facts.Time):
		return true
	case g.inLead() && g.hasToll():
		// "Nine died in the blast" is news, and "victims of the blast that killed nine" is not.
		_, governor := head.opening()
		return head.isDefinite() && (backward[governor] || governor == "of") && !g.isUpdate()
	case g.inLead():
		return !g.has(func(m *mention) bool { return m.Sentence < leadSentences && !m.isPresupposed() })
	}
	current := head.follows(perfects, 2) || today == 0 && head.weekday() > 0
	return isNoun(head.Event) || head.isPresupposed() || !current
}

// isSolid reports whether a group tells enough of its happening to found an incident.
func (g *group) isSolid(recalled bool) bool {
	f := &g.facts
	head := g.head()
	if head.bare {
		return true
	}
	named := count(isNamed(f.Subject), isNamed(f.Object))
	inTown := f.Place != nil && !isCountry(f.Place)
	empty := f.Subject == nil && f.Object == nil && f.Place == nil && !g.hasToll()
	if head.Kind == "economic_change" {
		// The note under a table of results tells what the figures leave out.
		return head.Sentence == 0 && !recalled && !empty && !strings.HasPrefix(termAt(head.before, 0), "note")
	}
	if g.inLead() && !recalled {
		// Forecasts are settled on the main event of an item, however little is told of it.
		definite := f.Time != nil || !isNoun(head.Event) || named > 0 || inTown || g.hasToll()
		return head.Sentence == 0 && (definite || !empty || !head.isPlural()) || definite && !empty
	}
	if recalled && singular[f.Kind] && isPerson(f.Object) {
		return true
	}
	if empty || !g.hasToll() && !g.has(func(m *mention) bool { return !m.isPlural() }) && !g.inLead() {
		return false
	}
	// A deed that is told with its party and its country is no passing mention, though the text gives no day.
	deed := !isNoun(head.Event) && (f.Subject != nil || f.Object != nil) && (f.Place != nil || named > 0)
	if deed && !slight[f.Kind] {
		return true
	}
	if recalled && g.isParticular() {
		return true
	}
	details := named + count(inTown, g.hasToll(), f.Time != nil, g.inLead(), len(g.mentions) > 1)
	anchored := f.Time != nil || inTown || g.hasToll() || g.inLead() || !recalled || singular[f.Kind] && named > 0
	return anchored && details+count(!isNoun(head.Event)) >= 2
}

// isParticular reports whether a group says enough for another document's mention of it to be known as the same.
func (g *group) isParticular() bool {
	f := &g.facts
	named := count(isNamed(f.Subject), isNamed(f.Object))
	switch {
	case named == 2 || f.Place != nil && !isCountry(f.Place):
		return true
	case isNoun(g.head().Event):
		// One party has many deals and meetings.
		return named == 1 && !g.nature.mutual && !slight[f.Kind]
	}
	return named == 1 || (f.Subject != nil || f.Object != nil) && !slight[f.Kind]
}

// window returns the first and the last day on which a group's happening may have taken place, as far as a document
// of a day tells. It reports whether the text gives those days.
func (g *group) window(today int32, recalled bool) (from, to int32, stated bool) {
	t := g.facts.Time
	// An update, or news of "the attack", is often given the day of its own report.
	head := g.head()
	definite := !head.bare && head.isDefinite() && head.isPresupposed()
	ownDay := head.weekday() > 0 || head.near(presents, 6) || t != nil && !g.nature.harm && !g.nature.lasting
	known := g.isUpdate() || definite && !ownDay
	isOfReport := known && t != nil && dayNumber(t.To) >= today && today > 0
	if t != nil && !isOfReport {
		return dayNumber(t.From), dayNumber(t.To), true
	}
	switch {
	case today == 0:
		return 0, forever, false
	case head.bare:
		return today, today, true
	case recalled:
		return 0, today, false
	case known || !g.inLead():
		return today - knownDays, today, false
	case head.Sentence > 0 && !head.follows(perfects, 2):
		// The sentences after the first often tell what has led up to the news.
		return today - staleInLead, today, false
	}
	return today - newsDays, today, false
}
