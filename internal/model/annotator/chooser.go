package annotator

import (
	"slices"
	"strings"

	"ensue/internal/nn"
)

// A chooser picks among the few senses that a lemma can have.
type chooser struct {
	word   nn.Linear
	table  *nn.Param
	scorer nn.PairScorer
	senses []Sense
	// ids has the index of each sense, and byLemma has the indexes of the senses of each lemma.
	ids     map[string]int
	byLemma map[string][]int
}

// How the particles of a sense's units fit a word, from worst to best.
const (
	otherParticle = iota
	noParticle
	sameParticle
	particleFits
)

// The features of a candidate are its rank, how well it fits the word, and how often the word had this sense.
const (
	senseRanks = 4

	atSenseFits   = senseRanks
	atSenseCounts = atSenseFits + 2*particleFits
	senseFeatures = atSenseCounts + buckets
)

func newChooser(ps *nn.Params, name string, width int, senses []Sense) chooser {
	const size = 64
	c := chooser{
		word:    ps.Linear(name+".word", width, 2*size),
		table:   ps.Table(name+".table", len(senses), 2*size, 0),
		scorer:  ps.PairScorer(name, size, senseFeatures, 1),
		senses:  senses,
		ids:     map[string]int{},
		byLemma: map[string][]int{},
	}
	for i, s := range senses {
		c.ids[s.ID] = i
		for _, u := range s.Units {
			for _, lemma := range u.spellings() {
				if !slices.Contains(c.byLemma[lemma], i) {
					c.byLemma[lemma] = append(c.byLemma[lemma], i)
				}
			}
		}
	}
	return c
}

// A question asks which of some senses a word has.
type question struct {
	row        int
	unit       Unit
	candidates []int
	// answer is the right sense in training. Otherwise it receives the chosen sense.
	answer *string
	// picked is true of an example that was picked for its sense, and so says nothing of how common the sense is.
	picked bool
}

// score returns a score for each candidate of each question.
func (c *chooser) score(b *batch, questions []question) nn.Value {
	var pairs nn.Pairs
	var rows, senses []int
	for n, q := range questions {
		rows = append(rows, q.row)
		for _, id := range q.candidates {
			sense := &c.senses[id]
			fit, count := sense.fit(q.unit)
			if q.picked {
				pairs.Add(n, len(senses), sense.rank(), atSenseFits+fit)
			} else {
				// An example must not count itself, or a count of one would give it away.
				if b.g.Training() && sense.ID == *q.answer {
					count--
				}
				pairs.Add(n, len(senses), sense.rank(), atSenseFits+fit, atSenseCounts+bucket(count))
			}
			senses = append(senses, id)
		}
	}
	words := c.word.Apply(b.g, b.pick(rows))
	candidates := nn.Embed(b.g, c.table, nn.Rows(senses))
	return c.scorer.Apply(b.g, words, candidates, &pairs)
}

// rank is 0, 1 or 2 for a roleset that ends in 01, 02 or 03, and 3 for any other sense.
func (s *Sense) rank() int {
	rest, digit := s.ID[:len(s.ID)-1], s.ID[len(s.ID)-1]
	if strings.HasSuffix(rest, "0") && '1' <= digit && digit < '0'+senseRanks {
		return int(digit - '1')
	}
	return senseRanks - 1
}

// fit returns how well a sense suits a word, by its particle and its word class.
// It also returns how often the word had this sense in training.
func (s *Sense) fit(word Unit) (fit, count int) {
	particle := otherParticle
	sameClass := false
	for _, u := range s.Units {
		if !u.hasLemma(word.Lemma) {
			continue
		}
		switch u.Particle {
		case "":
			particle = max(particle, noParticle)
		case word.Particle:
			particle = sameParticle
		}
		sameClass = sameClass || u.POS == word.POS
		count += u.Count
	}
	return 2*particle + bit(sameClass), count
}

// learn adds a loss for the questions that have the right sense among several candidates.
func (c *chooser) learn(b *batch, questions []question, weight float32) {
	var open []question
	var choices []nn.Choice
	start := 0
	for _, q := range questions {
		right := slices.IndexFunc(q.candidates, func(id int) bool { return c.senses[id].ID == *q.answer })
		if right < 0 || len(q.candidates) == 1 {
			continue
		}
		open = append(open, q)
		choices = append(choices, nn.Choice{Start: start, N: len(q.candidates), Right: []int{right}})
		start += len(q.candidates)
	}
	if len(open) > 0 {
		b.learn(c.score(b, open), choices, weight)
	}
}

// predict answers the questions that have candidates. It overwrites the list of questions.
func (c *chooser) predict(b *batch, questions []question) {
	questions = slices.DeleteFunc(questions, func(q question) bool { return len(q.candidates) == 0 })
	if len(questions) == 0 {
		return
	}
	scores := b.g.Read(c.score(b, questions)).Data
	for _, q := range questions {
		best := q.candidates[argmax(scores[:len(q.candidates)])]
		*q.answer = c.senses[best].ID
		scores = scores[len(q.candidates):]
	}
}

// fitting returns the senses that a word's lemma has in the word's class.
func (c *chooser) fitting(word Unit) []int {
	matches := func(u Unit) bool { return u.POS == word.POS && u.hasLemma(word.Lemma) }
	misfits := func(id int) bool { return !slices.ContainsFunc(c.senses[id].Units, matches) }
	return slices.DeleteFunc(slices.Clone(c.byLemma[word.Lemma]), misfits)
}
