package eval

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"ensue/abstract"
	"ensue/internal/lang/lexicon"
	"ensue/internal/model/knowsemlm"
	"ensue/mine"
	"ensue/schemas"
)

// The levels of features: of the text, of the network without rules, and with them.
const (
	baseLevel = iota
	networkLevel
	knowledgeLevel
)

// Scenarios names the rule sets of InScript's stories.
var Scenarios = strings.Fields("bath bicycle bus cake flight grocery haircut library train tree")

// Referent fits a linear model on InScript's training stories, and scores it on
// the split "dev" or "test". The question is which earlier entity a mention is
// of, or whether it is new, given only the text before the mention's phrase.
func (j *Judge) Referent(ctx context.Context, archive, split string) (total Sheet, err error) {
	scripts, err := readScripts(archive)
	if err != nil {
		return total, err
	}
	scripts = slices.DeleteFunc(scripts, func(s *script) bool { return s.split != "train" && s.split != split })
	questions, sheets := make([][]ranking, len(scripts)), make([]Sheet, len(scripts))
	err = j.each(ctx, len(scripts), func(i int) error {
		r, err := j.readScript(scripts[i])
		if err == nil {
			questions[i] = r.questions(&sheets[i])
		}
		return err
	})
	var training []ranking
	for i, s := range scripts {
		if s.split == "train" {
			training = append(training, questions[i]...)
		}
	}
	if err != nil || training == nil {
		return total, cmp.Or(err, errors.New("it has no training stories"))
	}
	total.cell(Model, accuracy)
	for level, system := range []string{"base", "fes_rnnlm", Model} {
		r := fitRanker(training, uint8(level))
		for i := range scripts {
			for _, q := range questions[i] {
				sheets[i].choose(system, accuracy, r.scores(q), q.right)
			}
		}
	}
	for i, s := range scripts {
		if s.split == split {
			total.Add(sheets[i])
		}
	}
	return total, nil
}

// A reading is a script with the annotator's view of it.
type reading struct {
	*Judge
	*script
	// tokens has the annotator's for each word, and phrases the first word of the phrase that it heads.
	tokens  []schemas.Token
	phrases []int
	events  []scriptEvent
	advice  mine.Advice
	// stories has the script without rules, and with them.
	stories [2]*knowsemlm.Story
}

type scriptEvent struct {
	schemas.Event
	// word is the predicate's, and end the last of its arguments.
	word, end int
	// heads has the word in each slot.
	heads map[string]int
}

func (j *Judge) readScript(s *script) (*reading, error) {
	annotator, err := j.annotator()
	if err != nil {
		return nil, err
	}
	text, at := s.text()
	a, err := annotator.AnnotateTokens(&schemas.Document{Header: schemas.Header{ID: s.name}, Text: text})
	if err != nil {
		return nil, err
	}
	d, err := abstract.Events(a)
	if err != nil {
		return nil, err
	}
	r := &reading{Judge: j, script: s, tokens: make([]schemas.Token, len(s.words)), phrases: make([]int, len(s.words))}
	for _, sentence := range a.Sentences {
		for n, t := range sentence.Tokens {
			// The phrase is hidden too, since "a" or "the" would tell whether the entity is new.
			first := n
			for ; first > 0 && t.UPOS != "PRON" && premodifies(sentence.Tokens[first-1]); first-- {
			}
			r.tokens[at[t.Start]], r.phrases[at[t.Start]] = t, at[sentence.Tokens[first].Start]
		}
	}
	for _, e := range d.Events {
		event := scriptEvent{e, at[e.Start], at[e.Start], map[string]int{}}
		for _, p := range a.Predicates {
			for _, arg := range p.Arguments {
				if e.Start <= p.Start && p.Start < e.End {
					event.heads[map[string]string{"ARG0": "subject", "ARG1": "object"}[arg.Role]] = at[arg.HeadStart]
					for ; event.end+1 < len(s.words) && r.tokens[event.end+1].Start < arg.End; event.end++ {
					}
				}
			}
		}
		r.events = append(r.events, event)
	}
	if r.advice, err = j.knowledge.Consult(d); err != nil {
		return nil, err
	}
	r.stories = [2]*knowsemlm.Story{j.Read(d, 0, len(d.Sentences), nil, nil), j.Read(d, 0, len(d.Sentences), r.advice.Effects, r.advice.Causes)}
	return r, nil
}

