package knowsemlm

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/f64"

	"ensue/internal/lexicon"
	"ensue/internal/nn"
	"ensue/schemas"
)

// A Guess is a lemma that a sentence is expected to have an event with.
type Guess struct {
	Lemma, Predicate string
	// Chance is that of the sentence having at least one such event.
	Chance float64
	// Sentence is the one of the document that a missing event would come before.
	Sentence int
	// Backing has the rules that gave it weight, most first.
	Backing []Backing
}

// A Backing is a rule, and the index in the document of the event that it matched.
type Backing struct {
	Rule  *schemas.Rule
	Event int
	// Share is the rule's part of the guess's probability.
	Share float32
}

// A ballot is a forecast in probabilities, summed by lemma.
type ballot struct {
	*Model
	forecast
	story *Story
	// units and edges hold the probability that each gives its outcome.
	units nn.Matrix
	edges []float32
	// candidates is sorted by the mean over the rows.
	candidates []candidate
}

type candidate struct {
	lemma string
	// rows has its probability in each row.
	rows []float64
	mean float64
}

// vote keeps the best so many lemmas that allow accepts.
func (b *batch) vote(kind int, queries []query, most int, allow func(lemma string) bool) *ballot {
	f := b.answer(kind, queries)
	v := &ballot{Model: b.Model, forecast: f, story: b.stories[0], units: f.Scores.Matrix, edges: make([]float32, len(f.sources))}
	// An outcome is found by name, so a rule can predict what training never saw.
	totals, byRule := make([]float32, len(b.Units)), map[string]float64{}
	for row := range queries {
		lo, hi := f.Span(row)
		p := v.units.Row(row)
		lambda := f.Split(row, p, v.edges[lo:hi])
		added, kept := addedEvidence(f.sources[lo:hi])
		f32.Scale(p, p, kept*(1-lambda))
		f32.Add(totals, totals, p)
		for i := lo; i < hi; i++ {
			v.edges[i] = kept*lambda*v.edges[i] + added[i-lo]
			byRule[f.sources[i].lemma()] += float64(v.edges[i])
		}
	}
	sums := make([]float64, len(b.lemmas))
	for u, lemma := range b.lemmaOf {
		if lemma >= 0 {
			sums[lemma] += float64(totals[u])
		}
	}
	offer := func(lemma string, sum float64) {
		c := candidate{lemma: lemma, mean: sum / float64(len(queries))}
		if n := len(v.candidates); (n < most || byMean(c, v.candidates[n-1]) < 0) && allow(lemma) {
			at, _ := slices.BinarySearchFunc(v.candidates, c, byMean)
			v.candidates = slices.Insert(v.candidates, at, c)[:min(n+1, most)]
		}
	}
	for lemma, sum := range byRule {
		if i, known := slices.BinarySearch(b.lemmas, lemma); known {
			sums[i] += sum
		} else {
			offer(lemma, sum)
		}
	}
	for i, sum := range sums {
		offer(b.lemmas[i], sum)
	}
	v.fillRows(len(queries))
	return v
}

func (v *ballot) fillRows(n int) {
	rows := map[string][]float64{}
	for i := range v.candidates {
		c := &v.candidates[i]
		c.rows = make([]float64, n)
		rows[c.lemma] = c.rows
		for _, u := range v.byLemma[c.lemma] {
			for row := range n {
				c.rows[row] += float64(v.units.Row(row)[u])
			}
		}
	}
	for row := range n {
		for i, hi := v.Span(row); i < hi; i++ {
			if own := rows[v.sources[i].lemma()]; own != nil {
				own[row] += float64(v.edges[i])
			}
		}
	}
}

func (s source) lemma() string { return lexicon.Lemma(outcome(s.rule, s.way)) }

func byMean(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.mean, a.mean), strings.Compare(a.lemma, b.lemma))
}

// addedEvidence returns the probability that each rule is given for the
// sentences added to its base, and the share that is left for the network. In
// training the LSTM absorbs what the base knows, so the network learns to give
// rules little weight, and next to none if their outcome surprises it. Left to
// itself, it would ignore what users teach it.
func addedEvidence(sources []source) (shares []float32, kept float32) {
	// Added evidence gets a tenth at most, and a rule half its weight at ten sentences.
	const most, half = 0.1, 10
	shares = make([]float32, len(sources))
	total := float32(half)
	for i, src := range sources {
		n, nearness := float32(src.rule.Added), 2/float32(2+src.distance)
		shares[i], total = nearness*n*n/(n+half), total+nearness*n
	}
	kept = 1
	for i := range shares {
		shares[i] *= most / total
		kept -= shares[i]
	}
	return shares, kept
}

func (v *ballot) rank() {
	for i, c := range v.candidates {
		v.candidates[i].mean = f64.Mean(c.rows)
	}
	slices.SortFunc(v.candidates, byMean)
}

// guess describes a candidate as one row sees it.
func (v *ballot) guess(c candidate, row int) Guess {
	// A sentence has about PerSentence events, each drawn from the row.
	g := Guess{Lemma: c.lemma, Chance: 1 - math.Exp(-v.PerSentence*c.mean)}
	predicates, total := map[string]float32{}, float32(0)
	for _, u := range v.byLemma[c.lemma] {
		predicates[v.Units[u].Predicate] += v.units.Row(row)[u]
		total += v.units.Row(row)[u]
	}
	for i, hi := v.Span(row); i < hi; i++ {
		if src := v.sources[i]; src.lemma() == c.lemma {
			predicates[outcome(src.rule, src.way)] += v.edges[i]
			total += v.edges[i]
			g.Backing = append(g.Backing, Backing{src.rule, v.story.firstEvent + src.event, v.edges[i]})
		}
	}
	for name, p := range predicates {
		if best := predicates[g.Predicate]; g.Predicate == "" || p > best || p == best && name < g.Predicate {
			g.Predicate = name
		}
	}
	// A rule for another sense of the lemma, or for its negation, is no reason.
	g.Backing = slices.DeleteFunc(g.Backing, func(b Backing) bool {
		return b.Rule.Cause.Predicate != g.Predicate && b.Rule.Effect.Predicate != g.Predicate
	})
	for i := range g.Backing {
		g.Backing[i].Share /= total
	}
	slices.SortStableFunc(g.Backing, func(a, b Backing) int { return cmp.Compare(b.Share, a.Share) })
	return g
}

// Predict returns the likeliest lemmas that allow accepts: those of the
// sentence after a story, and those of one that is missing inside it.
func (m *Model) Predict(g *nn.Graph, s *Story, top int, allow func(lemma string) bool) (next, missing []Guess) {
	b := m.read(g, []*Story{s})
	v := b.vote(aheadHead, []query{{token: len(s.tokens) - 1}}, top, allow)
	for _, c := range v.candidates {
		next = append(next, v.guess(c, 0))
	}
	var gaps []query
	for n := 1; n < len(s.sentences); n++ {
		gaps = append(gaps, query{token: s.sentences[n].start, resume: n})
	}
	if len(gaps) == 0 {
		return next, nil
	}
	v = b.vote(gapHead, gaps, max(top, shortLemmas), allow)
	b.rescore(v, gaps)
	for _, c := range v.candidates[:min(top, len(v.candidates))] {
		row := slices.Index(c.rows, slices.Max(c.rows))
		guess := v.guess(c, row)
		guess.Sentence = s.firstSentence + gaps[row].resume
		missing = append(missing, guess)
	}
	return next, missing
}
