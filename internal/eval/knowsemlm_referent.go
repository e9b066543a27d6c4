package eval

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/internal/model/knowsemlm"
	"ensue/mine"
	"ensue/schemas"
)

// The levels of features. A ranker uses the features of its own level and below.
const (
	// baseLevel has the features of the text.
	baseLevel = iota
	// networkLevel adds the network without rules.
	networkLevel
	// knowledgeLevel adds the network with rules, and the rules themselves.
	knowledgeLevel
)

var levelSystems = [...]string{baseLevel: "base", networkLevel: "fes_rnnlm", knowledgeLevel: Model}

// Scenarios names the rule sets of InScript's stories.
var Scenarios = strings.Fields("bath bicycle bus cake flight grocery haircut library train tree")

// Referent fits a linear model on InScript's training stories, and scores it on the split "dev" or "test". The
// question is which earlier entity a mention refers to, or whether it is new, given only the text before the
// mention's phrase.
func (j *Judge) Referent(ctx context.Context, archive, split string) (Sheet, error) {
	scripts, err := readScripts(archive)
	if err != nil {
		return Sheet{}, err
	}
	scripts = slices.DeleteFunc(scripts, func(s *script) bool { return s.split != "train" && s.split != split })
	questions := make([][]ranking, len(scripts))
	sheets := make([]Sheet, len(scripts))
	err = j.each(ctx, len(scripts), func(i int) error {
		r, err := j.newScriptReader(scripts[i])
		if err != nil {
			return err
		}
		questions[i] = r.questions(&sheets[i])
		return nil
	})
	if err != nil {
		return Sheet{}, err
	}
	var training []ranking
	for i, s := range scripts {
		if s.split == "train" {
			training = append(training, questions[i]...)
		}
	}
	if training == nil {
		return Sheet{}, errors.New("it has no training stories")
	}
	for level, system := range levelSystems {
		r := fitRanker(training, uint8(level))
		for i := range scripts {
			for _, q := range questions[i] {
				sheets[i].choose(system, accuracy, r.scores(q), q.right)
			}
		}
	}
	var total Sheet
	// The model's accuracy is the headline, though the baselines were counted first.
	total.cell(Model, accuracy)
	for i, s := range scripts {
		if s.split == split {
			total.Add(sheets[i])
		}
	}
	return total, nil
}

// A scriptReader asks the network and the rules about the mentions of one script.
type scriptReader struct {
	*annotatedScript
	judge  *Judge
	advice mine.Advice
	// stories has the script without rules, and then with them.
	stories [2]*knowsemlm.Story
}

func (j *Judge) newScriptReader(s *script) (*scriptReader, error) {
	annotator, err := j.annotator()
	if err != nil {
		return nil, err
	}
	annotated, d, err := annotateScript(annotator, s)
	if err != nil {
		return nil, err
	}
	advice, err := j.knowledge.Consult(d)
	if err != nil {
		return nil, err
	}
	return &scriptReader{
		annotatedScript: annotated,
		judge:           j,
		advice:          advice,
		stories: [2]*knowsemlm.Story{
			j.lm.Read(d, 0, len(d.Sentences), nil, nil),
			j.lm.Read(d, 0, len(d.Sentences), advice.Effects, advice.Causes),
		},
	}, nil
}

// questions returns the features of each asked mention, and counts the baselines that need no fitting.
func (r *scriptReader) questions(s *Sheet) []ranking {
	var questions []ranking
	for i, w := range r.words {
		if !w.asked {
			continue
		}
		start := r.phraseStarts[i]
		entities := r.entitiesBefore(start)
		q := ranking{choices: r.textFeatures(start, entities), right: findEntity(entities, w.referent)}
		slot := r.openSlotAt(start)
		r.addNetworkFeatures(q.choices, slot, entities)
		r.addRuleFeatures(q.choices, slot, entities)
		questions = append(questions, q)

		mentions := make([]float64, len(entities))
		for n, e := range entities {
			mentions[n] = float64(len(e.mentions))
		}
		s.put(Chance, accuracy, 1/float64(len(entities)), 1)
		s.choose(Frequency, accuracy, mentions, q.right)
		s.put("always_new", accuracy, oneIf(q.right == newEntity), 1)
	}
	return questions
}