func premodifies(t schemas.Token) bool {
	return slices.Contains([]string{"det", "det:predet", "amod", "compound", "nummod", "nmod:poss"}, t.Deprel) || t.Text == "'s" ||
		t.UPOS == "DET" || slices.Contains([]string{"very", "really"}, t.Lemma)
}

// An entity is a referent as the text before a mention has it. The new one has no mentions.
type entity struct {
	referent, head string
	mentions       []int
}

// part returns the entity's part in its script, which InScript labels: the "cake" of P1_cake.
func (e *entity) part() string {
	_, part, _ := strings.Cut(e.referent, "_")
	return part
}

// entities returns the new entity, and then those before a word, latest first.
func (r *reading) entities(before int) []*entity {
	all := []*entity{{head: "<new>"}}
	for i := before - 1; i >= 0; i-- {
		w := r.words[i]
		if w.referent == "" {
			continue
		}
		at := slices.IndexFunc(all, func(e *entity) bool { return e.referent == w.referent })
		if at < 0 {
			at, all = len(all), append(all, &entity{referent: w.referent})
		}
		// The first noun names it best.
		e := all[at]
		if e.mentions = append(e.mentions, i); e.head == "" || r.tokens[i].UPOS != "PRON" || r.tokens[e.mentions[len(e.mentions)-2]].UPOS == "PRON" && isPronoun(e.head) {
			e.head = strings.ToLower(r.tokens[i].Lemma)
		}
	}
	return all
}

func isPronoun(lemma string) bool {
	return slices.Contains(strings.Fields("i my me we our us you your he his she her it its they their"), lemma)
}

// questions returns the features of each asked slot, and counts the baselines that need no fitting.
func (r *reading) questions(s *Sheet) (questions []ranking) {
	for i, w := range r.words {
		if !w.asked {
			continue
		}
		start := r.phrases[i]
		entities := r.entities(start)
		q := ranking{r.textFeatures(start, entities), max(0, slices.IndexFunc(entities, func(e *entity) bool { return e.referent == w.referent }))}
		r.addEventFeatures(q.choices, start, entities)
		counts := make([]float64, len(entities))
		for n, e := range entities {
			counts[n] = float64(len(e.mentions))
		}
		s.put(Chance, accuracy, 1/float64(len(entities)), 1)
		s.choose(Frequency, accuracy, counts, q.right)
		s.put("always_new", accuracy, one(q.right == 0), 1)
		questions = append(questions, q)
	}
	return questions
}

// textFeatures pairs what Modi et al. know of an entity with the words before the mention.
func (r *reading) textFeatures(start int, entities []*entity) (choices [][]feature) {
	sentence := r.words[start].sentence
	back := func(n int, of func(schemas.Token) string) string {
		if start < n || r.words[start-n].sentence != sentence {
			return "<s>"
		}
		return strings.ToLower(of(r.tokens[start-n]))
	}
	lemma, tag := func(t schemas.Token) string { return t.Lemma }, func(t schemas.Token) string { return t.UPOS }
	verb, earlierVerb := "", ""
	for i := range start {
		if r.tokens[i].UPOS == "VERB" {
			verb, earlierVerb = r.tokens[i].Lemma, verb
		}
	}
	latest := entities[min(1, len(entities)-1)]
	scenario, _, _ := strings.Cut(r.name, "_")
	contexts := []string{
		"", "word " + back(1, lemma), "words " + back(2, lemma) + " " + back(1, lemma), "tags " + back(2, tag) + " " + back(1, tag),
		"verb " + verb + " " + back(1, lemma), "verb and tag " + verb + " " + back(1, tag), "earlier " + earlierVerb + " " + back(1, tag),
		"after " + latest.head + " " + back(1, tag), "sentence " + level(sentence) + " " + back(1, tag),
		"parts " + latest.part() + " " + verb + " " + back(1, tag), scenario + " " + back(1, lemma), scenario + " " + verb + " " + back(1, tag),
	}
	for rank, e := range entities {
		traits := []string{"head " + e.head}
		var features []feature
		if rank > 0 {
			last := r.words[e.mentions[0]]
			role, _, _ := strings.Cut(last.relation, "_")
			traits = append(traits, "rank "+level(rank), "count "+level(len(e.mentions)), "last "+role+" "+level(sentence-last.sentence), "form "+last.tag, "part "+e.part())
			// Some parts stay in the story once they are in it, and others come and go.
			recency := []string{"away " + level(start-e.mentions[0]), "rank " + level(rank) + " " + role, "count " + level(len(e.mentions)) + " " + level(sentence-last.sentence)}
			for _, trait := range recency {
				for _, context := range []string{contexts[1], contexts[3], e.part(), e.part() + " " + back(1, tag), last.tag + " " + back(1, tag)} {
					features = append(features, newFeature(baseLevel, 1, "recency", trait, context))
				}
			}
			// What was done to it last tells what is done to it now.
			done := r.verbBefore(e.mentions[0])
			features = append(features, newFeature(baseLevel, 1, "done", done, verb, back(1, tag)), newFeature(baseLevel, 1, "done", done, e.part(), back(1, tag)),
				newFeature(baseLevel, 1, "again", strconv.FormatBool(done == verb), role, level(sentence-last.sentence), back(1, tag)))
		}
		for _, trait := range traits {
			for _, context := range contexts {
				features = append(features, newFeature(baseLevel, 1, trait, context))
			}
		}
		// What the story already has says little of a new entity unless it is paired with the verb.
		for _, other := range entities[1:] {
			if rank == 0 {
				features = append(features, newFeature(baseLevel, 0.5, "has", other.part(), verb, back(1, lemma)))
			}
		}
		choices = append(choices, features)
	}
	return choices
}

