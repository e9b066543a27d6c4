package abstract

import (
	"cmp"
	"slices"
	"strings"

	"ensue/internal/entity/actors"
	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/schemas"
)

// An actorName is a proper name in a sentence, and who bears it.
type actorName struct {
	parse.ProperName
	sentence *sentence
	written  string
	// key is the same for the mentions of one name, with or without titles.
	key string
	// actor is at first what the table is sure of, and in the end all that the document tells.
	actor actors.Actor
	// listed says that the table has the name, though perhaps for several actors.
	listed bool
	// place is set if the name is that of a place other than a country.
	place *schemas.Place
	// demonym says that the name is an adjective, or a word for the people of a place.
	demonym bool
	// within is the place that the name puts its bearer in, as "Kabul University" does, or nil.
	within *schemas.Place
	// fuller is the name that this name is short for in the document, or nil.
	fuller *actorName
	// home is the country that the document is about, up to this name.
	home string
}

// nameParticles are the words in small letters that may start a name.
var nameParticles = text.Set("al el bin von")

// A nameFinder finds the names in one sentence. They are the annotator's, but for those that the table or the
// gazetteer knows better: the annotator misses some names, and cuts others at a hyphen.
type nameFinder struct {
	*sentence
	table *actors.Table
	atlas *gazetteer.Gazetteer
	// placed has the document's names of places, by the byte at which they start.
	placed map[int]*schemas.PlaceMention
	words  []string
	// tagged has the annotator's name that each word is in, or nil.
	tagged []*parse.ProperName
}

// findNames returns the names in a sentence, in order.
func (c *cast) findNames(s *sentence, placed map[int]*schemas.PlaceMention) []*actorName {
	f := nameFinder{sentence: s, table: c.table, atlas: c.atlas, placed: placed}
	f.tagged = make([]*parse.ProperName, len(s.tokens))
	for i := range s.tokens {
		f.words = append(f.words, s.tokens[i].Text)
	}
	for _, whole := range s.names {
		for _, name := range s.untangle(whole) {
			for i := name.Start; i < name.End; i++ {
				f.tagged[i] = &name
			}
		}
	}
	var names []*actorName
	for i := 0; i < len(f.words); i++ {
		n := cmp.Or(f.knownAt(i), f.taggedAt(i))
		if n == nil || f.isMoney(n) {
			continue
		}
		// Donald Trump Jr. is not Donald Trump.
		if n.Type == "PER" && actors.Generation(f.lower(n.End)) {
			n = &actorName{ProperName: n.ProperName}
			n.End++
		}
		n.sentence = s
		n.written = c.quote(s.bytes(n.Span))
		n.key = actors.Key(strings.Join(actors.Trim(n.written, n.Type), " "))
		names = append(names, n)
		i = n.End - 1
	}
	return names
}

// untangle returns the names in what the annotator took for one name. In "the head of the Air Force Ivo Brandt" it
// runs a person into an organisation, and the tree shows where the person starts.
func (s *sentence) untangle(name parse.ProperName) []parse.ProperName {
	afterOf := s.lower(name.Start-1) == "of" || s.lower(name.Start-1) == "the" && s.lower(name.Start-2) == "of"
	for i := name.Start + 1; afterOf && i < name.End-1; i++ {
		next := &s.Words[i+1]
		if s.Words[i].Head >= name.Start || next.Head != i || next.Deprel != "flat" {
			continue
		}
		// An earlier word must be the noun after "of", or else the words before the person are only titles.
		if !s.hasChild(s.Words[i].Head, func(j int, w *parse.Word) bool {
			return name.Start <= j && j < i && w.Deprel == "nmod"
		}) {
			continue
		}
		body := parse.ProperName{Span: parse.Span{Start: name.Start, End: i}, Type: "ORG"}
		return []parse.ProperName{body, {Span: parse.Span{Start: i, End: name.End}, Type: "PER"}}
	}
	return []parse.ProperName{name}
}

