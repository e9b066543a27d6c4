package eval

import (
	"slices"

	"ensue/internal/eval/gold"
	"ensue/internal/model/likeness"
	"ensue/internal/story"
	"ensue/schemas"
)

// The thresholds of the TF-IDF baseline. Each is the best of those tried on the data that threading learns from.
const (
	articleCosine   = 0.22
	itemCosine      = 0.35
	situationCosine = 0.26
)

// Threads groups some documents in their order, and scores the stories against the true stories, and the situations
// against the true situations if there are any. Every document is threaded, and those that have labels are scored.
// A nil model is the bundled model.
//
// The model's figures are for the groups as they stand at the end. The system "on arrival" has each document where
// it was first put, as its prediction has it. The others are baselines.
func Threads(labelled []gold.Threaded, o story.Options, m *likeness.Model) (stories, situations []Figure, err error) {
	assigner, err := story.NewAssigner(o, m)
	if err != nil {
		return nil, nil, err
	}
	var docs []*schemas.Events
	var truth, first groups
	var alone []string
	sentences := 0
	mergedInto := map[string]string{}
	situationOf := map[string]string{}
	for _, d := range labelled {
		at := assigner.Assign(d.Events)
		for _, id := range at.Merged {
			mergedInto[id] = at.Story
		}
		situationOf[at.Story] = at.Situation
		first.add(at.Story, at.Situation)
		truth.add(d.Story, d.Situation)
		docs = append(docs, d.Events)
		alone = append(alone, d.Events.ID)
		sentences += len(d.Events.Sentences)
	}
	var last groups
	for _, id := range first.stories {
		for mergedInto[id] != "" {
			id = mergedInto[id]
		}
		last.add(id, situationOf[id])
	}
	leastCosine := articleCosine
	const itemSentences = 3
	if sentences < itemSentences*len(docs) {
		leastCosine = itemCosine
	}
	stories = slices.Concat(
		bCubed(Model, last.stories, truth.stories),
		bCubed("on arrival", first.stories, truth.stories),
		bCubed("tfidf", onePass(docs, leastCosine), truth.stories),
		bCubed("country", byCountry(docs), truth.stories),
		bCubed("alone", alone, truth.stories),
	)
	if slices.ContainsFunc(truth.situations, func(label string) bool { return label != "" }) {
		situations = slices.Concat(
			bCubed(Model, last.situations, truth.situations),
			bCubed("on arrival", first.situations, truth.situations),
			bCubed("tfidf", onePass(docs, situationCosine), truth.situations),
			bCubed("country", byCountry(docs), truth.situations),
			bCubed("alone", alone, truth.situations),
		)
	}
	return stories, situations, nil
}

// groups has the story and the situation of each document.
type groups struct{ stories, situations []string }

func (g *groups) add(story, situation string) {
	g.stories = append(g.stories, story)
	g.situations = append(g.situations, situation)
}

// bCubed is the measure of Bagga and Baldwin (1998), over the documents whose true label is not empty.
func bCubed(system string, found, truth []string) []Figure {
	type pair struct{ found, truth string }
	var pairs []pair
	inBoth := map[pair]float64{}
	inFound := map[string]float64{}
	inTruth := map[string]float64{}
	for i, label := range truth {
		if label == "" {
			continue
		}
		p := pair{found: found[i], truth: label}
		pairs = append(pairs, p)
		inBoth[p]++
		inFound[p.found]++
		inTruth[p.truth]++
	}
	var precision, recall float64
	for _, p := range pairs {
		share := inBoth[p] / float64(len(pairs))
		precision += share / inFound[p.found]
		recall += share / inTruth[p.truth]
	}
	return []Figure{
		{System: system, Measure: "f1", Value: 2 * precision * recall / (precision + recall)},
		{System: system, Measure: "precision", Value: precision},
		{System: system, Measure: "recall", Value: recall},
	}
}
