package incident

import (
	"strings"

	"ensue/internal/lang/kinds"
	"ensue/internal/lang/text"
)

// families has, for each family of kinds, the circles of kinds that two reports of one happening may have.
// A kind that is in no family is a family of its own.
var families = map[string][]string{
	"harm": {
		"airstrike shelling bombing attack explosion",
		"attack clash riot",
		"attack crime",
		"attack kidnapping",
		"clash offensive",
		"airstrike offensive",
		"protest riot",
		"explosion fire accident",
		"crash accident",
		"storm flood landslide",
		"landslide accident",
		"earthquake", "eruption", "outbreak", "execution", "death injury",
	},
	"departure": {"resignation dismissal"},
	"deal":      {"agreement ceasefire", "agreement acquisition", "agreement aid"},
	"measure":   {"legislation ban", "ban ruling", "ban sanction", "sanction tariff"},
}

var (
	// deadly has the kinds that a death or an injury may be the toll of.
	deadly = text.Set(`airstrike shelling bombing attack clash riot explosion fire accident crash storm flood landslide
		earthquake eruption execution`)
	// lasting has the kinds of incident that go on for days, and are news all the while.
	lasting = text.Set(`offensive strike flood storm fire eruption investigation trial talks visit election deployment
		rescue evacuation disruption`)
	// singular has the kinds that seldom befall the same named party twice.
	singular = text.Set(`death resignation dismissal appointment acquisition bankruptcy arrest charge conviction
		acquittal sentence execution release kidnapping`)
)

// A kinship says which kinds are neighbours of one kind.
type kinship struct {
	family string
	// circles has a bit for each circle of the family that the kind is in.
	circles uint32
}

var kinships = func() map[string]kinship {
	all := map[string]kinship{}
	for family, circles := range families {
		for i, circle := range circles {
			for kind := range strings.FieldsSeq(circle) {
				all[kind] = kinship{family: family, circles: all[kind].circles | 1<<i}
			}
		}
	}
	return all
}()

func familyOf(kind string) string {
	if k, ok := kinships[kind]; ok {
		return k.family
	}
	return kind
}

func isCasualty(kind string) bool { return kind == kinds.Death || kind == kinds.Injury }

// related reports whether two reports of one happening may have two kinds.
func related(a, b string) bool {
	if a == b || isCasualty(a) && deadly[b] || isCasualty(b) && deadly[a] {
		return true
	}
	x := kinships[a]
	y := kinships[b]
	return x.family == y.family && x.circles&y.circles != 0
}