// knownAt returns the name of a known actor or place that starts at word i, or nil. A part of a longer name does
// not count.
func (f *nameFinder) knownAt(i int) *actorName {
	n := f.listedAt(i)
	place := f.placedAt(i)
	switch {
	case place == nil:
	case n == nil || place.End > n.End:
		n = place
	case place.End < n.End:
	case n.actor.Sort == actors.Seat && place.country() == n.actor.Country, n.actor.ID == "":
		n.place = place.place
	// The Amazon is a river, and there is a Paris in Texas.
	case n.actor.Sort == actors.Seat, n.actor.Sort == actors.Firm && f.lower(i-1) == "the":
		n = place
	}
	if n == nil {
		return nil
	}
	if tag := f.tagged[n.End-1]; tag != nil {
		n.Type = tag.Type
		if tag.End > n.End && !f.endsName(n, tag.End) {
			return nil
		}
	}
	return n
}

// listedAt returns the longest name of the table that starts at word i, or nil.
func (f *nameFinder) listedAt(i int) *actorName {
	if !actors.Capitalised(f.words[i]) && !nameParticles[f.words[i]] {
		return nil
	}
	m := f.table.Longest(f.words[i:])
	if m.Words == 0 || m.Words == 1 && f.tagged[i] == nil && !f.mayBeActor(i) {
		return nil
	}
	n := &actorName{actor: m.Actor, listed: true}
	n.Span = parse.Span{Start: i, End: i + m.Words}
	return n
}

// placedAt returns the name of a place, a country or a people that starts at word i, or nil.
func (f *nameFinder) placedAt(i int) *actorName {
	m := f.placed[f.tokens[i].Start]
	if m == nil {
		return nil
	}
	n := &actorName{place: &m.Place, demonym: m.Demonym}
	n.Span = parse.Span{Start: i, End: i + 1}
	for f.tokens[n.End-1].End < m.End {
		n.End++
	}
	// Singapore is a city and Taiwan is an island, but as actors they are countries.
	code, _ := f.atlas.CountryNamed(strings.Join(f.words[i:n.End], " "))
	if m.ID == m.Country || code != "" && code == m.Country {
		n.place = nil
		n.actor = actors.Country(m.Country, m.Demonym)
	}
	return n
}

// endsName reports whether a known name is whole, though the annotator's name goes on up to a later word.
func (f *nameFinder) endsName(n *actorName, end int) bool {
	next := f.words[n.End]
	if next == "-" || next == "–" {
		return f.tokens[end-1].UPOS != "NUM" && !f.capitalised(end-1) || n.actor.IsCountry()
	}
	// The annotator runs a people into the noun after it, as in "Swiss Defence Minister" and "Syrian Christians".
	if n.demonym && (f.lemmaIn(end, "minister", "secretary") || n.Type == "MISC" && !f.namesBody(end-1)) {
		return true
	}
	if actors.Title(next) && end == n.End+1 || !slices.ContainsFunc(f.words[n.End:end], actors.Capitalised) {
		return true
	}
	// In "President of Ukraine Volodymyr Zelenskyy" two names touch.
	m := f.table.Longest(f.words[n.End:])
	return n.actor.IsCountry() && m.Actor.Sort == actors.Person && n.End+m.Words >= end
}

// namesBody reports whether a word is the head of an organisation's name, whatever type the annotator gave the name.
func (s *sentence) namesBody(i int) bool {
	return s.tokens[i].XPOS == "NNP" && s.tokens[i].Kind == "organization"
}

// mayBeActor reports whether a word that the annotator has in no name may be the name of an actor.
func (f *nameFinder) mayBeActor(i int) bool {
	shouted := func(j int) bool { return j >= 0 && j < len(f.words) && actors.InCapitals(f.words[j]) }
	if shouted(i) {
		return !shouted(i-1) && !shouted(i+1)
	}
	return f.tokens[i].UPOS == "PROPN"
}

