package actors

import (
	"slices"

	"ensue/internal/lang/text"
)

var (
	titles = text.Set(`mr mrs ms miss mx dr doctor prof professor sir dame lord lady rev reverend father sheikh imam
		rabbi ayatollah mullah bishop archbishop cardinal pope king queen prince princess emir sultan emperor president
		presidentelect premier minister chancellor secretary secretarygeneral governor gov mayor senator sen rep
		representative congressman congresswoman speaker ambassador judge justice attorney general gen colonel col major
		maj captain capt lieutenant lt sergeant sgt admiral adm commodore brigadier commander marshal chief officer
		inspector detective constable sheriff commissioner chairman chairwoman ceo director leader spokesman spokeswoman
		coach pm mp`)
	generations = text.Set("jr sr ii iii iv")
	legalForms  = text.Set(`inc incorporated corp corporation co ltd limited llc llp plc ag gmbh sa nv spa ab asa oyj
		pty pjsc jsc holdings and`)

	// stateHeads head the names of what only a state has.
	stateHeads = text.Set(`ministry minister department government cabinet presidency president parliament senate
		legislature police gendarmerie court prosecutor prosecutors navy military embassy consulate treasury customs`)
	// sharedHeads head the names of a state's organs and of other bodies too, so the other words must decide.
	sharedHeads = text.Set(`army force forces guard guards corps command fleet marines staff agency service services
		office bureau commission council assembly congress house chamber bank authority administration committee board
		directorate tribunal survey patrol secretary general`)
	// stateWords are the words of the names that every state gives its organs.
	stateWords = text.Set(`of the for and on national federal state central supreme high constitutional appeal appeals
		district royal armed air ground naval space marine coast border defense security special operations
		intelligence foreign affairs interior internal home justice finance economy economic trade commerce industry
		health public education energy environment environmental protection transport transportation agriculture labor
		labour culture information communications civil aviation safety emergency emergencies situations disaster
		management election elections electoral legislative representatives deputies commons ministers reserve revenue
		tax immigration statistics meteorological weather geological prime attorney joint chiefs investigation
		investigations regulatory nuclear atomic food drug competition prison aerospace executive presidential`)
	// officeHeads head the names of a state's organs, if the name has the state's in it too.
	officeHeads = text.Set("administration authority agency office commission bureau directorate")
	// stateForms are the words of a country's name in full, such as "Islamic Republic of".
	stateForms = text.Set("republic kingdom state sultanate federal democratic islamic peoples socialist")
	// rebelWords mark a body that is not the state's, though its name is like that of an organ.
	rebelWords = text.Set("liberation free resistance revolutionary salvation rebel opposition exile news press")

	partyHeads = text.Set("party front alliance movement union coalition league congress democrats greens")
	// partyWords are the words of the names that parties have in many countries.
	partyWords = text.Set(`of the for and national peoples popular democratic democracy social socialist communist
		liberal conservative labor labour workers green republican christian progressive united unity new freedom
		justice reform center patriotic nationalist independence development civic left action`)
)

// headOf returns the word that heads the name of a body, as Ministry does in Ministry of Health.
func headOf(keys []string) string {
	end := slices.IndexFunc(keys, func(key string) bool { return key == "of" || key == "for" || key == "on" })
	if end < 1 {
		end = len(keys)
	}
	return keys[end-1]
}

// allIn reports whether each of some keys is in one of some sets.
func allIn(keys []string, sets ...map[string]bool) bool {
	for _, key := range keys {
		if !slices.ContainsFunc(sets, func(set map[string]bool) bool { return set[key] }) {
			return false
		}
	}
	return true
}

// commonOrgan reports whether the keys of a name's words could name an organ of any state.
func commonOrgan(keys []string) bool {
	head := headOf(keys)
	return (stateHeads[head] || sharedHeads[head]) && allIn(keys, stateHeads, sharedHeads, stateWords)
}

// organ reports whether a name is that of an organ of some state. Owned says that the state was in the name.
func organ(keys []string, owned bool) bool {
	rebel := slices.ContainsFunc(keys, func(key string) bool { return rebelWords[key] })
	head := headOf(keys)
	return !rebel && (stateHeads[head] || owned && officeHeads[head]) || commonOrgan(keys)
}

// Official reports whether a name is that of a court, a police force or another organ of some state.
func Official(name string) bool {
	keys := keysOf(Trim(name, "ORG"))
	return len(keys) > 0 && organ(keys, false)
}

// Portfolio reports whether a word may be the field of a minister, as Health is.
func Portfolio(word string) bool { return stateWords[Key(word)] }

// commonParty reports whether a name is one that parties have in many countries.
func commonParty(keys []string) bool {
	return partyHeads[headOf(keys)] && allIn(keys, partyHeads, partyWords)
}

// Common reports whether a name is one that bodies have in many countries, such as Supreme Court or Green Party.
func Common(name string) bool {
	keys := keysOf(Trim(name, "ORG"))
	return len(keys) > 0 && (commonOrgan(keys) || commonParty(keys))
}

func keysOf(words []string) []string {
	var keys []string
	for _, word := range words {
		if key := Key(word); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}
