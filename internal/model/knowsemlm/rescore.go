package knowsemlm

import (
	"cmp"
	"math"
	"slices"

	"github.com/tphakala/simd/f64"

	"ensue/internal/nn"
)

// The shortlist is so many lemmas, each in so many gaps. Each is judged by the
// tokens that follow it, up to lookAhead.
const (
	shortLemmas = 12
	shortGaps   = 3
	lookAhead   = 2
)

// trust is the power of the likelihood ratio. The gap head has already read the
// following sentence, so the ratio may only settle close calls: at 0.25 it
// already lowers recall on development data.
const trust = 0.1

// runs collects short runs of tokens that resume from places in stories.
type runs struct {
	inputs
	starts, lengths []int
	// Each token has a query for the next, which is its target.
	queries []query
	targets []int
}

// add queues a first token, read after the one at start, and those after a
// gap. It returns the number of the run.
func (r *runs) add(b *batch, gap query, first token, start int) int {
	s := b.stories[gap.story]
	n := min(lookAhead, len(s.tokens)-1-gap.token)
	for at := gap.token; at < gap.token+n; at++ {
		r.inputs.add(b, gap.story, first)
		first = s.tokens[at+1]
		r.queries, r.targets = append(r.queries, query{story: gap.story, token: at}), append(r.targets, int(first.unit))
	}
	r.lengths, r.starts = append(r.lengths, n), append(r.starts, b.firstToken[gap.story]+start)
	return len(r.lengths) - 1
}

// score returns the log-likelihood of the targets of each run.
func (r *runs) score(b *batch) []float64 {
	states := b.lstm.Apply(b.g, r.vectors(b), r.lengths, b.states.At(b.g, r.starts))
	rows, sums := b.likelihoods(b.ask(tokenHead, r.queries, states.Output), r.targets), make([]float64, len(r.lengths))
	for i, n := range r.lengths {
		sums[i], rows = f64.Sum(rows[:n]), rows[n:]
	}
	return sums
}

// A trial has the runs with and without a candidate in a gap.
type trial struct {
	chance        *float64
	with, without int
}

// rescore weighs the best pairs of a gap and a lemma by sequence probability,
// as section 5.1 of the paper does: by how much likelier the story's next
// tokens become once the event is put in.
func (b *batch) rescore(ballots []*ballot) {
	var r runs
	trials := make([][]trial, len(ballots))
	for i, v := range ballots {
		trials[i] = b.shortlist(v, &r)
	}
	if len(r.lengths) == 0 {
		return
	}
	likelihoods := r.score(b)
	for i, v := range ballots {
		// The shortlist keeps its total, so that the probabilities stay calibrated.
		var before, after float64
		for _, t := range trials[i] {
			before += *t.chance
			*t.chance *= math.Exp(trust * (likelihoods[t.with] - likelihoods[t.without]))
			after += *t.chance
		}
		for _, t := range trials[i] {
			*t.chance *= before / after
		}
		v.rank()
	}
}

func (b *batch) shortlist(v *ballot, r *runs) (trials []trial) {
	without := map[int]int{}
	for _, c := range v.candidates[:min(shortLemmas, len(v.candidates))] {
		order := make([]int, len(v.queries))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(c.rows[j], c.rows[i]) })
		unit := int32(b.unitIDs[v.guess(c, order[0]).Predicate])
		for _, row := range order[:min(shortGaps, len(order))] {
			gap := v.queries[row]
			if _, ok := without[row]; !ok {
				without[row] = r.add(b, gap, v.Story.tokens[gap.token], gap.token-1)
			}
			trials = append(trials, trial{&c.rows[row], r.add(b, gap, token{unit: unit}, gap.token), without[row]})
		}
	}
	return trials
}

// likelihoods returns the log-likelihood of the target of each row.
func (b *batch) likelihoods(f forecast, targets []int) []float64 {
	cells := make([]nn.Cell, len(targets))
	for row, unit := range targets {
		cells[row] = nn.Cell{Row: int32(row), Col: int32(unit)}
	}
	plain := nn.Normalize(b.g, f.Scores).Chances(b.g, cells)
	f.Fetch(b.g)
	b.g.Wait()
	out, shares := make([]float64, len(targets)), make([]float32, len(f.Outcomes))
	for row, unit := range targets {
		lo, hi := f.Span(row)
		lambda := f.Split(row, shares[lo:hi])
		chance := (1 - lambda) * plain[row]
		for i := lo; i < hi; i++ {
			if f.Outcomes[i] == unit {
				chance += lambda * shares[i]
			}
		}
		out[row] = math.Log(float64(chance))
	}
	return out
}