// An openSlot is the slot that a mention is taken to fill: the object of an event that has just begun, or else the
// subject of the next event.
type openSlot struct {
	role string
	// begun has only the predicate of the event that has begun, or is nil.
	begun *schemas.Event
	// told counts the events that are whole before the mention. The model reads only those.
	told int
}

func (r *scriptReader) openSlotAt(start int) openSlot {
	// An object starts at most so many words after its predicate.
	const reach = 3
	slot := openSlot{role: "subject"}
	slot.told = slices.IndexFunc(r.events, func(e scriptEvent) bool { return e.lastWord >= start })
	if slot.told < 0 {
		slot.told = len(r.events)
	}
	for _, e := range r.events {
		justBefore := e.word < start && start-e.word <= reach
		if justBefore && r.words[e.word].sentence == r.words[start].sentence {
			slot.role = "object"
			slot.begun = &schemas.Event{Predicate: e.Predicate}
		}
	}
	return slot
}

// addNetworkFeatures adds the probability that the slot has each entity's kind, without rules and with them.
func (r *scriptReader) addNetworkFeatures(choices [][]feature, slot openSlot, entities []*entity) {
	for i, story := range r.stories {
		o := knowsemlm.Outlook{Event: slot.begun}
		if slot.told > 0 {
			o.Token = story.Token(slot.told - 1)
		}
		o = r.judge.look(story, o)[0]
		for n, e := range entities {
			chance := kindChance(&o, slot.role, r.kindOf(e, slot.told))
			f := newFeature(uint8(networkLevel+i), math.Log(chance), "kind", slot.role, strconv.Itoa(i))
			choices[n] = append(choices[n], f)
		}
	}
}

// kindOf returns a slot with an entity's type, as the first few events give it, and with its age.
func (r *scriptReader) kindOf(e *entity, events int) schemas.Slot {
	kind := schemas.Slot{Type: "ARG", Old: e.mentions != nil}
	for _, event := range r.events[:events] {
		for _, role := range []string{"subject", "object"} {
			if head, ok := event.heads[role]; ok && slices.Contains(e.mentions, head) {
				kind.Type = event.Slot(role).Type
			}
		}
	}
	return kind
}

// kindChance returns the probability that a slot has a type and an age, whatever the other slot has.
func kindChance(o *knowsemlm.Outlook, role string, kind schemas.Slot) float64 {
	chance := 0.0
	for _, otherType := range []string{"ARG", "PER", "LOC", "ORG", "MISC"} {
		for _, other := range []schemas.Slot{{Type: otherType}, {Type: otherType, Old: true}} {
			if role == "subject" {
				chance += o.Entities(kind, other)
			} else {
				chance += o.Entities(other, kind)
			}
		}
	}
	return chance
}

// addRuleFeatures adds a feature for each rule that a recent event has matched. It goes to the entity that the rule
// carries into the slot, or else to the new entity.
func (r *scriptReader) addRuleFeatures(choices [][]feature, slot openSlot, entities []*entity) {
	const recentEvents = 10
	begun := ""
	if slot.begun != nil {
		begun = lexicon.Gloss(slot.begun.Predicate)
	}
	for n := max(0, slot.told-recentEvents); n < slot.told; n++ {
		for _, rule := range r.advice.Effects[n] {
			if begun != "" && lexicon.Gloss(rule.Effect.Predicate) != begun {
				continue
			}
			carried := newEntity
			for _, shared := range rule.Shared {
				if head, ok := r.events[n].heads[shared.Cause]; ok && shared.Effect == slot.role {
					carried = findEntity(entities, r.words[head].referent)
				}
			}
			isOld := strconv.FormatBool(carried != newEntity)
			f := newFeature(knowledgeLevel, 1, "rule", slot.role, rule.Source, bucket(slot.told-n), isOld)
			if !slices.Contains(choices[carried], f) {
				choices[carried] = append(choices[carried], f)
			}
		}
	}
}
