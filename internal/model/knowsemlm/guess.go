package knowsemlm

import (
	"cmp"
	"math"
	"slices"

	"ensue/internal/nn"
	"ensue/internal/nn/device"
	"ensue/schemas"
)

// A Request asks about a story.
type Request struct {
	Story *Story
	// Top asks for so many of the likeliest lemmas of the sentence after the story
	// and, with Gaps, of one that is missing inside it. Barred has those to leave out.
	Top    int
	Gaps   bool
	Barred map[string]bool
	// Opinions has another model's of the next lemmas and of the missing ones, or nils.
	Opinions [2]*Opinion
	// Surprise asks for that of each event.
	Surprise bool
	Outlooks []Outlook

	// Predict sets these. Bits has the surprise of each event.
	Next, Missing []Guess
	Bits          []float64
}

// An Opinion changes a list.
type Opinion struct {
	// Proposed has lemmas to weigh besides the model's own likeliest.
	Proposed []string
	// Rate corrects a lemma's expected number of events in the sentence.
	Rate func(lemma string, rate float64) float64
}

// cost is the request's share of a graph's batch: its tokens, and those of rescoring.
func (r *Request) cost() int {
	if r.Gaps {
		return r.Story.Len() + shortLemmas*shortGaps*lookAhead
	}
	return r.Story.Len() + len(r.Outlooks)
}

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

// Network is the model as a device runs it.
func (m *Model) Network() device.Network[*Request] {
	return device.Network[*Request]{Probe: device.Probe{Name: m.Name, Limit: device.ModelLimit, Scores: m.probe}, Run: m.Predict, Cost: (*Request).cost}
}

// Predict answers requests. On the processor, an answer does not depend on the
// others. If the device fails, the call can be made again.
func (m *Model) Predict(g *nn.Graph, requests ...*Request) {
	for lo, hi := 0, 0; lo < len(requests); lo = hi {
		for cost := 0; hi < len(requests) && cost < g.Batch; hi++ {
			cost += requests[hi].cost()
		}
		g.Reset()
		m.predict(g, requests[lo:hi])
	}
}

func (m *Model) predict(g *nn.Graph, requests []*Request) {
	var stories []*Story
	var ends, gaps []*ballot
	for i, r := range requests {
		s := r.Story
		if stories, r.Next, r.Missing, r.Bits = append(stories, s), nil, nil, nil; r.Top == 0 {
			continue
		}
		ends = append(ends, &ballot{Request: r, opinion: r.Opinions[0], most: r.Top, queries: []query{{story: i, token: len(s.tokens) - 1}}})
		v := &ballot{Request: r, opinion: r.Opinions[1], most: max(r.Top, shortLemmas)}
		for n := 1; r.Gaps && n < len(s.sentences); n++ {
			v.queries = append(v.queries, query{i, s.sentences[n].start, n})
		}
		if len(v.queries) > 0 {
			gaps = append(gaps, v)
		}
	}
	b := m.read(g, stories)
	g.Scope(func() { b.look(requests) })
	g.Scope(func() { b.surprise(requests) })
	if len(ends) == 0 {
		return
	}
	b.vote(aheadHead, ends)
	for _, v := range ends {
		for _, c := range v.winners() {
			v.Next = append(v.Next, v.guess(c, 0))
		}
	}
	if len(gaps) == 0 {
		return
	}
	b.vote(gapHead, gaps)
	if !m.Config.Bilinear {
		b.rescore(gaps)
	}
	for _, v := range gaps {
		for _, c := range v.winners() {
			row := slices.Index(c.rows, slices.Max(c.rows))
			guess := v.guess(c, row)
			guess.Sentence = v.Story.firstSentence + v.queries[row].resume
			v.Missing = append(v.Missing, guess)
		}
	}
}

// InSentence turns a sentence's expected number of some event into the chance of at
// least one. A sentence has about PerSentence events, each drawn alone.
func InSentence(rate float64) float64 { return 1 - math.Exp(-rate) }

// guess describes a candidate as one row sees it.
func (v *ballot) guess(c candidate, row int) Guess {
	g := Guess{Lemma: c.lemma, Chance: InSentence(v.PerSentence * c.mean)}
	predicates, total := map[string]float32{}, float32(0)
	units := v.byLemma[c.lemma]
	for i, p := range c.units[row*len(units):][:len(units)] {
		predicates[v.Units[units[i]].Predicate] += p
		total += p
	}
	back := func(src source, chance float32) {
		i := slices.IndexFunc(g.Backing, func(b Backing) bool { return b.Rule == src.rule })
		if i < 0 {
			i, g.Backing = len(g.Backing), append(g.Backing, Backing{Rule: src.rule, Event: v.Story.firstEvent + src.event})
		}
		g.Backing[i].Share += chance
	}
	for _, d := range v.direct[v.first+row] {
		if d.lemma() == c.lemma {
			predicates[outcome(d.rule, d.way)] += d.chance
			total += d.chance
			back(d.source, d.chance)
		}
	}
	v.boosted(v.first+row, func(unit int32) bool { return slices.Contains(units, int(unit)) }, func(src source, share float32) {
		back(src, share*c.units[row*len(units)+slices.Index(units, int(src.outcome))])
	})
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

// probe returns the scores of every head on a sample, so that two devices can be compared.
func (m *Model) probe(g *nn.Graph) (scores []nn.Matrix) {
	d := &schemas.Events{Header: schemas.Header{Annotator: m.Config.Annotator}}
	var rules [][]*schemas.Rule
	for n := range 5 {
		d.Sentences = append(d.Sentences, schemas.Gist{Words: m.Words[:min(n, len(m.Words))], Vector: slices.Repeat([]byte{byte(7 * n)}, m.Config.Vector)})
		for i := range 4 {
			u, other := m.Units[(7*n+i)%len(m.Units)], m.Units[(n+11*i)%len(m.Units)]
			d.Events = append(d.Events, schemas.Event{Unit: u.Name, Lemma: u.Lemma, Sentence: n})
			rules = append(rules, []*schemas.Rule{{Cause: schemas.Pattern{Predicate: u.Name}, Effect: schemas.Pattern{Predicate: other.Name}, Support: n + i}})
		}
	}
	s := m.Read(d, 0, len(d.Sentences), rules, rules)
	b := m.read(g, []*Story{s})
	for kind := range m.heads {
		f := b.answer(kind, []query{{0, s.sentences[1].start, 1}, {0, s.sentences[4].start, 4}})
		if scores = append(scores, g.Fetch(f.Scores), g.Fetch(b.details(f, []detail{{1, s.tokens[1]}}))); len(f.Outcomes) > 0 {
			scores = append(scores, g.Fetch(f.Gates), g.Fetch(f.Edges))
		}
	}
	g.Wait()
	return scores
}
