package knowsemlm

import (
	"slices"

	"ensue/internal/nn"
	"ensue/internal/nn/device"
	"ensue/schemas"
)

// A Request asks about a story, and receives the answers.
type Request struct {
	Story *Story
	// Top is how many of the likeliest lemmas to list for the sentence after the story. Zero lists none.
	Top int
	// Gaps also asks for Top lemmas of a sentence that is missing inside the story.
	Gaps bool
	// Barred has the lemmas to leave out of both lists.
	Barred map[string]bool
	// Opinions has another model's opinion of the next lemmas, and then its
	// opinion of the missing lemmas. Either may be nil.
	Opinions [2]*Opinion
	// Surprise asks how surprising each event of the story is.
	Surprise bool
	// Outlooks asks for the whole forecast after some tokens.
	Outlooks []Outlook

	// Predict sets Next and Missing to the two lists, with the likeliest lemma first.
	Next, Missing []Guess
	// Predict sets Bits to the surprise of each event.
	Bits []float64
}

// These are the places in Request.Opinions.
const (
	nextOpinion = iota
	missingOpinion
)

// An Opinion lets another model add to a list of lemmas and reorder it.
type Opinion struct {
	// Proposed has lemmas to weigh besides the lemmas that this model finds likeliest.
	Proposed []string
	// Rate corrects a lemma's expected number of events in the sentence.
	Rate func(lemma string, rate float64) float64
}

// cost returns the request's share of a graph's batch: the tokens of its story,
// and either the tokens that rescoring reads or a row for each outlook.
func (r *Request) cost() int {
	if r.Gaps {
		return r.Story.Len() + shortLemmas*shortGaps*lookAhead
	}
	return r.Story.Len() + len(r.Outlooks)
}

// Network returns the model as a device runs it.
func (m *Model) Network() device.Network[*Request] {
	return device.Network[*Request]{
		Probe: device.Probe{Name: m.Name, Limit: device.ModelLimit, Scores: m.probe},
		Run:   m.Predict,
		Cost:  (*Request).cost,
	}
}

// Predict answers requests. On the processor, the answer to a request does not depend
// on the other requests. If the device fails, the call can be made again.
func (m *Model) Predict(g *nn.Graph, requests ...*Request) {
	for len(requests) > 0 {
		n := batchLength(requests, g.Batch)
		g.Reset()
		m.predictBatch(g, requests[:n])
		requests = requests[n:]
	}
}

// batchLength returns how many of the first requests it takes to fill a batch of some size.
func batchLength(requests []*Request, size int) (n int) {
	for cost := 0; n < len(requests) && cost < size; n++ {
		cost += requests[n].cost()
	}
	return n
}

func (m *Model) predictBatch(g *nn.Graph, requests []*Request) {
	var stories []*Story
	for _, r := range requests {
		stories = append(stories, r.Story)
	}
	b := m.newBatch(g, stories)

	var next, missing []*ballot
	for i, r := range requests {
		// A call that failed may have left some answers.
		r.Next, r.Missing, r.Bits = nil, nil, nil
		if r.Top == 0 {
			continue
		}
		next = append(next, nextBallot(r, i))
		if r.Gaps && len(r.Story.sentences) > 1 {
			missing = append(missing, missingBallot(r, i))
		}
	}

	g.Scope(func() { b.fillOutlooks(requests) })
	g.Scope(func() { b.fillSurprise(requests) })
	if len(next) > 0 {
		b.listNext(next)
	}
	if len(missing) > 0 {
		b.listMissing(missing)
	}
}

// nextBallot returns the ballot for the sentence after a request's story. Story is the story's index in the batch.
func nextBallot(r *Request, story int) *ballot {
	return &ballot{
		Request: r,
		queries: []query{{story: story, token: r.Story.Len() - 1}},
		most:    r.Top,
		opinion: r.Opinions[nextOpinion],
	}
}

// missingBallot returns a ballot with a query for each gap between two sentences of a request's story.
func missingBallot(r *Request, story int) *ballot {
	v := &ballot{Request: r, most: max(r.Top, shortLemmas), opinion: r.Opinions[missingOpinion]}
	sentences := r.Story.sentences
	for n := 1; n < len(sentences); n++ {
		v.queries = append(v.queries, query{story: story, token: sentences[n].start, resume: n})
	}
	return v
}

// listNext sets Next in the request of each ballot.
func (b *batch) listNext(ballots []*ballot) {
	b.vote(aheadHead, ballots)
	for _, v := range ballots {
		for _, c := range v.winners() {
			v.Next = append(v.Next, v.guess(c, 0))
		}
	}
}

// listMissing sets Missing in the request of each ballot. It puts each lemma in the gap where that lemma is likeliest.
func (b *batch) listMissing(ballots []*ballot) {
	b.vote(gapHead, ballots)
	// Rescoring resumes the LSTM, which the bilinear model lacks.
	if !b.Config.Bilinear {
		b.rescore(ballots)
	}
	for _, v := range ballots {
		for _, c := range v.winners() {
			row := slices.Index(c.rows, slices.Max(c.rows))
			guess := v.guess(c, row)
			guess.Sentence = v.Story.firstSentence + v.queries[row].resume
			v.Missing = append(v.Missing, guess)
		}
	}
}

// probe returns the scores of every head on a sample, so that two devices can be compared.
func (m *Model) probe(g *nn.Graph) (scores []nn.Matrix) {
	s := m.sampleStory()
	b := m.newBatch(g, []*Story{s})
	last := len(s.sentences) - 1
	queries := []query{
		{token: s.sentences[1].start, resume: 1},
		{token: s.sentences[last].start, resume: last},
	}
	for kind := range headKinds {
		f := b.answer(kind, queries)
		scores = append(scores, g.Fetch(f.Scores))
		details := b.details(f, []detail{{row: 1, token: s.tokens[1]}})
		scores = append(scores, g.Fetch(details))
		if len(f.Outcomes) > 0 {
			scores = append(scores, g.Fetch(f.Gates), g.Fetch(f.Edges))
		}
	}
	g.Wait()
	return scores
}

// sampleStory makes up a story with words, vectors and rules. The strides only spread it over the vocabulary.
func (m *Model) sampleStory() *Story {
	const sentences, eventsEach = 5, 4
	d := &schemas.Events{Header: schemas.Header{Annotator: m.Config.Annotator}}
	var rules [][]*schemas.Rule
	for n := range sentences {
		d.Sentences = append(d.Sentences, schemas.Gist{
			Words:  m.Words[:min(n, len(m.Words))],
			Vector: slices.Repeat([]byte{byte(7 * n)}, m.Config.Vector),
		})
		for i := range eventsEach {
			cause := m.Units[(7*n+i)%len(m.Units)]
			effect := m.Units[(n+11*i)%len(m.Units)]
			d.Events = append(d.Events, schemas.Event{Unit: cause.Name, Lemma: cause.Lemma, Sentence: n})
			rules = append(rules, []*schemas.Rule{{
				Cause:   schemas.Pattern{Predicate: cause.Name},
				Effect:  schemas.Pattern{Predicate: effect.Name},
				Support: n + i,
			}})
		}
	}
	return m.Read(d, 0, sentences, rules, rules)
}
