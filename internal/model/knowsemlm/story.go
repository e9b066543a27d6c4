package knowsemlm

import (
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/schemas"
)

// A Story is some sentences of a document, in a model's own numbers.
type Story struct {
	// Background marks a story that is not news, so that what is peculiar to
	// such text is not expected of news.
	Background bool

	title sentence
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
	vector     []byte
}

type event struct {
	unit, token int32
	// edges holds the rules to its effects, and those from its causes.
	edges [2][]edge
}

// A sighting is a unit that the story has, as an event or only by its lemma.
type sighting struct {
	unit, kind int32
	// token is the first at which it is known. It is in the sentences first and last.
	token, first, last int32
}

// MostSentences is the most that a story should have, to bound time and memory.
const MostSentences = 120

// Len is the number of tokens.
func (s *Story) Len() int { return len(s.tokens) }

// Unit returns that of a token.
func (s *Story) Unit(token int) int { return int(s.tokens[token].unit) }

// Token returns that of an event of the document, which must be in the story.
func (s *Story) Token(event int) int { return int(s.events[event-s.firstEvent].token) }

// Start returns the token just before a sentence of the document, which must be in the story.
func (s *Story) Start(sentence int) int { return s.sentences[sentence-s.firstSentence].start }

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
	for _, stems := range lexicon.TitleStems(d) {
		if id, ok := m.commonest(stems); ok {
			s.title.words = append(s.title.words, int32(id))
			see(0, inTitle, m.byLemma[m.Words[id]]...)
		}
	}
	for n, gist := range d.Sentences[lo:hi] {
		out, markers := sentence{start: len(s.tokens) - 1}, gist.Markers
		if d.Annotator == m.Config.Annotator && len(gist.Vector) == m.Config.Vector {
			out.vector = gist.Vector
		}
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
			unit := m.unitOf(e)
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

// Shed frees the rules of a story that is only to be learnt from.
func (s *Story) Shed() {
	for i := range s.events {
		for _, edges := range s.events[i].edges {
			for n := range edges {
				edges[n].rule = nil
			}
		}
	}
}

// commonest returns the earliest of some words in the vocabulary, which is sorted by frequency.
func (m *Model) commonest(words []string) (best int, found bool) {
	for _, w := range words {
		if id, ok := m.wordIDs[w]; ok && (!found || id < best) {
			best, found = id, true
		}
	}
	return best, found
}

func (m *Model) unitOf(e *schemas.Event) int {
	if unit, ok := m.unitIDs[e.Unit]; ok {
		return unit
	}
	return m.unitIDs[e.Predicate]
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
