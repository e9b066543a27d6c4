package title

import (
	"slices"
	"strings"

	"ensue/internal/entity"
)

// A label is a candidate for a title.
type label struct {
	text string
	// says is how much the label tells a reader. A topic or a name tells about 1.
	says float64
	// fits has the documents that the label is true of.
	fits set
	// people has the keys of the people that the label names.
	people []string
	// single says that the label speaks of one incident, which is of one of kinds.
	single bool
	kinds  []string
	// headline says that the label is a document's own words, and toll that those count casualties.
	headline, toll bool
}

// worth returns the merit of a label as the title of the documents that have been read. It is zero if the label
// would mislead.
func (s *sample) worth(l label, t taste) float64 {
	if s.size > 1 && (l.toll || l.single && !s.isSingle(l.kinds) || slices.ContainsFunc(l.people, s.wrongs)) {
		return 0
	}
	return s.promise(l, t)
}

// promise returns what a label is worth unless it would mislead.
func (s *sample) promise(l label, t taste) float64 {
	worth := l.says * max(s.share(l.fits)-t.worthless, 0)
	if l.headline {
		return worth * t.headline
	}
	return worth
}

// blameworthy are the kinds of deed that must not stand under the name of someone who had no part in them.
var blameworthy = []string{
	"arrest", "charge", "trial", "conviction", "sentence", "execution", "crime", "attack", "bombing", "kidnapping",
}

// wrongs reports whether a person's name in the title would stand above documents that are about other people.
func (s *sample) wrongs(key string) bool {
	const nearlyAll = 0.8
	named := s.names[key]
	return s.share(named) < nearlyAll || s.count(s.kinds.any(blameworthy).without(named)) > 0
}

// best returns the label that is worth most. Of equals it returns the first.
func (s *sample) best(t taste) label {
	best := label{text: s.lastResort()}
	bestWorth := 0.0
	offer := func(l label) {
		if s.promise(l, t) > bestWorth && s.worth(l, t) > 0 {
			best = l
			bestWorth = s.promise(l, t)
		}
	}
	s.offerHeadlines(offer)
	s.offerNames(offer)
	for _, topic := range s.topics() {
		s.compose(topic, offer)
	}
	return best
}

// lastResort returns a title for documents that share nothing.
func (s *sample) lastResort() string {
	if s.size == 1 {
		return s.docs[0].Headline
	}
	return "Various reports"
}

// What a document's own words tell a reader.
const (
	saidByHeadline = 2.4
	saidByClause   = 1.5
	// saidAlone is more than any composed label says, so a story of one document has that document's words.
	saidAlone = 3.6
)

// offerHeadlines offers the headlines of the documents, if those are all of one incident.
func (s *sample) offerHeadlines(offer func(label)) {
	kinds := s.commonest(s.kinds, 1, 0.5)
	if s.size > 1 && !s.isSingle(kinds) {
		return
	}
	for _, d := range s.docs[:s.size] {
		if d.Headline == "" {
			continue
		}
		l := label{text: d.Headline, says: saidByHeadline, headline: true, single: true, kinds: kinds}
		l.toll = hasToll(d.Headline)
		if d.Clause {
			l.says = saidByClause
		}
		var typical float64
		l.fits, typical = s.echoes(d.Headline)
		l.says *= 0.5 + 0.6*typical
		for _, n := range d.Names {
			if !entity.Occurs(n.Text[strings.LastIndexByte(n.Text, ' ')+1:], d.Headline) {
				continue
			}
			if n.Sort == person {
				l.people = append(l.people, n.Key)
			}
		}
		if s.size == 1 {
			l.fits = only(0)
			l.says = saidAlone
		}
		offer(l)
	}
}

// echoes returns the documents that have most of a headline's words, and the mean share of the documents that have
// each of those words.
func (s *sample) echoes(headline string) (docs set, typical float64) {
	terms := contentTerms(headline)
	having := make([]set, len(terms))
	for i, term := range terms {
		having[i] = s.withWord(term)
		typical += s.share(having[i]) / float64(len(terms))
	}
	for i := range s.docs {
		shared := 0
		for _, h := range having {
			if h.and(only(i)) != (set{}) {
				shared++
			}
		}
		if 2*shared > len(terms) {
			docs = docs.or(only(i))
		}
	}
	return docs, typical
}

// offerNames offers the labels that have names and no topic.
func (s *sample) offerNames(offer func(label)) {
	for _, n := range s.cast {
		l := label{text: n.Text, fits: s.names[n.Key]}
		switch n.Sort {
		case occasion:
			l.says = 2.8
		case person:
			l.says = 1
			l.people = []string{n.Key}
		case body, thing:
			l.says = 1
		default:
			l.text = "Events in " + n.noun()
			l.says = 0.5
		}
		offer(l)
	}
	for _, pair := range s.pairs() {
		l := label{text: capitalise(pair[0].noun()) + " and " + pair[1].noun(), says: 1.3}
		l.fits = s.names[pair[0].Key].and(s.names[pair[1].Key])
		offer(l)
	}
}

// pairs returns the pairs of the cast that can be two sides of a matter.
func (s *sample) pairs() (pairs [][2]Name) {
	for i, a := range s.cast {
		for _, b := range s.cast[:i] {
			if !s.isSide(a) || !s.isSide(b) || a.Country == b.Country && a.Sort != b.Sort {
				continue
			}
			pair := [2]Name{b, a}
			if a.Sort == country && b.Sort != country || a.Sort == b.Sort && s.acts(a) > s.acts(b) {
				pair = [2]Name{a, b}
			}
			if entity.Occurs(a.Text, b.Text) || entity.Occurs(b.Text, a.Text) {
				continue
			}
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// isSide reports whether a name is of a country or a body that takes part in deeds, and is not only their scene.
func (s *sample) isSide(n Name) bool {
	kinds := s.allKinds()
	party := s.inRole(kinds, actor, n.Key).or(s.inRole(kinds, target, n.Key))
	return n.Sort == country || n.Sort == body && s.share(party) >= 0.2
}

// acts counts the documents in which a name is the actor of a deed.
func (s *sample) acts(n Name) int { return s.count(s.inRole(s.allKinds(), actor, n.Key)) }
