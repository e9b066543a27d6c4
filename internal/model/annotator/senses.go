package annotator

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
)

// A Sense is a PropBank roleset or a FrameNet frame.
type Sense struct {
	ID    string `msgpack:"id"`
	Units []Unit `msgpack:"units"`
	// Frames are those that a roleset is linked to.
	Frames []string `msgpack:"frames,omitempty"`
	// Traits are a roleset's roles, such as 0PAG, and its VerbNet classes.
	Traits []string `msgpack:"traits,omitempty"`
	// Agentive is true of a roleset like resign.01, whose subject is ARG0 even with no object, unlike that of drown.01.
	Agentive bool `msgpack:"agentive,omitempty"`
}

// A Unit is a word that can have a sense.
type Unit struct {
	Lemma string `msgpack:"lemma"`
	// POS is v, n or j.
	POS string `msgpack:"pos"`
	// Particle is the "off" of "take off".
	Particle string `msgpack:"particle,omitempty"`
	// Count is how often running text gave the word this sense in training.
	Count int `msgpack:"count,omitempty"`
}

// A chooser picks among the few senses that a lemma can have.
type chooser struct {
	word   nn.Linear
	table  *nn.Param
	scorer nn.PairScorer
	senses []Sense
	ids    map[string]int
	of     map[string][]int
}

// The features of a candidate are its rank, how well it fits the word, and how often it did.
const (
	senseRanks    = 4
	senseCounts   = senseRanks + 6
	senseFeatures = senseCounts + buckets
)

