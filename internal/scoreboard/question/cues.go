package question

import (
	"slices"
	"strings"

	"ensue/internal/lang/kinds"
	"ensue/internal/lang/text"
)

// A cue is a word or a phrase that names a kind in a question.
type cue struct {
	// words has lemmas.
	words []string
	kind  string
	// loose says that the kind is only the nearest to what the words mean.
	loose bool
	// with, if it is set, has phrases of which the question must have one. It must have none of without.
	with, without []string
	// own says that the cue is from the user's glossary.
	own bool
}

// phrasings has the ways to ask about a kind that its words lack, or that its words would give to another kind.
var phrasings = map[string]string{
	"airstrike":    "air strike, air raid, air attack, drone strike, drone attack, missile strike, missile attack",
	"shelling":     "rocket attack, rocket fire, artillery fire, artillery strike",
	"bombing":      "bombing, bomb attack, car bomb, suicide attack, suicide bomb, suicide bombing, blow up, ied",
	"attack":       "terror attack, terrorist attack, terrorism, mass shooting, gun attack, open fire, hit",
	"clash":        "combat, border clash",
	"offensive":    "ground offensive, military operation, ground operation",
	"interception": "shoot down",
	"deployment":   "send troop, military exercise, war game, send soldier",
	"withdrawal":   "pull out, pull back, leave, exit",
	"weapons_test": `missile test, nuclear test, weapon test, missile launch, test fire, test missile, test a missile,
		test another missile, test a nuclear weapon, test a weapon, test nuclear weapon`,
	"kidnapping":      "take hostage",
	"ceasefire":       "cease fire, stop fighting, ceasefire deal, ceasefire agreement",
	"coup":            "coup attempt, coup detat, military coup, seize power",
	"cyberattack":     "cyber attack, cyber, data breach",
	"protest":         "demo, take to the street, sit in",
	"strike":          "on strike, general strike, labor strike, labour strike, walk out, industrial action",
	"election":        "vote, poll, general election, run off",
	"appointment":     "swear in, take office, new government",
	"resignation":     "step down, stand down, leave office",
	"dismissal":       "be fire, get fire, remove",
	"legislation":     "law, bill, legislate, executive order",
	"emergency":       "state of emergency, martial law",
	"talks":           "peace talk, dialogue, speak, phone call",
	"visit":           "travel, state visit",
	"agreement":       "peace deal, peace agreement, peace treaty",
	"sanction":        "cut tie, break tie",
	"aid":             "send weapon, send arm, military aid, humanitarian aid, bail out",
	"trial":           "on trial, stand trial, be try",
	"conviction":      "find guilty, plead guilty",
	"sentence":        "prison, go to jail, go to prison, lock up",
	"release":         "release hostage, free hostage, hostage release, prisoner exchange, release prisoner",
	"ruling":          "verdict, court ruling, strike down",
	"seizure":         "police raid, drug bust",
	"storm":           "heat wave, extreme weather",
	"fire":            "forest fire, wild fire",
	"eruption":        "volcano, volcanic eruption, volcanic",
	"outbreak":        "pandemic, disease, virus, cholera, ebola, measles, covid, mpox, bird flu, dengue",
	"explosion":       "explode, blast",
	"disruption":      "power cut, power outage, shut down",
	"death":           "pass away, suicide",
	"layoff":          "lay off, job cut, cut job",
	"acquisition":     "take over",
	"bankruptcy":      "go bust, go bankrupt",
	"launch":          "rocket launch, space launch, satellite",
	"economic_change": "interest rate, market crash, stock market crash, stock market",
}

// looseWords has the words for which a kind is only the nearest.
var looseWords = map[string]string{
	"attack":    "violence, retaliate, retaliation",
	"clash":     "war, civil war, go to war, conflict",
	"ceasefire": "peace, make peace, war end, end the war",
	"riot":      "revolution, revolt",
}

var (
	// narrower has the cues that name only a part of their kind, whose odds are those of the whole.
	narrower = text.Set(`tsunami aftershock hurricane typhoon cyclone tornado blizzard heatwave drought snowstorm heat
		wildfire bushfire forest avalanche invade invasion siege blockade annex annexation assassinate assassination
		massacre shooting stabbing mass terror terrorist terrorism suicide car nuclear referendum impeach impeachment
		curfew lockdown martial pandemic cholera ebola measles covid mpox bird dengue recession inflation interest
		market stock stampede hijack hijacking derail derailment shipwreck boycott extradite pardon default peace
		ransomware blackout power drone satellite veto`)
	// weak has the cues that yield to any other, as "launch" does in "launch an offensive".
	weak = text.Set(`launch open fire pass agree agreement deal rise fall grow surge close halt ground block bar
		rule clear free save win beat defeat draw qualify buy hire succeed pledge vow advance operation
		exercise down meet test kill die death dead injure wound hurt missile drone rocket gun hostage
		leave exit remove vote speak travel hit erupt collapse suspend freeze fine loss war conflict
		peace violence law bill prison disease virus strike`)
	// heads has the kinds that are what a compound is about, as in "ceasefire talks".
	heads = text.Set("talks protest riot trial investigation ruling lawsuit ban threat evacuation outbreak")
	// labour has the words that make a strike one by workers.
	labour = text.Set(`worker union staff employee teacher doctor nurse pilot driver miner docker rail railway train
		transport airline airport port nationwide national pay wage`)
	// armed has the kinds that "attack" covers in plain English.
	armed = []string{"airstrike", "shelling", "bombing", "offensive"}
)

