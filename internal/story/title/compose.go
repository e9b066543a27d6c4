package title

import (
	"slices"
	"strings"
)

// A filler is what can stand in a gap of a form.
type filler struct {
	text string
	says float64
	fits set
	// names are the names in the text.
	names []Name
}

// compose offers each form of a topic with each choice of fillers for its gaps.
func (s *sample) compose(t topic, offer func(label)) {
	l := label{says: t.Says, fits: s.about(t), kinds: t.Kinds}
	if s.share(l.fits) <= storyTaste.worthless {
		return
	}
	noun := t.Many
	if t.One != "" && s.isSingle(t.Kinds) {
		noun = t.One
		l.single = true
	}
	for _, form := range t.Forms {
		l.text = strings.Replace(form, "*", noun, 1)
		s.fill(t, l, "", nil, offer)
	}
}

// fill fills the gaps of a label's text from left to right. It is given the text that is done, and the names in that.
func (s *sample) fill(t topic, l label, done string, used []Name, offer func(label)) {
	before, rest, open := strings.Cut(l.text, "{")
	if !open {
		l.text = capitalise(done + before)
		offer(l)
		return
	}
	gap, after, _ := strings.Cut(rest, "}")
	for _, f := range s.fillers(t, gap) {
		if overlaps(used, f.names) {
			continue
		}
		next := l
		next.text = after
		next.says += f.says
		next.fits = l.fits.and(f.fits)
		for _, n := range f.names {
			if n.Sort == person {
				next.people = append(slices.Clip(next.people), n.Key)
			}
		}
		s.fill(t, next, done+before+f.text, slices.Concat(used, f.names), offer)
	}
}

// overlaps reports whether a label with two lists of names would say a thing twice, as in "Peruvian strikes on Lima".
func overlaps(used, more []Name) bool {
	for _, a := range used {
		for _, b := range more {
			if a.Key == b.Key || a.Key == b.Country || strings.Contains(a.Text, b.Text) {
				return true
			}
		}
	}
	return false
}

// fillers returns what can stand in a gap. The file topics.yaml says what each gap is for.
func (s *sample) fillers(t topic, gap string) (fillers []filler) {
	if gap == "pair" || gap == "states" {
		for _, pair := range s.pairs() {
			a, b := pair[0], pair[1]
			if gap == "states" && b.Sort != country {
				continue
			}
			both := s.names[a.Key].and(s.names[b.Key])
			fillers = append(fillers, filler{a.short() + "–" + b.short(), 1.5, both, pair[:]})
		}
		return fillers
	}
	for _, n := range s.cast {
		f := s.filler(t, gap, n)
		if f.says > 0 {
			f.names = []Name{n}
			fillers = append(fillers, f)
		}
	}
	return fillers
}

// filler returns a name as it stands in a gap. The filler says nothing if the name cannot stand there.
func (s *sample) filler(t topic, gap string, n Name) filler {
	named := s.names[n.Key]
	isPlace := n.Sort == country || n.Sort == locality
	switch {
	case gap == "place" && isPlace:
		return filler{text: n.noun(), says: placeSays(n), fits: s.where(t, n)}
	case gap == "by" && (n.Sort == country || n.Sort == body):
		return filler{text: n.attribute(), says: 0.7, fits: s.playing(t, n, actor)}
	case gap == "to" && isPlace:
		return filler{text: n.noun(), says: placeSays(n), fits: s.playing(t, n, target, scene)}
	case gap == "against" && (n.Sort == country || n.Sort == body):
		return filler{text: n.noun(), says: 0.9, fits: s.playing(t, n, target)}
	case gap == "party" && (n.Sort == body || n.Sort == thing):
		return filler{text: n.short(), says: 1.1, fits: s.playing(t, n, actor, target)}
	case gap == "whom" && n.Sort == person:
		// A document that gives the deed to someone else is not outweighed by the others.
		others := s.kinds.any(t.Kinds).without(s.inRole(t.Kinds, target, n.Key))
		if 4*s.count(others) <= s.size {
			return filler{text: n.Text, says: 1.3, fits: s.playing(t, n, target)}
		}
	case gap == "who" && n.Sort == person:
		return filler{text: n.Text, says: 1.2, fits: s.playing(t, n, actor, target)}
	case gap == "thing" && n.Sort == thing:
		return filler{text: n.Text, says: 1, fits: named}
	case (gap == "owner" || gap == "nation") && n.Sort == country:
		return filler{text: n.attribute(), says: 0.8, fits: named}
	case gap == "owner" && (n.Sort == body || n.Sort == thing):
		return filler{text: n.short(), says: 1, fits: named}
	}
	return filler{}
}

func placeSays(n Name) float64 {
	if n.Sort == country {
		return 0.85
	}
	return 1
}

// where returns the documents that name a place, less those whose deeds on a topic are all somewhere else.
func (s *sample) where(t topic, n Name) set {
	here := s.inRole(t.Kinds, scene, n.Key)
	placed := s.inRole(t.Kinds, scene, "")
	if n.Sort == locality {
		// A deed that is only known to be in the country may well be at the place.
		placed = placed.without(s.inRole(t.Kinds, scene, n.Country))
	}
	return s.names[n.Key].without(placed.without(here))
}

// playing returns the documents that agree that a name has one of some roles in the deeds of a topic. Many a text
// leaves a role unsaid, so a document agrees if it has the name and does not give the role to another. It returns
// no documents unless a good share of them say so outright.
func (s *sample) playing(t topic, n Name, roles ...role) set {
	var said, given set
	for _, r := range roles {
		said = said.or(s.inRole(t.Kinds, r, n.Key))
		given = given.or(s.inRole(t.Kinds, r, ""))
	}
	if s.share(said) < 0.4 {
		return set{}
	}
	return s.names[n.Key].without(given.without(said))
}
