package incident

import "math"

// The cues by which a new entry is compared with an earlier one. Each is from 0 to 1, but for the logarithms.
const (
	always = iota
	// contextAlike and castAlike are the square roots of the cosines of those bags.
	contextAlike
	castAlike
	sameLemma
	sameStory
	sameSituation
	// unrelated says that the documents are in different stories and share few words.
	unrelated
	// strangeNames is the lesser share of each entry's names that the other's document lacks.
	strangeNames
	// strangeLeads is the same for the names of the first sentences. A wire tells of many companies in the same words.
	strangeLeads
	// namelessLeads is strangeLeads again, where an entry has no names of its own to go by, and strangeMatters is the
	// same for documents of different stories that share few names at all.
	namelessLeads
	strangeMatters
	// sole says that neither document has another incident of the kind.
	sole
	// popular is the logarithm of the incident's reports so far.
	popular

	otherKind
	// deathAndRiot sets a death against fighting, which is as often its sequel as its cause.
	deathAndRiot
	sameLastingKind
	routineKind
	// sameCase takes routineKind back for an inquiry or a trial in one story, which seldom has two.
	sameCase
	// bothAgreements and bothPurchases correct for the wording of two kinds. One pact is retold in many ways, while the
	// many bids and stakes around one company are all told in the same words.
	bothAgreements
	bothPurchases
	// repeated marks a periodic kind. Its reports are of one event only if they agree in their figures, or in their
	// names and their day.
	repeated
	repeatedFigures
	repeatedAlike

	subjectsAlike
	objectsAlike
	// otherSubject and otherObject say that both entries name that party, and share little of the name.
	otherSubject
	otherObject
	// otherPerson says the same of the party whom an event of a singular kind befalls.
	otherPerson
	// strangeParty is the share of the two entries that name a party of whom the other document says nothing.
	strangeParty
	// strangeAside says that both are recalled in the body of a text, the new one with such a party.
	strangeAside
	// partiesTold is how fully one document names both parties of the other's entry.
	partiesTold

	// sameTown says that the entries are in one town, or that one is in the district or the region of the other.
	sameTown
	otherTown
	// otherScene says that each entry is the news of its document, in a town that the other is not in.
	otherScene
	otherCountry
	// elsewhere is strangeNames again, for two leads that tell of harm in different places. One storm keeps its name
	// as it moves, and two floods share none.
	elsewhere

	sameToll
	// otherToll says that the tolls differ, and are not those of a count that is still going on.
	otherToll
	// figuresApart is the lesser share of each entry's figures that the other lacks, and otherFigures says that
	// they share none.
	figuresApart
	otherFigures
	figuresAlike

	// sameDays says that the entries are dated to the same few days, and samePeriod to periods that overlap.
	sameDays
	samePeriod
	// otherDays says that the entries are dated to other days, or are the news of days that are far apart.
	otherDays
	// deedAgain says that each is the main verb of its document, with some days between them.
	deedAgain
	// windowsApart says that the entries cannot have happened on one day, and daysApart is the logarithm of the gap.
	// For an event that lasts or happens only once, lastingApart stands for both.
	windowsApart
	daysApart
	lastingApart
	// silence is the logarithm of the days between the documents, and bothFresh says that each gives its entry as
	// the news of another day.
	silence
	bothFresh
	// violentSilence is silence again, for the kinds that a war brings many of.
	violentSilence
	// oldAndFresh sets what is told as long past against what is told as news.
	oldAndFresh
	// undated says that a document has no date. The story, words, figures and weekdays must then stand in for one.
	undated
	undatedStory
	undatedHarm
	undatedTopic
	undatedFigures
	leadWeekday
	sameWeekday
	otherWeekday

	// rivalNews says that two dated documents each give their entry as news, with other names or another toll.
	rivalNews
	bothLead
	bothKnown
	updates
	novel
	oneAndMany
	cueCount
)

// cues has a value for each cue.
type cues [cueCount]float64

