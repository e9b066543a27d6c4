package title

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
)

// A set is some of the documents of a sample, by their positions.
type set [2]uint64

func only(position int) (s set) {
	s[position/64] = 1 << (position % 64)
	return s
}

func (s set) and(t set) set     { return set{s[0] & t[0], s[1] & t[1]} }
func (s set) or(t set) set      { return set{s[0] | t[0], s[1] | t[1]} }
func (s set) without(t set) set { return set{s[0] &^ t[0], s[1] &^ t[1]} }

var everything = set{^uint64(0), ^uint64(0)}

// An index says which documents have each key.
type index[K comparable] map[K]set

func (x index[K]) add(key K, docs set) { x[key] = x[key].or(docs) }

// any returns the documents that have one of some keys.
func (x index[K]) any(keys []K) (docs set) {
	for _, key := range keys {
		docs = docs.or(x[key])
	}
	return docs
}

// A sample is the documents that decide a title, indexed by what they tell. A label's set covers all of them, so
// that it can be judged again as more are read, but only those that have been read are ever counted.
type sample struct {
	docs []Summary
	// size is how many documents have been read, and seen is the set of them.
	size int
	seen set

	words, kinds, phrases index[string]
	// names is by key, and so is spoken, which leaves out the names that are only implied.
	names, spoken index[string]
	// spellings has the forms of each name, by its key.
	spellings map[string]index[Name]
	// placed has the documents that tell of any country.
	placed set
	// deeds has the documents that tell of a kind of deed with a name in a role.
	deeds index[part]
	// incidents has the documents that tell of an incident, by its kind.
	incidents map[string]index[string]

	// allKinds has the kinds of all the deeds, and listed the listed topics that any document is on.
	allKinds []string
	listed   []topic
	// headlines has the label that each document's headline makes, once that has been worked out.
	headlines []label
	// cast has the names that enough of the documents that have been read share, the commonest first.
	cast []Name
	// pairs has the pairs of the cast that can be two sides of a matter.
	pairs [][2]Name
}

// A part is the role that a name has in a deed of some kind. The key "" stands for any name.
type part struct {
	kind string
	role role
	key  string
}

type role uint8

const (
	actor role = iota
	target
	scene
)

func newSample(docs []Summary) *sample {
	s := &sample{
		docs:      docs,
		headlines: make([]label, len(docs)),
		words:     index[string]{},
		kinds:     index[string]{},
		phrases:   index[string]{},
		names:     index[string]{},
		spoken:    index[string]{},
		spellings: map[string]index[Name]{},
		deeds:     index[part]{},
		incidents: map[string]index[string]{},
	}
	for i, d := range docs {
		doc := only(i)
		for word := range strings.FieldsSeq(d.Words) {
			s.words.add(word, doc)
		}
		for _, phrase := range d.Phrases {
			s.phrases.add(phrase, doc)
		}
		for _, n := range d.Names {
			s.addName(n, doc)
		}
		for _, deed := range d.Deeds {
			s.addDeed(deed, doc)
		}
	}
	s.allKinds = slices.Sorted(maps.Keys(s.kinds))
	for _, t := range listed().Topics {
		t.docs = s.about(t)
		if t.docs != (set{}) {
			s.listed = append(s.listed, t)
		}
	}
	return s
}

func (s *sample) addName(n Name, doc set) {
	s.names.add(n.Key, doc)
	if !n.Implied {
		s.spoken.add(n.Key, doc)
	}
	if n.Sort == country {
		s.placed = s.placed.or(doc)
	}
	if s.spellings[n.Key] == nil {
		s.spellings[n.Key] = index[Name]{}
	}
	s.spellings[n.Key].add(n, doc)
}

func (s *sample) addDeed(d Deed, doc set) {
	s.kinds.add(d.Kind, doc)
	for role, keys := range [][]string{actor: {d.By}, target: {d.To}, scene: d.At} {
		for _, key := range keys {
			if key != "" {
				s.addPart(d.Kind, role, key, doc)
			}
		}
	}
	if d.Incident == "" {
		return
	}
	if s.incidents[d.Kind] == nil {
		s.incidents[d.Kind] = index[string]{}
	}
	s.incidents[d.Kind].add(d.Incident, doc)
}

func (s *sample) addPart(kind string, r int, key string, doc set) {
	s.deeds.add(part{kind, role(r), key}, doc)
	s.deeds.add(part{kind, role(r), ""}, doc)
}

