package incident

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"ensue/internal/lang/text"
	"ensue/schemas"
)

// longestQuote is the length in bytes of the longest sentence that stands for an incident. A longer one is not cut,
// since its end may be "police allege".
const longestQuote = 600

// shortestQuote is the length below which a sentence is likely to be a fragment.
const shortestQuote = 50

// describe puts an incident in plain words. A report's own sentence says more than the facts do, and says it with
// the report's own reservations, while a party among the facts may have been misread. So the facts are put as a
// phrase only if there is no sentence to quote.
func describe(in *schemas.Incident, sources []*Telling) string {
	quoted := bestQuote(in, sources)
	if quoted == nil {
		return phrase(in, sources)
	}
	line := text.OneLine(quoted.Sentence)
	if quoted.Aside || quoted.Recalled {
		// The sentence is chiefly about something else, so the reader is told what to look for in it.
		line = strings.TrimSuffix(text.AsSentence(wordingOf(in.Kind).noun), ".") + ": " + line
	}
	if differs(in.Killed, quoted.Killed) || differs(in.Injured, quoted.Injured) {
		line += " (Latest toll: " + tollInWords(in) + ".)"
	}
	return line
}

// differs reports whether a latest toll is worth adding to a sentence that has another, or none.
func differs(latest, quoted *int) bool {
	if latest == nil || quoted == nil {
		return latest != nil && *latest > 1
	}
	return *latest > 0 && *latest != *quoted
}

// bestQuote returns the earliest of the tellings whose sentences stand best for an incident, or nil.
func bestQuote(in *schemas.Incident, sources []*Telling) (best *Telling) {
	most := -1
	for _, t := range sources {
		if t.Sentence == "" || t.Bare || len(t.Sentence) > longestQuote {
			continue
		}
		// Each merit outweighs all those after it.
		early := t.Undated || dayNumber(t.Filed)-dayNumber(in.FirstReported) <= staleInBody
		whole := isWhole(t.Sentence) && len(t.Sentence) >= shortestQuote
		merits := []bool{early, t.isNews(), !t.Aside, t.Kind == in.Kind, whole}
		score := 0
		for _, merit := range merits {
			score *= 2
			if merit {
				score++
			}
		}
		if score > most {
			best = t
			most = score
		}
	}
	return best
}

// leadSentences is how many sentences of a text give its news. The rest give detail and background.
const leadSentences = 3

// isWhole reports whether a sentence ends as one does, and so is no headline or caption.
func isWhole(sentence string) bool {
	return strings.HasSuffix(strings.TrimRight(sentence, `"'”’) `), ".")
}

// phrase puts the facts of an incident in words, as in "Airstrike by Norland on a depot in Kalda: 12 killed."
func phrase(in *schemas.Incident, sources []*Telling) string {
	w := wordingOf(in.Kind)
	actor := partyInWords(in, in.Subject, sources, func(t *Telling) *schemas.Party { return t.Subject })
	target := partyInWords(in, in.Object, sources, func(t *Telling) *schemas.Party { return t.Object })
	words := []string{w.noun}
	add := func(preposition, name string) {
		if preposition != "" && name != "" {
			words = append(words, preposition, name)
		}
	}
	switch {
	case mutual[in.Kind] && actor != "" && target != "":
		add("between", actor)
		add("and", target)
	case w.target == "of":
		add(w.target, target)
		add(w.actor, actor)
	default:
		add(w.actor, actor)
		add(w.target, target)
	}
	if in.Place != nil && !strings.Contains(strings.Join(words, " "), in.Place.Name) {
		add("in", withArticle(in.Place.Name))
	}
	line := strings.Join(words, " ")
	if toll := tollInWords(in); toll != "" && !isCasualty(in.Kind) {
		line += ": " + toll
	}
	unsourced := slices.ContainsFunc(sources, func(t *Telling) bool { return t.Source == "" })
	if source := sources[0].Source; !unsourced && !pronouns[strings.ToLower(source)] {
		line += ", according to " + inSentence(source)
	}
	return text.AsSentence(text.OneLine(line))
}

var (
	pronouns = text.Set("i we you he she it they one this that these those who which me us him her them")
	// openers has the words that have a capital only because they start a sentence.
	openers = text.Set(`a an the his her its their at more several some many another two three four five six seven
		eight nine ten dozens hundreds thousands police officials authorities`)
	// plurals has the words that give the name of a place an article.
	plurals = text.Set("United Republic Islands Netherlands Philippines Sea Ocean Gulf Strip Bank")
)

// partyInWords returns the name of a party, or "" if it should not be named. A person is named only if some report
// has the person in that slot of a verb. The parties of a noun are guessed from the words around it, so that
// "Brandt's murder" may make the victim the killer.
func partyInWords(in *schemas.Incident, p *schemas.Party, sources []*Telling, of func(*Telling) *schemas.Party) string {
	if p == nil {
		return ""
	}
	asserted := slices.ContainsFunc(sources, func(t *Telling) bool {
		return !t.Noun && t.Kind == in.Kind && isPerson(of(t)) && sameParty(of(t), p)
	})
	if isPerson(p) && !asserted && (blameworthy[in.Kind] || !mutual[in.Kind] && p == in.Object) {
		return ""
	}
	if p.Type == "LOC" {
		return withArticle(p.Name)
	}
	if isNamed(p) {
		return p.Name
	}
	return inSentence(p.Name)
}

// inSentence returns a phrase as it is written inside a sentence.
func inSentence(phrase string) string {
	first, _, _ := strings.Cut(phrase, " ")
	if !openers[strings.ToLower(first)] {
		return phrase
	}
	initial, size := utf8.DecodeRuneInString(phrase)
	return string(unicode.ToLower(initial)) + phrase[size:]
}

// withArticle returns the name of a place with "the" before it, if it takes that.
func withArticle(name string) string {
	hasArticle := strings.HasPrefix(strings.ToLower(name), "the ")
	if !hasArticle && slices.ContainsFunc(strings.Fields(name), func(word string) bool { return plurals[word] }) {
		return "the " + name
	}
	return name
}

// tollInWords returns the toll of an incident, as in "12 killed and 30 injured", or "" if nobody was harmed.
func tollInWords(in *schemas.Incident) string {
	var parts []string
	if in.Killed != nil && *in.Killed > 0 {
		parts = append(parts, humanize.Comma(int64(*in.Killed))+" killed")
	}
	if in.Injured != nil && *in.Injured > 0 {
		parts = append(parts, humanize.Comma(int64(*in.Injured))+" injured")
	}
	return strings.Join(parts, " and ")
}
