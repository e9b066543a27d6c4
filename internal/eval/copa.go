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
	// Right is 0 for the first answer and 1 for the second, once the file has been decoded.
	Right int `xml:"most-plausible-alternative,attr" json:"label"`
}

func readPlausibilities(file string) ([]plausibility, error) {
	decode := decodeCOPA
	if strings.HasPrefix(strings.TrimSpace(file), "{") {
		decode = decodeECARE
	}
	items, err := decode(file)
	if err != nil {
		return nil, fmt.Errorf("%w; give COPA's XML, or e-CARE's JSON Lines", err)
	}
	for i, item := range items {
		hasQuestion := item.AsksFor == "cause" || item.AsksFor == "effect"
		hasAnswer := item.Right == 0 || item.Right == 1
		if !hasQuestion || !hasAnswer {
			const fault = "does not say whether it asks for a cause or an effect, or which answer is right"
			return nil, fmt.Errorf("item %d %s", i+1, fault)
		}
	}
	return items, nil
}

func decodeCOPA(file string) ([]plausibility, error) {
	var corpus struct {
		Items []plausibility `xml:"item"`
	}
	if err := xml.Unmarshal([]byte(file), &corpus); err != nil {
		return nil, err
	}
	// COPA counts its answers from 1.
	for i := range corpus.Items {
		corpus.Items[i].Right--
	}
	return corpus.Items, nil
}

func decodeECARE(file string) ([]plausibility, error) {
	var items []plausibility
	decoder := json.NewDecoder(strings.NewReader(file))
	for decoder.More() {
		item := plausibility{Right: -1}
		if err := decoder.Decode(&item); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// COPA scores the knowledge base's counts on a file of Roemmele, Bejan and Gordon (2011), or of e-CARE.
func (j *Judge) COPA(ctx context.Context, file string) (Sheet, error) {
	items, err := readPlausibilities(file)
	if err != nil {
		return Sheet{}, err
	}
	return j.sum(ctx, len(items), func(s *Sheet, i int) error { return j.scorePlausibility(s, items[i]) })
}

func (j *Judge) scorePlausibility(s *Sheet, item plausibility) error {
	docs, err := j.readTexts(item.Premise, item.First, item.Second)
	if err != nil {
		return err
	}
	premise, answers := docs[0], docs[1:]
	scores := make([]float64, len(answers))
	for i, answer := range answers {
		cause, effect := premise, answer
		if item.AsksFor == "cause" {
			cause, effect = answer, premise
		}
		scores[i] = j.causalStrength(lemmasOf(cause), lemmasOf(effect))
	}
	s.choose(Model, accuracy, scores, item.Right)
	s.put(Model, "answered", oneIf(scores[0] != scores[1]), 1)
	j.scoreBaselines(s, premise.Events, eventsOf(answers), item.Right)
	return nil
}

// lemmasOf returns the lemmas of a text's events and of its other words, since "fire" may be an event in the
// knowledge base though it is none here.
func lemmasOf(d *schemas.Events) []string {
	var lemmas []string
	for _, e := range d.Events {
		lemmas = append(lemmas, e.Lemma)
	}
	for _, s := range d.Sentences {
		lemmas = append(lemmas, s.Words...)
	}
	slices.Sort(lemmas)
	return slices.Compact(lemmas)
}

// causalStrength is the mean pointwise mutual information of each cause with each effect, smoothed toward zero.
func (j *Judge) causalStrength(causes, effects []string) float64 {
	// reverse is the weight of a pair that was seen the other way round. Both constants were chosen on e-CARE.
	const reverse, smooth = 0.5, 0.5
	mean := 0.0
	for _, cause := range causes {
		for _, effect := range effects {
			if cause == effect {
				continue
			}
			with := j.knowledge.Count(cause, effect)
			against := j.knowledge.Count(effect, cause)
			seen := float64(with.Both) + reverse*float64(against.Both)
			byChance := float64(with.Cause*with.Effect) + reverse*float64(against.Cause*against.Effect)
			expected := byChance / float64(max(with.All, 1))
			mean += math.Log((seen+smooth)/(expected+smooth)) / float64(len(causes)*len(effects))
		}
	}
	return mean
}
