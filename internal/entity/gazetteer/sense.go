package gazetteer

import (
	"slices"
	"strings"
)

// senses returns the sense of each mention. The mentions of one name share a sense, unless the text ties them to
// different places, as in "Paris, Texas, is not Paris, France".
func (g *Gazetteer) senses(mentions []Mention) []*sense {
	type name struct{ key, designator string }
	// A spelling is all that decides a mention's candidates.
	type spelling struct {
		name
		capitals, initials, trailing bool
	}
	looked := map[spelling][]candidate{}
	names := make([]name, len(mentions))
	own := make([]sense, len(mentions))
	for i, m := range mentions {
		names[i] = name{Key(m.Text), strings.ToLower(m.Designator)}
		written := spelling{names[i], m.Text == strings.ToUpper(m.Text), m.Initials, m.Trailing}
		if _, ok := looked[written]; !ok {
			looked[written] = g.candidates(m)
		}
		own[i] = sense{candidates: looked[written], clue: m.Clue}
		_, own[i].rival = g.table.entries(names[i].key)
	}
	// Ties are made from the right, so that "Kent, England" settles Kent before "Dover, Kent" is read.
	for i, m := range slices.Backward(mentions) {
		if m.Within != 0 {
			g.tie(&own[i], &own[i+m.Within], m.Loose)
		}
	}

	// A bare mention has the sense of the first mention of its name that has a container, if there is one.
	firstContained := map[name]int{}
	for i := range slices.Backward(own) {
		if own[i].contained {
			firstContained[names[i]] = i
		}
	}
	type meaning struct {
		name
		first int
		tied  bool
	}
	shared := map[meaning]*sense{}
	of := make([]*sense, len(mentions))
	for i, s := range own {
		if j, ok := firstContained[names[i]]; ok && !s.contained && len(s.candidates) > 0 {
			s = own[j]
		}
		s.candidates = s.untrailed()
		m := meaning{name: names[i], first: nowhere, tied: s.tied}
		if len(s.candidates) > 0 {
			m.first = s.candidates[0].number
		}
		if shared[m] == nil {
			shared[m] = &s
		}
		of[i] = shared[m]
		of[i].clue = min(of[i].clue, mentions[i].Clue)
	}
	return of
}

// untrailed returns the candidates of a sense, without the abbreviations that nothing bears out.
func (s *sense) untrailed() []candidate {
	unfounded := func(c candidate) bool { return c.form == Postal && !s.tied && s.clue > Named }
	if !slices.ContainsFunc(s.candidates, unfounded) {
		return s.candidates
	}
	return slices.DeleteFunc(slices.Clone(s.candidates), unfounded)
}

// tie leaves two senses with the candidates by which the first lies in the second. If there are none, and the
// first is not merely an item of a list, then the first is a place that the table lacks.
func (g *Gazetteer) tie(inner, outer *sense, listed bool) {
	if len(inner.candidates) == 0 || len(outer.candidates) == 0 {
		return
	}
	outers := outer.candidates[:min(len(outer.candidates), mostCandidates)]
	// In "Georgia, Florida and Texas", no hamlet in Florida is meant.
	const famous, mostLoss = 6.5, 2.5
	least := 0.0
	first := &inner.candidates[0]
	if listed || first.Level == Country && outers[0].Level == Country {
		least = first.prior - 1
	}
	// Two states or two countries in a row are a list, unless one name is also that of a town in the other.
	listed = listed || first.Level == Country || first.Level == Region && outers[0].Level == Region
	for _, fits := range []func(in, out *candidate) bool{(*candidate).liesIn, (*candidate).adjoins} {
		var ins, outs []candidate
		for i := range outers {
			out := &outers[i]
			if out.prior < outers[0].prior-mostLoss {
				break
			}
			had := len(ins)
			for j := range inner.candidates {
				in := &inner.candidates[j]
				if in.prior >= least && fits(in, out) {
					ins = append(ins, *in)
				}
			}
			if len(ins) > had {
				outs = append(outs, *out)
				// A lesser namesake of the container is not needed once a greater one fits.
				break
			}
		}
		if ins != nil {
			inner.candidates, inner.contained = ins, true
			outer.candidates = outs
			// Two items of a list that happen to fit do not prove each other to be places.
			inner.tied = inner.tied || !listed
			outer.tied = outer.tied || !listed || outs[0].form == Postal
			return
		}
	}
	if listed {
		inner.favourPeers(&outers[0])
		outer.favourPeers(first)
	}
	container := &outers[0]
	isDivision := container.Level == Region || container.Level == Country
	if !listed && isDivision && inner.candidates[0].prior < famous {
		// The text may have the region wrong, or the table may, but a place in another country is a namesake.
		inner.candidates = slices.DeleteFunc(slices.Clone(inner.candidates), func(c candidate) bool {
			sameCountry := c.country == container.country && c.distance(container) < 300
			// A text may give a town to the country that holds or claims it, as in "Sevastopol, Russia".
			const large = 5.3
			claimed := c.prior >= large && g.table.touching[[2]int{c.country, container.number}]
			return !sameCountry && !claimed && c.Level != Feature && c.form != custom
		})
	}
}

// favourPeers raises the regions among the candidates of a name that is listed beside a region of their country.
// In "Ohio and New York", the state is meant.
func (s *sense) favourPeers(peer *candidate) {
	const gain = 1.5
	isPeer := func(c candidate) bool { return c.Level == Region && c.country == peer.country }
	i := slices.IndexFunc(s.candidates, isPeer)
	if peer.Level != Region || i <= 0 {
		return
	}
	s.candidates = slices.Clone(s.candidates)
	s.candidates[i].prior += gain
	sortByPrior(s.candidates)
}

// adjoins reports whether a text may give one place as lying in another though the table does not, as it may
// for a suburb and its city, or for a town and its island.
func (c *candidate) adjoins(outer *candidate) bool {
	switch {
	case c.number == outer.number || c.Level == Country || c.Level == Region:
		return false
	case outer.country != nowhere && outer.country != c.country:
		return false
	case outer.Level == Feature:
		return c.distance(outer) < 300
	case outer.Level == Town:
		return c.Weight < outer.Weight && c.distance(outer) < 60
	}
	return outer.Level != Country && c.distance(outer) < 60
}
