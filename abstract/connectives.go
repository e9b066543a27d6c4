package abstract

import (
	"slices"
	"strings"
)

// A connective joins the phrase that it opens to another phrase.
type connective struct {
	phrase string
	words  []string
	// opensCause is true if the opened phrase is the cause, and false if it is the effect.
	opensCause bool
	// plain is true if the connective can only mean a cause, and not just an order in time.
	plain bool
	// sense is the tag that the annotator must have given an ambiguous word.
	sense string
	// adverb is true if the cause may be the sentence before.
	adverb bool
}

// connectiveGroups lists the connectives, with commas between the phrases that behave alike.
var connectiveGroups = []struct {
	connective
	phrases string
}{
	{
		connective{opensCause: true, plain: true},
		`because, because of, due to, owing to, thanks to, on account of,
		as a result of, as the result of, as a consequence of, in response to, in reaction to, in retaliation for,
		in the wake of, in the aftermath of, on suspicion of, on charges of, on the grounds that, now that,
		in retaliation to, in revenge for, in protest at, in protest against, in protest of, on grounds of,
		in light of, in the light of, in view of, in wake of, in protest over, as a reprisal for, in reprisal for,
		on the ground that, on the charge of, on the charges of, on a charge of, for fear of`,
	},
	{
		connective{opensCause: true},
		`after, following, when, upon, amid, amidst, as soon as, in connection with, in return for, in exchange for,
		if, over, as`,
	},
	{connective{opensCause: true, sense: "reason"}, "since, for, by, through"},
	{connective{opensCause: true, sense: "earlier"}, "once"},
	{connective{sense: "result"}, "and"},
	{connective{sense: "later", adverb: true}, "then, later, subsequently, afterwards"},
	{
		connective{plain: true, adverb: true},
		"therefore, thus, hence, consequently, thereby, as a result, as a consequence, because of this",
	},
	{
		connective{},
		`so that, in order to, so as to, in an attempt to, in an effort to, in a bid to,
		in the hope of, in hopes of, with the aim of`,
	},
	{connective{sense: "result", adverb: true}, "so"},
	{connective{sense: "purpose"}, "to"},
}

// connectives is keyed by first word. Each list has its longest connective first.
var connectives = indexConnectives()

func indexConnectives() map[string][]connective {
	byFirstWord := map[string][]connective{}
	for _, group := range connectiveGroups {
		for phrase := range strings.SplitSeq(group.phrases, ",") {
			c := group.connective
			c.words = strings.Fields(phrase)
			c.phrase = strings.Join(c.words, " ")
			byFirstWord[c.words[0]] = append(byFirstWord[c.words[0]], c)
		}
	}
	for _, list := range byFirstWord {
		slices.SortStableFunc(list, func(a, b connective) int { return len(b.words) - len(a.words) })
	}
	return byFirstWord
}

// causalVerbs is keyed by a lemma and the preposition of its object. It has
// true where the subject is the cause, and false where it is the effect.
var causalVerbs = map[string]bool{
	"cause": true, "trigger": true, "spark": true, "prompt": true, "provoke": true, "force": true, "induce": true,
	"precipitate": true, "ignite": true, "fuel": true, "enable": true, "compel": true, "necessitate": true,
	"inspire": true, "lead to": true, "result in": true, "contribute to": true, "culminate in": true, "end in": true,
	"set off": true, "touch off": true, "bring about": true, "bring on": true, "evoke": true, "stoke": true,
	"spur": true, "unleash": true, "incite": true, "instigate": true, "motivate": true, "generate": true,
	"exacerbate": true, "escalate into": true, "degenerate into": true, "result into": true, "blame for": true,

	"result from": false, "stem from": false, "arise from": false, "follow": false,
	"blame on": false, "attribute to": false, "ascribe to": false, "originate from": false,
}

// takesBothSides has the causalVerbs whose direct object is a side, as in "they blamed the delay on fog".
var takesBothSides = map[string]bool{"blame on": true, "blame for": true, "attribute to": true, "ascribe to": true}

// causalNouns has true where a noun names the cause of its complement, and false where it names the effect.
var causalNouns = map[string]bool{
	"cause": true, "reason": true, "trigger": true, "motive": true,
	"result": false, "consequence": false, "outcome": false, "response": false, "reaction": false,
}

// grounds is keyed by a lemma and the preposition that gives its reason, as in "charged with fraud".
var grounds = indexGrounds()

func indexGrounds() map[string]bool {
	const blaming = `apologise apologize arrest ban charge condemn convict criticise criticize detain dismiss
		execute expel fine fire imprison indict investigate jail prosecute punish sack sentence sue suspend try
		attack book censure hang hold penalise penalize reprimand sanction slam target`
	byPreposition := map[string]string{
		"with": "charge",
		"of":   "accuse acquit convict die guilty suspect",
		"from": "die suffer benefit reel",
		"to":   "confess plead react respond succumb",
		"for":  blaming + " award commend honor honour praise reward thank",
	}
	phrases := map[string]bool{}
	for preposition, lemmas := range byPreposition {
		for lemma := range strings.FieldsSeq(lemmas) {
			phrases[lemma+" "+preposition] = true
		}
	}
	return phrases
}
