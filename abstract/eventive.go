package abstract

import (
	"regexp"

	"ensue/internal/lang/text"
	"ensue/internal/model/dictionary"
)

// These lists correct WordNet's classes for the words that are commonest in news. They are model-labelled.
var (
	// hollow words only stand for an event, or say how sure an event is.
	hollow = text.Set(`act action activity addition case count effect event fact incident issue lot nature occasion
		position problem process reason relation series situation step thing time way
		cause result consequence factor outcome occurrence matter move measure moment point part circumstance aftermath
		chance possibility accordance connection behalf order regard respect spite
		able unable likely unlikely possible clear unclear due sure responsible attributable related true false`)
	// standingNouns name a thing, a body, a field or a state, though they look like events.
	standingNouns = text.Set(`administration opposition government leadership management prosecution defence defense
		resistance movement mission establishment organisation organization coalition delegation population alliance
		service program programme system education banking finance shipping manufacturing housing employment governance
		conservation preservation maintenance storage programming planning immigration evolution inheritance holding
		possession obligation commitment involvement cooperation co-operation protection prevention supervision
		participation attendance turnout independence control circulation distribution consumption usage use spending
		funding emission radiation transmission attention intention exception condition provision requirement
		regulation legislation amendment motion application question finding observation measurement variation
		contribution reassurance precaution confusion impairment effort experience appearance presence absence
		behaviour behavior conduct contact sex round stage set side class lead end start beginning ending timing
		turn lap streak stint rest look address dose fixture display clip shop resort choice combination listing
		notice bomb casualty athletics boxing fishing transport contempt probation irregularity hostility
		weather climate`)
	// eventNouns name an event, though WordNet mostly or always has them as things, messages or states.
	eventNouns = text.Set(`accusation acquittal agreement allegation amnesty annexation announcement apology arraignment
		arrest attack authorisation authorization ban bankruptcy bid birth blackout blast broadcast campaign ceasefire
		charge collapse complaint concert confession confirmation conflict conspiracy consultation conviction crackdown
		curfew cut death debate declaration decrease decree default delay demise detection detention discussion dispute
		disqualification donation drought earthquake embargo endorsement extension famine fine fire freeze hack halt
		impeachment increase indictment injury inquiry investigation landfall lawsuit leak lockdown marriage negotiation
		occupation outage pandemic payment petition pledge plot poll postponement promise proposal protest publication
		recall recommendation reform refurbishment release repair repression rescue reshuffle resolution restriction
		rise sale sanction search sentence signing speech statement succession surge surrender talk testimony transfer
		truce verdict veto vote war
		chaos crisis disaster epidemic outrage panic recession riot scandal shortage storm turmoil unrest violence`)
	// conditionAdjectives tell what has become of somebody or something. Any other adjective only describes.
	conditionAdjectives = text.Set(`ablaze afire aflame adrift aground alight alive bankrupt blind closed critical
		damaged dead destitute displaced extinct free guilty homeless hospitalised hospitalized hurt ill infected
		injured insolvent jobless missing paralysed paralyzed pregnant shut sick stranded stuck submerged trapped
		unconscious underwater underway unemployed unharmed unhurt uninjured victorious wounded`)
	// standingVerbs tell how things stand or what somebody thinks, and never that something happens.
	standingVerbs = text.Set(`accord base be believe belong border comprise concern consist constitute depend
		deserve entail equal exist feature have include involve know lack locate matter mean own pertain possess range
		relate remain represent require resemble reside respect seem situate think`)

	// deverbal matches the nouns that look as if they were made from verbs.
	deverbal = regexp.MustCompile(`..(tion|sion|ment|ance|ure|ing|age|ery|al)$`)
)

// nounHappens is happens for a noun. PropBank has rolesets for things too, such as "price" and "share".
// So a noun that is no cause or effect must be an event both by the annotator's tags and by the dictionary.
func (s *sentence) nounHappens(word int, annotated, tied bool) bool {
	lemma := s.lemma(word)
	kind := s.tokens[word].Kind
	tagged := kind == "event"
	switch {
	case hollow[lemma]:
		return false
	case !tagged && kind != "" && kind != "abstract":
		return tied && kind == "substance"
	case tied:
		return tagged || !s.dictionary.Is(lemma, dictionary.Person)
	case !annotated || standingNouns[lemma]:
		return false
	case eventNouns[lemma]:
		return true
	case !s.dictionary.Is(lemma, dictionary.Noun):
		// A new noun, such as "airstrike".
		return tagged || deverbal.MatchString(lemma)
	case tagged:
		return s.dictionary.Is(lemma, dictionary.SometimesEvent)
	}
	return s.dictionary.Is(lemma, dictionary.MostlyEvent) && deverbal.MatchString(lemma)
}

// adjectiveHappens is happens for an adjective.
func (s *sentence) adjectiveHappens(word int, annotated, tied bool) bool {
	lemma := s.lemma(word)
	return s.has(word, "cop") && !hollow[lemma] && (tied || annotated && conditionAdjectives[lemma])
}
