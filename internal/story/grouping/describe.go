package grouping

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	news "ensue/internal/lang/kinds"
	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/text"
	"ensue/internal/model/wordlist"
	"ensue/schemas"
)

const (
	// mostSentences is how far a document is read.
	mostSentences = 200
	// openingWords is how many lemmas a sentence may follow and still give a document its topic. Lemmas are counted
	// and not sentences, since a page often starts with a byline and a date.
	openingWords = 24
	// halfWords is how many lemmas it takes for the advantage of coming early to halve.
	halfWords = 48
	// mostPaired is how many of a sentence's countries are paired with each other.
	mostPaired = 4
)

var (
	number     = regexp.MustCompile(`\d+([.,]\d+)*(: ?\d\d)*`)
	year       = regexp.MustCompile(`^(19|20)\d\d$`)
	monthNames = text.Set(`january february march april june july august september october november december
		jan feb aug sept sep oct nov dec`)
	dayNames = text.Set("monday tuesday wednesday thursday friday saturday sunday")
)

// A Describer makes the profiles of documents. It is safe for concurrent use.
type Describer struct {
	// ranks has the place of each lemma among the commonest. It stands in for counts of
	// the user's own news, so that threading works from the first document.
	ranks map[string]int
	// spheres has the sphere of each bundled kind of news.
	spheres map[string]string
}

// BundledDescriber returns the describer that all callers share.
var BundledDescriber = sync.OnceValues(func() (*Describer, error) {
	table, err := wordlist.Bundled()
	if err != nil {
		return nil, err
	}
	r := &Describer{ranks: make(map[string]int, len(table.Words)), spheres: map[string]string{}}
	for rank, word := range table.Words {
		r.ranks[word] = rank
	}
	for _, kind := range news.Bundled() {
		r.spheres[kind.Name] = kind.Sphere
	}
	return r, nil
})

// Describe returns the profile of a valid document, with no date. The first sentences count most.
func (r *Describer) Describe(d *schemas.Events) *Profile {
	t := &tally{Describer: r, byKey: map[uint32]*count{}}
	events, places := d.Events, d.Places
	sentences := d.Sentences[:min(len(d.Sentences), mostSentences)]
	for n, s := range sentences {
		t.sentence = n
		t.weight = 0.3 + 0.7/(1+float64(t.words*t.words)/(halfWords*halfWords))
		t.countries = t.countries[:0]
		t.addWords(s)
		for ; len(places) > 0 && places[0].Start < s.End; places = places[1:] {
			t.addPlace(&places[0].Place)
		}
		for ; len(events) > 0 && events[0].Sentence == n; events = events[1:] {
			t.addEvent(&events[0])
		}
		t.addPairs()
		t.words += len(s.Words)
	}
	t.addTitle(d)
	return &Profile{Terms: t.terms(), Documents: 1, Weight: 1, Sentences: log1p(float64(len(sentences)))}
}

// rarity returns the factor by which a word counts for more because it is rare.
func (r *Describer) rarity(word string) float64 {
	rank, known := r.ranks[word]
	switch {
	case word[0] >= '0' && word[0] <= '9':
		// Each further character of a figure, up to four in all, makes it three times as rare.
		rank = 300 * int(math.Pow(3, float64(min(len(word)-1, 3))))
	case !known:
		rank = 2 * len(r.ranks)
	}
	return math.Log(1 + float64(rank+1)/30)
}

// A tally counts the terms of one document.
type tally struct {
	*Describer
	byKey map[uint32]*count
	// These fields are about the sentence in hand. Words counts the lemmas before it.
	sentence  int
	words     int
	weight    float64
	countries []string
}

// A count sums the weights of the sentences that have a term.
type count struct {
	sum, factor  float64
	lastSentence int
}

// add counts a word once for the sentence in hand. The factor says how much the word tells, wherever it is.
func (t *tally) add(a aspect, word string, factor float64) {
	if word == "" {
		return
	}
	key := keyOf(a, word)
	c := t.byKey[key]
	if c == nil {
		c = &count{lastSentence: -1}
		t.byKey[key] = c
	}
	c.factor = max(c.factor, factor)
	if c.lastSentence != t.sentence {
		c.lastSentence = t.sentence
		c.sum += t.weight
	}
}

// specific is the factor by which names and figures tell more than other words that are as rare.
const specific = 1.5

