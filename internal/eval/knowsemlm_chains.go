package eval

import (
	"context"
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
// The last is the event to predict.
type chain []int

// chainsOf cuts the events of each entity of a document into chains. It leaves out the events of the stop list.
func chainsOf(d *schemas.Events) []chain {
	byEntity := map[int]chain{}
	for i, e := range d.Events {
		if lexicon.Stop(e.Lemma) {
			continue
		}
		entities := []int{e.Subject.Entity, e.Object.Entity, e.Modifier.Entity}
		slices.Sort(entities)
		for _, entity := range slices.Compact(entities) {
			if entity != 0 {
				byEntity[entity] = append(byEntity[entity], i)
			}
		}
	}
	var chains []chain
	for _, entity := range slices.Sorted(maps.Keys(byEntity)) {
		for c := range slices.Chunk(byEntity[entity], chainContext+1) {
			if len(c) > chainContext {
				chains = append(chains, c)
			}
		}
	}
	return chains
}

// A chainEvent is an event of some chain, and the index of its document.
type chainEvent struct {
	doc   int
	event *schemas.Event
}

// MCNC scores the five-way cloze on the chains of some documents. Each wrong
// choice is an event of a chain in another document.
func (j *Judge) MCNC(ctx context.Context, docs []*schemas.Events) (Sheet, error) {
	var pool []chainEvent
	chains := make([][]chain, len(docs))
	for doc, d := range docs {
		if err := d.Validate(); err != nil {
			return Sheet{}, err
		}
		chains[doc] = chainsOf(d)
		for _, event := range slices.Concat(chains[doc]...) {
			pool = append(pool, chainEvent{doc: doc, event: &d.Events[event]})
		}
	}
	return j.sum(ctx, len(docs), func(s *Sheet, doc int) error {
		random := rand.New(rand.NewPCG(uint64(doc), 0))
		for _, c := range chains[doc] {
			right := chainEvent{doc: doc, event: &docs[doc].Events[c[chainContext]]}
			choices := drawChoices(random, right, pool)
			if len(choices) < chainChoices {
				continue
			}
			if err := j.scoreChain(s, docs[doc], c, choices); err != nil {
				return err
			}
		}
		return nil
	})
}

// drawChoices returns the right event and then wrong events of other documents, all with different lemmas. Each
// choice is a list of one event. There are fewer than chainChoices if the pool is too poor.
func drawChoices(random *rand.Rand, right chainEvent, pool []chainEvent) [][]schemas.Event {
	const mostDraws = 100
	choices := [][]schemas.Event{{*right.event}}
	taken := map[string]bool{right.event.Lemma: true}
	for range mostDraws {
		if len(choices) == chainChoices {
			break
		}
		drawn := pool[random.IntN(len(pool))]
		if drawn.doc != right.doc && !taken[drawn.event.Lemma] {
			taken[drawn.event.Lemma] = true
			choices = append(choices, []schemas.Event{*drawn.event})
		}
	}
	return choices
}

// scoreChain answers twice: from the article up to the event, as the paper does, and from the chain alone.
// The first choice is the right one.
func (j *Judge) scoreChain(s *Sheet, d *schemas.Events, c chain, choices [][]schemas.Event) error {
	target := c[chainContext]
	article, err := j.storyBefore(d, d.Events[target].Sentence+1, j.knowledge)
	if err != nil {
		return err
	}
	alone, err := j.storyBefore(c.asDocument(d), chainContext, j.knowledge)
	if err != nil {
		return err
	}
	beforeTarget := j.look(article, knowsemlm.Outlook{Token: article.Token(target) - 1})[0]
	s.choose(Model, accuracy, j.lifts(&beforeTarget, choices), 0)
	s.choose(Model, "chain_accuracy", j.lifts(j.lookAhead(alone), choices), 0)
	j.scoreBaselines(s, d.Events[:target], choices, 0)
	return nil
}

// asDocument returns the given events of a chain, each as a sentence of its own.
func (c chain) asDocument(d *schemas.Events) *schemas.Events {
	out := new(schemas.Events)
	for sentence, i := range c[:chainContext] {
		e := d.Events[i]
		e.Sentence = sentence
		words := []string{e.Lemma, e.Subject.Word, e.Object.Word, e.Modifier.Word}
		out.Events = append(out.Events, e)
		out.Sentences = append(out.Sentences, schemas.Gist{Words: words})
	}
	return out
}

// lifts scores choices by lift and not by probability, since the wrong choices are drawn by their frequency.
func (j *Judge) lifts(o *knowsemlm.Outlook, choices [][]schemas.Event) []float64 {
	var scores []float64
	for _, events := range choices {
		scores = append(scores, j.meanLift(o, events))
	}
	return scores
}

// WeberMark is a line that only Weber's files have.
const WeberMark = "HOLDOUT_SEP"

// A weberItem is a question of Weber's file, with each event as a sentence.
type weberItem struct{ context, right, wrong []string }

// Weber scores a file of Weber, Balasubramanian and Chambers (2018). Each
// subject|predicate|object is read as a sentence.
func (j *Judge) Weber(ctx context.Context, file string) (Sheet, error) {
	items, err := readWeber(file)
	if err != nil {
		return Sheet{}, err
	}
	return j.sum(ctx, len(items), func(s *Sheet, i int) error {
		item := items[i]
		start := strings.Join(item.context, "\n\n")
		docs, err := j.readTexts(slices.Concat([]string{start}, item.right, item.wrong)...)
		if err != nil {
			return err
		}
		given := docs[0]
		choices := eventsOf(docs[1:])
		story, err := j.storyBefore(given, len(given.Sentences), j.knowledge)
		if err != nil {
			return err
		}
		s.choose(Model, accuracy, j.lifts(j.lookAhead(story), choices), 0)
		j.scoreBaselines(s, given.Events, choices, 0)
		return nil
	})
}

func readWeber(file string) ([]weberItem, error) {
	const layout = "an item is subject|predicate|object lines, " + WeberMark +
		", the answer, NEG_SEP, the others and DOC_SEP"
	var items []weberItem
	var item weberItem
	// part is the part of the item that the next event belongs to.
	part := &item.context
	for n, line := range strings.Split(file+"\nDOC_SEP", "\n") {
		line = strings.TrimSpace(line)
		blank := part == &item.context && item.context == nil
		whole := part == &item.wrong && len(item.right) == 1
		switch {
		case line == "":
		case line == WeberMark && part == &item.context:
			part = &item.right
		case line == "NEG_SEP" && part == &item.right:
			part = &item.wrong
		case line == "DOC_SEP" && (blank || whole):
			if len(item.wrong) > 0 {
				items = append(items, item)
			}
			item = weberItem{}
			part = &item.context
		case strings.Contains(line, "|"):
			*part = append(*part, text.AsSentence(strings.ReplaceAll(line, "|", " ")))
		default:
			return nil, fmt.Errorf("line %d is out of place; %s", n+1, layout)
		}
	}
	return items, nil
}
