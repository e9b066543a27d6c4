package knowsemlm

import "ensue/internal/nn"

// A detail asks about the rest of an event, after a row of a forecast has given
// its unit. A unit of -1 is not yet known.
type detail struct {
	row int
	token
}

// details returns two rows of scores for each: one for its entities given its
// unit, and one for its sentiment given both. The paper's are given nothing.
func (b *batch) details(f forecast, asked []detail) nn.Value {
	// The vectors of the tables are small beside that of a head.
	const gain = 4
	var rows, units, pairs nn.Bags
	for _, d := range asked {
		for _, sentiment := range []bool{false, true} {
			if rows.Put(d.row); d.unit >= 0 {
				units.Add(int(d.unit), gain)
			}
			if units.Put(); sentiment && d.pair >= 0 {
				pairs.Add(int(d.pair), gain)
			}
			pairs.Put()
		}
	}
	g := b.g
	x := nn.Pool(g, f.vectors, &rows)
	if !b.Config.Paper {
		given := nn.Add(g, nn.Embed(g, b.units.Table, &units), nn.Embed(g, b.attributes.Table, &pairs))
		x = b.chain[1].Apply(g, nn.GELU(g, b.chain[0].Apply(g, nn.Join(g, x, given))))
	}
	return b.attributes.Scores(g, x, x, nil)
}

// detailLoss returns that of the entities and sentiments of the events that follow some queries.
func (b *batch) detailLoss(f forecast, weight float32) []nn.Value {
	const cols = backgroundRow + 1
	var asked []detail
	var choices []nn.Choice
	for row, q := range f.queries {
		t := b.stories[q.story].tokens[q.token+1]
		if t.pair < 0 {
			continue
		}
		start := 2 * len(asked) * cols
		choices = append(choices,
			nn.Choice{Start: start, N: entityPairs, Right: []int{int(t.pair)}},
			nn.Choice{Start: start + cols + entityPairs, N: sentiments, Right: []int{int(t.sentiment)}})
		// A subject is mostly read before its verb.
		if b.g.Rand().Float32() < wordDropout {
			t.unit = -1
		}
		asked = append(asked, detail{row, t})
	}
	if len(asked) == 0 {
		return nil
	}
	return []nn.Value{nn.CrossEntropy(b.g, b.details(f, asked), choices, weight)}
}
