package phrase

import (
	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/text"
)

var (
	graveFrames = text.Set(`Abusing Arraignment Arrest Arson Attack Bail_decision Being_incarcerated Cause_harm
		Committing_crime Criminal_investigation Dead_or_alive Death Detaining Entering_of_plea Execution Extradition
		Fining Hit_target Imprisonment Kidnapping Killing Notification_of_charges Offenses Piracy Rape Revenge Robbery
		Sentencing Smuggling Suspicion Terrorism Theft Trial Try_defendant Use_firearm Verdict`)
	graveLemmas = text.Set(`abduct abuse accuse acquit admit allege apprehend arraign arrest assassinate assault attack
		bail behead blackmail bomb bribe bury capture charge cheat commit confess conspire convict cremate dead defraud
		deport detain detonate die drown embezzle execute extort extradite fine forge guilty hang harass hijack imprison
		incarcerate indict interrogate investigate jail kidnap kill launder loot molest mourn murder overdose pardon
		parole perish plead plot poison prosecute question rape rob sentence shoot slay smuggle stab steal strangle
		succumb sue suicide suspect torture traffic`)
	// graveRolesets are the grave senses of words that are mostly harmless.
	graveRolesets = text.Set("try.02 pass_away.16 serve.04")
)

// grave reports whether an event could harm a person who is named in it: a
// crime, a step of justice, a death, or anything mostly told as bad.
func (u *Usage) grave() bool {
	return u.Sentiment == "NEG" ||
		graveFrames[u.Frame] ||
		graveLemmas[lexicon.Lemma(u.Predicate)] ||
		graveRolesets[u.Predicate]
}
