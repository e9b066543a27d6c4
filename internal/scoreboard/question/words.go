package question

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"ensue/internal/entity/actors"
	"ensue/internal/lang/text"
)

var (
	auxiliaries = text.Set("will would could can might may shall should is are does do gonna going")
	negations   = text.Set("not no never wont cant isnt arent doesnt dont wouldnt without avoid")
	// locatives, agentives and directives are the prepositions before a place, an actor and a target.
	locatives  = text.Set("in at near across inside throughout off around over outside within")
	agentives  = text.Set("by from between")
	directives = text.Set("on against with to into towards toward upon of for versus vs")
	conditions = text.Set("if unless after before once because following despite since amid given assuming")
	asking     = text.Set("me us know wonder wondering ask say tell predict")
	storyWords = text.Set("story saga affair")

	// grammar has the words that say nothing of what is asked about.
	grammar = union(auxiliaries, negations, locatives, agentives, directives, conditions, text.Set(`, a an the any
		some another more further again there be been being get gets got have has had was were did and or that this
		these those it its their his her they them we i you me my our what whats how when who whom which where why
		whether about up out down as so still yet ever also each other than then per please soon next new`))

	// idle has the words that add nothing to a kind and its actors, so that a user need not be told of them.
	idle = text.Set(`likely likelihood chance odds probability probable possible possibility risk expect expected
		think tell know wonder predict forecast happen occur take place see hit hold carry conduct stage launch impose
		declare announce reach sign make face suffer experience report break start begin continue resume call go come
		put slap send give provide issue order enter trigger cause fresh additional renewed people anyone someone
		government army military force troop navy police authority regime state official country target territory
		worker incident event news case future time round set plan due bring keep try attempt file fire`)

	// offices has the words that single out one person without a name.
	offices = text.Set(`president minister premier pm chancellor king queen prince princess pope ayatollah leader
		ceo chief governor mayor senator dictator emperor sultan emir mr mrs ms dr he she him`)
)

func union(sets ...map[string]bool) map[string]bool {
	all := map[string]bool{}
	for _, set := range sets {
		for member := range set {
			all[member] = true
		}
	}
	return all
}

// A word is one word of a question, or a comma.
type word struct {
	typed string
	// key is the word in lower case with no marks, and lemmas has the key and the words that it may be a form of.
	key    string
	lemmas []string
	// marked says that the word has a capital where only a name would.
	marked bool
}

var (
	wordPattern = regexp.MustCompile(`\d{4}-\d\d-\d\d|[\pL\pN\pM]+(?:['’./][\pL\pN\pM]+)*|,`)
	possessive  = regexp.MustCompile(`(?i)['’](s|ll)$`)
	marks       = strings.NewReplacer("'", "", "’", "", ".", "")
)

func (r *Reader) split(question string) (words []word) {
	all := wordPattern.FindAllString(question, -1)
	// Capitals tell nothing in a question that has one on every word.
	hasSmall := slices.ContainsFunc(all, func(w string) bool { return unicode.IsLower([]rune(w)[0]) })
	for i, found := range all {
		w := r.word(possessive.ReplaceAllString(found, ""))
		w.marked = hasSmall && i > 0 && actors.Capitalised(found) && found != "I"
		words = append(words, w)
	}
	return words
}

func (r *Reader) word(typed string) word {
	key := strings.ToLower(typed)
	if !isNumber(key) {
		key = marks.Replace(key)
	}
	lemmas := slices.Concat([]string{key}, r.english.VerbLemmas(key), r.english.NounLemmas(key))
	if singular, plural := strings.CutSuffix(key, "s"); plural && !r.english.Knows(key) {
		lemmas = append(lemmas, singular)
	}
	return word{typed: typed, key: key, lemmas: lemmas}
}

func isNumber(key string) bool { return key != "" && '0' <= key[0] && key[0] <= '9' }

func (w word) is(lemma string) bool { return slices.Contains(w.lemmas, lemma) }

func (w word) isAny(set map[string]bool) bool {
	return slices.ContainsFunc(w.lemmas, func(lemma string) bool { return set[lemma] })
}

// typed returns some words as the user wrote them.
func typed(words []word) string {
	all := make([]string, len(words))
	for i, w := range words {
		all[i] = w.typed
	}
	return strings.ReplaceAll(strings.Join(all, " "), " ,", ",")
}

// A part is a word or a phrase of a question. At most one of cue and name is set.
type part struct {
	words []word
	cue   *cue
	name  *Name
	// unknown says that the words look like a name, and are none that is known.
	unknown bool
	// used says that the part has gone into the reading.
	used bool
}

// key returns the key of a part that is one word and no name, or else "".
func (p *part) key() string {
	if len(p.words) != 1 || p.name != nil {
		return ""
	}
	return p.words[0].key
}

func (p *part) isGrammar() bool { return grammar[p.key()] }

func (p *part) isAny(set map[string]bool) bool { return p.key() != "" && p.words[0].isAny(set) }

// group cuts some words into parts. The longest phrase wins, and a cue wins over a name of its length.
func (d *reading) group(words []word) (parts []*part) {
	for at := 0; at < len(words); {
		p := d.partAt(words, at)
		at += len(p.words)
		parts = append(parts, p)
	}
	return d.joinNames(parts)
}

func (d *reading) partAt(words []word, at int) *part {
	const longestName = 7
	rest := words[at:]
	before := ""
	if at > 0 {
		before = words[at-1].key
	}
	if before == "the" && at > 1 && locatives[words[at-2].key] {
		before = words[at-2].key
	}
	c := d.cueAt(words, at)
	shortest := 1
	// A capital tells the firm Shell from the verb.
	isName := rest[0].marked && len(d.actors.Bearers(rest[0].key)) > 0
	if c != nil && !isName {
		shortest = len(c.words) + 1
	}
	for n := min(len(rest), longestName); n >= shortest; n-- {
		if !mayBeName(rest[:n], before) {
			continue
		}
		if name := d.exactName(rest[:n], locatives[before]); name != nil {
			return &part{words: rest[:n], name: name}
		}
	}
	if c != nil {
		return &part{words: rest[:len(c.words)], cue: c}
	}
	return d.strangePart(rest, before)
}

// mayBeName reports whether some words may be a name, as far as the words of grammar among them tell.
func mayBeName(words []word, before string) bool {
	first, last := words[0], words[len(words)-1]
	switch {
	case slices.ContainsFunc(words, func(w word) bool { return w.key == "," }):
		return false
	case len(words) > 1:
		return (!grammar[first.key] || first.key == "new") && !grammar[last.key]
	case first.key == "us":
		return !asking[before]
	case first.key == "who":
		return before == "the"
	}
	return !grammar[first.key] && !isNumber(first.key) && !first.isAny(offices)
}
