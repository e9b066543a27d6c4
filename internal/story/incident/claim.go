package incident

import (
	"slices"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

// The bounds of what is read of one document.
const (
	mostMentions = 1000
	// mostClaims is for a text. Each event that comes with no text is a claim, up to mostMentions.
	mostClaims = 32
	// mostEvents is how many of its events a claim lists.
	mostEvents = 16
	// topicSentences is how far a text is read for its topic.
	topicSentences = 12
	// itemSentences is the length of the longest text that is taken for an item of a digest.
	itemSentences = 2
)

// Claims is what one document tells of incidents. It is plain data, to be sent as msgpack with the document.
type Claims struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	// List has the claims in the order of the text.
	List    []Claim
	Setting setting
}

// A setting is what the claims of one document have in common.
type setting struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	// Day is the number of the document's day, or 0 if it has none.
	Day int32
	// Topic has the words of the title and the first sentences.
	Topic bag
	// Cast has the words of the names in those sentences and in the claims, and the ids of the parties.
	Cast bag
	// Lead has the words of the names in the first sentence, which say whom the document is about.
	Lead bag
	// Figures has the numbers of the first sentences, and Weekdays a bit for each day of the week that the lead names.
	// They stand in for a date.
	Figures  bag
	Weekdays uint8
}

// A Claim is what one document tells of one happening.
type Claim struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	// Events has the indexes of the events that tell of the happening. The first tells of it best.
	Events []int
	Facts  schemas.Facts `msgpack:",noinline"`
	Traits Traits
}

// Traits is what a claim is compared by.
type Traits struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	Kind     string
	Marks    marks
	// Lemma is the hash of the lemma of the best event.
	Lemma uint32
	// From and To are the numbers of the first and the last day on which it may have happened.
	From, To int32
	// Weekday is the day of the week that the sentence names, from 1 for Monday, or 0.
	Weekday uint8
	Site    site
	// Killed and Injured are one more than the tolls, so that 0 is an unknown toll.
	Killed, Injured int32
	// Subject and Object have the words and the ids of the parties.
	Subject, Object bag
	// Context has the words of the sentences, Names their proper names, and Figures their numbers.
	Context, Names, Figures bag
	// Keys has the hashes of the words that the claim is found by.
	Keys []uint32
}

// marks is a set of facts about how a claim is told.
type marks uint16

const (
	// isRecalled marks what the document only looks back at.
	isRecalled marks = 1 << iota
	// isSolid marks a claim that may found an incident.
	isSolid
	// isLead marks what is told in the first sentences.
	isLead
	// isUpdate marks the new toll of a known event.
	isUpdate
	// isNovel marks what is told as "another" event.
	isNovel
	// isStated marks a claim whose days the text gives.
	isStated
	// isMany marks what is told only as many events.
	isMany
	// isKnown marks what the reader is taken to know of.
	isKnown
	// isOld marks what is dated only to a month or a year, or is told as earlier than the news.
	isOld
	// isPeriodic marks what is reported again and again in the same words, with new figures.
	isPeriodic
	// isDeed marks what the first sentence tells with a verb.
	isDeed
	// isItem marks what is told in a text as short as an item of a digest.
	isItem
	// isSole marks a claim whose document has no other solid claim of its kind.
	isSole
	namesSubject
	namesObject
)

func (t *Traits) is(m marks) bool { return t.Marks&m != 0 }

// isFresh reports whether a claim is put forward as the news of its document.
func (t *Traits) isFresh() bool { return t.is(isLead) && !t.is(isRecalled|isKnown|isUpdate) }

// isAside reports whether a claim is background in the body of its document.
func (t *Traits) isAside() bool { return t.is(isRecalled) && !t.is(isLead) }

// isPinned reports whether a claim is dated to within a week.
func (t *Traits) isPinned() bool { return t.is(isStated) && t.To-t.From < 7 }

