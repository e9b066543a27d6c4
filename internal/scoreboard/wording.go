package scoreboard

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"unicode"

	"ensue/infer/forecast"
	"ensue/internal/entity/actors"
	"ensue/internal/entity/gazetteer"
	"ensue/internal/lang/text"
	"ensue/internal/model/atlas"
	"ensue/internal/model/whoswho"
	"ensue/internal/scoreboard/desk"
)

// A wording has the words for one incident of a kind, and a format for one by an actor and to a target.
type wording struct{ alone, ofPair string }

var wordings = map[string]wording{
	"airstrike":       {"an airstrike", "an airstrike by %s on %s"},
	"shelling":        {"shelling", "shelling of %[2]s by %[1]s"},
	"bombing":         {"a bombing", "a bombing by %s against %s"},
	"attack":          {"an attack", "an attack by %s on %s"},
	"clash":           {"a clash", "a clash between %s and %s"},
	"offensive":       {"an offensive", "an offensive by %s against %s"},
	"capture":         {"a capture of territory", "a capture of territory by %s from %s"},
	"interception":    {"an interception", "an interception by %s against %s"},
	"deployment":      {"a deployment of troops", "a deployment of troops by %s towards %s"},
	"withdrawal":      {"a withdrawal", "a withdrawal by %s from %s"},
	"weapons_test":    {alone: "a weapons test"},
	"kidnapping":      {"a kidnapping", "a kidnapping by %s against %s"},
	"ceasefire":       {"a ceasefire", "a ceasefire between %s and %s"},
	"coup":            {"a coup", "a coup by %s against %s"},
	"cyberattack":     {"a cyberattack", "a cyberattack by %s on %s"},
	"protest":         {"a protest", "a protest by %s against %s"},
	"riot":            {alone: "a riot"},
	"strike":          {"a strike by workers", "a stoppage of work by %s against %s"},
	"election":        {alone: "an election or its result"},
	"appointment":     {"an appointment", "an appointment of %[2]s by %[1]s"},
	"resignation":     {"a resignation", "a resignation by %s from %s"},
	"dismissal":       {"a dismissal", "a dismissal of %[2]s by %[1]s"},
	"legislation":     {"a law or a resolution", "a law or a resolution by %s about %s"},
	"ban":             {"a ban", "a ban by %s on %s"},
	"emergency":       {alone: "a state of emergency"},
	"talks":           {"talks", "talks between %s and %s"},
	"visit":           {"an official visit", "an official visit by %s to %s"},
	"agreement":       {"an agreement", "an agreement between %s and %s"},
	"sanction":        {"sanctions", "sanctions by %s on %s"},
	"tariff":          {"a tariff", "a tariff by %s on %s"},
	"aid":             {"aid", "aid from %s to %s"},
	"threat":          {"a threat", "a threat by %s against %s"},
	"condemnation":    {"a condemnation", "a condemnation of %[2]s by %[1]s"},
	"expulsion":       {"an expulsion", "an expulsion by %s against %s"},
	"arrest":          {"an arrest", "an arrest by %s of someone of %s"},
	"charge":          {"a criminal charge", "a criminal charge by %s against %s"},
	"trial":           {alone: "a trial or a hearing"},
	"conviction":      {alone: "a conviction"},
	"acquittal":       {alone: "an acquittal"},
	"sentence":        {"a sentence or a fine", "a sentence or a fine by %s on %s"},
	"execution":       {alone: "an execution"},
	"release":         {"a release of prisoners", "a release by %s of prisoners of %s"},
	"investigation":   {"an investigation", "an investigation by %s into %s"},
	"lawsuit":         {"a lawsuit", "a lawsuit by %s against %s"},
	"ruling":          {"a ruling", "a ruling by %s on %s"},
	"seizure":         {"a raid or a seizure", "a raid or a seizure by %s against %s"},
	"crime":           {alone: "a theft, a fraud or a like crime"},
	"earthquake":      {alone: "an earthquake"},
	"flood":           {alone: "a flood"},
	"storm":           {alone: "a storm or extreme weather"},
	"fire":            {alone: "a fire"},
	"eruption":        {alone: "an eruption"},
	"landslide":       {alone: "a landslide"},
	"outbreak":        {alone: "an outbreak or new cases of disease"},
	"crash":           {alone: "a crash"},
	"explosion":       {alone: "an explosion"},
	"accident":        {alone: "an accident"},
	"evacuation":      {alone: "an evacuation"},
	"rescue":          {alone: "a rescue"},
	"disruption":      {alone: "an outage or a closure"},
	"death":           {alone: "a death"},
	"injury":          {alone: "an injury"},
	"layoff":          {alone: "a cut in jobs"},
	"acquisition":     {"a takeover", "a takeover of %[2]s by %[1]s"},
	"bankruptcy":      {alone: "a bankruptcy"},
	"economic_change": {alone: "a move in prices, profits or the economy"},
	"launch":          {alone: "a launch or an opening"},
	"match":           {"a result in sport", "a result in sport between %s and %s"},
	"award":           {"an award", "an award by %s to %s"},
	"discovery":       {alone: "a discovery"},
}

