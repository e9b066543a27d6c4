package knowsemlm

import "ensue/internal/nn"

// A detail asks about the entities and the sentiment of the event that a row of a
// forecast predicts. The token has what is given of that event: its unit and its
// pair may each be absent.
type detail struct {
	row int
	token
}

// The scores of a detail have these rows.
const (
	// entitiesRow scores the event's entities, given its unit.
	entitiesRow = iota
	// sentimentRow scores the event's sentiment, given its unit and its entities.
	sentimentRow

	detailRows
)

// details returns detailRows rows for each detail, with a score for each attribute.
// The paper's network scores the attributes from the forecast alone, and ignores what is given.
func (b *batch) details(f forecast, asked []detail) nn.Value {
	// The vectors of the tables are small beside the vector of a head.
	const gain = 4
	var rows, units, pairs nn.Bags
	for _, d := range asked {
		for part := range detailRows {
			rows.Put(d.row)
			if d.unit != absent {
				units.Add(int(d.unit), gain)
			}
			units.Put()
			if part == sentimentRow && d.pair != absent {
				pairs.Add(int(d.pair), gain)
			}
			pairs.Put()
		}
	}

	g := b.g
	x := nn.Pool(g, f.vectors, &rows)
	if !b.Config.Paper {
		givenUnits := nn.Embed(g, b.units.Table, &units)
		givenPairs := nn.Embed(g, b.attributes.Table, &pairs)
		x = nn.Join(g, x, nn.Add(g, givenUnits, givenPairs))
		x = nn.GELU(g, b.chainHidden.Apply(g, x))
		x = b.chainOut.Apply(g, x)
	}
	return b.attributes.Scores(g, x, x, nil)
}

// detailLoss returns the loss on the entities and sentiments of the events that follow
// the queries of a forecast. The list is empty if no event follows any query.
func (b *batch) detailLoss(f forecast, weight float32) []nn.Value {
	var asked []detail
	var choices []nn.Choice
	for row, q := range f.queries {
		next := b.stories[q.story].tokens[q.token+1]
		if !next.isEvent() {
			continue
		}
		firstRow := detailRows * len(asked)
		entities := nn.Choice{
			Start: (firstRow + entitiesRow) * attributeRows,
			N:     entityPairs,
			Right: []int{int(next.pair)},
		}
		sentiment := nn.Choice{
			Start: (firstRow+sentimentRow)*attributeRows + entityPairs,
			N:     sentiments,
			Right: []int{int(next.sentiment)},
		}
		choices = append(choices, entities, sentiment)

		// A subject is mostly read before its verb, so the entities must also be learnt without the unit.
		if b.g.Rand().Float32() < wordDropout {
			next.unit = absent
		}
		asked = append(asked, detail{row: row, token: next})
	}
	if len(asked) == 0 {
		return nil
	}
	return []nn.Value{nn.CrossEntropy(b.g, b.details(f, asked), choices, weight)}
}
