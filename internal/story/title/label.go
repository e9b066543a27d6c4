package title

import (
	"cmp"
	"slices"
	"strings"

	"ensue/internal/entity"
	"ensue/internal/lang/text"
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
	// terms is nil unless the label is a document's own words. It has the documents that have each of those.
	terms []set
	// clause says that those words are no headline, and toll that they count casualties.
	clause, toll bool
}

// worth returns the merit of a label as the title of the documents that have been read. It is zero if the label
// would mislead.
func (s *sample) worth(l label, t taste) float64 {
	wrongful := slices.ContainsFunc(l.people, s.wrongs) || l.people != nil && s.share(l.fits) < mostOfAll
	if s.size > 1 && (l.toll || wrongful || l.single && !s.isSingle(l.kinds)) {
		return 0
	}
	return s.promise(l, t)
}

// promise returns what a label is worth unless it would mislead.
func (s *sample) promise(l label, t taste) float64 {
	worth := l.says * max(s.share(l.fits)-t.worthless, 0)
	if l.terms == nil {
		return worth
	}
	if s.size == 1 {
		return saidAlone * t.headline
	}
	// The best headline is the one whose words the other documents use most.
	var typical float64
	rarest := 1.0
	for _, docs := range l.terms {
		typical += s.share(docs) / float64(len(l.terms))
		rarest = min(rarest, s.share(docs))
	}
	// A word that hardly any other document has marks one moment of the story.
	if rarest < 0.2 && !l.clause {
		worth *= 0.5
	}
	return worth * (0.3 + typical) * t.headline
}

// mostOfAll is the share of the documents that a label must fit if it names a person.
const mostOfAll = 0.75

// blameworthy are the kinds of deed that must not stand under the name of someone who had no part in them.
var blameworthy = append([]string{"execution", "crime", "attack", "bombing", "kidnapping"}, prosecution...)

// prosecution has the kinds of deed whose target is a suspect.
var prosecution = []string{"arrest", "charge", "trial", "conviction", "sentence"}

// wrongs reports whether a person's name in the title would stand above documents that are about other people.
func (s *sample) wrongs(key string) bool {
	named := s.names[key]
	if s.share(named) < mostOfAll || s.count(s.kinds.any(blameworthy).without(named)) > 0 {
		return true
	}
	// The prosecution of someone else may stand under the name of a victim, and of nobody else.
	others := s.inRole(prosecution, target, "").without(s.inRole(prosecution, target, key))
	isVictim := s.share(s.inRole([]string{"attack", "kidnapping"}, target, key)) >= 0.5
	return s.count(others) > 0 && !isVictim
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
		return cmp.Or(s.docs[0].Headline, "Untitled report")
	}
	return "Various reports"
}

// What a document's own words tell a reader.
const (
	saidByHeadline = 2.3
	saidByClause   = 1.3
	// saidAlone is more than any composed label is worth, so a story of one document has that document's words.
	saidAlone = 3
)

// offerHeadlines offers the headlines of the documents, if those are all of one incident.
func (s *sample) offerHeadlines(offer func(label)) {
	kinds := s.commonest(s.kinds, 1, 0.5)
	if s.size > 1 && !s.isSingle(kinds) {
		return
	}
	for i, d := range s.docs[:s.size] {
		if s.headlines[i].text == "" {
			s.headlines[i] = s.headlineOf(d)
		}
		l := s.headlines[i]
		l.kinds = kinds
		if l.text != "" && (s.size == 1 || !strings.HasSuffix(l.text, ellipsis)) {
			offer(l)
		}
	}
}

