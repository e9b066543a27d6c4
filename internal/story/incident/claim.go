package incident

import (
	"regexp"
	"slices"
	"strings"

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
)

// The sizes of the bags of words.
const (
	topicWords   = 40
	castWords    = 48
	contextWords = 28
	partyWords   = 8
	figureWords  = 8
)

// Claims is what one document tells of incidents. It is plain data, to be sent as msgpack with the document.
type Claims struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // The encoder reads it.
	// List has the claims in the order of the text.
	List []Claim
	// Day is the number of the document's day, or 0 if it has none.
	Day int32
	// Topic has the words of the title and the first sentences.
	Topic bag
	// Cast has the words of the names in those sentences and in the claims, and the ids of the parties.
	Cast bag
	// Lead has the words of the names in the first sentence, which say whom the document is about.
	Lead bag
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
	// Signs has the signs of the vector of the best sentence.
	Signs []byte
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
	namesSubject
	namesObject
)

func (t *Traits) is(m marks) bool { return t.Marks&m != 0 }

// isFresh reports whether a claim is put forward as the news of its document.
func (t *Traits) isFresh() bool { return t.is(isLead) && !t.is(isRecalled|isKnown|isUpdate) }

// isPinned reports whether a claim is dated to within a week.
func (t *Traits) isPinned() bool { return t.is(isStated) && t.To-t.From < 7 }