// taggedAt returns the annotator's name from word i on, or nil.
func (f *nameFinder) taggedAt(i int) *actorName {
	if f.tagged[i] == nil {
		return nil
	}
	n := &actorName{ProperName: *f.tagged[i]}
	n.Start = i
	if f.leadsIn(n) {
		return nil
	}
	// A name that ends in "of" or "the" was cut short.
	if last := f.tokens[n.End-1].UPOS; (last == "ADP" || last == "DET") && f.capitalised(n.End) {
		n.End++
		if rest := f.tagged[n.End-1]; rest != nil {
			n.End = rest.End
		}
	}
	for j := i + 1; j < n.End; j++ {
		if place := f.placedAt(j); place != nil {
			n.End = max(n.End, place.End)
		}
	}
	for n.Type == "PER" && f.joinsSurnames(n.End) {
		n.End += 2
	}
	if n.Type == "ORG" && f.joinsHalves(n.End) {
		n.End = f.tagged[n.End+1].End
	}
	switch first := f.placedAt(i); {
	case first != nil && n.Type != "PER":
		n.within = first.place
	case n.Type == "LOC":
		n.within = f.placeAt(n.End - 1)
	}
	return n
}

// leadsIn reports whether the first word of the annotator's name is no part of the name, as "southern" is not in
// "southern Lebanon".
func (f *nameFinder) leadsIn(n *actorName) bool {
	first := f.words[n.Start]
	switch {
	case n.Type == "PER" && f.isTitleOf(n):
		return true
	case n.End == n.Start+1:
		return !actors.Capitalised(first)
	case n.Type == "LOC" && bearings[f.lower(n.Start)] && f.placedAt(n.Start+1) != nil:
		return true
	}
	return !actors.Capitalised(first) && !nameParticles[first] && f.tokens[n.Start].UPOS != "PROPN" ||
		strings.HasPrefix(first, "pro-") || strings.HasPrefix(first, "anti-")
}

// isTitleOf reports whether the first word of what the annotator took for a person's name describes the person.
func (f *nameFinder) isTitleOf(n *actorName) bool {
	const fullName = 2
	if n.End == n.Start+1 {
		return n.End < len(f.words) && f.tagged[n.End] != nil && f.tagged[n.End].Type == "PER" && f.isNoun(n.Start)
	}
	described := f.isNoun(n.Start) || f.Words[n.Start].Deprel == "nmod:desc" || actors.Portfolio(f.words[n.Start])
	return described && n.End-n.Start > fullName
}

// joinsHalves reports whether word i is the dash in a name that the annotator cut in two, such as Export–Import Bank.
func (f *nameFinder) joinsHalves(i int) bool {
	if !f.lemmaIn(i, "-", "–") || !f.capitalised(i+1) || f.tokens[i].End != f.tokens[i+1].Start {
		return false
	}
	return f.tagged[i+1] != nil && f.knownAt(i+1) == nil
}

// isMoney reports whether a name is that of a currency, as in "US$3".
func (f *nameFinder) isMoney(n *actorName) bool {
	last := &f.tokens[n.End-1]
	touches := strings.HasPrefix(f.lower(n.End), "$") && f.tokens[n.End].Start == last.End
	return touches || strings.Contains(last.Text, "$")
}

// joinsSurnames reports whether word i is the hyphen in a name such as Ramos-Horta. In "the Trump-Putin talks" it
// joins two people.
func (f *nameFinder) joinsSurnames(i int) bool {
	if f.lower(i) != "-" || !f.capitalised(i+1) || f.tokens[i].End != f.tokens[i+1].Start {
		return false
	}
	return f.capitalised(i-2) && f.listedAt(i+1) == nil
}

// country returns the country of the name's place or actor.
func (n *actorName) country() string {
	if place := cmp.Or(n.place, n.within); place != nil {
		return place.Country
	}
	return n.actor.Country
}

// head returns the word of the name that the rest of the sentence depends on.
func (n *actorName) head() int { return n.sentence.HeadOf(n.Span) }

// isPlace reports whether the name is that of a place, a country or a people.
func (n *actorName) isPlace() bool { return n.place != nil || n.actor.IsCountry() }
