package knowsemlm

// A tally is a forecast, with the probability of each row divided between the softmax over units and the rules.
type tally struct {
	*batch
	forecast
	// softmaxShare has the softmax's share of each row.
	softmaxShare []float32
	// grants has the rest of each row's probability, rule by rule.
	grants [][]grant
}

// A grant is the probability that a rule gives straight to its outcome, beside the softmax.
type grant struct {
	source
	chance float32
}

// divide waits for the forecast, and sets the softmax's share and the grants of each row.
func (t *tally) divide() {
	t.Fetch(t.g)
	if !t.Config.Paper {
		t.amounts.Matrix = t.g.Fetch(t.amounts)
	}
	t.g.Wait()

	t.softmaxShare = make([]float32, len(t.queries))
	t.grants = make([][]grant, len(t.queries))
	for row, q := range t.queries {
		// The paper's network mixes in every rule. The default network grants only what users have taught.
		var sources []source
		t.stories[q.story].eachEdge(t.kind, q, func(src source) {
			if t.Config.Paper || taught(src.rule) > 0 {
				sources = append(sources, src)
			}
		})
		mixed := make([]float32, len(sources))
		lambda := t.Split(row, mixed)
		added, kept := taughtShares(sources)
		t.softmaxShare[row] = kept * (1 - lambda)
		for i, src := range sources {
			t.grants[row] = append(t.grants[row], grant{source: src, chance: kept*lambda*mixed[i] + added[i]})
		}
	}
}

// eachBoost calls f with each rule that boosts a wanted unit in a row, and with the
// share of that unit's probability in the softmax that the rule accounts for.
func (t *tally) eachBoost(row int, wanted func(unit int32) bool, f func(src source, share float32)) {
	if t.Config.Paper {
		return
	}
	q := t.queries[row]
	t.stories[q.story].credit(t.kind, q, t.amounts.Row(row), wanted, f)
}
