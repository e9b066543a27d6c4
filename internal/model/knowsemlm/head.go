package knowsemlm

import (
	"slices"

	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
)

// The heads predict the next token, the events of the next sentence, and those
// of a sentence that has been left out.
const (
	tokenHead = iota
	aheadHead
	gapHead
)

type head struct {
	hidden nn.Linear
	// out gives the vector that scores units, cause and outcome are the paper's
	// Wa and Wb, and gate gives λ.
	out, cause, outcome, gate, boosts nn.Linear
	features                          *nn.Param
}

// window is how many events on each side may supply a rule.
const window = 10

// The features of an edge, for each way, are its levels of support and weight,
// and its distance with whether the story already has its outcome.
const edgeFeatures = supportLevels + weightLevels + 2*window

func newHead(ps *nn.Params, name string, kind int, c Config) (h head) {
	in, gateIn := c.State, 1
	if !c.Paper {
		in += []int{2, 2, 3}[kind] * c.Width
		h.hidden = ps.Linear(name+".hidden", in, 2*c.Width)
		in += 2 * c.Width
		gateIn = in
	}
	h.out, h.boosts = ps.Linear(name+".out", in, c.Width), ps.Linear(name+".boosts", in, 2)
	h.gate, h.features = ps.Linear(name+".gate", gateIn, 1), ps.Table(name+".features", 2*edgeFeatures, 1, 0)
	// The rules are scored from the narrower output vector, unless the paper is followed.
	if !c.Paper {
		in = c.Width
	}
	h.cause, h.outcome = ps.Linear(name+".cause", in, c.Width), ps.Linear(name+".outcome", in, c.Width)
	h.features.Rate, h.gate.B.Rate, h.boosts.B.Rate = 4, 4, 4
	return h
}

// A query asks what follows one token of a story.
type query struct {
	story, token int
	// resume is the first sentence after the gap, for the gap head.
	resume int
}

// A forecast is the answer of one head to some queries.
type forecast struct {
	nn.Mixture
	// vectors scored the units.
	vectors nn.Value
	// sources has the rule behind each edge.
	sources []source
}

type source struct {
	edge
	// distance counts the events between the rule's own and the query.
	event, way, distance int
}

// ask answers queries from the given states, which have a row for each.
func (b *batch) ask(kind int, queries []query, states nn.Value) forecast {
	g, h := b.g, b.heads[kind]
	x := states
	var gateIn nn.Value
	if b.Config.Paper {
		gateIn = g.Input(kernel.New(len(queries), 1))
	} else {
		x = nn.Dropout(g, nn.Join(g, append(b.context(kind, queries), states)...), dropout)
		x = nn.Join(g, x, nn.GELU(g, h.hidden.Apply(g, x)))
		gateIn = x
	}
	f := forecast{vectors: h.out.Apply(g, x)}
	var boosts []nn.Boost
	// A query meets about this many rules, and growing the lists would cost more than scoring them.
	guess := 48 * len(queries)
	causes, outcomes := make([]nn.Cell, 0, guess), make([]nn.Cell, 0, guess)
	f.sources, f.Outcomes = make([]source, 0, guess), make([]int, 0, guess)
	var features nn.Bags
	features.Grow(guess, 3*guess)
	seen := make([]bool, len(b.Units))
	for row, q := range queries {
		s, from := b.stories[q.story], len(boosts)
		if !b.Config.Paper {
			boosts = s.boosts(boosts, kind, q, row)
		}
		for _, boost := range boosts[from:] {
			seen[boost.Entry] = true
		}
		s.eachEdge(kind, q, func(src source) {
			distance := src.distance
			causes = append(causes, nn.Cell{Row: int32(row), Col: s.events[src.event].unit})
			outcomes = append(outcomes, nn.Cell{Row: int32(row), Col: src.outcome})
			f.sources, f.Outcomes = append(f.sources, src), append(f.Outcomes, int(src.outcome))
			if seen[src.outcome] {
				distance += window
			}
			if base := src.way * edgeFeatures; b.Config.Paper {
				features.Put()
			} else {
				features.Put(base+int(src.support), base+supportLevels+int(src.weight), base+supportLevels+weightLevels+distance)
			}
		})
		f.Ends = append(f.Ends, len(causes))
		clear(seen)
	}
	f.Scores = b.units.Scores(g, f.vectors, h.boosts.Apply(g, x), boosts)
	f.Gates, f.Gated = h.gate.Apply(g, gateIn), !b.Config.Paper
	if !b.Config.Paper {
		x = f.vectors
	}
	f.Edges = nn.Add(g, b.units.Dots(g, h.cause.Apply(g, x), causes), b.units.Dots(g, h.outcome.Apply(g, x), outcomes))
	f.Edges = nn.Add(g, f.Edges, nn.Pool(g, nn.Embed(g, h.features, allFeatures), &features))
	return f
}

var allFeatures = func() *nn.Bags {
	all := new(nn.Bags)
	for i := range 2 * edgeFeatures {
		all.Put(i)
	}
	return all
}()

// answer answers queries from the states that the LSTM had at their tokens.
func (b *batch) answer(kind int, queries []query) forecast {
	var rows nn.Bags
	for _, q := range queries {
		rows.Put(b.firstToken[q.story] + q.token)
	}
	return b.ask(kind, queries, nn.Pool(b.g, b.states.Output, &rows))
}

// context returns the words of all that a head may read, of the last sentence,
// and of the sentence after a gap.
func (b *batch) context(kind int, queries []query) []nn.Value {
	var all, last, next nn.Bags
	for _, q := range queries {
		s, first := b.stories[q.story], b.firstSentence[q.story]
		done, resume := int(s.tokens[q.token].sentences), len(s.sentences)
		if done > 0 {
			last.Add(first+done-1, 1)
		}
		if kind == gapHead {
			resume = q.resume
			next.Put(first + resume)
		}
		weight := scale(done+len(s.sentences)-resume, 0.7)
		for n := range s.sentences {
			if n < done || n >= resume {
				all.Add(first+n, weight)
			}
		}
		all.Put()
		last.Put()
	}
	out := []nn.Value{nn.Pool(b.g, b.sentences, &all), nn.Pool(b.g, b.sentences, &last)}
	if kind == gapHead {
		out = append(out, nn.Pool(b.g, b.sentences, &next))
	}
	return out
}

// boosts adds one for each unit in the part of the story that a query may read.
func (s *Story) boosts(out []nn.Boost, kind int, q query, row int) []nn.Boost {
	for _, at := range s.seen {
		if int(at.token) <= q.token || kind == gapHead && int(at.last) >= q.resume {
			out = append(out, nn.Boost{Row: int32(row), Entry: at.unit, Amount: at.kind})
		} else if kind != gapHead {
			break
		}
	}
	return out
}

// eachEdge calls f with the effects of the events before a query, and the
// causes of those after a gap. Of equal events only the nearest counts.
func (s *Story) eachEdge(kind int, q query, f func(source)) {
	walk := func(way, from, step int) {
		met := make([]int32, 0, window)
		for distance := range window {
			i := from + step*distance
			if i < 0 || i >= len(s.events) {
				return
			}
			if e := &s.events[i]; e.unit == Unknown || !slices.Contains(met, e.unit) {
				met = append(met, e.unit)
				for _, edge := range e.edges[way] {
					f(source{edge, i, way, distance})
				}
			}
		}
	}
	walk(toEffect, int(s.tokens[q.token].events)-1, -1)
	if kind == gapHead {
		walk(toCause, int(s.tokens[s.sentences[q.resume].start].events), 1)
	}
}