// odds returns the logarithm of the odds that two entries with some cues tell of one happening.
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

// compare returns the cues of a new entry against an earlier one. The earlier one's incident has some entries.
func compare(a, b *entry, incident []*entry) (c cues) {
	c[always] = 1
	c[popular] = math.Log(float64(min(len(incident), mostPopular)))
	// Each step may read the cues of those before it.
	c.compareWords(a, b)
	c.compareParties(a, b)
	c.comparePlaces(a, b)
	c.compareFigures(a, b)
	c.compareDocumentDays(a, b)
	c.compareWindows(a, b, incident[0])
	c.compareKinds(a, b)
	rival := c[otherSubject]+c[otherObject] > 0.5 || c[otherToll] > c[sameTown] && a.Killed < b.Killed
	c.set(rivalNews, rival && a.isFresh() && b.isFresh() && c[undated] == 0)
	c.set(bothLead, a.is(isLead) && b.is(isLead))
	c.set(bothKnown, a.is(isKnown) && b.is(isKnown))
	c.set(updates, a.is(isUpdate))
	c.set(novel, a.is(isNovel) && !b.is(isNovel))
	c.set(oneAndMany, a.is(isMany) != b.is(isMany))
	return c
}

// resignation is the one singular kind that befalls its subject.
const resignation = "resignation"

// mostPopular is the number of reports past which an incident draws no more strongly.
const mostPopular = 8

func (c *cues) compareWords(a, b *entry) {
	const fewWords = 0.1
	x, y := &a.paper.Setting, &b.paper.Setting
	c[contextAlike] = math.Sqrt(a.Context.cosine(b.Context))
	c[castAlike] = math.Sqrt(x.Cast.cosine(y.Cast))
	c.set(sameLemma, a.Lemma == b.Lemma)
	c.set(sameStory, a.sharesStory(b))
	c.set(sameSituation, a.paper.Situation == b.paper.Situation && a.paper.Situation != "")
	c.set(unrelated, c[sameStory] == 0 && x.Topic.cosine(y.Topic) < fewWords)
	c.set(sole, a.is(isSole) && b.is(isSole))
	if len(a.Names) > 0 && len(b.Names) > 0 {
		c[strangeNames] = 1 - max(a.Names.within(y.Cast), b.Names.within(x.Cast))
	}
	if len(x.Lead) > 0 && len(y.Lead) > 0 {
		c[strangeLeads] = 1 - max(x.Lead.within(y.Cast), y.Lead.within(x.Cast))
	}
	if len(a.Names) == 0 || len(b.Names) == 0 {
		c[namelessLeads] = c[strangeLeads]
	}
	c[strangeMatters] = c[strangeLeads] * (1 - c[sameStory]) * (1 - c[castAlike])
}

func (e *entry) sharesStory(other *entry) bool {
	return e.paper.Story == other.paper.Story && e.paper.Story != ""
}

func (c *cues) compareParties(a, b *entry) {
	const sameName = 0.35
	c[subjectsAlike] = a.Subject.cosine(b.Subject)
	c[objectsAlike] = a.Object.cosine(b.Object)
	if a.nature.mutual || a.Kind != b.Kind {
		c[subjectsAlike] = max(c[subjectsAlike], a.Subject.cosine(b.Object))
		c[objectsAlike] = max(c[objectsAlike], a.Object.cosine(b.Subject))
	}
	subjects := a.is(namesSubject) && b.is(namesSubject)
	objects := a.is(namesObject) && b.is(namesObject)
	if subjects {
		c[otherSubject] = max(0, 1-c[subjectsAlike]/sameName)
	}
	if objects {
		c[otherObject] = max(0, 1-c[objectsAlike]/sameName)
	}
	if a.nature.singular {
		c.set(otherPerson, c[otherObject] == 1 || a.Kind == resignation && c[otherSubject] == 1)
	}
	c[strangeParty] = float64(count(a.namesStranger(b), b.namesStranger(a))) / 2
	c.set(strangeAside, a.isAside() && b.isAside() && a.namesStranger(b))
	c[partiesTold] = max(a.partiesWithin(b), b.partiesWithin(a))
}