func (r *reading) verbBefore(word int) string {
	for _, t := range slices.Backward(r.tokens[:word]) {
		if t.UPOS == "VERB" {
			return t.Lemma
		}
	}
	return ""
}

func level(n int) string { return strconv.Itoa(bits.Len(uint(n))) }

// addEventFeatures adds the probability of each entity's kind in the open slot, and the rules that put it there.
func (r *reading) addEventFeatures(choices [][]feature, start int, entities []*entity) {
	// The model reads the events that are whole before the mention. The slot is the
	// object of an event that has begun, or else the subject of the next.
	whole := slices.IndexFunc(r.events, func(e scriptEvent) bool { return e.end >= start })
	if whole < 0 {
		whole = len(r.events)
	}
	role, open := "subject", ""
	var begun *schemas.Event
	for _, e := range r.events {
		if e.word < start && r.words[e.word].sentence == r.words[start].sentence && start-e.word <= 3 {
			role, open, begun = "object", lexicon.Gloss(e.Predicate), &schemas.Event{Predicate: e.Predicate}
		}
	}
	for i, story := range r.stories {
		o := knowsemlm.Outlook{Event: begun}
		if whole > 0 {
			o.Token = story.Token(whole - 1)
		}
		o = r.look(story, o)[0]
		for n, e := range entities {
			choices[n] = append(choices[n], newFeature(uint8(networkLevel+i), math.Log(r.kindChance(&o, role, e, whole)), "kind", role, strconv.Itoa(i)))
		}
	}
	for n := max(0, whole-10); n < whole; n++ {
		for _, rule := range r.advice.Effects[n] {
			if open != "" && lexicon.Gloss(rule.Effect.Predicate) != open {
				continue
			}
			bound := 0
			for _, share := range rule.Shared {
				if head, ok := r.events[n].heads[share.Cause]; ok && share.Effect == role {
					bound = max(0, slices.IndexFunc(entities, func(e *entity) bool { return e.referent == r.words[head].referent }))
				}
			}
			f := newFeature(knowledgeLevel, 1, "rule", role, rule.Source, level(whole-n), strconv.FormatBool(bound > 0))
			if !slices.Contains(choices[bound], f) {
				choices[bound] = append(choices[bound], f)
			}
		}
	}
}

// kindChance returns the probability of a slot having an entity's type and age, whatever the other slot has.
func (r *reading) kindChance(o *knowsemlm.Outlook, role string, e *entity, events int) (chance float64) {
	want := schemas.Slot{Type: "ARG", Old: e.mentions != nil}
	for _, event := range r.events[:events] {
		for name, head := range event.heads {
			if name != "" && slices.Contains(e.mentions, head) {
				want.Type = event.Slot(name).Type
			}
		}
	}
	for _, kind := range []string{"ARG", "PER", "LOC", "ORG", "MISC"} {
		for _, other := range []schemas.Slot{{Type: kind}, {Type: kind, Old: true}} {
			if role == "subject" {
				chance += o.Entities(want, other)
			} else {
				chance += o.Entities(other, want)
			}
		}
	}
	return chance
}