// Read returns the claims of a document. They depend on nothing else, and their size is bounded.
func Read(d *schemas.Events) Claims {
	claims := Claims{Day: dayNumber(d.Published)}
	groups := groupsOf(mentionsOf(d, mostMentions))
	if len(groups) == 0 {
		return Claims{}
	}
	claims.Topic = topicOf(d)
	claims.Cast = castOf(d, groups)
	claims.Lead = leadOf(d)
	for _, g := range groups {
		if len(claims.List) >= mostClaims && !g.head().bare {
			break
		}
		recalled := g.isRecalled(claims.Day)
		solid := g.isSolid(recalled)
		// The figures in the body of a business report are too many and too much alike to be told apart.
		if !solid && g.facts.Kind == "economic_change" {
			continue
		}
		c := Claim{Facts: g.facts, Traits: g.traits(d, claims.Day, recalled, solid)}
		c.Traits.Keys = keysOf(&c.Traits, claims.Topic)
		for _, m := range g.mentions[:min(len(g.mentions), mostEvents)] {
			c.Events = append(c.Events, m.index)
		}
		claims.List = append(claims.List, c)
	}
	return claims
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
		Signs:   signsOf(d.Sentences[head.Sentence].Vector),
	}
	for mark, holds := range map[marks]bool{
		isRecalled:   recalled,
		isSolid:      solid,
		isLead:       g.inLead(),
		isUpdate:     g.isUpdate(),
		isNovel:      !head.bare && head.isNovel(),
		isOld:        recalled && (head.isPrior() || f.Time != nil && !isBrief(f.Time)),
		isPeriodic:   periodic[f.Kind] || head.isTally(),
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

var (
	figure = regexp.MustCompile(`\d+([.,]\d+)*`)
	// empties has the words that do not tell one party from another.
	empties = text.Set(`the a an of and for s in at to his her its their mr mrs ms dr inc corp co ltd plc group company
		least more than about people person other some`)
)

// partyBag returns the words of a party's name, with its id. Names weigh more than descriptions.
func partyBag(s schemas.Slot) bag {
	if isBlank(s) {
		return nil
	}
	weights := map[string]float64{}
	for _, word := range text.Terms(partyOf(s).Name) {
		if !empties[word] && len(word) > 1 {
			weights[word] = rarity(word)
		}
	}
	if s.ID != "" {
		weights["#"+s.ID] = rarity("#")
	}
	if !hasName(s) && s.Word != "" && !empties[s.Word] {
		weights[s.Word] = rarity(s.Word)
	}
	return bagOf(weights, partyWords)
}

// words returns the words, the names and the figures of the first sentences that tell of a group. In a long sentence,
// those near the event count most.
func (g *group) words(d *schemas.Events) (context, names, figures bag) {
	const mostRead, clause = 4, 8
	all, named, numbers := map[string]float64{}, map[string]float64{}, map[string]float64{}
	for i, m := range g.mentions[:min(len(g.mentions), mostRead)] {
		s := &d.Sentences[m.Sentence]
		weight := 1 / (1 + 0.4*float64(i))
		nearby := slices.Concat(m.before[max(0, len(m.before)-clause):], m.after[:min(len(m.after), clause)])
		for _, word := range s.Words[:min(len(s.Words), text.MaxSentence)] {
			isNear := word == m.Lemma || slices.ContainsFunc(nearby, func(term string) bool {
				return strings.HasPrefix(term, word)
			})
			all[word] = max(all[word], weight*rarity(word)*(0.6+0.4*float64(count(isNear))))
		}
		addNames(named, s, weight)
		for _, number := range figure.FindAllString(s.Text, figureWords) {
			number = strings.ReplaceAll(number, ",", "")
			numbers[number] = max(numbers[number], weight*float64(min(len(number), 3)))
		}
	}
	if p := g.facts.Place; p != nil && g.head().bare {
		all[p.Name] = rarity(p.Name)
	}
	return bagOf(all, contextWords), bagOf(named, 2*partyWords), bagOf(numbers, figureWords)
}

// addNames raises the weights of the words of a sentence's names.
func addNames(weights map[string]float64, s *schemas.Gist, weight float64) {
	for _, name := range s.Names[:min(len(s.Names), text.MaxSentence)] {
		for _, word := range text.Terms(name.Text) {
			if !empties[word] && len(word) > 1 {
				weights[word] = max(weights[word], weight*rarity(word))
			}
		}
	}
}

// leadOf returns the words of the names in the first sentence of a document that has one.
func leadOf(d *schemas.Events) bag {
	weights := map[string]float64{}
	addNames(weights, &d.Sentences[0], 1)
	return bagOf(weights, partyWords)
}

// castOf returns the words of the names in a document's first sentences and in those of its groups, with the ids of
// the groups' parties.
func castOf(d *schemas.Events, groups []*group) bag {
	weights := map[string]float64{}
	for i := range min(len(d.Sentences), topicSentences) {
		addNames(weights, &d.Sentences[i], 1/(1+float64(i)/6))
	}
	for _, g := range groups[:min(len(groups), mostClaims)] {
		addNames(weights, &d.Sentences[g.head().Sentence], 0.8)
		for _, id := range []string{g.subject.ID, g.object.ID} {
			if id != "" {
				weights["#"+id] = rarity("#")
			}
		}
	}
	return bagOf(weights, castWords)
}

// topicOf returns the words of a document's title and first sentences.
func topicOf(d *schemas.Events) bag {
	weights := map[string]float64{}
	for i, s := range d.Sentences[:min(len(d.Sentences), topicSentences)] {
		for _, word := range s.Words[:min(len(s.Words), text.MaxSentence)] {
			weights[word] += 1 / (1 + float64(i)/3)
		}
	}
	for _, word := range text.Terms(d.Title) {
		if weights[word] > 0 {
			weights[word]++
		}
	}
	for word, times := range weights {
		weights[word] = rarity(word) * times / (times + 1)
	}
	return bagOf(weights, topicWords)
}

// keysOf returns the hashes that a claim is listed under, and looks for others under.
func keysOf(t *Traits, topic bag) []uint32 {
	keys := slices.Concat(
		t.Subject.heaviest(2), t.Object.heaviest(2), t.Names.heaviest(3), t.Context.heaviest(3), topic.heaviest(3),
		[]uint32{t.Site.Town, t.Site.Country},
	)
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key uint32) bool { return key == 0 })
}