func (t *tally) addWords(s schemas.Gist) {
	for _, figure := range number.FindAllString(s.Text, -1) {
		// A time of day is mostly that of publication, which differs between reports of one thing.
		if strings.Contains(figure, ":") {
			continue
		}
		t.add(wording, figure, specific*t.rarity(figure))
		if year.MatchString(figure) {
			t.add(years, figure, 1)
		} else {
			t.add(numbers, figure, t.weight*t.rarity(figure))
		}
	}
	nameTypes := map[string]string{}
	for _, name := range s.Names {
		for _, word := range text.Terms(name.Text) {
			nameTypes[word] = name.Type
		}
	}
	for _, word := range s.Words {
		if word != "" {
			t.addWord(word, nameTypes[word])
		}
	}
}

// addWord counts a lemma. The type is that of the name which the word is part of, or "".
func (t *tally) addWord(word, nameType string) {
	rarity := t.rarity(word)
	switch {
	case dayNames[word]:
		t.add(weekdays, word, 1)
	case monthNames[word]:
		t.add(months, word[:3], 1)
	case nameType == "" && t.words < openingWords:
		t.add(topic, word, rarity)
	case nameType == "PER":
		t.add(people, word, rarity)
		t.add(names, word, rarity)
	case nameType == "ORG" || nameType == "MISC":
		t.add(names, word, rarity)
	}
	if nameType != "" {
		rarity *= specific
	}
	t.add(wording, word, rarity)
}

func (t *tally) addPlace(p *schemas.Place) {
	t.addCountry(p.Country)
	if p.ID != p.Country {
		t.add(towns, p.ID, 1)
	}
	// Two grids are laid half a square apart, so that two places astride a line of one still share a square.
	const degrees = 12
	for _, shift := range []float64{0, 0.5} {
		t.add(area, fmt.Sprint(shift, math.Floor(p.Lat/degrees+shift), math.Floor(p.Lon/degrees+shift)), 1)
	}
}

func (t *tally) addCountry(code string) {
	t.add(countries, code, 1)
	if code != "" && len(t.countries) < mostPaired && !slices.Contains(t.countries, code) {
		t.countries = append(t.countries, code)
	}
}

func (t *tally) addEvent(e *schemas.Event) {
	for _, s := range []*schemas.Slot{&e.Subject, &e.Object, &e.Modifier} {
		t.addCountry(s.Country)
		if s.ID != s.Country {
			t.add(actors, s.ID, 1)
		}
	}
	t.add(kinds, e.Kind, 1)
	t.add(spheres, t.spheres[e.Kind], 1)
	if e.Place != nil {
		t.addPlace(e.Place)
		t.add(scene, e.Place.Country, 1)
	}
}

func (t *tally) addPairs() {
	slices.Sort(t.countries)
	for i, code := range t.countries {
		for _, other := range t.countries[:i] {
			t.add(pairs, other+code, 1)
		}
	}
}

// addTitle counts the words of a title as a sentence of their own. A title has no tags, so it reads only the words
// that are known to carry meaning, because the body or the ranks have one of their stems.
func (t *tally) addTitle(d *schemas.Events) {
	t.sentence = mostSentences
	t.weight = 1
	for _, stems := range lexicon.TitleStems(d) {
		at := slices.IndexFunc(stems, func(stem string) bool { return t.has(wording, stem) || t.ranks[stem] > 0 })
		if at < 0 {
			continue
		}
		word := stems[at]
		t.add(wording, word, t.rarity(word))
		for _, a := range []aspect{topic, names, people} {
			if t.has(a, word) {
				t.add(a, word, t.rarity(word))
			}
		}
	}
}

func (t *tally) has(a aspect, word string) bool { return t.byKey[keyOf(a, word)] != nil }

// terms returns the heaviest terms, with a length of one in each aspect.
func (t *tally) terms() terms {
	all := make(terms, 0, len(t.byKey))
	for key, c := range t.byKey {
		all = append(all, term{key: key, weight: float32(math.Sqrt(c.sum) * c.factor)})
	}
	slices.SortFunc(all, func(a, b term) int { return cmp.Compare(a.key, b.key) })
	p := Profile{Terms: all.cut(&mostTerms)}
	p.normalise()
	return p.Terms
}

func log1p(x float64) float32 { return float32(math.Log1p(x)) }
