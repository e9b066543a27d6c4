package question

import (
	"slices"
	"strings"

	"ensue/internal/entity/actors"
	"ensue/internal/lang/text"
)

var (
	mutual = text.Set("talks agreement ceasefire clash match")
	// natural has the kinds that nobody does to anybody.
	natural = text.Set(`earthquake flood storm eruption landslide outbreak crash explosion accident election emergency
		riot`)
	// endings has the words that ask whether something stops, and outcomes those that ask how it turns out.
	endings  = text.Set("stop end cease halt")
	outcomes = text.Set(`lift ease repeal cancel postpone delay collapse fail succeed win lose last survive violate
		scrap drop reverse reject refuse lower reduce cut remove suspend`)
	grim       = text.Set("die death dead kill perish injure wound extradite extradition")
	pastTenses = text.Set("did was were has had yesterday ago happened")
)

// Mutual reports whether the two actors of a kind may stand in either order.
func Mutual(kind string) bool { return mutual[kind] }

// readForm reads what sort of question is asked. The head is the index of the part that names the kind, or -1.
func (d *reading) readForm(parts []*part, head int) {
	future := slices.ContainsFunc(parts, func(p *part) bool { return auxiliaries[p.key()] })
	for i, p := range parts {
		next := ""
		if i+1 < len(parts) {
			next = parts[i+1].key()
		}
		switch key := p.key(); {
		case pastTenses[key] && !future, key == "have" && i == 0:
			d.Refusal = `That asks about the past. "ensue brief" and "ensue incidents" tell what has happened.`
		case i == 0 && (key == "who" || key == "why"), key == "how" && (next == "many" || next == "long"):
			d.Refusal = "A forecast gives only the odds that an incident is reported, and not who, why or how much."
		case i == 0 && key == "when":
			d.caveatf("A forecast gives no date, but the odds within a horizon. Try several.")
		case key == "not" && i > 0 && parts[i-1].key() == "or":
		case negations[key]:
			d.Negated = !d.Negated
		case head < 0:
		case key == "fail" && next == "to":
			p.used = true
			d.Negated = !d.Negated
		case p.isAny(endings) && i != head:
			d.readEnding(p, parts[head])
		case p.isAny(outcomes) && (i != head || p.cue.kind == "match"), isBreach(parts, i, head):
			d.Refusal = "A forecast says whether a new incident is reported, and not how one turns out or whether " +
				`it is undone, so it cannot answer "` + typed(p.words) + `".`
		}
		d.Personal = d.Personal || offices[p.key()]
		d.Grim = d.Grim || p.isAny(grim)
	}
	d.Personal = d.Personal || head >= 0 && hasPlainName(parts, head)
}

// hasPlainName reports whether the one who is to die or to suffer has two ordinary words for a name, as in "will
// john smith be arrested".
func hasPlainName(parts []*part, head int) bool {
	at := 1 + slices.IndexFunc(parts, func(p *part) bool { return auxiliaries[p.key()] })
	mayName := func(p *part) bool {
		return p.key() != "" && p.cue == nil && !p.isGrammar() && !p.isAny(idle) && !strings.HasSuffix(p.key(), "s")
	}
	suffers := isPassive(parts, head) || parts[head].isAny(grim)
	return at > 0 && at+1 < head && mayName(parts[at]) && mayName(parts[at+1]) && suffers
}

// isBreach reports whether a part asks if a ceasefire or an agreement holds or is broken.
func isBreach(parts []*part, at, head int) bool {
	kind := parts[head].cue.kind
	w := parts[at].words[0]
	return (kind == "ceasefire" || kind == "agreement") && (w.is("hold") && at > head || w.is("break"))
}

// readEnding reads "will the fighting stop" as asking whether no more is reported.
func (d *reading) readEnding(ending, head *part) {
	ending.used = true
	switch {
	case head.cue.loose && head.cue.kind == "clash":
		head.cue = &cue{words: head.cue.words, kind: "ceasefire", loose: true}
		d.Kinds = []string{"ceasefire"}
	case head.cue.kind == "ceasefire" || head.cue.kind == "sanction" || head.cue.kind == "tariff":
		d.Refusal = "A forecast says whether a new incident is reported, and not when one ends."
	default:
		d.Negated = !d.Negated
		d.caveatf("%q is read as: no new incident is reported in the whole period.", typed(ending.words))
	}
}

// prepositionOf returns the preposition that governs the part with an index, or "".
func prepositionOf(parts []*part, at int) string {
	for _, p := range slices.Backward(parts[:at]) {
		switch key := p.key(); {
		case locatives[key] || agentives[key] || directives[key] || key == "and" || key == "or":
			return key
		case p.name != nil || p.cue != nil || auxiliaries[key] || key == "that":
			return ""
		}
	}
	return ""
}

// isPassive reports whether the head is a participle after "be" or "get", as in "be attacked" and "be hit by".
func isPassive(parts []*part, head int) bool {
	for i, p := range parts[:head+1] {
		w := p.words[0]
		afterBe := i > 0 && slices.Contains([]string{"be", "get", "gets", "being"}, parts[i-1].key())
		participle := strings.HasSuffix(w.key, "ed") || slices.Contains([]string{"hit", "struck", "shot"}, w.key)
		suffers := i < head && (w.is("face") || w.is("suffer") || w.is("receive") || w.is("see"))
		if afterBe && participle || suffers || i < head && w.is("get") {
			return true
		}
	}
	return false
}

// cast gives the names their roles. A name that finds its role taken is left unused.
func (d *reading) cast(parts []*part, head int) {
	kind := ""
	if head >= 0 {
		kind = parts[head].cue.kind
	}
	passive := head >= 0 && isPassive(parts, head) && !mutual[kind]
	var last **Name
	for i, p := range parts {
		if p.name == nil {
			continue
		}
		d.Personal = d.Personal || p.name.IsPerson()
		isPlace := p.name.Place != nil
		role := &d.Object
		switch preposition := prepositionOf(parts, i); {
		case isPlace && (natural[kind] || kind == "" || locatives[preposition]):
			role = &d.Place
		case mutual[kind] && d.Subject == nil:
			role = &d.Subject
		case mutual[kind]:
		case (preposition == "and" || preposition == "or") && last != nil:
			role = last
		case preposition == "by", agentives[preposition] && d.Subject == nil:
			role = &d.Subject
		case i < head && !passive && d.Subject == nil, head < 0 && d.Subject == nil:
			role = &d.Subject
		}
		if last == &d.Subject && role == last && prepositionOf(parts, i-1) == "between" {
			role = &d.Object
		}
		last = role
		switch {
		case *role == nil:
			*role = p.name
			p.used = true
		case role == &d.Place && d.within(p.name, d.Place) != nil:
			d.Place = p.name
			p.used = true
		case role == &d.Place && d.within(d.Place, p.name) != nil:
			d.Place.Place = d.within(d.Place, p.name)
			p.used = true
		}
	}
	d.castLonePlace(parts)
}

// castLonePlace reads the one name of a headline such as "Pakistan bombing this week" as its place.
func (d *reading) castLonePlace(parts []*part) {
	s := d.Subject
	if s == nil || s.Place == nil || s.Actor.Sort == actors.People || d.Object != nil || d.Place != nil {
		return
	}
	hasVerb := slices.ContainsFunc(parts, func(p *part) bool {
		return auxiliaries[p.key()] || agentives[p.key()] || p.key() == "to" || p.key() == "wont"
	})
	if !hasVerb || s.Actor.ID == "" {
		d.Subject, d.Place = nil, s
	}
}
