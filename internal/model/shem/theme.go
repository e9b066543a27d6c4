package shem

import (
	"maps"
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/schemas"
)

// A window has few of the nouns that tell a match from an election.
// So a scenario is also scored by how near all of a story's words are to its own, with this weight.
const themeWeight = 12

// theme returns the direction of a story's words, with most weight on its title, its start and its rarer words.
func (m *Model) theme(d *schemas.Events) []float32 {
	const titleWeight = 3
	weights := map[int32]float64{}
	for _, id := range m.titleWords(d) {
		weights[id] += titleWeight
	}
	for n, s := range d.Sentences {
		for _, word := range s.Words {
			weights[m.wordIDs[word]] += 2 / float64(2+n)
		}
	}
	delete(weights, null)
	theme := make([]float32, m.Config.Word)
	for _, id := range slices.Sorted(maps.Keys(weights)) {
		row, rarity := m.words.Table.Row(int(id)), math.Log1p(float64(m.slots)/float64(200*m.count(id)))
		f32.AddScaled(theme, float32(rarity*math.Sqrt(weights[id]/float64(f32.SumOfSquares(row)))), row)
	}
	return unit(theme)
}

func unit(v []float32) []float32 {
	f32.Normalize(v, v)
	return v
}

func (m *Model) centred(theme []float32) []float32 {
	f32.Sub(theme, theme, m.Centre)
	return unit(theme)
}

// LearnThemes sets that of each scenario from some news, once the words have their vectors.
func (m *Model) LearnThemes(news []*schemas.Events) {
	themes := make([][]float32, len(news))
	m.Centre = make([]float32, m.Config.Word)
	for i, d := range news {
		themes[i] = m.theme(d)
		f32.AddScaled(m.Centre, 1/float32(len(news)), themes[i])
	}
	for s := range m.Scenarios {
		m.Scenarios[s].Theme = make([]float32, m.Config.Word)
	}
	for i, d := range news {
		theme := m.centred(themes[i])
		for s, share := range m.Topic(m.Read(Tuples(d))) {
			f32.AddScaled(m.Scenarios[s].Theme, share, theme)
		}
	}
	for _, s := range m.Scenarios {
		unit(s.Theme)
	}
}

// themeScores returns what a story's words add to the score of each scenario.
func (m *Model) themeScores(d *schemas.Events) []float32 {
	scores := make([]float32, len(m.Scenarios))
	if len(m.Centre) == m.Config.Word {
		theme := m.centred(m.theme(d))
		for i, s := range m.Scenarios {
			scores[i] = themeWeight * f32.DotProduct(theme, s.Theme)
		}
	}
	return scores
}
