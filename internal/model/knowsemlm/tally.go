package knowsemlm

// A tally is a forecast, with each row divided between the softmax over units and the rules.
type tally struct {
	*batch
	forecast
	// plain has the softmax's share of each row, and direct has the rest.
	plain  []float32
	direct [][]direct
}

// A direct is the probability that a rule gives its outcome, beside the softmax.
type direct struct {
	source
	chance float32
}

// weigh waits for the forecast, and divides it.
func (t *tally) weigh() {
	if t.Fetch(t.g); !t.Config.Paper {
		t.amounts.Matrix = t.g.Fetch(t.amounts)
	}
	t.g.Wait()
	t.plain, t.direct = make([]float32, len(t.Ends)), make([][]direct, len(t.Ends))
	for row, q := range t.queries {
		var sources []source
		t.stories[q.story].eachEdge(t.kind, q, func(src source) {
			if t.Config.Paper || taught(src.rule) > 0 {
				sources = append(sources, src)
			}
		})
		mixed := make([]float32, len(sources))
		lambda := t.Split(row, mixed)
		added, kept := taughtShares(sources)
		t.plain[row] = kept * (1 - lambda)
		for i, src := range sources {
			t.direct[row] = append(t.direct[row], direct{src, kept*lambda*mixed[i] + added[i]})
		}
	}
}

// boosted calls f with the share of each wanted unit's softmax that each rule accounts for in a row.
func (t *tally) boosted(row int, wanted func(unit int32) bool, f func(src source, share float32)) {
	if q := t.queries[row]; !t.Config.Paper {
		t.stories[q.story].credit(t.kind, q, t.amounts.Row(row), wanted, f)
	}
}
