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
	l := label{fits: t.docs, kinds: t.Kinds}
	if s.share(l.fits) <= storyTaste.worthless || t.Often != nil && s.share(s.words.any(t.Often)) < 0.5 {
		return
	}
	single := t.One != "" && s.isSingle(t.Kinds)
	for _, form := range t.Forms {
		// However many documents tell of a person's killing or trial, there is only one.
		personal := t.One != "" && strings.Contains(form, "{who")
		noun := t.Many
		if single || personal {
			noun = t.One
		}
		l.single = single && !personal
		l.text = strings.Replace(form, "*", noun, 1)
		l.says = t.Says
		if form == "*" && !t.phrase {
			// A topic that is of nobody and nowhere could head any number of stories.
			l.says *= 0.6
		}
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
		lead := before
		if len(f.names) == 1 && f.names[0].isSite() {
			lead = strings.Replace(before, " in ", " at ", 1)
		}
		s.fill(t, next, done+lead+f.text, slices.Concat(used, f.names), offer)
	}
}

// overlaps reports whether a label with two lists of names would say a thing twice, as in "Peruvian strikes on Lima".
func overlaps(used, more []Name) bool {
	for _, a := range used {
		for _, b := range more {
			if a.Key == b.Key || a.Key == b.Country && len(used) == 1 || strings.Contains(a.Text, b.Text) {
				return true
			}
		}
	}
	return false
}

// fillers returns what can stand in a gap. The file topics.yaml says what each gap is for.
func (s *sample) fillers(t topic, gap string) (fillers []filler) {
	switch gap {
	case "disease":
		return s.diseases()
	case "place":
		fillers = s.severalCountries(t)
	case "pair", "states", "foes":
		return s.pairFillers(gap)
	}
	for _, n := range s.cast {
		f := s.filler(t, gap, n)
		if f.says > 0 && f.text != "" {
			f.names = []Name{n}
			fillers = append(fillers, f)
		}
	}
	return fillers
}

// pairFillers returns the pairs that can stand in a gap.
func (s *sample) pairFillers(gap string) (fillers []filler) {
	for _, pair := range s.pairs {
		a, b := pair[0], pair[1]
		f := filler{text: a.short() + "–" + b.short(), says: 1.4, names: []Name{a, b}}
		if b.Sort == body {
			// A body is a more exact side than its country.
			f.says += 0.15
		}
		switch {
		case gap == "foes" && s.areOpposed(a, b) && !s.isVenue(a) && !s.isVenue(b):
			f.fits = s.withHomeland(a).and(s.withHomeland(b))
		case gap == "foes", gap == "states" && b.Sort != country, s.hasThirdSide(a, b):
			continue
		default:
			f.fits = s.names[a.Key].and(s.names[b.Key])
		}
		fillers = append(fillers, f)
	}
	return fillers
}

// withHomeland returns the documents that have a name. If most have the
// name of a body or a region, it adds those that tell of its country.
func (s *sample) withHomeland(n Name) set {
	if s.share(s.names[n.Key]) <= 0.5 {
		return s.names[n.Key]
	}
	return s.names[n.Key].or(s.names[n.Country])
}

// hasThirdSide reports whether another country is named as often as one of a pair, which may then be only a mediator.
func (s *sample) hasThirdSide(a, b Name) bool {
	least := min(s.count(s.spoken[a.Key]), s.count(s.spoken[b.Key]))
	return slices.ContainsFunc(s.cast, func(n Name) bool {
		return n.Sort == country && n.Key != a.Country && n.Key != b.Country && s.count(s.spoken[n.Key]) >= least
	})
}

// diseases returns the diseases that a good share of the documents name. A
// document that names no disease is taken to be about the same one as the rest.
func (s *sample) diseases() (fillers []filler) {
	var some set
	for _, d := range listed().Diseases {
		some = some.or(s.words.any(d.Words))
	}
	for _, d := range listed().Diseases {
		named := s.words.any(d.Words)
		if s.share(named) >= 0.25 {
			fillers = append(fillers, filler{text: d.Name, says: 1, fits: everything.without(some).or(named)})
		}
	}
	return fillers
}

// severalCountries returns two or three countries as one place, if each is the scene of some deeds of a topic.
func (s *sample) severalCountries(t topic) (fillers []filler) {
	const mostCountries = 3
	var f filler
	var nouns []string
	for _, n := range s.cast {
		here := s.inRole(t.Kinds, scene, n.Key)
		if n.Sort != country || s.share(here.without(f.fits)) < 0.15 || s.count(here) < 2 {
			continue
		}
		elsewhere := s.inRole(t.Kinds, scene, "").without(here)
		f.fits = f.fits.or(s.names[n.Key].without(elsewhere))
		f.names = append(slices.Clip(f.names), n)
		if len(nouns) > 0 && len(nouns) < mostCountries {
			f.text = strings.Join(nouns, ", ") + " and " + n.noun()
			f.says = 0.7 - 0.1*float64(len(nouns))
			fillers = append(fillers, f)
		}
		nouns = append(nouns, n.noun())
	}
	return fillers
}

