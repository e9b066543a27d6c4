package coder

import (
	"slices"
	"strconv"
	"strings"

	"ensue/internal/lang/parse"
)

// players returns the words that could play a part in an event: -1 for none, and then the heads of the noun phrases
// and of the names, and the adjectives that are made from names.
func (r *reading) players(event int) []int {
	players := []int{-1}
	for i := range r.Words {
		if i != event && r.mayPlay(i) {
			players = append(players, i)
		}
	}
	return players
}

func (r *reading) mayPlay(word int) bool {
	if r.nameType(word) != "" {
		return r.nameHead(word) == word
	}
	switch r.class(word) {
	case "NOUN", "PROPN":
		return r.Words[word].Relation() != "flat"
	case "PRON":
		return !strings.HasPrefix(r.tag(word, parse.XPOS), "W")
	case "NUM":
		return r.relation(word) != "nummod" && r.relation(word) != "compound"
	case "ADJ":
		return r.capitalised(word) || r.relation(word) != "amod"
	}
	return false
}

// nameHead returns the word that stands for the name that a word is in. Any other word stands for itself.
func (r *reading) nameHead(word int) int {
	for {
		head := r.head(word)
		if head < 0 || r.Words[word].Relation() != "flat" && !r.inOneName(word, head) {
			return word
		}
		word = head
	}
}

func (r *reading) inOneName(a, b int) bool {
	for i := min(a, b) + 1; i <= max(a, b); i++ {
		if !strings.HasPrefix(r.tag(i, parse.Name), "I-") {
			return false
		}
	}
	return true
}

// partViews returns a view of each player of an event of some kind.
func (r *reading) partViews(event int, kind string, players []int) []view {
	views := make([]view, len(players))
	for i, player := range players {
		views[i] = newView()
		v := &views[i]
		v.add("kind", kind)
		v.add("voice", r.voice(event), r.relation(event))
		if player < 0 {
			r.addNobody(v, event, kind)
		} else {
			r.addPlayer(v, player, kind)
			r.addRoute(v, event, player, kind)
			r.addRoles(v, event, player, kind)
		}
		v.vectors = [vectorSlots][]int{r.bag(player)}
		v.states = [stateSlots]int{player, event}
	}
	return views
}

// voice says whether an event is told by a noun, or by a verb in the active or the passive.
func (r *reading) voice(event int) string {
	if r.class(event) != "VERB" {
		return r.class(event)
	}
	perfect := slices.ContainsFunc(r.dependents(event), func(c int) bool { return r.lemma(c) == "have" })
	withBe := slices.ContainsFunc(r.dependents(event), func(c int) bool { return r.relation(c) == "aux:pass" })
	if withBe || r.tag(event, parse.XPOS) == "VBN" && !perfect {
		return "passive"
	}
	return "active"
}

// addNobody adds what tells whether an event has anyone in a part at all.
func (r *reading) addNobody(v *view, event int, kind string) {
	v.add("nobody")
	v.add("nobody kind", kind, r.voice(event))
	v.add("nobody lemma", r.lemma(event))
	v.add("nobody joined", r.joint(event))
	v.add("nobody head", r.gloss(r.head(event)), r.relation(event))
	for _, a := range r.arguments(event) {
		v.add("nobody but", a.Role, r.tag(a.Head, parse.Kind))
	}
}

// addPlayer adds what a word is, wherever it stands.
func (r *reading) addPlayer(v *view, word int, kind string) {
	what := r.what(word)
	v.add("what", what)
	v.add("what kind", what, kind)
	v.add("what joined", what, r.joint(word))
	v.add("joined kind", r.joint(word), kind)
	v.add("lemma", r.gloss(word))
	v.add("head", r.gloss(r.head(word)), r.relation(word), r.nameType(word))
	v.add("head what", what, r.relation(word), r.what(r.head(word)), r.joint(r.head(word)))
	v.add("between", what, r.gloss(word-1), r.gloss(word+1))
	for _, c := range r.dependents(word) {
		switch r.Words[c].Relation() {
		case "nmod", "appos", "nummod", "amod", "compound", "conj":
			v.add("dependent", what, r.joint(c), r.what(c))
		}
	}
	if r.nameType(word) == "LOC" || r.nameType(word) == "MISC" {
		v.add("places", r.nameType(word), r.placesIn(0, word), r.placesIn(word+1, len(r.Words)))
	}
}

