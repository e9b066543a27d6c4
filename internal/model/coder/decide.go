package coder

import (
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/internal/nn"
	"ensue/schemas"
)

// The chance of having happened that an event must have, to be called asserted. A piece of news needs more,
// since to report a murder or a coup that did not happen is the worse mistake.
const (
	leastAsserted     = 0.6
	leastAssertedNews = 0.65
)

// These index the chances of the modalities.
const asserted, firstUnasserted = 0, 1

// Modality returns the modality of the event or the state that a word tells of, as a record spells it.
func (c Coding) Modality(word int) string {
	if c.modal[word] == nil {
		c.weigh([]int{word})
	}
	switch {
	case c.isAsserted(word):
		return schemas.Asserted
	case strings.HasPrefix(c.standing(word).reason, modalReason):
		// "Will not sign" is still to come, whatever it negates.
		return schemas.Possible
	}
	return modalities[firstUnasserted+argmax(c.modal[word][firstUnasserted:])]
}

func (c Coding) isAsserted(word int) bool {
	if c.kinds[word] != "" {
		return c.modal[word][asserted] >= leastAssertedNews
	}
	return c.modal[word][asserted] >= leastAsserted
}

// weigh finds the chances of the modalities of some words.
func (c Coding) weigh(words []int) {
	views := make([]view, len(words))
	for i, word := range words {
		views[i] = c.modalityView(word, c.kinds[word])
	}
	for i, chances := range c.chances(modalityScorer, views) {
		c.modal[words[i]] = chances
	}
}

// An event gets its kind only if the kind, its standing and its actor are together likely enough to be right.
// A report's opening tells its news, which must not be missed. Its later sentences are full of figures of speech and
// of events in passing, where a wrong row of a table costs more than a missing one.
const (
	leastKind = 0.5

	leastOpeningMain = 0.2
	leastOpening     = 0.5
	leastLaterMain   = 0.7
	leastLater       = 0.85
)

// Kinds returns the words that tell of a kind of news, in order. Opening says that the sentence is among the first
// of its text. Earlier has the kind that each lemma told of before, since a text seldom changes a word's sense.
func (c Coding) Kinds(opening bool, earlier map[string]string) []Event {
	likely := c.withoutEchoes(c.likelyKinds(earlier))
	for _, e := range likely {
		c.kinds[e.Word] = e.Kind
	}
	// Nearly every verb will be asked for its modality, and one batch is faster than many.
	var words []int
	for i := range c.Words {
		if c.kinds[i] != "" || c.class(i) == "VERB" {
			words = append(words, i)
		}
	}
	c.weigh(words)

	var events []Event
	for _, e := range likely {
		standingChance := c.modal[e.Word][asserted]
		if !c.isAsserted(e.Word) {
			standingChance = 1 - standingChance
		}
		least := c.least(e.Word, opening)
		// The cast is slow to find, and can only lower the chance.
		if e.chance*standingChance < least {
			continue
		}
		cast, actorChance := c.cast(e.Word, e.Kind)
		e.Cast = cast
		if e.chance*standingChance*actorChance >= least {
			events = append(events, e)
		}
	}
	return events
}

// least returns the chance of being right that the event of a word must have.
func (c Coding) least(word int, opening bool) float32 {
	switch main := c.isMain(word); {
	case opening && main:
		return leastOpeningMain
	case opening:
		return leastOpening
	case main:
		return leastLaterMain
	}
	return leastLater
}

// likelyKinds returns the words that more likely than not tell of one kind, without their casts.
func (c Coding) likelyKinds(earlier map[string]string) []Event {
	const noKind, firstKind = 0, 1
	var words []int
	var views []view
	for i := range c.Words {
		// A verb as empty as "say" is common, and is not worth the time of the scorer.
		empty := lexicon.Stop(c.lemma(i)) && len(c.cues[c.lemma(i)]) == 0
		if c.mayTell(i) && !empty {
			words = append(words, i)
			views = append(views, c.kindView(i))
		}
	}
	var events []Event
	for i, chances := range c.chances(kindScorer, views) {
		if known := slices.Index(c.model.Kinds, earlier[c.lemma(words[i])]); known > noKind {
			favour(chances[firstKind:], known-firstKind)
		}
		best := firstKind + argmax(chances[firstKind:])
		if chances[best] >= leastKind {
			events = append(events, Event{Word: words[i], Kind: c.model.Kinds[best], chance: chances[best]})
		}
	}
	return events
}

// Cast returns the word that plays each part in an event of a kind that the coder did not find itself.
func (c Coding) Cast(word int, kind string) [Parts]int {
	cast, _ := c.cast(word, kind)
	return cast
}

// isMain reports whether a word is the main verb of its sentence, or that verb's subject or object.
func (r *reading) isMain(word int) bool {
	return r.head(word) < 0 || r.head(r.head(word)) < 0 && r.completes(word, r.head(word))
}

// completes reports whether a word is a part of what another word tells, as in "won a prize" and "a bomb attack".
func (r *reading) completes(word, other int) bool {
	parts := []string{"nsubj", "obj", "xcomp", "compound", "amod"}
	return r.head(word) == other && slices.Contains(parts, r.Words[word].Relation())
}

// withoutEchoes keeps only the surer of two words that tell of one event together.
func (r *reading) withoutEchoes(events []Event) []Event {
	var kept []Event
	for _, e := range events {
		echoes := func(other Event) bool {
			together := r.completes(e.Word, other.Word) || r.completes(other.Word, e.Word)
			surer := other.chance > e.chance || other.chance == e.chance && other.Word < e.Word
			return other.Kind == e.Kind && together && surer
		}
		if !slices.ContainsFunc(events, echoes) {
			kept = append(kept, e)
		}
	}
	return kept
}

// favour raises one of some chances against the others, and keeps their sum.
func favour(chances []float32, which int) {
	const factor = 12
	var sum float32
	for _, chance := range chances {
		sum += chance
	}
	raised := sum + (factor-1)*chances[which]
	if raised == 0 {
		return
	}
	chances[which] *= factor
	for i := range chances {
		chances[i] *= sum / raised
	}
}

// A word is given a part if its own chance reaches leastPart, and the chance that no word has the part stays below
// mostNobody. Several words often share the chance of one party, as a title and a name do.
const (
	leastPart  = 0.45
	mostNobody = 0.35
)

// cast returns the word that plays each part in the event that a word tells of, or -1 where the sentence has none.
// It also returns the chance that the actor is right.
func (c Coding) cast(word int, kind string) (cast [Parts]int, chance float32) {
	const nobody, firstWord = 0, 1
	players := c.players(word)
	cast = [Parts]int{-1, -1, -1}
	if len(players) == firstWord {
		return cast, 1
	}
	scores := c.scores(partScorer, c.partViews(word, kind, players))
	chances := make([]float32, len(players))
	for part := range cast {
		for i, row := range scores {
			chances[i] = row[part]
		}
		nn.Softmax(chances, chances)
		// Nobody does an event to themselves, though a place may be both the target and the scene.
		if part == Target && cast[Actor] >= 0 {
			chances[slices.Index(players, cast[Actor])] = 0
		}
		best := firstWord + argmax(chances[firstWord:])
		if chances[best] < leastPart || chances[nobody] >= mostNobody {
			best = nobody
		}
		cast[part] = players[best]
		if part == Actor {
			chance = chances[best]
		}
	}
	return cast, chance
}
