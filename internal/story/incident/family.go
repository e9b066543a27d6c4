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
		"attack clash",
		"clash riot",
		"attack kidnapping",
		"clash offensive",
		"protest riot",
		"explosion fire accident",
		"crash accident",
		"crash explosion",
		"crash attack",
		"storm flood landslide",
		"landslide accident",
		"earthquake", "eruption", "execution", "death injury",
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
	// violent has the deadly kinds that a war brings many of.
	violent = text.Set("airstrike shelling bombing attack clash")
	// routine has the kinds of which the same parties have many, one much like the last.
	routine = text.Set("talks ruling investigation legislation aid condemnation trial")
	// periodic has the kinds that are reported again and again in the same words, with new figures.
	periodic = text.Set("economic_change outbreak")
	// singular has the kinds that seldom befall the same named party twice.
	singular = text.Set(`death resignation dismissal appointment acquisition bankruptcy arrest charge conviction
		acquittal sentence execution release kidnapping`)
)

// A nature is what comparing needs to know of a kind, so that it looks nothing up.
type nature struct {
	// family is the hash of the family's name, and circles has a bit for each of its circles that the kind is in.
	family, circles uint32
	// harm says that the kind is deadly or a casualty, and fighting that it is a riot or a clash.
	harm, casualty, fighting, violent  bool
	mutual, lasting, singular, routine bool
}

// natures has the kinds that are in a family.
var natures = func() map[string]nature {
	all := map[string]nature{}
	for family, circles := range families {
		for i, circle := range circles {
			for kind := range strings.FieldsSeq(circle) {
				all[kind] = nature{family: hashOf(family), circles: all[kind].circles | 1<<i}
			}
		}
	}
	return all
}()

func natureOf(kind string) nature {
	n, ok := natures[kind]
	if !ok {
		n = nature{family: hashOf(kind), circles: 1}
	}
	n.casualty = isCasualty(kind)
	n.harm = n.casualty || deadly[kind]
	n.fighting = kind == "riot" || kind == "clash"
	n.violent = violent[kind]
	n.mutual = mutual[kind]
	n.lasting = lasting[kind]
	n.routine = routine[kind]
	n.singular = singular[kind]
	return n
}

func isCasualty(kind string) bool { return kind == kinds.Death || kind == kinds.Injury }

// related reports whether two reports of one happening may have kinds of two natures.
func (n *nature) related(other *nature) bool {
	toll := n.casualty && other.harm || other.casualty && n.harm
	return n.family == other.family && (toll || n.circles&other.circles != 0)
}
