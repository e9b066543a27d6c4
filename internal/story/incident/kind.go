package incident

import (
	"strings"

	"ensue/internal/lang/text"
)

var (
	// mutual has the kinds whose two parties may stand in either slot.
	mutual = text.Set("talks agreement ceasefire clash match")
	// blameworthy has the kinds whose actor has done a wrong, or is thought to have.
	blameworthy = text.Set(`airstrike shelling bombing attack clash kidnapping coup cyberattack riot threat crime
		execution fire crash explosion accident death injury`)
	// grave has the kinds that matter whatever their toll.
	grave = text.Set(`airstrike shelling bombing attack clash offensive capture weapons_test kidnapping ceasefire coup
		riot election resignation emergency sanction earthquake flood eruption`)
	// slight has the kinds that are reported in great numbers, and seldom matter one by one.
	slight = text.Set("economic_change match condemnation launch award injury")
)

// A wording is how an incident of one kind is put as a phrase, such as "airstrike by Norland on Kalda".
type wording struct {
	noun string
	// actor and target are the prepositions before the two parties. A party with none is left out.
	actor, target string
}

// wordings has the kinds that are not put as "arrest of the target by the actor".
var wordings = map[string]wording{
	"airstrike":       {"airstrike", "by", "on"},
	"shelling":        {"shelling", "by", "of"},
	"bombing":         {"bomb attack", "by", "on"},
	"attack":          {"attack", "by", "on"},
	"clash":           {"fighting", "involving", "with"},
	"offensive":       {"offensive", "by", "against"},
	"withdrawal":      {"withdrawal", "by", ""},
	"weapons_test":    {"weapons test", "by", ""},
	"ceasefire":       {"ceasefire", "involving", "with"},
	"coup":            {"coup", "by", "against"},
	"cyberattack":     {"cyberattack", "by", "on"},
	"protest":         {"protest", "by", "over"},
	"riot":            {"riot", "by", ""},
	"strike":          {"strike", "by", ""},
	"election":        {"election", "", "of"},
	"resignation":     {"resignation", "of", ""},
	"legislation":     {"legislation", "by", ""},
	"ban":             {"ban", "by", "on"},
	"emergency":       {"state of emergency", "declared by", ""},
	"talks":           {"talks", "involving", "with"},
	"visit":           {"visit", "by", "to"},
	"agreement":       {"agreement", "involving", "with"},
	"sanction":        {"sanctions", "by", "on"},
	"tariff":          {"tariffs", "by", "on"},
	"aid":             {"aid", "from", "for"},
	"threat":          {"threat", "by", "against"},
	"condemnation":    {"criticism", "by", "of"},
	"charge":          {"charges", "brought by", "against"},
	"sentence":        {"sentencing", "by", "of"},
	"investigation":   {"investigation", "by", "into"},
	"lawsuit":         {"lawsuit", "by", "against"},
	"ruling":          {"ruling", "by", "on"},
	"seizure":         {"raid or seizure", "by", ""},
	"crime":           {"crime", "by", ""},
	"earthquake":      {"earthquake", "", ""},
	"flood":           {"flooding", "", ""},
	"storm":           {"extreme weather", "", ""},
	"fire":            {"fire", "", ""},
	"eruption":        {"eruption", "", ""},
	"landslide":       {"landslide", "", ""},
	"outbreak":        {"outbreak of disease", "", ""},
	"crash":           {"crash", "", "involving"},
	"explosion":       {"explosion", "", ""},
	"accident":        {"accident", "", "involving"},
	"disruption":      {"disruption", "", "to"},
	"death":           {"death", "", "of"},
	"injury":          {"injury", "", "to"},
	"layoff":          {"job cuts", "by", ""},
	"economic_change": {"change", "", "in"},
	"match":           {"match", "involving", "with"},
	"award":           {"award", "from", "to"},
}

// wordingOf returns the wording of any kind, which may be a user's own.
func wordingOf(kind string) wording {
	if w, ok := wordings[kind]; ok {
		return w
	}
	return wording{strings.ReplaceAll(kind, "_", " "), "by", "of"}
}
