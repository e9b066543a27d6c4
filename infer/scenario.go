package infer

import (
	"cmp"
	"slices"

	"ensue/internal/model/shem"
	"ensue/schemas"
)

const (
	// After the likeliest scenario, those with leastListed are listed, up to mostScenarios in all.
	mostScenarios, leastListed = 3, 0.1
	// leastScenario is the probability at which one is a reason for its events.
	leastScenario = 0.25
	// leastWord keeps wild guesses out of the lists of words.
	leastWord = 0.02
)

func (w wording) scenarios() (list []schemas.Scenario) {
	if w.forecast == nil || slices.Max(w.forecast.Scenarios) == 0 {
		return nil
	}
	for i, p := range w.forecast.Scenarios {
		list = append(list, schemas.Scenario{Frame: w.shem.Scenarios[i].Name, Probability: round(float64(p))})
	}
	slices.SortStableFunc(list, func(a, b schemas.Scenario) int { return cmp.Compare(b.Probability, a.Probability) })
	n := 1
	for n < min(mostScenarios, len(list)) && list[n].Probability >= leastListed {
		n++
	}
	return list[:n]
}

// inScenario returns a reason if a predicted event and one of the text belong to a scenario of the story.
func (w wording) inScenario(e *schemas.Event) []schemas.Reason {
	if w.forecast == nil {
		return nil
	}
	s := w.shem.Scenario(e.Frame)
	if s < 0 || w.forecast.Scenarios[s] < leastScenario || e.Negated {
		return nil
	}
	told := slices.IndexFunc(w.Events.Events, func(e schemas.Event) bool { return w.shem.Scenario(e.Frame) == s })
	if told < 0 {
		return nil
	}
	frame := w.shem.Scenarios[s].Name
	return []schemas.Reason{{Text: "part of " + frame, Source: schemas.InScenario, Frame: frame, Event: told}}
}

func likelyWords(a *shem.Arguments) (words [2][]schemas.Word) {
	for role := 0; a != nil && role < len(words); role++ {
		for _, w := range a.Words[role] {
			if w.Chance >= leastWord {
				words[role] = append(words[role], schemas.Word{Word: w.Word, Probability: round(float64(w.Chance))})
			}
		}
	}
	return words
}
