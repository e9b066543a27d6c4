package story

import (
	"math"
	"regexp"
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/text"
	"ensue/internal/model/wordlist"
	"ensue/schemas"
)

// The aspects in which two texts are compared. Stored profiles depend on their order.
const (
	wording = iota
	people
	places
	numbers
	years
	weekdays
	aspects
)

// mostTerms bounds each aspect of a profile.
var mostTerms = [aspects]int{wording: 200, people: 24, places: 24, numbers: 32, years: 8, weekdays: 7}

var (
	number   = regexp.MustCompile(`\d+([.,]\d+)*`)
	year     = regexp.MustCompile(`^(19|20)\d\d$`)
	dayNames = text.Set("monday tuesday wednesday thursday friday saturday sunday")
)

// A profile describes a document. The profile of a story is the sum of its documents' profiles.
type profile [aspects]vector

// add adds a document to a story's profile. The older documents fade, so that the story can move on.
func (p *profile) add(document *profile) {
	const fade = 0.95
	for aspect := range p {
		weights := map[uint32]float32{}
		for _, t := range p[aspect] {
			weights[t.Hash] = fade * t.Weight
		}
		for _, t := range document[aspect] {
			weights[t.Hash] += t.Weight
		}
		p[aspect] = vectorOf(weights, mostTerms[aspect])
	}
}

// ranks has the place of each lemma among the commonest. It stands in for counts of
// the user's own news, so that threading works from the first document.
type ranks map[string]int

func bundledRanks() (ranks, error) {
	table, err := wordlist.Bundled()
	if err != nil {
		return nil, err
	}
	r := make(ranks, len(table.Words))
	for rank, word := range table.Words {
		r[word] = rank
	}
	return r, nil
}

// rarity returns the factor by which a word counts for more because it is rare.
func (r ranks) rarity(word string) float64 {
	rank, known := r[word]
	switch {
	case word[0] >= '0' && word[0] <= '9':
		// Each further character of a figure, up to four in all, makes it three times as rare.
		rank = 300 * int(math.Pow(3, float64(min(len(word)-1, 3))))
	case !known:
		rank = 2 * len(r)
	}
	return math.Log(1 + float64(rank)/30)
}

// describe returns the profile of a document. Its first sentences count most.
func (r ranks) describe(d *schemas.Events) *profile {
	counts := newWordCounts()
	for n, s := range d.Sentences[:min(len(d.Sentences), mostSentences)] {
		counts.addSentence(s, 0.3+0.7/(1+float64(n*n)/16))
	}
	counts.addTitle(d, r)
	p := new(profile)
	for aspect := range p {
		p[aspect] = counts.weigh(aspect, r)
	}
	return p
}

// wordCounts holds the words of a document, each counted by the weights of the sentences that have it.
type wordCounts struct {
	byAspect [aspects]map[string]float64
	// specific has the words that are figures or parts of names.
	specific map[string]bool
}

func newWordCounts() *wordCounts {
	c := &wordCounts{specific: map[string]bool{}}
	for aspect := range c.byAspect {
		c.byAspect[aspect] = map[string]float64{}
	}
	return c
}

// addSentence counts each word of a sentence once: under wording, and under any other aspect that it has.
func (c *wordCounts) addSentence(s schemas.Gist, weight float64) {
	nameTypes := map[string]string{}
	for _, name := range s.Names {
		for _, word := range text.Terms(name.Text) {
			nameTypes[word] = name.Type
		}
	}
	figures := number.FindAllString(s.Text, -1)
	seen := map[string]bool{}
	for i, word := range slices.Concat(figures, s.Words) {
		if word == "" || seen[word] {
			continue
		}
		seen[word] = true
		isFigure := i < len(figures)
		c.byAspect[wording][word] += weight
		if aspect := aspectOf(word, isFigure, nameTypes[word]); aspect != wording {
			c.byAspect[aspect][word] += weight
		}
		if isFigure || nameTypes[word] != "" {
			c.specific[word] = true
		}
	}
}

func aspectOf(word string, isFigure bool, nameType string) int {
	switch {
	case year.MatchString(word):
		return years
	case isFigure:
		return numbers
	case dayNames[word]:
		return weekdays
	case nameType == "PER":
		return people
	case nameType == "LOC":
		return places
	}
	return wording
}

// addTitle counts the words of a title. A title has no tags, so it reads only the words that are
// known to carry meaning, because the body or the ranks have one of their stems.
func (c *wordCounts) addTitle(d *schemas.Events, r ranks) {
	counts := c.byAspect[wording]
	for _, stems := range lexicon.TitleStems(d) {
		for _, stem := range stems {
			if counts[stem] > 0 || r[stem] > 0 {
				counts[stem]++
				break
			}
		}
	}
}

// weigh returns the words of one aspect as a vector of length one.
func (c *wordCounts) weigh(aspect int, r ranks) vector {
	const specificBoost = 1.5
	weights := map[uint32]float32{}
	for word, count := range c.byAspect[aspect] {
		weight := math.Sqrt(count)
		if aspect != years && aspect != weekdays {
			weight *= r.rarity(word)
		}
		if c.specific[word] {
			weight *= specificBoost
		}
		weights[hashOf(word)] += float32(weight)
	}
	v := vectorOf(weights, mostTerms[aspect])
	v.normalise()
	return v
}
