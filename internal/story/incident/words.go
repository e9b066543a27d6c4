package incident

import (
	"regexp"
	"slices"
	"strings"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

// The sizes of the bags of words.
const (
	topicWords   = 40
	castWords    = 48
	contextWords = 28
	partyWords   = 8
	figureWords  = 8
)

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
		addFigures(numbers, s, weight)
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

// addFigures raises the weights of a sentence's numbers. A longer number is less likely to be shared by chance.
func addFigures(weights map[string]float64, s *schemas.Gist, weight float64) {
	for _, number := range figure.FindAllString(s.Text, figureWords) {
		number = strings.ReplaceAll(number, ",", "")
		weights[number] = max(weights[number], weight*float64(min(len(number), 3)))
	}
}

// settingOf returns the setting of a document that has some groups.
func settingOf(d *schemas.Events, groups []*group) setting {
	names, numbers := map[string]float64{}, map[string]float64{}
	addNames(names, &d.Sentences[0], 1)
	// The first name is mostly whom the text is about. Those after it, such as a regulator's, are in many texts.
	lead := d.Sentences[0].Names
	addNames(names, &schemas.Gist{Names: lead[:min(len(lead), 1)]}, 2)
	var days uint8
	for i := range min(len(d.Sentences), topicSentences) {
		s := &d.Sentences[i]
		addFigures(numbers, s, 1/(1+float64(i)/3))
		for day, name := range weekdays {
			if i <= leadSentences && slices.Contains(s.Words, name) {
				days |= 1 << day
			}
		}
	}
	return setting{
		Day:      dayNumber(d.Published),
		Topic:    topicOf(d),
		Cast:     castOf(d, groups),
		Lead:     bagOf(names, partyWords),
		Figures:  bagOf(numbers, figureWords),
		Weekdays: days,
	}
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