// violent are the kinds of deed whose scene stands for their target.
var violent = []string{"airstrike", "shelling", "bombing", "attack", "offensive", "capture", "clash"}

// areOpposed reports whether the documents tell of one of two names doing something to the other. Allies and
// mediators are named together as often as enemies are.
func (s *sample) areOpposed(a, b Name) bool {
	var docs set
	for i, d := range s.docs[:s.size] {
		for _, deed := range d.Deeds {
			done := func(by, to string) bool {
				struck := slices.Contains(violent, deed.Kind) && slices.Contains(deed.At, to)
				return deed.By == by && (deed.To == to || struck)
			}
			if done(a.Key, b.Key) || done(b.Key, a.Key) {
				docs = docs.or(only(i))
			}
		}
	}
	return s.share(docs) >= 0.15
}

// filler returns a name as it stands in a gap. The filler says nothing if the name cannot stand there.
func (s *sample) filler(t topic, gap string, n Name) filler {
	named := s.names[n.Key]
	isPlace := n.Sort == country || n.Sort == locality
	switch {
	case gap == "place" && isPlace:
		return filler{text: n.noun(), says: s.placeSays(n), fits: s.where(t, n)}
	case gap == "front" && isPlace && !s.isVenue(n) && 4*s.acts(n) < s.size:
		return filler{text: n.noun(), says: s.placeSays(n), fits: s.orUnplaced(s.withHomeland(n))}
	case gap == "region" && n.Sort == locality:
		return filler{text: n.noun(), says: s.placeSays(n) - 0.35, fits: s.where(t, n)}
	case gap == "side" && n.Sort == body && s.isSide(n):
		return filler{text: n.short(), says: 0.65, fits: named}
	case gap == "involved" && n.Sort == country:
		return filler{text: n.noun(), says: 0.65, fits: s.spoken[n.Key]}
	case gap == "by" && n.Sort == country, (gap == "by" || gap == "group") && n.Sort == body:
		return filler{text: n.attribute(), says: 0.7, fits: s.playing(t, n, actor)}
	case gap == "to" && isPlace && s.playing(t, n, target, scene) != set{}:
		return filler{text: n.noun(), says: s.placeSays(n), fits: s.where(t, n)}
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
	case (gap == "owner" || gap == "nation") && n.Sort == country:
		if gap == "nation" || s.share(s.spoken[n.Key]) >= 0.5 && !s.hasThirdSide(n, n) {
			return filler{text: n.attribute(), says: 0.8, fits: s.orUnplaced(named)}
		}
	case gap == "owner" && (n.Sort == body || n.Sort == thing):
		return filler{text: n.short(), says: 1, fits: named}
	}
	return filler{}
}

// isVenue reports whether a place is more often the scene of talks than of violence.
func (s *sample) isVenue(n Name) bool {
	return s.count(s.inRole([]string{"talks", "visit"}, scene, n.Key)) > s.count(s.inRole(violent, scene, n.Key))
}

// placeSays returns how much a place tells. Readers may not know a region that the documents seldom name.
func (s *sample) placeSays(n Name) float64 {
	if n.Sort == country || 2*s.count(s.spoken[n.Key]) < s.count(s.names[n.Key]) {
		return 0.85
	}
	return 1.05
}

// where returns the documents that name a place, less those whose deeds on a topic are all somewhere else.
func (s *sample) where(t topic, n Name) set {
	here := s.inRole(t.Kinds, scene, n.Key)
	placed := s.inRole(t.Kinds, scene, "")
	if n.Sort == locality {
		// A deed that is only known to be in the country may well be at the place.
		placed = placed.without(s.inRole(t.Kinds, scene, n.Country).without(here))
	}
	if 2*s.count(here) < s.count(placed) || t.Scene && s.share(here) < 0.3 {
		return set{}
	}
	return s.orUnplaced(s.names[n.Key]).without(placed.without(here))
}

// orUnplaced adds to the documents of a place those that tell of no country, if that place has most of the documents.
func (s *sample) orUnplaced(docs set) set {
	if s.share(docs) <= 0.5 {
		return docs
	}
	return docs.or(everything.without(s.placed))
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