// what returns the type of a name, or else the kind of a mention, with the word's class.
func (r *reading) what(word int) string {
	if nameType := r.nameType(word); nameType != "" {
		return nameType + " " + r.class(word)
	}
	return r.tag(word, parse.Kind) + " " + r.class(word)
}

// placesIn counts the names of places among some words, up to a few.
func (r *reading) placesIn(start, end int) string {
	const most = 2
	count := 0
	for i := start; i < end; i++ {
		if r.nameType(i) == "LOC" && r.nameHead(i) == i {
			count++
		}
	}
	return strconv.Itoa(min(count, most))
}

// addRoute adds the way from an event to a word, along the text and through the tree.
func (r *reading) addRoute(v *view, event, word int, kind string) {
	const longestSpelt, longest = 4, 7
	what := r.what(word)
	distance := side(word, event) + " " + bucket(max(word-event, event-word))
	v.add("distance", distance, what)
	v.add("distance opener", distance, r.opener(word))

	up, down, top := r.route(event, word)
	v.add("legs", strconv.Itoa(min(len(up), longest)), strconv.Itoa(min(len(down), longest)))
	rise := r.spell(up)
	fall := r.spell(down)
	if len(up) < longestSpelt {
		v.add("rise", rise, r.joint(word))
	}
	if len(down) < longestSpelt {
		v.add("fall", fall, strconv.Itoa(min(len(up), 2)), what)
	}
	if len(up)+len(down) <= longestSpelt {
		v.add("route", rise, fall)
		v.add("route what", rise, fall, what)
		v.add("route voice", rise, fall, r.voice(event), r.voice(top))
		v.add("route kind", rise, fall, kind)
		v.add("route top", rise, fall, r.gloss(top))
	}
	if len(up) > 0 {
		v.add("top", r.gloss(top), r.joint(word))
		v.add("top cue", r.firstCue(top), r.role(top, word), kind)
	}
	// A word that lies past another event may well belong to that event.
	for _, i := range slices.Concat(up, down) {
		if i != event && i != word {
			v.add("through", r.joint(i), r.class(i), r.firstCue(i))
		}
	}
}

// route returns the words that the way through the tree leaves as it goes up from one word, the words that it
// reaches as it goes down to another, and the word at which it turns.
func (r *reading) route(from, to int) (up, down []int, top int) {
	top = from
	for top >= 0 && !r.Under(to, top) {
		up = append(up, top)
		top = r.head(top)
	}
	for i := to; i != top; i = r.head(i) {
		down = append(down, i)
	}
	return up, down, top
}

// spell returns the joints of some words.
func (r *reading) spell(words []int) string {
	var b strings.Builder
	for _, i := range words {
		b.WriteString(r.joint(i))
		b.WriteByte('/')
	}
	return b.String()
}

// bucket names a distance, the more roughly the longer it is.
func bucket(distance int) string {
	limits := []int{1, 2, 3, 5, 8, 13, 21}
	i, _ := slices.BinarySearch(limits, distance)
	return strconv.Itoa(i)
}

// addRoles adds the roles of a word, and of the word's head, in an event and in the event's governor.
func (r *reading) addRoles(v *view, event, word int, kind string) {
	roleset, _ := r.sense(event)
	governor := r.head(event)
	what := r.what(word)
	role := r.role(event, word)
	v.add("role", role, what)
	v.add("role kind", role, kind)
	if role != "" {
		v.add("role roleset", role, roleset, r.opener(word))
	}
	if role := r.role(event, r.head(word)); role != "" {
		v.add("head role", role, r.joint(word), what, r.what(r.head(word)))
		v.add("head role kind", role, r.nameType(word), kind)
	}
	if role := r.role(governor, word); role != "" {
		v.add("governor role", role, r.role(governor, event), what)
		v.add("governor role lemma", role, r.lemma(governor), r.joint(event))
		v.add("governor role kind", role, r.joint(event), kind)
	}
	if role := r.role(governor, r.head(word)); role != "" {
		v.add("governor head role", role, r.joint(word), what)
	}
}