// partiesWithin returns how fully another entry's document names the less known of an entry's two parties.
func (e *entry) partiesWithin(other *entry) float64 {
	cast := other.paper.Setting.Cast
	return min(e.Subject.within(cast), e.Object.within(cast))
}

// namesStranger reports whether an entry has a named party of whom another entry's document says nothing.
func (e *entry) namesStranger(other *entry) bool {
	const least = 0.1
	strange := func(party bag) bool {
		return party.within(other.paper.Setting.Cast) < least && party.within(other.paper.Setting.Topic) < least
	}
	return e.is(namesSubject) && strange(e.Subject) || e.is(namesObject) && strange(e.Object)
}

func (c *cues) comparePlaces(a, b *entry) {
	c.set(otherCountry, a.Site.Country != 0 && b.Site.Country != 0 && a.Site.Country != b.Site.Country)
	c.set(otherTown, a.Site.apart(&b.Site))
	c.set(sameTown, a.Site.Town != 0 && b.Site.Town != 0 && c[otherTown] == 0)
	if c[sameTown] > 0 && a.Site.Town != b.Site.Town {
		// The name of a town is no stranger to a text that names its region.
		c[strangeNames] /= 2
		c[strangeLeads] /= 2
	}
	c.set(otherScene, c[otherTown] > 0 && a.isFresh() && b.isFresh() && !a.nature.lasting)
	if c[otherCountry]+c[otherTown] > 0 && a.nature.harm && a.is(isLead) && b.is(isLead) {
		c[elsewhere] = c[strangeNames]
	}
}

func (c *cues) compareFigures(a, b *entry) {
	// A toll of none or one is too common to tell anything. The fields are one more than the tolls.
	c.set(sameToll, a.Killed > 2 && a.Killed == b.Killed || a.Injured > 2 && a.Injured == b.Injured)
	differ := a.Killed > 0 && b.Killed > 0 && a.Killed != b.Killed
	// Outlets give the toll of one day's disaster as it stands at their hour. A country may have many attacks in a day.
	oneDay := a.isPinned() && b.isPinned() && daysBetween(a, b) == 0 && !a.is(isPeriodic)
	counting := differ && oneDay && (c[sameTown] > 0 || !a.nature.violent)
	if counting || a.is(isUpdate|isKnown) && a.Killed > b.Killed {
		return
	}
	c.set(otherToll, differ)
	if len(a.Figures) == 0 || len(b.Figures) == 0 {
		return
	}
	shared := max(a.Figures.within(b.Figures), b.Figures.within(a.Figures))
	c.set(otherFigures, shared == 0 && c[otherToll] == 0 && a.is(isLead) == b.is(isLead))
	c[figuresAlike] = a.Figures.cosine(b.Figures)
	if !a.nature.harm || a.is(isPeriodic) {
		c[figuresApart] = 1 - shared
	}
}

func (c *cues) compareDocumentDays(a, b *entry) {
	c.set(oldAndFresh, b.is(isOld) && a.isFresh())
	x, y := &a.paper.Setting, &b.paper.Setting
	if x.Day > 0 && y.Day > 0 {
		c[silence] = math.Log1p(math.Abs(float64(x.Day - y.Day)))
		c.set(bothFresh, a.isFresh() && b.isFresh() && c[silence] > 0)
		c[violentSilence] = c[silence] * float64(count(a.nature.violent))
		return
	}
	c[undated] = 1
	c[undatedStory] = c[sameStory]
	c[undatedTopic] = math.Sqrt(x.Topic.cosine(y.Topic))
	c[undatedFigures] = math.Sqrt(x.Figures.cosine(y.Figures))
	c.set(leadWeekday, x.Weekdays&y.Weekdays != 0)
	c.set(undatedHarm, c[sameStory] > 0 && a.nature.harm && a.is(isLead) && b.is(isLead))
	c.set(oldAndFresh, a.is(isOld) && b.isFresh())
	c.set(sameWeekday, a.Weekday > 0 && a.Weekday == b.Weekday)
	c.set(otherWeekday, a.Weekday > 0 && b.Weekday > 0 && a.Weekday != b.Weekday)
}