// cuesOf returns the cues of some kinds. Of two cues with the same words, the earlier counts.
func cuesOf(all []kinds.Kind) []cue {
	var own, named, phrased, rest []cue
	of := func(kind string, phrases ...string) (cues []cue) {
		for _, phrase := range phrases {
			if words := text.Terms(strings.ReplaceAll(phrase, "_", " ")); len(words) > 0 {
				cues = append(cues, cue{words: words, kind: kind})
			}
		}
		return cues
	}
	for _, k := range all {
		if !slices.ContainsFunc(kinds.Bundled(), func(b kinds.Kind) bool { return b.Name == k.Name }) {
			for i, c := range of(k.Name, append([]string{k.Name}, k.Words...)...) {
				c.own = true
				if i > 0 {
					c.with, c.without = k.With, k.Without
				}
				own = append(own, c)
			}
			continue
		}
		named = append(named, of(k.Name, k.Name)...)
		phrased = append(phrased, of(k.Name, strings.Split(phrasings[k.Name], ",")...)...)
		for _, c := range of(k.Name, strings.Split(looseWords[k.Name], ",")...) {
			c.loose = true
			phrased = append(phrased, c)
		}
		rest = append(rest, of(k.Name, k.Words...)...)
	}
	return slices.Concat(own, named, phrased, rest)
}

// cueAt returns the longest cue that starts at one of some words, or nil.
func (r *Reader) cueAt(words []word, at int) (longest *cue) {
	has := func(phrase string) bool {
		terms := text.Terms(phrase)
		for i := range words {
			if startsWith(words[i:], terms) {
				return true
			}
		}
		return false
	}
	for i := range r.cues {
		c := &r.cues[i]
		if !startsWith(words[at:], c.words) || longest != nil && len(c.words) <= len(longest.words) {
			continue
		}
		allowed := (len(c.with) == 0 || slices.ContainsFunc(c.with, has)) && !slices.ContainsFunc(c.without, has)
		if allowed && (len(c.words) > 1 || !grammar[words[at].key]) {
			longest = c
		}
	}
	return longest
}

func startsWith(words []word, lemmas []string) bool {
	return len(lemmas) <= len(words) && slices.EqualFunc(words[:len(lemmas)], lemmas, word.is)
}

// chooseKind returns the index of the part that names the question's kind, or -1.
func (d *reading) chooseKind(parts []*part) int {
	head, best := -1, 0
	for i, p := range parts {
		if p.cue == nil {
			continue
		}
		strength := strengthOf(p)
		isHead := head == i-1 && heads[p.cue.kind] && strength == best
		if strength > best || isHead {
			head, best = i, strength
		}
	}
	// "Hit" is an attack only between two names, and not in "will locusts hit Kenya".
	if head >= 0 && parts[head].words[0].is("hit") && (head == 0 || parts[head-1].name == nil) {
		return -1
	}
	if head >= 0 {
		parts[head].used = true
		d.Kinds = []string{parts[head].cue.kind}
	}
	return head
}

func strengthOf(p *part) int {
	switch {
	case p.cue.own:
		return 5
	case !p.isAny(weak) || p.key() == "fires":
		return 4
	case p.words[0].is("strike") || p.words[0].is("test"):
		return 3
	case !p.isAny(idle):
		return 2
	}
	return 1
}

// settleKind chooses among the senses of the cue, now that its actors are known, and accounts for the other cues.
func (d *reading) settleKind(parts []*part, head int) {
	if head < 0 {
		return
	}
	p := parts[head]
	has := func(lemma string) bool {
		return slices.ContainsFunc(parts, func(p *part) bool { return p.cue != nil && p.words[0].is(lemma) })
	}
	aimed := d.Object != nil || d.Subject != nil && d.Place != nil
	byState := d.Subject != nil && d.Subject.Actor.ID == d.Subject.Actor.Country
	switch w := p.words[0]; {
	case p.cue.own || len(p.words) > 1:
	case w.is("strike") && slices.ContainsFunc(parts, func(p *part) bool { return p.isAny(labour) }):
	case w.is("strike") && aimed:
		d.Kinds = []string{"airstrike"}
	case w.is("strike"):
		d.Kinds = []string{"strike", "airstrike"}
	case w.is("bomb") && aimed && (byState || d.Subject == nil) && w.key != "bomb", w.key == "bomb" && byState:
		d.Kinds = []string{"airstrike"}
	case w.key == "bomb" && !byState:
		d.Kinds = []string{"bombing"}
	case (w.is("missile") || w.is("rocket")) && !aimed && d.Subject != nil && (has("launch") || has("fire")):
		d.Kinds = []string{"weapons_test", p.cue.kind, "launch"}
	case w.is("fire") && d.Subject != nil && d.Object != nil:
		d.Kinds = []string{"shelling"}
		if d.Object.IsPerson() {
			d.Kinds = []string{"dismissal"}
		}
	case (w.is("attack") || w.is("retaliate") || w.is("hit")) && d.Subject != nil:
		d.Covered = slices.Clone(armed)
	case w.is("attack") || p.cue.loose && p.cue.kind != "ceasefire":
		d.Related = slices.Clone(armed)
	}
	switch {
	case p.cue.loose:
		d.caveatf("%q is no kind that is forecast. The nearest is %s.", typed(p.words), p.cue.kind)
	case p.words[0].isAny(narrower) && !p.cue.own:
		d.caveatf("The odds are for any incident of its kind, and not for %q alone.", typed(p.words))
	}
	for i, other := range parts {
		switch {
		case other.cue == nil || i == head:
		case slices.Contains(d.Kinds, other.cue.kind) && !other.isAny(narrower), other.words[0].is("agree"):
			other.used = true
		case i > 0 && (parts[i-1].key() == "or" || parts[i-1].key() == "and"):
			other.used = true
			d.Related = append(d.Related, other.cue.kind)
			d.caveatf("One kind is forecast at a time, so %q has odds of its own.", typed(other.words))
		}
	}
}
