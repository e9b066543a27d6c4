package board

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ensue/internal/entity"
	"ensue/internal/store"
	"ensue/internal/story/title"
	"ensue/schemas"
)

const (
	// mostEntities is how many names a digest lists, and longestEntity is the most bytes that each may have.
	mostEntities, longestEntity = 6, 60
	// mostMain is how many kinds or countries a digest lists, and how many kinds or places a brief has.
	mostMain = 5
	// mostNames is how many names a brief has.
	mostNames = 24
	// leastStored is the number of sources from which a story's digest is stored. The digest of a smaller story
	// changes with most documents, and costs little to make when it is read.
	leastStored = 16
)

// A brief is what a digest needs of one document.
type brief struct {
	Title title.Summary
	// Names counts the mentions of the most used proper names, and the slots that they fill.
	Names map[string]int
	Kinds []string
	// Places has the scenes, and Countries has the countries that they lie in.
	Places, Countries []schemas.Place
}

// newBrief returns the brief of a document. Shown is the part that is kept.
func (c *change) newBrief(d, shown *schemas.Events) brief {
	b := brief{Title: title.Sum(d), Names: map[string]int{}}
	for _, s := range shown.Sentences {
		for _, name := range s.Names {
			b.Names[name.Text]++
		}
	}
	for _, e := range shown.Events {
		for _, s := range []schemas.Slot{e.Subject, e.Object, e.Modifier} {
			if isNamed(s) {
				b.Names[s.Name]++
			}
		}
	}
	maps.DeleteFunc(b.Names, func(name string, _ int) bool { return len(name) > longestEntity })
	for _, name := range rankNames(b.Names)[min(len(b.Names), mostNames):] {
		delete(b.Names, name)
	}
	for _, r := range d.Thread.Reports {
		if !r.Recalled && len(b.Kinds) < mostMain && !slices.Contains(b.Kinds, r.Kind) {
			b.Kinds = append(b.Kinds, r.Kind)
		}
	}
	places := scenes(d)
	b.Places = places[:min(len(places), mostMain)]
	for _, p := range b.Places {
		if country := c.places().Place(p.Country); country != nil && !slices.Contains(b.Countries, *country) {
			b.Countries = append(b.Countries, *country)
		}
	}
	return b
}

// rankNames returns some names, the most used first.
func rankNames(uses map[string]int) []string {
	return slices.SortedFunc(maps.Keys(uses), func(a, b string) int {
		return cmp.Or(uses[b]-uses[a], strings.Compare(a, b))
	})
}

// A digest says what some documents are about.
type digest struct {
	Title            string
	Entities         []string
	Kinds, Countries []string
	Place            *schemas.Place
}

// digestOf returns the digest of some documents, but for its title.
func digestOf(briefs []brief) digest {
	uses := map[string]int{}
	var kinds, countries poll
	for _, b := range briefs {
		for name, n := range b.Names {
			uses[name] += n
		}
		kinds.vote(b.Kinds)
		var codes []string
		for _, country := range b.Countries {
			codes = append(codes, country.ID)
		}
		countries.vote(codes)
	}
	return digest{
		Entities:  entity.Distinct(rankNames(uses), mostEntities),
		Kinds:     kinds.main(),
		Countries: countries.main(),
		Place:     mainPlace(briefs, countries.winner()),
	}
}

// mainPlace returns the one place that stands for some documents on a map, or nil. That is their main country,
// unless half of the documents that have any place agree on a smaller one.
func mainPlace(briefs []brief, country string) *schemas.Place {
	byID := map[string]*schemas.Place{}
	var local poll
	placed := 0
	for _, b := range briefs {
		placed += min(1, len(b.Places))
		var ids []string
		for _, p := range slices.Concat(b.Places, b.Countries) {
			byID[p.ID] = &p
			// A sea has no country, and may still be where most of the news is.
			if p.ID != country && (p.Country == country || p.Country == "") {
				ids = append(ids, p.ID)
			}
		}
		local.vote(ids)
	}
	best := local.winner()
	if 2*local.votes[best] < placed && country != "" {
		return byID[country]
	}
	return byID[best]
}

// A poll counts the documents that have each value.
type poll struct {
	votes map[string]int
	// values is in the order in which each was first given.
	values []string
}

// vote counts the values of one document, each once. It passes over an empty value.
func (p *poll) vote(values []string) {
	if p.votes == nil {
		p.votes = map[string]int{}
	}
	for i, value := range values {
		if value == "" || slices.Contains(values[:i], value) {
			continue
		}
		if p.votes[value] == 0 {
			p.values = append(p.values, value)
		}
		p.votes[value]++
	}
}

// main returns the commonest few values, less those that are rare beside the first. It never returns nil.
func (p *poll) main() []string {
	const leastShare = 8
	ranked := append([]string{}, p.values...)
	slices.SortStableFunc(ranked, func(a, b string) int { return p.votes[b] - p.votes[a] })
	for i, value := range ranked {
		if i == mostMain || leastShare*p.votes[value] < p.votes[ranked[0]] {
			return ranked[:i]
		}
	}
	return ranked
}

// winner returns the commonest value, or "".
func (p *poll) winner() string {
	if ranked := p.main(); len(ranked) > 0 {
		return ranked[0]
	}
	return ""
}

// sample returns the briefs at some ascending positions among a story's sources, and the Joined of the last.
// If all the story's documents are copies, they stand in for the sources.
func (r reader) sample(s *storyRow, positions []int) (briefs []brief, last int64) {
	position := 0
	r.Each(s.number.within(memberKind), func(key, value []byte) bool {
		at := seatOf(key)
		if at.Copy && s.sources > 0 {
			return true
		}
		if position == positions[len(briefs)] {
			var b brief
			r.Check(store.Decode(value, &b))
			briefs = append(briefs, b)
			last = at.Joined
		}
		position++
		return len(briefs) < len(positions)
	})
	return briefs, last
}

// firstPositions returns the positions from 0 to n-1, and at least one.
func firstPositions(n int) []int {
	positions := make([]int, max(n, 1))
	for i := range positions {
		positions[i] = i
	}
	return positions
}

func summaries(briefs []brief) []title.Summary {
	all := make([]title.Summary, len(briefs))
	for i, b := range briefs {
		all[i] = b.Title
	}
	return all
}

// digest returns the digest of a story that has documents.
func (r reader) digest(s *storyRow) (d digest) {
	if s.digested != 0 {
		r.Get(s.number.key(digestKind), &d)
		return d
	}
	briefs, _ := r.sample(s, firstPositions(int(s.sources)))
	var picked []brief
	for _, i := range title.Pick(len(briefs)) {
		picked = append(picked, briefs[i])
	}
	d = digestOf(briefs)
	d.Title = title.Story(summaries(picked))
	return d
}

// saveDigest keeps the stored digest of a story current. It is made from the documents that decide the title,
// and those change ever more seldom as the story grows.
func (c *change) saveDigest(s *touchedStory) {
	switch {
	case s.sources >= leastStored && (s.outdated || s.digested == 0):
		briefs, last := c.sample(&s.storyRow, title.Pick(int(s.sources)))
		d := digestOf(briefs)
		d.Title = title.Story(summaries(briefs))
		c.batch.Put(s.number.key(digestKind), d)
		s.digested = last
	case s.sources < leastStored && s.digested != 0:
		c.batch.Delete(s.number.key(digestKind))
		s.digested = 0
	}
}