func newChooser(ps *nn.Params, name string, width int, senses []Sense) chooser {
	const size = 64
	c := chooser{
		word: ps.Linear(name+".word", width, 2*size), table: ps.Table(name+".table", len(senses), 2*size, 0),
		scorer: ps.PairScorer(name, size, senseFeatures, 1), senses: senses, ids: map[string]int{}, of: map[string][]int{},
	}
	for i, s := range senses {
		c.ids[s.ID] = i
		for _, u := range s.Units {
			for _, lemma := range []string{u.Lemma, british(u.Lemma)} {
				if !slices.Contains(c.of[lemma], i) {
					c.of[lemma] = append(c.of[lemma], i)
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
	// answer is the right sense in training, and receives the chosen one otherwise.
	answer *string
	// picked is true of an example whose sense says nothing of how common it is.
	picked bool
}

// UnitOf returns the lemma and word class of a word, and the particle or
// preposition that goes with it.
func UnitOf(s *parse.Sentence, i int) Unit {
	w := &s.Words[i]
	u := Unit{Lemma: strings.ToLower(w.Lemma), POS: "n"}
	switch w.Tags[parse.UPOS] {
	case "VERB", "AUX":
		u.POS = "v"
	case "ADJ":
		u.POS = "j"
	}
	for j := i + 1; j < len(s.Words); j++ {
		if o := &s.Words[j]; j == i+1 || o.Head == i && o.Deprel == "compound:prt" {
			u.Particle = strings.ToLower(o.Text)
		}
	}
	return u
}

func (c *chooser) score(b *batch, questions []question) nn.Value {
	var pairs nn.Pairs
	var rows, senses []int
	for n, q := range questions {
		rows = append(rows, q.row)
		for _, id := range q.candidates {
			particle, class, count := 0, 0, 0
			for _, u := range c.senses[id].Units {
				if u.Lemma == q.unit.Lemma || british(u.Lemma) == q.unit.Lemma {
					particle = max(particle, bit(u.Particle == ""), 2*bit(u.Particle != "" && u.Particle == q.unit.Particle))
					class, count = max(class, bit(u.POS == q.unit.POS)), count+u.Count
				}
			}
			name, rank := c.senses[id].ID, senseRanks-1
			if last := name[len(name)-1]; last >= '1' && last < '0'+senseRanks && name[len(name)-2] == '0' {
				rank = int(last - '1')
			}
			if q.picked {
				pairs.Add(n, len(senses), rank, senseRanks+2*particle+class)
			} else {
				// An example must not count itself, or a count of one would give it away.
				count -= bit(b.g.Training() && name == *q.answer)
				pairs.Add(n, len(senses), rank, senseRanks+2*particle+class, senseCounts+bucket(count))
			}
			senses = append(senses, id)
		}
	}
	return c.scorer.Apply(b.g, c.word.Apply(b.g, b.pick(rows)), nn.Embed(b.g, c.table, nn.Rows(senses)), &pairs)
}

func (c *chooser) learn(b *batch, questions []question, weight float32) {
	var open []question
	var choices []nn.Choice
	start := 0
	for _, q := range questions {
		right := slices.IndexFunc(q.candidates, func(id int) bool { return c.senses[id].ID == *q.answer })
		if right >= 0 && len(q.candidates) > 1 {
			open, choices = append(open, q), append(choices, nn.Choice{Start: start, N: len(q.candidates), Right: []int{right}})
			start += len(q.candidates)
		}
	}
	if len(open) > 0 {
		b.learn(c.score(b, open), choices, weight)
	}
}

func (c *chooser) predict(b *batch, questions []question) {
	questions = slices.DeleteFunc(questions, func(q question) bool { return len(q.candidates) == 0 })
	if len(questions) == 0 {
		return
	}
	scores := b.g.Read(c.score(b, questions)).Data
	for _, q := range questions {
		*q.answer = c.senses[q.candidates[argmax(scores[:len(q.candidates)])]].ID
		scores = scores[len(q.candidates):]
	}
}

// fitting returns the senses that a lemma has in the unit's word class.
func (c *chooser) fitting(u Unit) []int {
	return slices.DeleteFunc(slices.Clone(c.of[u.Lemma]), func(id int) bool {
		return !slices.ContainsFunc(c.senses[id].Units, func(o Unit) bool {
			return o.POS == u.POS && (o.Lemma == u.Lemma || british(o.Lemma) == u.Lemma)
		})
	})
}

func (m *Model) learnSenses(b *batch) {
	var senses, frames []question
	for n, s := range b.sentences {
		picked := b.layers[n]&parse.Exemplar != 0
		for _, p := range s.Predicates {
			if lemma, pos, ok := strings.Cut(p.Unit, "."); ok {
				u := Unit{Lemma: lemma, POS: pos}
				frames = append(frames, question{b.first[n] + p.Word, u, m.frames.fitting(u), &p.Frame, picked})
			} else {
				u := UnitOf(s, p.Word)
				senses = append(senses, question{b.first[n] + p.Word, u, m.senses.of[u.Lemma], &p.Roleset, picked})
			}
		}
	}
	m.senses.learn(b, senses, 1)
	m.frames.learn(b, frames, 2)
}

// findPredicates lists the predicates of each sentence, with rolesets and frames.
// One that PropBank lacks gets the roleset lemma.00. A sentence that comes with
// predicates keeps them, and any rolesets that they have.
func (m *Model) findPredicates(b *batch) {
	var senses []question
	var found []*parse.Predicate
	for n, s := range b.sentences {
		for i, given := 0, s.Predicates != nil; i < len(s.Words) && !given; i++ {
			if w := &s.Words[i]; w.Tags[parse.IsPredicate] != parse.None || w.Tags[parse.UPOS] == "NOUN" && w.Tags[parse.Kind] == "event" {
				s.Predicates = append(s.Predicates, parse.Predicate{Word: i})
			}
		}
		for i := range s.Predicates {
			p := &s.Predicates[i]
			u := UnitOf(s, p.Word)
			q := question{row: b.first[n] + p.Word, unit: u, answer: &p.Roleset}
			if p.Roleset == "" {
				p.Roleset, q.candidates = u.Lemma+".00", m.senses.of[u.Lemma]
			}
			senses, found = append(senses, q), append(found, p)
		}
	}
	frames := slices.Clone(senses)
	m.senses.predict(b, senses)
	for i, p := range found {
		q := &frames[i]
		q.answer, q.candidates = &p.Frame, m.framesOf(q.unit, p.Roleset)
	}
	m.frames.predict(b, frames)
}

// framesOf returns the frames that a word can evoke, or failing that those of its roleset.
func (m *Model) framesOf(u Unit, roleset string) []int {
	frames := m.frames.fitting(u)
	if id, ok := m.senses.ids[roleset]; ok && len(frames) == 0 {
		for _, name := range m.Rolesets[id].Frames {
			frames = append(frames, m.frames.ids[name])
		}
	}
	return frames
}
