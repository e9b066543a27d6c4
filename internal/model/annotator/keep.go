package annotator

import (
	"cmp"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
)

// Space names the space of the model's vectors. Two annotators with one space can stand in for each other
// under a model that reads those vectors.
func (m *Model) Space() string { return cmp.Or(m.Keeps, m.Name) }

// Keep makes training hold the model's vectors close to those of another model, whose space the model then shares.
func (m *Model) Keep(parent *Model) {
	m.Keeps = parent.Space()
	m.kept = parent.Reader
}

// keepVectors adds a loss for the distance of each word's vector from the vector that the kept model gives the word.
func (m *Model) keepVectors(b *batch, spare *nn.Graph) {
	// Prose is held loosely, since the heads have to learn from it and only the mean of a sentence is read.
	const proseWeight, phraseWeight = 0.012, 0.06
	spare.Reset()
	targets := m.kept.read(spare, b.in)
	b.losses = append(b.losses, nn.Distance(b.g, b.whole, spare.Read(targets), proseWeight/1000))

	var rows []int
	for n, s := range b.sentences {
		if b.layers[n]&parse.Phrase == 0 {
			continue
		}
		for i := range s.Words {
			rows = append(rows, b.first[n]+i)
		}
	}
	if len(rows) == 0 {
		return
	}
	own := nn.Pool(b.g, b.whole, nn.Rows(rows))
	wanted := spare.Read(nn.Pool(spare, targets, nn.Rows(rows)))
	b.losses = append(b.losses, nn.Distance(b.g, own, wanted, phraseWeight/1000))
}
