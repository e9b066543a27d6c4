package incident

import "math"

// The cues by which two claims are compared. Each is from 0 to 1, unless its comment says otherwise.
const (
	always = iota
	contextAlike
	topicAlike
	namesAlike
	meaningAlike
	sameStory
	sameSituation
	otherKind
	sameLemma
	subjectsAlike
	objectsAlike
	otherSubject
	otherObject
	sameTown
	nearTown
	farTown
	otherCountry
	sameToll
	otherToll
	figuresAlike
	otherFigures
	sameDays
	dayApart
	// daysApart is the logarithm of the days between the two claims' windows.
	daysApart
	lastingApart
	// silence is the logarithm of the days between the two documents.
	silence
	undated
	sameWeekday
	otherWeekday
	bothLead
	looksBack
	updates
	novel
	vague
	cueCount
)

// cues has a value for each cue.
type cues [cueCount]float64

var weights = cues{
	always: -5, contextAlike: 4, topicAlike: 4, namesAlike: 1.5, meaningAlike: 3, sameStory: 1.5, sameSituation: 0.2,
	otherKind: -0.8, sameLemma: 0.4, subjectsAlike: 1, objectsAlike: 1.5, otherSubject: -2, otherObject: -2,
	sameTown: 0.8, nearTown: -0.8, farTown: -2.5, otherCountry: -2.5, sameToll: 2, otherToll: -1, figuresAlike: 1.5,
	otherFigures: -1, sameDays: 1, dayApart: -4, daysApart: -2, lastingApart: -1, silence: -0.5, undated: 0.5,
	sameWeekday: 0.7, otherWeekday: -1, bothLead: 0.3, looksBack: 0.5, updates: 2, novel: -2, vague: -0.7,
}

// odds returns the logarithm of the odds that two claims with some cues tell of one happening.
func (c *cues) odds() (sum float64) {
	for i, value := range c {
		// The conversion keeps the product from being fused with the sum, which only some processors would do.
		sum += float64(value * weights[i])
	}
	return sum
}

func (c *cues) set(cue int, holds bool) {
	if holds {
		c[cue] = 1
	}
}

// compare returns the cues of a new entry against an earlier one, whose incident was founded by a third.
func compare(a, b, founder *entry) (c cues) {
	c[always] = 1
	c.compareWords(a, b)
	c.compareParties(a, b)
	c.comparePlaces(a, b)
	c.compareFigures(a, b)
	c.compareTimes(a, b, founder)
	c.set(sameStory, a.paper.Story == b.paper.Story && a.paper.Story != "")
	c.set(sameSituation, a.paper.Situation == b.paper.Situation && a.paper.Situation != "")
	c.set(otherKind, a.Kind != b.Kind)
	c.set(sameLemma, a.Lemma == b.Lemma)
	c.set(bothLead, a.is(isLead) && b.is(isLead))
	c.set(looksBack, a.is(isRecalled|isKnown))
	c.set(updates, a.is(isUpdate))
	c.set(novel, a.is(isNovel) && !b.is(isNovel))
	c.set(vague, !a.is(isSolid))
	return c
}

func (c *cues) compareWords(a, b *entry) {
	c[contextAlike] = a.Context.cosine(b.Context)
	c[topicAlike] = a.paper.Topic.cosine(b.paper.Topic)
	c[namesAlike] = a.Names.cosine(b.Names)
	meaning, ok := signsAlike(a.Signs, b.Signs)
	if !ok {
		meaning = c[contextAlike]
	}
	c[meaningAlike] = meaning
}

func (c *cues) compareParties(a, b *entry) {
	c[subjectsAlike] = a.Subject.cosine(b.Subject)
	c[objectsAlike] = a.Object.cosine(b.Object)
	if mutual[a.Kind] || a.Kind != b.Kind {
		c[subjectsAlike] = max(c[subjectsAlike], a.Subject.cosine(b.Object))
		c[objectsAlike] = max(c[objectsAlike], a.Object.cosine(b.Subject))
	}
	c.set(otherSubject, a.is(namesSubject) && b.is(namesSubject) && c[subjectsAlike] == 0)
	c.set(otherObject, a.is(namesObject) && b.is(namesObject) && c[objectsAlike] == 0)
}

func (c *cues) comparePlaces(a, b *entry) {
	c.set(otherCountry, a.Country != 0 && b.Country != 0 && a.Country != b.Country)
	if a.Town == 0 || b.Town == 0 {
		return
	}
	distance := kilometres(float64(a.Lat), float64(a.Lon), float64(b.Lat), float64(b.Lon))
	c.set(sameTown, a.Town == b.Town)
	c.set(nearTown, a.Town != b.Town && distance <= regionWidth)
	c.set(farTown, distance > regionWidth)
}

func (c *cues) compareFigures(a, b *entry) {
	c.set(sameToll, a.Killed > 2 && a.Killed == b.Killed || a.Injured > 2 && a.Injured == b.Injured)
	rises := a.is(isUpdate|isKnown) && a.Killed > b.Killed
	c.set(otherToll, a.Killed > 0 && b.Killed > 0 && a.Killed != b.Killed && !rises)
	c[figuresAlike] = a.Figures.cosine(b.Figures)
	c.set(otherFigures, len(a.Figures) > 0 && len(b.Figures) > 0 && c[figuresAlike] == 0 && !rises)
}

func (c *cues) compareTimes(a, b, founder *entry) {
	gap := float64(max(daysBetween(a, b), daysBetween(a, founder)))
	switch {
	case gap == 0:
		c.set(sameDays, a.is(isStated) && b.is(isStated) && a.To-a.From < 7 && b.To-b.From < 7)
	case lasting[a.Kind] && lasting[b.Kind]:
		c[lastingApart] = 1 + math.Log(gap)
	default:
		c[dayApart] = 1
		c[daysApart] = math.Log(gap)
	}
	if a.paper.Day > 0 && b.paper.Day > 0 {
		c[silence] = math.Log1p(math.Abs(float64(a.paper.Day - b.paper.Day)))
		return
	}
	c[undated] = 1
	c.set(sameWeekday, a.Weekday > 0 && a.Weekday == b.Weekday)
	c.set(otherWeekday, a.Weekday > 0 && b.Weekday > 0 && a.Weekday != b.Weekday)
}

// daysBetween returns the days between the windows of two entries, or 0 if they overlap.
func daysBetween(a, b *entry) int32 { return max(0, a.From-b.To, b.From-a.To) }