// read extends the documents that count to the first n.
func (s *sample) read(n int) {
	for ; s.size < n; s.size++ {
		s.seen = s.seen.or(only(s.size))
	}
	const mostCast = 10
	s.cast = s.cast[:0]
	for _, key := range s.commonest(s.names, mostCast, 0.2) {
		s.cast = append(s.cast, s.spell(key))
	}
	s.pairs = s.findPairs()
}

func (s *sample) count(docs set) int {
	docs = docs.and(s.seen)
	return bits.OnesCount64(docs[0]) + bits.OnesCount64(docs[1])
}

func (s *sample) share(docs set) float64 { return float64(s.count(docs)) / float64(s.size) }

// commonest returns up to so many keys of an index that a share of the documents have, the commonest first.
func (s *sample) commonest(x index[string], most int, share float64) []string {
	var keys []string
	for key, docs := range x {
		if s.share(docs) >= share {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(s.count(x[b])-s.count(x[a]), cmp.Compare(a, b)) })
	return keys[:min(len(keys), most)]
}

// spell returns the name with a key as most documents have it.
func (s *sample) spell(key string) Name {
	texts, adjectives, countries := index[string]{}, index[string]{}, index[string]{}
	var sorts [locality + 1]set
	for n, docs := range s.spellings[key] {
		texts.add(n.Text, docs)
		adjectives.add(n.Adjective, docs)
		countries.add(n.Country, docs)
		sorts[min(n.Sort, locality)] = sorts[min(n.Sort, locality)].or(docs)
	}
	// A storm is remembered by what it was at its strongest.
	strong := maps.Clone(texts)
	maps.DeleteFunc(strong, func(text string, _ set) bool { return isWeakStorm(text) })
	n := Name{Key: key, Adjective: s.usual(adjectives), Country: s.usual(countries)}
	n.Text = cmp.Or(s.usual(strong), s.usual(texts))
	for sort, docs := range sorts {
		if s.count(docs) > s.count(sorts[n.Sort]) {
			n.Sort = Sort(sort)
		}
	}
	return n
}

func isWeakStorm(name string) bool { return strings.HasPrefix(name, "Tropical ") }

// usual returns the commonest key of an index that is not empty, or else "".
func (s *sample) usual(x index[string]) string {
	delete(x, "")
	return strings.Join(s.commonest(x, 1, 1.0/mostSampled), "")
}

// withWord returns the documents that have a word in any form.
func (s *sample) withWord(word string) set { return s.words.any(lexicon.Stems(word)) }

// inRole returns the documents in which a name has a role in a deed of one of some kinds.
func (s *sample) inRole(kinds []string, r role, key string) (docs set) {
	for _, kind := range kinds {
		docs = docs.or(s.deeds[part{kind, r, key}])
	}
	return docs
}

// isBrief reports whether the bulk of the documents are of a few days, or have no date. A stray date does not count.
func (s *sample) isBrief() bool {
	const fewDays = 3
	var days []int
	for _, d := range s.docs[:s.size] {
		if d.Day != 0 {
			days = append(days, d.Day)
		}
	}
	slices.Sort(days)
	bulk := len(days) - (len(days)+2)/5
	for i := 0; i+bulk <= len(days); i++ {
		if bulk == 0 || days[i+bulk-1]-days[i] <= fewDays {
			return true
		}
	}
	return false
}

// isSingle reports whether the documents' deeds of some kinds seem to be one incident.
func (s *sample) isSingle(kinds []string) bool {
	largest := 0
	for _, kind := range kinds {
		for _, docs := range s.incidents[kind] {
			largest = max(largest, s.count(docs))
		}
	}
	if s.size == 1 || 5*largest >= 3*s.size {
		return true
	}
	// A war has many strikes on one place in a day.
	if s.share(s.kinds.any([]string{"airstrike", "shelling"})) > 0.3 {
		return false
	}
	// Reports of one incident are not always joined. They are of the same days, and agree on the place.
	placed := s.count(s.inRole(kinds, scene, ""))
	return s.isBrief() && (placed < 2 || 2*s.count(s.elsewhere(kinds)) < placed)
}

// elsewhere returns the documents whose deeds of some kinds are in a town or a region other than the usual one.
func (s *sample) elsewhere(kinds []string) set {
	towns := index[string]{}
	var all set
	for i, d := range s.docs[:s.size] {
		for _, deed := range d.Deeds {
			if len(deed.At) > 1 && slices.Contains(kinds, deed.Kind) {
				towns.add(deed.At[0], only(i))
				all = all.or(only(i))
			}
		}
	}
	return all.without(s.names[s.usual(towns)])
}
