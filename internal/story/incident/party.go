package incident

import (
	"cmp"
	"slices"

	"ensue/internal/entity"
	"ensue/schemas"
)

// mostCamps bounds the versions of one fact, so that summing takes linear time.
const mostCamps = 16

// A camp is the reports that agree on a fact, with the best value that they give it.
type camp[T any] struct {
	best    *T
	reports []string
}

// A fact says how the values of one field of the reports are compared.
type fact[T any] struct {
	of    func(*Telling) *T
	agree func(a, b *T) bool
	// detail ranks values by how much they tell. A value with none only stands in for want of a better one.
	detail func(*T) int
	name   func(*T) string
}

// sum returns the best value of a fact, or nil, and its versions if it is disputed. What is told in passing is often
// given the place or the actor of the news around it, so it only fills in for the other reports, and disputes nothing.
func (f fact[T]) sum(sources []*Telling) (best *T, versions []schemas.Account) {
	news := slices.DeleteFunc(slices.Clone(sources), func(t *Telling) bool { return !t.isNews() })
	best, versions = f.vote(news)
	if best == nil {
		best, _ = f.vote(sources)
	}
	return best, versions
}

// vote returns the best value of the camp with the most reports, or nil. If the reports that give detail fall into
// several camps, it returns their versions too.
func (f fact[T]) vote(sources []*Telling) (best *T, versions []schemas.Account) {
	var camps []*camp[T]
	for _, t := range sources {
		value := f.of(t)
		if value == nil || f.detail(value) == 0 {
			best = cmp.Or(best, value)
			continue
		}
		i := slices.IndexFunc(camps, func(c *camp[T]) bool { return f.agree(c.best, value) })
		switch {
		case i >= 0:
			camps[i].reports = append(camps[i].reports, t.Document)
			if f.detail(value) > f.detail(camps[i].best) {
				camps[i].best = value
			}
		case len(camps) < mostCamps:
			camps = append(camps, &camp[T]{best: value, reports: []string{t.Document}})
		}
	}
	most := 0
	for _, c := range camps {
		if len(c.reports) > most {
			best = c.best
			most = len(c.reports)
		}
		versions = append(versions, schemas.Account{Value: f.name(c.best), Reports: c.reports})
	}
	if len(versions) < 2 {
		return best, nil
	}
	return best, versions
}

// sumParties gives an incident its actor and its target, and notes a dispute over who did it. Reports name many
// targets of one incident without disagreeing.
func sumParties(in *schemas.Incident, sources []*Telling) {
	// The parties of a death are not those of its cause.
	sources = slices.DeleteFunc(slices.Clone(sources), func(t *Telling) bool {
		return isCasualty(t.Kind) && t.Kind != in.Kind
	})
	party := fact[schemas.Party]{
		agree:  sameParty,
		detail: partyDetail,
		name:   func(p *schemas.Party) string { return p.Name },
	}
	party.of = func(t *Telling) *schemas.Party { return t.Subject }
	subject, versions := party.sum(sources)
	in.Subject = subject
	if versions != nil && !mutual[in.Kind] {
		in.Disagreements = append(in.Disagreements, schemas.Disagreement{Field: "subject", Versions: versions})
	}
	party.of = func(t *Telling) *schemas.Party {
		if subject == nil || t.Object == nil || subject.Name != t.Object.Name {
			return t.Object
		}
		if mutual[in.Kind] {
			return t.Subject
		}
		return nil
	}
	in.Object, _ = party.sum(sources)
}

func isNamed(p *schemas.Party) bool { return p != nil && p.Type != "" && p.Type != "ARG" }

func isPerson(p *schemas.Party) bool { return p != nil && p.Type == "PER" }

// partyDetail ranks a name above a description, and the name of a body above an adjective such as "Norlandish".
func partyDetail(p *schemas.Party) int {
	const longName = 24
	switch {
	case isNamed(p) && p.Type != "MISC":
		return 2 + min(len(p.Name), longName)
	case isNamed(p):
		return 2
	case p.ID != "":
		return 1
	}
	return 0
}

// sameParty reports whether two parties may be one. A state is one with its own leaders and bodies.
func sameParty(a, b *schemas.Party) bool {
	if a.ID != "" && (a.ID == b.ID || a.ID == b.Country) || b.ID != "" && b.ID == a.Country {
		return true
	}
	return identify(a).Same(identify(b))
}

func identify(p *schemas.Party) entity.Identity {
	return entity.Identify(schemas.Slot{Name: p.Name, Type: p.Type, ID: p.ID, Country: p.Country})
}