// compareWindows holds a new entry against an incident's founder too, since an update of a toll fits any later day.
func (c *cues) compareWindows(a, b, founder *entry) {
	gap := max(daysBetween(a, b), daysBetween(a, founder))
	// Two reports that state the same days outweigh a founder that has others.
	agreed := a.isPinned() && b.isPinned() && a.From == b.From && a.To == b.To
	if gap == 0 || agreed {
		c.set(sameDays, a.isPinned() && b.isPinned())
		c.set(samePeriod, c[sameDays] == 0 && a.is(isStated) && b.is(isStated))
		return
	}
	lasts := a.nature.lasting && b.nature.lasting
	once := a.nature.singular && a.is(namesObject) && c[objectsAlike] > 0.5
	once = once || a.Kind == resignation && a.is(namesSubject) && c[subjectsAlike] > 0.5
	if lasts || once {
		c[lastingApart] = 1 + math.Log(float64(gap))
	} else {
		c[windowsApart] = 1
		c[daysApart] = math.Log(float64(gap))
	}
	if once {
		return
	}
	fresh := a.isFresh() && (b.isFresh() || founder.isFresh())
	c.set(deedAgain, fresh && a.is(isDeed) && b.is(isDeed) && gap > 1)
	if a.isPinned() && (b.isPinned() || founder.isPinned()) {
		// Outlets in other time zones give one event two days. Its toll shows that it is one, or its being known.
		slip := gap == 1 && (c[sameToll] > 0 || a.is(isKnown) && a.nature.harm)
		c.set(otherDays, !slip && (!lasts || fresh && gap > 2))
		return
	}
	late := fresh && (gap > 3 || gap > 1 && c[sameToll] == 0) && (!lasts || a.nature.harm && gap > 3)
	// What has no date and is not the main verb may be older than it looks.
	doubtful := !a.isPinned() && !a.is(isDeed) && (!a.nature.harm || c[sameToll] > 0)
	c.set(otherDays, late && !doubtful)
}

// daysBetween returns the days between the windows of two entries, or 0 if they overlap.
func daysBetween(a, b *entry) int32 { return max(0, a.From-b.To, b.From-a.To) }

func (c *cues) compareKinds(a, b *entry) {
	c.set(otherKind, a.Kind != b.Kind)
	c.set(sameLastingKind, a.nature.lasting && a.Kind == b.Kind)
	c.set(routineKind, a.nature.routine)
	c.set(sameCase, c[sameStory] > 0 && (a.Kind == "investigation" || a.Kind == "trial"))
	c.set(bothAgreements, a.Kind == "agreement" && b.Kind == a.Kind)
	c.set(bothPurchases, a.Kind == "acquisition" && b.Kind == a.Kind)
	c.set(deathAndRiot, a.nature.casualty && b.nature.fighting || b.nature.casualty && a.nature.fighting)
	if !a.is(isPeriodic) {
		return
	}
	c[repeated] = 1
	if c[otherCountry]+c[otherTown] > 0 {
		return
	}
	if len(a.Figures) > 0 && len(b.Figures) > 0 {
		c[repeatedFigures] = math.Pow(1-c[figuresApart], 4)
	}
	if c[silence] == 0 || c[silence] < 1 && c[figuresApart] < 0.2 {
		names := min(a.Names.within(b.paper.Setting.Cast), b.Names.within(a.paper.Setting.Cast))
		c[repeatedAlike] = min(c[contextAlike], names)
	}
}
