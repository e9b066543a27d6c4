package knowsemlm

import (
	"math/bits"
	"slices"

	"ensue/schemas"
)

// A Story is some sentences of a document, in a model's own numbers.
type Story struct {
	// Background marks a story that is not news, so that what is peculiar to
	// such text is not expected of news.
	Background bool

	// tokens starts with a sentence end, and has one after each sentence.
	tokens    []token
	sentences []sentence
	events    []event
	// seen is in the order of the text.
	seen []sighting
	// firstSentence and firstEvent are where the story starts in its document.
	firstSentence, firstEvent int
}

// A token that is no event has a pair and sentiment of -1.
type token struct {
	unit            int32
	pair, sentiment int8
	// events and sentences count those that end with this token or before it.
	events, sentences int32
}

type sentence struct {
	// Its tokens lie after start, up to end, which is its end token.
	start, end int
	words      []int32
}

type event struct {
	unit, token int32
	// edges holds the rules to its effects, and those from its causes.
	edges [2][]edge
}

type edge struct {
	rule *schemas.Rule
	// outcome is the unit at the rule's far end.
	outcome         int32
	support, weight uint8
}

// A sighting is a unit that the story has, as an event or only by its lemma.
type sighting struct {
	unit, kind int32
	// token is the first at which it is known. It is in the sentences first and last.
	token, first, last int32
}

const (
	asEvent = iota
	asLemma
)

// MostSentences is the most that a story should have, to bound time and memory.
const MostSentences = 120

// mostRules is how many of an event's rules are read each way.
const mostRules = 16

// Len is the number of tokens.
func (s *Story) Len() int { return len(s.tokens) }

// Unit returns that of a token.
func (s *Story) Unit(token int) int { return int(s.tokens[token].unit) }

// Token returns that of an event of the document, which must be in the story.
func (s *Story) Token(event int) int { return int(s.events[event-s.firstEvent].token) }

// Read returns the sentences of a valid document from lo up to hi. Effects and
// causes hold the rules of each event, strongest first, and may be nil.
func (m *Model) Read(d *schemas.Events, lo, hi int, effects, causes [][]*schemas.Rule) *Story {
	next, _ := slices.BinarySearchFunc(d.Events, lo, func(e schemas.Event, n int) int { return e.Sentence - n })
	s := &Story{firstSentence: lo, firstEvent: next}
	put := func(unit, pair, sentiment int) {
		s.tokens = append(s.tokens, token{int32(unit), int8(pair), int8(sentiment), int32(len(s.events)), int32(len(s.sentences))})
	}
	sightings := map[[2]int]int{}
	see := func(n, kind int, units ...int) {
		for _, unit := range units {
			if i, ok := sightings[[2]int{unit, kind}]; ok {
				s.seen[i].last = int32(n)
			} else {
				sightings[[2]int{unit, kind}] = len(s.seen)
				s.seen = append(s.seen, sighting{int32(unit), int32(kind), int32(len(s.tokens) - 1), int32(n), int32(n)})
			}
		}
	}
	put(End, -1, -1)
	for n, gist := range d.Sentences[lo:hi] {
		out, markers := sentence{start: len(s.tokens) - 1}, gist.Markers
		mark := func(before int) {
			for ; len(markers) > 0 && markers[0].Start < before; markers = markers[1:] {
				if id, ok := m.unitIDs[markers[0].Word]; ok {
					put(id, -1, -1)
				}
			}
		}
		for ; next < len(d.Events) && d.Events[next].Sentence == lo+n; next++ {
			e := &d.Events[next]
			mark(e.Start)
			unit, ok := m.unitIDs[e.Unit]
			if !ok {
				unit = m.unitIDs[e.Predicate]
			}
			s.events = append(s.events, event{unit: int32(unit), token: int32(len(s.tokens))})
			if effects != nil && !m.Config.NoKnowledge {
				s.events[len(s.events)-1].edges = [2][]edge{m.edges(effects[next], toEffect), m.edges(causes[next], toCause)}
			}
			put(unit, pairID(e.Subject, e.Object), sentimentID(e.Sentiment))
			see(n, asEvent, unit)
			see(n, asLemma, m.byLemma[e.Lemma]...)
		}
		mark(gist.End)
		for _, w := range gist.Words {
			if id, ok := m.wordIDs[w]; ok {
				out.words = append(out.words, int32(id))
			}
		}
		out.end = len(s.tokens)
		s.sentences = append(s.sentences, out)
		put(End, -1, -1)
		for _, w := range gist.Words {
			see(n, asLemma, m.byLemma[w]...)
		}
	}
	return s
}

func pairID(subject, object schemas.Slot) int { return 10*slotID(subject) + slotID(object) }

func sentimentID(sentiment string) int {
	return max(0, slices.Index([]string{"NEU", "POS", "NEG"}, sentiment))
}

func slotID(s schemas.Slot) int {
	id := max(0, slices.Index([]string{"ARG", "PER", "LOC", "ORG", "MISC"}, s.Type))
	if s.Old {
		return 5 + id
	}
	return id
}

// The two ways to follow a rule from an event of the story.
const (
	toEffect = iota
	toCause
)

func outcome(r *schemas.Rule, way int) string {
	if way == toEffect {
		return r.Effect.Predicate
	}
	return r.Cause.Predicate
}

// An edge's support and weight are each one of so many levels.
const (
	supportLevels = 12
	weightLevels  = 8
)

// declaredWorth is the number of sentences that a declared rule counts as.
const declaredWorth = 20

func supportOf(r *schemas.Rule) int {
	if r.Source == schemas.Declared {
		return declaredWorth
	}
	return r.Support
}

func (m *Model) edges(rules []*schemas.Rule, way int) []edge {
	total := 0
	for _, r := range rules {
		total += supportOf(r)
	}
	out := make([]edge, min(len(rules), mostRules))
	for i := range out {
		r := rules[i]
		// Derived rules have the lowest levels, and mined ones a level for each doubling.
		support := min(bits.Len(uint(supportOf(r)))+1, supportLevels-1)
		if r.Source == schemas.Derived {
			support = min(max(len(r.Via), 1), 2) - 1
		}
		weight := min(bits.Len(uint(total/max(supportOf(r), 1))), weightLevels-1)
		out[i] = edge{r, int32(m.unitIDs[outcome(r, way)]), uint8(support), uint8(weight)}
	}
	return out
}

// units returns the distinct units of a sentence's events.
func (s *Story) units(n int) []int {
	var units []int
	for _, t := range s.tokens[s.sentences[n].start:s.sentences[n].end] {
		if t.pair >= 0 && !slices.Contains(units, int(t.unit)) {
			units = append(units, int(t.unit))
		}
	}
	return units
}