// headlineOf returns the headline of a document as a label. It fits the documents that have half its words, and all
// its names but those of places.
func (s *sample) headlineOf(d Summary) label {
	l := label{text: d.Headline, says: saidByHeadline, single: true, toll: hasToll(d.Headline), terms: []set{}}
	if d.Clause {
		l.says = saidByClause
		l.clause = true
	}
	for _, term := range contentTerms(d.Headline) {
		l.terms = append(l.terms, s.withWord(term))
	}
	for i := range s.docs {
		shared := 0
		for _, docs := range l.terms {
			if docs.and(only(i)) != (set{}) {
				shared++
			}
		}
		if 2*shared >= len(l.terms) {
			l.fits = l.fits.or(only(i))
		}
	}
	// A headline starts with its subject, which the annotator may not have taken for a name.
	if !d.Clause && len(l.terms) > 0 {
		l.fits = l.fits.and(l.terms[0])
	}
	headline := text.Terms(d.Headline)
	for _, n := range d.Names {
		words := text.Terms(n.Text)
		if len(words) == 0 || n.Sort == country || n.Sort == locality {
			continue
		}
		// A person goes by the last word of a name, and a body by the first.
		word := words[0]
		if n.Sort == person {
			word = words[len(words)-1]
		}
		if !slices.Contains(headline, word) {
			continue
		}
		l.fits = l.fits.and(s.names[n.Key].or(s.words[word]))
		if n.Sort == person {
			l.people = append(l.people, n.Key)
		}
	}
	return l
}

// offerNames offers the labels that have names and no topic.
func (s *sample) offerNames(offer func(label)) {
	for _, n := range s.cast {
		l := label{text: n.Text, fits: s.names[n.Key]}
		switch n.Sort {
		case occasion:
			l.says = 3.4
			if isWeakStorm(n.Text) {
				l.says = 2.2
			}
		case person:
			l.says = 1
			l.people = []string{n.Key}
		case body:
			l.says = 1
		case thing:
			// One word may be only an adjective, such as "Catholic".
			if strings.Contains(n.Text, " ") {
				l.says = 1
			}
		case country, locality:
			l.text = "Events in " + n.noun()
			l.says = 0.5
			l.fits = s.where(topic{Kinds: s.allKinds}, n)
		}
		offer(l)
	}
	for _, pair := range s.pairs {
		l := label{text: capitalise(pair[0].noun()) + " and " + pair[1].noun(), says: 1.15}
		l.fits = s.names[pair[0].Key].and(s.names[pair[1].Key])
		offer(l)
	}
}

// findPairs returns the pairs of the cast that can be two sides of a matter.
func (s *sample) findPairs() (pairs [][2]Name) {
	sides := slices.DeleteFunc(slices.Clone(s.cast), func(n Name) bool { return !s.isSide(n) })
	for i, a := range sides {
		for _, b := range sides[:i] {
			if a.Country == b.Country && a.Sort != b.Sort {
				continue
			}
			if s.share(s.names[a.Key].and(s.names[b.Key])) <= storyTaste.worthless {
				continue
			}
			if entity.Occurs(a.Text, b.Text) || entity.Occurs(b.Text, a.Text) {
				continue
			}
			if s.precedes(a, b) {
				pairs = append(pairs, [2]Name{a, b})
			} else {
				pairs = append(pairs, [2]Name{b, a})
			}
		}
	}
	return pairs
}

// precedes reports whether a comes before b in a pair. Countries come first, in the order of the alphabet, except
// that custom puts the United States before the rest. Of two bodies the more active comes first.
func (s *sample) precedes(a, b Name) bool {
	switch {
	case a.Sort != b.Sort:
		return a.Sort == country
	case a.Sort == body:
		return s.acts(a) > s.acts(b)
	}
	return a.Key == "US" || b.Key != "US" && a.Text < b.Text
}

// isSide reports whether a name is of a country that the documents speak of, or of a body that takes part in deeds.
func (s *sample) isSide(n Name) bool {
	kinds := s.allKinds
	party := s.inRole(kinds, actor, n.Key).or(s.inRole(kinds, target, n.Key))
	return n.Sort == country && s.share(s.spoken[n.Key]) >= 0.4 || n.Sort == body && s.share(party) >= 0.2
}

// acts counts the documents in which a name is the actor of a deed.
func (s *sample) acts(n Name) int { return s.count(s.inRole(s.allKinds, actor, n.Key)) }
