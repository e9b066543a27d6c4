package eval

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"ensue/schemas"
)

// An entity is a referent as the text before a mention has it.
type entity struct {
	referent string
	// head is the lemma that names the entity best.
	head string
	// mentions has the words that mention it, latest first. The new entity has none.
	mentions []int
}

// newEntity is the index, among the choices, of the entity that has not been mentioned yet.
const newEntity = 0

// part returns the entity's part in its script, which InScript labels: the "cake" of P1_cake.
func (e *entity) part() string {
	_, part, _ := strings.Cut(e.referent, "_")
	return part
}

// findEntity returns the index of the entity that has a referent, or else newEntity.
func findEntity(entities []*entity, referent string) int {
	return max(newEntity, slices.IndexFunc(entities, func(e *entity) bool { return e.referent == referent }))
}

// entitiesBefore returns the new entity, and then the entities that are mentioned before a word, latest first.
func (s *annotatedScript) entitiesBefore(word int) []*entity {
	entities := []*entity{newEntity: {head: "<new>"}}
	for i, w := range slices.Backward(s.words[:word]) {
		if w.referent == "" {
			continue
		}
		at := findEntity(entities, w.referent)
		if at == newEntity {
			at = len(entities)
			entities = append(entities, &entity{referent: w.referent})
		}
		e := entities[at]
		if s.namesBetter(i, e) {
			e.head = strings.ToLower(s.tokens[i].Lemma)
		}
		e.mentions = append(e.mentions, i)
	}
	return entities
}

// namesBetter reports whether a word names an entity better than its later mentions do. The first noun names it
// best, and a pronoun replaces only another pronoun.
func (s *annotatedScript) namesBetter(word int, e *entity) bool {
	if e.head == "" || s.tokens[word].UPOS != "PRON" {
		return true
	}
	nextMention := e.mentions[len(e.mentions)-1]
	return s.tokens[nextMention].UPOS == "PRON" && slices.Contains(pronouns, e.head)
}

var pronouns = strings.Fields("i my me we our us you your he his she her it its they their")

// leftContext is what the text says just before a mention. Its strings are hashed into features.
type leftContext struct {
	// start is the mention's first word, and sentence is the number of its sentence.
	start, sentence int
	// word and tag describe the last word before the mention, and earlierWord and earlierTag the word before that.
	word, tag               string
	earlierWord, earlierTag string
	// verb and earlierVerb are the last two verbs, which may be in earlier sentences.
	verb, earlierVerb string
}

func (s *annotatedScript) leftContextAt(start int) leftContext {
	c := leftContext{start: start, sentence: s.words[start].sentence}
	c.word, c.tag = s.wordBack(start, 1)
	c.earlierWord, c.earlierTag = s.wordBack(start, 2)
	for _, t := range s.tokens[:start] {
		if isVerb(t) {
			c.earlierVerb = c.verb
			c.verb = t.Lemma
		}
	}
	return c
}

// wordBack returns the lemma and the tag of the word n places before start, or "<s>" if the sentence has none.
func (s *annotatedScript) wordBack(start, n int) (lemma, tag string) {
	if start < n || s.words[start-n].sentence != s.words[start].sentence {
		return "<s>", "<s>"
	}
	t := s.tokens[start-n]
	return strings.ToLower(t.Lemma), strings.ToLower(t.UPOS)
}

func (c leftContext) lastWord() string { return "word " + c.word }

func (c leftContext) lastTags() string { return "tags " + c.earlierTag + " " + c.tag }

// views returns the ways of seeing the context that each trait of an entity is paired with.
func (c leftContext) views(scenario string, latest *entity) []string {
	return []string{
		"",
		c.lastWord(),
		"words " + c.earlierWord + " " + c.word,
		c.lastTags(),
		"verb " + c.verb + " " + c.word,
		"verb and tag " + c.verb + " " + c.tag,
		"earlier " + c.earlierVerb + " " + c.tag,
		"after " + latest.head + " " + c.tag,
		"sentence " + bucket(c.sentence) + " " + c.tag,
		"parts " + latest.part() + " " + c.verb + " " + c.tag,
		scenario + " " + c.word,
		scenario + " " + c.verb + " " + c.tag,
	}
}

// textFeatures pairs what Modi et al. know of each entity with the words before the mention.
func (s *annotatedScript) textFeatures(start int, entities []*entity) [][]feature {
	c := s.leftContextAt(start)
	scenario, _, _ := strings.Cut(s.name, "_")
	latest := entities[min(1, len(entities)-1)]
	views := c.views(scenario, latest)
	choices := make([][]feature, len(entities))

	choices[newEntity] = pairs([]string{"head " + entities[newEntity].head}, views)
	for rank := 1; rank < len(entities); rank++ {
		choices[rank] = s.oldEntityFeatures(entities[rank], rank, c, views)
		// What the story already has says little of a new entity unless it is paired with the verb.
		has := newFeature(baseLevel, 0.5, "has", entities[rank].part(), c.verb, c.word)
		choices[newEntity] = append(choices[newEntity], has)
	}
	return choices
}

// oldEntityFeatures describes an entity that has been mentioned. Its rank is 1 if it was mentioned last.
func (s *annotatedScript) oldEntityFeatures(e *entity, rank int, c leftContext, views []string) []feature {
	last := s.words[e.mentions[0]]
	role, _, _ := strings.Cut(last.relation, "_")
	sentencesAway := bucket(c.sentence - last.sentence)
	count := bucket(len(e.mentions))

	// Some parts stay in the story once they are in it, and others come and go.
	recency := []string{
		"away " + bucket(c.start-e.mentions[0]),
		"rank " + bucket(rank) + " " + role,
		"count " + count + " " + sentencesAway,
	}
	recencyViews := []string{c.lastWord(), c.lastTags(), e.part(), e.part() + " " + c.tag, last.tag + " " + c.tag}
	var features []feature
	for _, trait := range recency {
		for _, view := range recencyViews {
			features = append(features, newFeature(baseLevel, 1, "recency", trait, view))
		}
	}

	// What was done to it last tells what is done to it now.
	done := s.verbBefore(e.mentions[0])
	features = append(features,
		newFeature(baseLevel, 1, "done", done, c.verb, c.tag),
		newFeature(baseLevel, 1, "done", done, e.part(), c.tag),
		newFeature(baseLevel, 1, "again", strconv.FormatBool(done == c.verb), role, sentencesAway, c.tag),
	)

	traits := []string{
		"head " + e.head,
		"rank " + bucket(rank),
		"count " + count,
		"last " + role + " " + sentencesAway,
		"form " + last.tag,
		"part " + e.part(),
	}
	return append(features, pairs(traits, views)...)
}

// pairs returns a feature for each trait with each view.
func pairs(traits, views []string) []feature {
	features := make([]feature, 0, len(traits)*len(views))
	for _, trait := range traits {
		for _, view := range views {
			features = append(features, newFeature(baseLevel, 1, trait, view))
		}
	}
	return features
}

func (s *annotatedScript) verbBefore(word int) string {
	for _, t := range slices.Backward(s.tokens[:word]) {
		if isVerb(t) {
			return t.Lemma
		}
	}
	return ""
}

func isVerb(t schemas.Token) bool { return t.UPOS == "VERB" }

// bucket names the power of two that a count is in, so that large counts share a feature.
func bucket(n int) string { return strconv.Itoa(bits.Len(uint(n))) }