// Phrase returns an incident of a kind in a scope in plain words, such as "an airstrike by Norway on Chile". The
// phrase for a story does not name the story.
func Phrase(scope forecast.Scope, kind string) string {
	w := wordings[kind]
	alone := cmp.Or(w.alone, "a case of "+strings.ReplaceAll(kind, "_", " "))
	switch scope.Level {
	case forecast.Country:
		return alone + " in " + Name(scope.About)
	case forecast.Pair:
		subject, object := scope.Actors()
		if w.ofPair == "" {
			return fmt.Sprintf("%s by %s that concerns %s", alone, Name(subject), Name(object))
		}
		return fmt.Sprintf(w.ofPair, Name(subject), Name(object))
	}
	return alone
}

// places and whoIsWho return nil if the binary's table does not open. An id then stands for its name.
var (
	places = sync.OnceValue(func() *gazetteer.Gazetteer {
		g, _ := atlas.Bundled()
		return g
	})
	whoIsWho = sync.OnceValue(func() *actors.Table {
		if places() == nil {
			return nil
		}
		table, _ := whoswho.Bundled(places())
		return table
	})
)

// withArticle has the last words of the names of countries and bodies that take "the".
var withArticle = text.Set(`states kingdom emirates republic islands netherlands philippines bahamas gambia maldives
	nations union council court forces army party front organization commission`)

// Name returns the name of a country or an actor, from its id, as a sentence would have it.
func Name(id string) string {
	name := bareName(id)
	for word := range strings.FieldsSeq(strings.ToLower(name)) {
		if withArticle[word] && !strings.HasPrefix(name, "The ") {
			return "the " + name
		}
	}
	return name
}

func bareName(id string) string {
	if g := places(); g != nil {
		if place := g.Place(id); place != nil {
			return place.Name
		}
	}
	words := strings.Split(id, "-")
	if table := whoIsWho(); table != nil {
		if actor := table.Lookup(strings.Join(words, " ")); actor.ID == id && actor.Name != strings.Join(words, " ") {
			return actor.Name
		}
	}
	for i, word := range words {
		if runes := []rune(word); len(runes) > 0 && (i == 0 || !smallWords[word]) {
			words[i] = string(unicode.ToUpper(runes[0])) + string(runes[1:])
		}
	}
	return strings.Join(words, " ")
}

var smallWords = text.Set("of the and for al de in on")

// countryCode returns the code of the country that has a name or a code, or "".
func countryCode(name string) string {
	g := places()
	if g == nil {
		return desk.CountryCode(name)
	}
	name = strings.TrimSpace(name)
	if code := desk.CountryCode(strings.ToUpper(name)); code != "" && g.Place(code) != nil {
		return code
	}
	if actor := lookUp(name); actor.IsCountry() {
		return actor.ID
	}
	return ""
}

func lookUp(name string) actors.Actor {
	if table := whoIsWho(); table != nil {
		return table.Lookup(name)
	}
	return actors.Actor{}
}

// actorID returns the id of the actor that has a name or an id.
func actorID(name string) string {
	name = strings.TrimSpace(name)
	return cmp.Or(countryCode(name), lookUp(name).ID, actors.Slug(name))
}
