package eval

import (
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strings"

	"ensue/schemas"
)

// A plausibility asks which of two sentences is a cause, or an effect, of a third.
type plausibility struct {
	Premise string `xml:"p" json:"premise"`
	First   string `xml:"a1" json:"hypothesis1"`
	Second  string `xml:"a2" json:"hypothesis2"`
	AsksFor string `xml:"asks-for,attr" json:"ask-for"`
	// Right counts from 1 in COPA, and from 0 in e-CARE.
	Right int `xml:"most-plausible-alternative,attr" json:"label"`
}

func readPlausibilities(file string) (items []plausibility, err error) {
	if strings.HasPrefix(strings.TrimSpace(file), "{") {
		for d := json.NewDecoder(strings.NewReader(file)); d.More() && err == nil; {
			item := plausibility{Right: -1}
			err = d.Decode(&item)
			item.Right++
			items = append(items, item)
		}
	} else {
		var corpus struct {
			Items []plausibility `xml:"item"`
		}
		err = xml.Unmarshal([]byte(file), &corpus)
		items = corpus.Items
	}
	if err != nil {
		return nil, fmt.Errorf("%w; give COPA's XML, or e-CARE's JSON Lines", err)
	}
	for i, item := range items {
		if item.AsksFor != "cause" && item.AsksFor != "effect" || item.Right != 1 && item.Right != 2 {
			return nil, fmt.Errorf("item %d does not say whether it asks for a cause or an effect, or which answer is right", i+1)
		}
	}
	return items, nil
}

// COPA scores the knowledge base's counts on a file of Roemmele, Bejan and Gordon (2011), or of e-CARE.
func (j *Judge) COPA(ctx context.Context, file string) (Sheet, error) {
	items, err := readPlausibilities(file)
	if err != nil {
		return Sheet{}, err
	}
	return j.sum(ctx, len(items), func(s *Sheet, i int) error {
		item := items[i]
		docs, err := j.read(item.Premise, item.First, item.Second)
		if err != nil {
			return err
		}
		scores := make([]float64, 2)
		for i, answer := range docs[1:] {
			cause, effect := lemmasOf(docs[0]), lemmasOf(answer)
			if item.AsksFor == "cause" {
				cause, effect = effect, cause
			}
			scores[i] = j.strength(cause, effect)
		}
		s.choose(Model, accuracy, scores, item.Right-1)
		s.put(Model, "answered", one(scores[0] != scores[1]), 1)
		j.baselines(s, docs[0].Events, eventsOf(docs[1:]), item.Right-1)
		return nil
	})
}

// lemmasOf has a text's words too, as "fire" may be an event elsewhere though it is none here.
func lemmasOf(d *schemas.Events) (lemmas []string) {
	for _, e := range d.Events {
		lemmas = append(lemmas, e.Lemma)
	}
	for _, s := range d.Sentences {
		lemmas = append(lemmas, s.Words...)
	}
	return slices.Compact(slices.Sorted(slices.Values(lemmas)))
}

// strength is the mean pointwise mutual information of each cause and effect, smoothed toward none.
func (j *Judge) strength(causes, effects []string) (sum float64) {
	// A pair the other way round counts for part of one. Both were chosen on e-CARE.
	const reverse, smooth = 0.5, 0.5
	for _, cause := range causes {
		for _, effect := range effects {
			with, against := j.knowledge.Count(cause, effect), j.knowledge.Count(effect, cause)
			seen := float64(with.Both) + reverse*float64(against.Both)
			expected := (float64(with.Cause*with.Effect) + reverse*float64(against.Cause*against.Effect)) / float64(max(with.All, 1))
			if cause != effect {
				sum += math.Log((seen+smooth)/(expected+smooth)) / float64(len(causes)*len(effects))
			}
		}
	}
	return sum
}
