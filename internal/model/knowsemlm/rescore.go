package knowsemlm

import (
	"cmp"
	"math"
	"slices"

	"github.com/tphakala/simd/f64"

	"ensue/internal/nn"
)

const (
	// shortLemmas is how many of a ballot's best lemmas are rescored.
	shortLemmas = 12
	// shortGaps is how many of its best gaps each of those lemmas is tried in.
	shortGaps = 3
	// lookAhead is how many tokens after a gap judge the lemma that is tried in it.
	lookAhead = 2
)

// trust is the power of the likelihood ratio. The gap head has already read the
// following sentence, so the ratio may only settle close calls: at 0.25 it
// already lowers recall on development data.
const trust = 0.1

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
		reweigh(trials[i], likelihoods)
		v.rank()
	}
}

// A trial compares a story that has a candidate in one gap with the story as it is.
type trial struct {
	// chance points at the candidate's probability in that gap.
	chance *float64
	// with and without number the runs that have and lack the candidate.
	with, without int
}

// shortlist returns the trials of a ballot's best candidates in their best gaps, and adds their runs to r.
func (b *batch) shortlist(v *ballot, r *runs) (trials []trial) {
	// The trials in one gap share the run that lacks any candidate.
	runWithout := map[int]int{}
	for _, c := range v.candidates[:min(shortLemmas, len(v.candidates))] {
		bestRows := make([]int, len(v.queries))
		for row := range bestRows {
			bestRows[row] = row
		}
		slices.SortStableFunc(bestRows, func(i, j int) int { return cmp.Compare(c.rows[j], c.rows[i]) })

		// The inserted event has the zero pair and sentiment: entities that are new and untyped, and neutral.
		predicate := v.guess(c, bestRows[0]).Predicate
		inserted := token{unit: int32(b.unitIDs[predicate])}
		for _, row := range bestRows[:min(shortGaps, len(bestRows))] {
			gap := v.queries[row]
			if _, ok := runWithout[row]; !ok {
				runWithout[row] = r.add(b, gap, v.Story.tokens[gap.token], gap.token-1)
			}
			with := r.add(b, gap, inserted, gap.token)
			trials = append(trials, trial{chance: &c.rows[row], with: with, without: runWithout[row]})
		}
	}
	return trials
}

// reweigh scales the chance of each trial by its likelihood ratio. The trials
// keep their total, so that the probabilities stay calibrated.
func reweigh(trials []trial, likelihoods []float64) {
	var before, after float64
	for _, t := range trials {
		before += *t.chance
		*t.chance *= math.Exp(trust * (likelihoods[t.with] - likelihoods[t.without]))
		after += *t.chance
	}
	for _, t := range trials {
		*t.chance *= before / after
	}
}

// runs collects short runs of tokens, for the LSTM to read on from places in stories.
type runs struct {
	tokens tokenInputs
	// starts has, for each run, the row of the batch's states that the LSTM resumes from.
	starts  []int
	lengths []int
	// Each token of a run has a query, whose target is the unit that follows in the story.
	queries []query
	targets []int
}

// add queues a run, and returns its number. The LSTM resumes from its state at the
// story's token start. It reads the token first, and then the tokens after the gap.
func (r *runs) add(b *batch, gap query, first token, start int) int {
	s := b.stories[gap.story]
	length := min(lookAhead, len(s.tokens)-1-gap.token)
	current := first
	for at := gap.token; at < gap.token+length; at++ {
		next := s.tokens[at+1]
		r.tokens.add(b, gap.story, current)
		r.queries = append(r.queries, query{story: gap.story, token: at})
		r.targets = append(r.targets, int(next.unit))
		current = next
	}
	r.lengths = append(r.lengths, length)
	r.starts = append(r.starts, b.firstToken[gap.story]+start)
	return len(r.lengths) - 1
}

// score returns the log-likelihood of the targets of each run.
func (r *runs) score(b *batch) []float64 {
	x := r.tokens.embed(b)
	starts := b.states.At(b.g, r.starts)
	states := b.lstm.Apply(b.g, x, r.lengths, starts)
	f := b.answerFrom(tokenHead, r.queries, states.Output)
	rows := b.likelihoods(f, r.targets)

	sums := make([]float64, len(r.lengths))
	for i, length := range r.lengths {
		sums[i] = f64.Sum(rows[:length])
		rows = rows[length:]
	}
	return sums
}

// likelihoods returns the log-likelihood of the target of each row of a forecast.
func (b *batch) likelihoods(f forecast, targets []int) []float64 {
	cells := make([]nn.Cell, len(targets))
	for row, unit := range targets {
		cells[row] = nn.Cell{Row: int32(row), Col: int32(unit)}
	}
	softmax := nn.Normalize(b.g, f.Scores).Chances(b.g, cells)
	f.Fetch(b.g)
	b.g.Wait()

	logs := make([]float64, len(targets))
	edgeShares := make([]float32, len(f.Outcomes))
	for row, unit := range targets {
		lo, hi := f.Span(row)
		lambda := f.Split(row, edgeShares[lo:hi])
		chance := (1 - lambda) * softmax[row]
		for i := lo; i < hi; i++ {
			if f.Outcomes[i] == unit {
				chance += lambda * edgeShares[i]
			}
		}
		logs[row] = math.Log(float64(chance))
	}
	return logs
}
