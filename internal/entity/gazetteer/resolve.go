package gazetteer

import (
	"cmp"
	"math"
	"slices"

	"ensue/schemas"
)

// Resolve weighs each name's places against each other, and against the chance that the name stands for something
// that the table lacks. All scores are common logarithms on the scale of Row.Weight.
//
// The simple rule takes the place that news names most. It fails on local news, where "Paris" is in Texas. So a
// place also gains from each other name of the text that may stand for a place near it or around it, by how much
// likelier that name is in news of this place than in news at large. A neighbouring village tells much, and
// "the United States" tells little.
//
// A place wins only if its score clears a bar. The bar is higher for a name with a weak clue, and for a name that
// news uses for people or things. A small town does not clear it without help, which keeps a made-up name or an
// unlisted village from going to a namesake abroad.

// A Clue is what the words around a name say about whether it is a place.
type Clue uint8

// The clues, from the strongest.
const (
	// Located is a name of a place after a word such as "in", or in a dateline.
	Located Clue = iota
	// Named is what the annotator took for the name of a place.
	Named
	// Part is a place's name in that of an institution, as in "Kabul University".
	Part
	// Unmarked is any other word with a capital.
	Unmarked
	// Personal is what the annotator took for the whole name of a person or an organisation.
	Personal
	// Borrowed is a part of any other name, as in "Boston Scientific".
	Borrowed
)

// A Mention is a name in a text, which may be that of a place.
type Mention struct {
	Text string
	// Designator is a word beside the name that tells the level of the place, such as "province".
	Designator string
	Clue       Clue
	// Initials says that the name is in capitals where a word would not be, so that "EU" is not the town of Eu.
	Initials bool
	// Trailing says that the name comes where an abbreviation of a state may, as in "Salem, Ore.".
	Trailing bool
	// Within is how many mentions further on the text names what may contain this place, as in "Paris, Texas"
	// and "Paris in Texas". It is negative for "Texas's Paris", and 0 if the text names nothing.
	Within int
	// Loose says that the other place may be only a neighbour, or the next item of a list.
	Loose bool
}

// An Answer is what a mention stands for.
type Answer struct {
	// Place is nil if the mention is no place, or is one that is unknown or in doubt.
	Place *schemas.Place
	// Demonym says that the mention is an adjective or a word for a people.
	Demonym bool
}

const (
	// everyone is the weight of all places together.
	everyone = 9.7
	// window is how many names on each side of a name, and at the start of the text, bear on it.
	window = 12
	// mostCandidates is how many namesakes are weighed when the text names no container.
	mostCandidates = 40
	// leastShare is the probability below which a candidate is not worth hearing as a witness.
	leastShare = 0.001
)

// bars has the score that a place needs under each clue, and trusts has how far the clue rules out a name's
// other uses.
var (
	bars   = [...]float64{Located: 5.1, Named: 5.3, Part: 5.6, Unmarked: 5.8, Personal: 6.5, Borrowed: 7.5}
	trusts = [...]float64{Located: 2, Named: 1.2, Part: -0.8, Unmarked: -1, Personal: -1.2, Borrowed: -1.2}
)

// A sense is a name with one meaning throughout a text.
type sense struct {
	candidates []candidate
	rival      float64
	// clue is the strongest among those of the mentions.
	clue Clue
	// tied says that the text put the place inside another or around another, and that only candidates which
	// fit are left.
	tied bool
	// contained says that the text put the place inside another.
	contained bool

	best *candidate
	// score is that of the best candidate, and is 0 if the candidates are in doubt.
	score float64
}

// Resolve returns what each of the mentions of one text stands for. Its time is linear in their number.
func (g *Gazetteer) Resolve(mentions []Mention) []Answer {
	of := g.senses(mentions)
	var senses []*sense
	seen := map[*sense]bool{}
	for _, s := range of {
		if !seen[s] && len(s.candidates) > 0 {
			s.setShares()
			senses = append(senses, s)
		}
		seen[s] = true
	}
	for i, s := range senses {
		from := max(0, i-window)
		others := slices.Concat(senses[:min(from, window)], senses[from:i], senses[i+1:min(len(senses), i+1+window)])
		g.choose(s, others)
	}
	answers := make([]Answer, len(mentions))
	for i, s := range of {
		// A mention shares the clues of the other mentions of its name, but a firm may borrow a town's name.
		clue := s.clue
		if mentions[i].Clue == Borrowed && clue != Located {
			clue = Borrowed
		}
		if s.best != nil && s.score >= s.bar(clue, s.best) {
			answers[i] = Answer{Place: g.place(s.best.number), Demonym: s.best.form == Demonym}
		}
	}
	return answers
}

