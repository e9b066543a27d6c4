package eval

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/text"
	"ensue/internal/model/knowsemlm"
	"ensue/schemas"
)

// Granroth-Wilding and Clark (2016) give eight events of one entity, and five choices of the next.
const (
	chainContext = 8
	chainChoices = 5
)

// A chain is the indexes of some events of a document that one entity takes part in.
type chain struct {
	doc    int
	events []int
}

// chainsOf returns a document's whole chains, without the stop list's events.
func chainsOf(doc int, d *schemas.Events) (chains []chain) {
	byEntity := map[int][]int{}
	for i, e := range d.Events {
		for _, entity := range slices.Compact(slices.Sorted(slices.Values([]int{e.Subject.Entity, e.Object.Entity, e.Modifier.Entity}))) {
			if entity != 0 && !lexicon.Stop(e.Lemma) {
				byEntity[entity] = append(byEntity[entity], i)
			}
		}
	}
	for _, entity := range slices.Sorted(maps.Keys(byEntity)) {
		chains = append(chains, chain{doc, byEntity[entity]})
	}
	return chains
}

// MCNC scores the five-way cloze on the chains of some documents. Each wrong
// choice is an event of a chain in another document.
func (j *Judge) MCNC(ctx context.Context, docs []*schemas.Events) (Sheet, error) {
	type place struct{ doc, event int }
	var pool []place
	questions := make([][]chain, len(docs))
	for doc, d := range docs {
		if err := d.Validate(); err != nil {
			return Sheet{}, err
		}
		for _, c := range chainsOf(doc, d) {
			for events := range slices.Chunk(c.events, chainContext+1) {
				if len(events) > chainContext {
					questions[doc] = append(questions[doc], chain{doc, events})
					for _, e := range events {
						pool = append(pool, place{doc, e})
					}
				}
			}
		}
	}
	return j.sum(ctx, len(docs), func(s *Sheet, doc int) error {
		r, d := rand.New(rand.NewPCG(uint64(doc), 0)), docs[doc]
		for _, c := range questions[doc] {
			answers := [][]schemas.Event{d.Events[c.events[chainContext]:][:1]}
			for try := 0; try < 100 && len(answers) < chainChoices; try++ {
				at := pool[r.IntN(len(pool))]
				other := docs[at.doc].Events[at.event:][:1]
				if at.doc != doc && !slices.ContainsFunc(answers, func(a []schemas.Event) bool { return a[0].Lemma == other[0].Lemma }) {
					answers = append(answers, other)
				}
			}
			if len(answers) < chainChoices {
				continue
			} else if err := j.scoreChain(s, d, c, answers); err != nil {
				return err
			}
		}
		return nil
	})
}

// scoreChain answers from the article up to the event, as the paper does, and from the chain alone.
func (j *Judge) scoreChain(s *Sheet, d *schemas.Events, c chain, answers [][]schemas.Event) error {
	target, alone := c.events[chainContext], new(schemas.Events)
	for n, i := range c.events[:chainContext] {
		e := d.Events[i]
		e.Sentence = n
		alone.Events = append(alone.Events, e)
		alone.Sentences = append(alone.Sentences, schemas.Gist{Words: []string{e.Lemma, e.Subject.Word, e.Object.Word, e.Modifier.Word}})
	}
	article, articleErr := j.story(d, d.Events[target].Sentence+1)
	short, shortErr := j.story(alone, chainContext)
	if err := errors.Join(articleErr, shortErr); err != nil {
		return err
	}
	s.choose(Model, accuracy, j.lifts(&j.look(article, knowsemlm.Outlook{Token: article.Token(target) - 1})[0], answers), 0)
	s.choose(Model, "chain_accuracy", j.lifts(j.ahead(short), answers), 0)
	j.baselines(s, d.Events[:target], answers, 0)
	return nil
}

func (j *Judge) ahead(s *knowsemlm.Story) *knowsemlm.Outlook {
	return &j.look(s, knowsemlm.Outlook{Token: s.Len() - 1, Sentence: true})[0]
}

// lifts scores answers by lift, since the wrong ones are drawn by their frequency.
func (j *Judge) lifts(o *knowsemlm.Outlook, answers [][]schemas.Event) (scores []float64) {
	for _, events := range answers {
		scores = append(scores, mean(events, func(e *schemas.Event) float64 { return j.lift(o, e.Predicate) }))
	}
	return scores
}

// WeberMark is a line that only Weber's files have.
const WeberMark = "HOLDOUT_SEP"

// Weber scores a file of Weber, Balasubramanian and Chambers (2018). Each
// subject|predicate|object is read as a sentence.
func (j *Judge) Weber(ctx context.Context, file string) (Sheet, error) {
	// A question has the context, the right answer and the wrong ones.
	var questions [][3][]string
	var q [3][]string
	part := 0
	for n, line := range strings.Split(file+"\nDOC_SEP", "\n") {
		switch line = strings.TrimSpace(line); {
		case line == "":
		case line == WeberMark && part == 0, line == "NEG_SEP" && part == 1:
			part++
		case line == "DOC_SEP" && part == 2 && len(q[1]) == 1, line == "DOC_SEP" && part == 0 && q[0] == nil:
			if len(q[2]) > 0 {
				questions = append(questions, q)
			}
			q, part = [3][]string{}, 0
		case strings.Contains(line, "|"):
			q[part] = append(q[part], text.AsSentence(strings.ReplaceAll(line, "|", " ")))
		default:
			return Sheet{}, fmt.Errorf("line %d is out of place; an item is subject|predicate|object lines, %s, the answer, NEG_SEP, the others and DOC_SEP", n+1, WeberMark)
		}
	}
	return j.sum(ctx, len(questions), func(s *Sheet, i int) error {
		q := questions[i]
		docs, err := j.read(slices.Concat([]string{strings.Join(q[0], "\n\n")}, q[1], q[2])...)
		if err != nil {
			return err
		}
		story, err := j.story(docs[0], len(docs[0].Sentences))
		if err != nil {
			return err
		}
		answers := eventsOf(docs[1:])
		s.choose(Model, accuracy, j.lifts(j.ahead(story), answers), 0)
		j.baselines(s, docs[0].Events, answers, 0)
		return nil
	})
}

func eventsOf(docs []*schemas.Events) (events [][]schemas.Event) {
	for _, d := range docs {
		events = append(events, d.Events)
	}
	return events
}