// Read returns the claims of a document. They depend on nothing else, and their size is bounded.
func Read(d *schemas.Events) Claims {
	groups := groupsOf(mentionsOf(d, mostMentions))
	if len(groups) == 0 {
		return Claims{}
	}
	claims := Claims{Setting: settingOf(d, groups)}
	today := claims.Setting.Day
	for _, g := range groups {
		if len(claims.List) >= mostClaims && !g.head().bare {
			break
		}
		recalled := g.isRecalled(today)
		solid := g.isSolid(recalled)
		// The figures in the body of a business report are too many and too much alike to be told apart.
		if !solid && g.facts.Kind == "economic_change" {
			continue
		}
		c := Claim{Facts: g.facts, Traits: g.traits(d, today, recalled, solid)}
		c.Traits.Keys = keysOf(&c.Traits, claims.Setting.Topic)
		for _, m := range g.mentions[:min(len(g.mentions), mostEvents)] {
			c.Events = append(c.Events, m.index)
		}
		claims.List = append(claims.List, c)
	}
	markSole(claims.List)
	return claims
}

// markSole marks the claims that nothing else in their document could be mistaken for.
func markSole(claims []Claim) {
	solid := map[string]int{}
	for i := range claims {
		t := &claims[i].Traits
		solid[t.Kind] += count(t.is(isSolid))
	}
	for i := range claims {
		t := &claims[i].Traits
		if solid[t.Kind] == count(t.is(isSolid)) {
			t.Marks |= isSole
		}
	}
}

func (g *group) traits(d *schemas.Events, today int32, recalled, solid bool) Traits {
	f := &g.facts
	head := g.head()
	from, to, stated := g.window(today, recalled)
	t := Traits{
		Kind:    f.Kind,
		Lemma:   hashOf(head.Lemma),
		From:    from,
		To:      to,
		Killed:  tollPlusOne(f.Killed),
		Injured: tollPlusOne(f.Injured),
		Site:    siteOf(f.Place),
		Subject: partyBag(g.subject),
		Object:  partyBag(g.object),
	}
	for mark, holds := range map[marks]bool{
		isRecalled:   recalled,
		isItem:       len(d.Sentences) <= itemSentences,
		isSolid:      solid,
		isLead:       g.inLead(),
		isUpdate:     g.isUpdate(),
		isNovel:      !head.bare && head.isNovel(),
		isOld:        recalled && (head.isPrior() || f.Time != nil && !isBrief(f.Time)),
		isPeriodic:   periodic[f.Kind] || head.isTally() || head.isDealing(&d.Sentences[0]),
		isDeed:       head.Sentence == 0 && !isNoun(head.Event),
		isStated:     stated,
		isMany:       !g.has(func(m *mention) bool { return !m.isPlural() }),
		isKnown:      !head.bare && head.isPresupposed(),
		namesSubject: hasName(g.subject) || g.subject.ID != "",
		namesObject:  hasName(g.object) || g.object.ID != "",
	} {
		if holds {
			t.Marks |= mark
		}
	}
	for _, m := range slices.Backward(g.mentions[:min(len(g.mentions), 3)]) {
		if day := m.weekday(); day > 0 {
			t.Weekday = day
		}
	}
	if t.Site.Country == 0 {
		t.Site.Country = soleCountry(d, head)
	}
	t.Context, t.Names, t.Figures = g.words(d)
	return t
}

// soleCountry returns the hash of the one country that a mention's sentence names or has places of, or else 0.
func soleCountry(d *schemas.Events, m *mention) (country uint32) {
	s := &d.Sentences[m.Sentence]
	first, _ := slices.BinarySearchFunc(d.Places, s.Start, func(p schemas.PlaceMention, start int) int {
		return p.Start - start
	})
	for _, p := range d.Places[first:min(len(d.Places), first+text.MaxSentence)] {
		if p.Start >= s.End {
			break
		}
		if p.Country == "" || country != 0 && country != hashOf(p.Country) {
			return 0
		}
		country = hashOf(p.Country)
	}
	return country
}

func tollPlusOne(toll *int) int32 {
	const most = 1 << 30
	if toll == nil {
		return 0
	}
	return int32(min(max(*toll, 0), most)) + 1
}
