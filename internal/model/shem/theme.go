package shem

import (
	"maps"
	"math"
	"slices"

	"github.com/tphakala/simd/f32"

	"ensue/schemas"
)

// themeWeight is the weight of a story's theme in the score of a scenario. A window
// has few of the nouns that tell a match from an election. So a scenario is also
// scored by how near all of a story's words are to the words of its own stories.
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
	// The words that the model does not know were all counted as null.
	delete(weights, null)

	// The words are added in a fixed order, so that the sum is always rounded alike.
	theme := make([]float32, m.Config.Word)
	for _, id := range slices.Sorted(maps.Keys(weights)) {
		vector := m.words.Table.Row(int(id))
		rarity := math.Log1p(float64(m.totalCount) / float64(200*m.count(id)))
		squaredLength := float64(f32.SumOfSquares(vector))
		f32.AddScaled(theme, float32(rarity*math.Sqrt(weights[id]/squaredLength)), vector)
	}
	f32.Normalize(theme, theme)
	return theme
}

// centre changes a theme, in place, to the direction in which it differs from the mean theme.
func (m *Model) centre(theme []float32) {
	f32.Sub(theme, theme, m.Centre)
	f32.Normalize(theme, theme)
}

// LearnThemes sets the theme of each scenario from some news. The words must already have their trained vectors.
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
		m.centre(themes[i])
		story := m.Read(Tuples(d))
		for s, share := range m.Topic(story) {
			f32.AddScaled(m.Scenarios[s].Theme, share, themes[i])
		}
	}
	for _, s := range m.Scenarios {
		f32.Normalize(s.Theme, s.Theme)
	}
}

// themeScores returns what a story's words add to the score of each scenario. A model with no themes gives zeros.
func (m *Model) themeScores(d *schemas.Events) []float32 {
	scores := make([]float32, len(m.Scenarios))
	if len(m.Centre) != m.Config.Word {
		return scores
	}
	theme := m.theme(d)
	m.centre(theme)
	for i, s := range m.Scenarios {
		scores[i] = themeWeight * f32.DotProduct(theme, s.Theme)
	}
	return scores
}