// bar returns the score that a candidate needs.
func (s *sense) bar(clue Clue, c *candidate) float64 {
	if c.form == Demonym || c.form == custom {
		return bars[min(clue, Personal)]
	}
	// Towns are named after people and things far more often than countries are.
	if c.Level == Country || c.Level == Region {
		clue = min(clue, Personal)
	}
	return max(bars[clue], s.rival-trusts[clue])
}

// setShares gives each candidate its probability, which is the less the likelier the name is to be no known place.
func (s *sense) setShares() {
	s.candidates = s.candidates[:min(len(s.candidates), mostCandidates)]
	total := 0.0
	if !s.tied {
		// A bar is set for precision, so it overstates the weight of the unknown.
		total = math.Pow(10, s.bar(s.clue, &s.candidates[0])-0.8)
	}
	for i := range s.candidates {
		s.candidates[i].share = math.Pow(10, s.candidates[i].prior)
		total += s.candidates[i].share
	}
	for i := range s.candidates {
		s.candidates[i].share /= total
	}
}

// choose finds the best candidate of a sense in the light of other senses.
func (g *Gazetteer) choose(s *sense, others []*sense) {
	scores := make([]float64, len(s.candidates))
	firm := make([]float64, len(s.candidates))
	for i := range s.candidates {
		strongest, all := g.support(&s.candidates[i], others)
		scores[i] = s.candidates[i].prior + all
		firm[i] = s.candidates[i].prior + strongest
	}
	top := slices.Max(scores)
	best := slices.Index(scores, top)
	s.best = &s.candidates[best]
	agreeing, total := 0.0, 0.0
	for i := range s.candidates {
		c := &s.candidates[i]
		odds := math.Pow(10, scores[i]-top)
		total += odds
		if c.liesIn(s.best) || s.best.liesIn(c) || c.distance(s.best) < 100 {
			agreeing += odds
		}
	}
	const leastAgreement, tieGain = 0.7, 3
	if agreeing < leastAgreement*total {
		return
	}
	// Many weak witnesses tell which namesake is meant, but not whether a place is meant at all.
	s.score = firm[best]
	if s.tied {
		s.score += tieGain
	}
}

// support returns what a candidate gains from the strongest of the other names of the text, and from all of them.
func (g *Gazetteer) support(c *candidate, others []*sense) (strongest, all float64) {
	gains := make([]float64, 1, 3*window+1)
	// home is how surely the text speaks of the candidate's country.
	home := 0.0
	for _, other := range others {
		lift, compatriots := 0.0, 0.0
		for i := range other.candidates {
			d := &other.candidates[i]
			if d.share < leastShare {
				continue
			}
			lift += d.share * g.lift(c, d)
			if d.country == c.country && c.country != nowhere {
				compatriots += d.share
			}
		}
		home = max(home, compatriots)
		if lift > 0 {
			gains = append(gains, math.Log10(1+lift))
		}
	}
	// The names of a text are not independent witnesses, so each counts for less than the one before.
	const homeGain, decay = 0.4, 0.7
	slices.SortFunc(gains, func(a, b float64) int { return cmp.Compare(b, a) })
	sum, part := homeGain*home, 1.0
	for _, gain := range gains {
		sum += part * gain
		part *= decay
	}
	return homeGain*home + gains[0], sum
}

// lift returns how many times likelier news of one place is to name another place than news at large is.
func (g *Gazetteer) lift(c, d *candidate) float64 {
	// News of a place spends about a third of its names on each ring around it.
	ring := func(weight float64) float64 { return 0.3 * math.Exp(math.Ln10*(everyone-weight)) }
	const leastRing = 6.3
	switch {
	case c.number == d.number && c.Weight < leastRing:
		// Two spellings of a small town's name are one witness. "Gaza Strip" does tell what "Gaza" is.
		return 3
	case c.number == d.number, c.liesIn(d):
		return ring(max(d.Weight, leastRing))
	case d.liesIn(c):
		return ring(max(c.Weight, leastRing))
	}
	lift := 0.0
	switch {
	case c.region == d.region && c.region != nowhere:
		lift = ring(max(g.row(c.region).Weight+0.5, leastRing))
	case c.country == d.country && c.country != nowhere:
		lift = ring(max(g.row(c.country).Weight+0.3, leastRing))
	case g.table.touching[[2]int{c.country, d.country}] && max(c.Level, d.Level) == Country:
		lift = 3
	}
	// Six degrees of latitude are too far for nearness to count.
	if c.Level == Country || d.Level == Country || math.Abs(c.Lat-d.Lat) > 6 {
		return lift
	}
	const reach = 40
	far := c.distance(d) / reach
	return max(lift, ring(max(c.Weight, d.Weight, leastRing))/(1+far*far)-1)
}
