package coder

import "strings"

// A signature says what a word implies of the event that it governs or modifies.
type signature string

const (
	// The text does not vouch for what is feared, planned, alleged and so on.
	opens signature = "opens"
	// What is denied is left open, and stands if it is not denied.
	disputes signature = "disputes"
	// What is prevented, called off or failed in did not happen, and did if the word is negated.
	averts signature = "averts"
	// An infinitive after a word of failing did not happen.
	fails signature = "fails"
	// What is a hoax or is untrue did not happen, however it is told.
	refutes signature = "refutes"
	// What one manages or is forced to do stands or falls with the word.
	achieves signature = "achieves"
	// What there is evidence of stands, and falls if there is none.
	attests signature = "attests"
	// What is said stands, whether or not the saying does.
	reports signature = "reports"
)

// signatures is keyed by a lemma, or by a lemma with its particle or its preposition.
var signatures = indexSignatures(map[signature]string{
	opens: `accuse accusation advise aim allege allegation allegedly anticipate appeal ask assume attempt await
		bid chance claim concern concerned conspire conspiracy consider contemplate danger demand discuss envisage
		expect expectation face fear afraid forecast hope imagine intend intention likelihood likely mull offer
		order plan pledge plot possibility possible possibly postpone postponement potential potentially predict
		prediction preparation probably perhaps maybe promise proposal propose prospect purportedly recommend
		request risk rumor rumour schedule seek slate speculate speculation suggest supposedly suspicion threat
		threaten unlikely urge vow want warn warning wish wonder worry worried delay future upcoming forthcoming
		imminent impending loom pending would-be suspect brace_for call_for charge_with charge_of indict_for
		indict_on prepare_for press_for push_for ready_for try_for trial_for wait_for want_for suspect_of verge_of
		brink_of threaten_with ahead_of put_off set_for due_for`,
	disputes: "deny denial dispute doubt question reject dismiss",
	averts: `abandon abandonment abort avert avoid axe cancel cancellation forestall foil preclude prevent scrap
		shelve spare thwart abortive unsuccessful unsuccessfully almost nearly call_off head_off stave_off ward_off
		rule_out stop_from bar_from ban_from block_from keep_from prohibit_from refrain_from deter_from back_from
		instead_of spare_from far_from lack_of short_of`,
	fails: "fail failure refuse refusal decline forget neglect unable inability",
	refutes: `hoax false falsely untrue fake bogus fabricate fabrication debunk disprove refute myth prank sham
		lie unfounded baseless groundless wrongly wrongfully mistakenly incorrectly erroneously fictitious acquit_of
		acquittal_of clear_of absolve_of exonerate_of innocent_of`,
	achieves: `able begin cause cease come compel continue dare force get go happen help lead manage oblige
		proceed prompt remember start turn use succeed_in guilty_of convict_of admit confess`,
	attests: `evidence proof sign trace indication suggestion record report word prove show find indicate
		believe think true mean case news story video`,
	reports: "say tell add confirm reveal know note announce state understand see write explain",
})

func indexSignatures(lists map[signature]string) map[string]signature {
	table := map[string]signature{}
	for s, list := range lists {
		for word := range strings.FieldsSeq(list) {
			table[strings.ReplaceAll(word, "_", " ")] = s
		}
	}
	return table
}

// signatureOf returns what a word implies of a phrase that depends on it, and whether the phrase's own preposition
// is a part of the word, as in "called for a strike".
func (r *reading) signatureOf(governor, dependent int) (s signature, byPreposition bool) {
	lemma := r.lemma(governor)
	if opener := r.opener(dependent); opener != "" {
		if s, ok := signatures[lemma+" "+opener]; ok {
			return s, true
		}
	}
	for _, next := range []string{r.particle(governor), r.lemma(governor + 1)} {
		if next != "off" && next != "out" {
			continue
		}
		if s, ok := signatures[lemma+" "+next]; ok {
			return s, false
		}
	}
	return signatures[lemma], false
}
