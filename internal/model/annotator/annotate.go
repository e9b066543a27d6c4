package annotator

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
	"ensue/internal/nn/device"
)

// A Queue annotates documents.
type Queue = device.Queue[[]*parse.Sentence]

// Network is the model as a device runs it.
func (m *Model) Network() device.Network[[]*parse.Sentence] {
	return device.Network[[]*parse.Sentence]{Probe: device.Probe{Name: m.Name, Limit: device.ModelLimit, Scores: m.probe}, Run: m.Annotate, Cost: words}
}

// Annotate fills in every layer of some documents. No sentence may be empty or
// longer than text.MaxSentence. On the processor, a document's result does not
// depend on the others. If the device fails, the call can be made again.
func (m *Model) Annotate(g *nn.Graph, documents ...[]*parse.Sentence) {
	var owners []*resolver
	var given []parse.Sentence
	for _, sentences := range documents {
		r := &resolver{known: map[int]identity{}}
		for _, s := range sentences {
			owners, given = append(owners, r), append(given, parse.Sentence{Predicates: slices.Clone(s.Predicates), Mentions: slices.Clone(s.Mentions)})
		}
	}
	all := slices.Concat(documents...)
	// Every other layer is overwritten, and these two are added to.
	defer func() {
		for i, s := range given {
			all[i].Predicates, all[i].Mentions = s.Predicates, s.Mentions
		}
	}()
	for lo, hi := 0, 0; lo < len(all); lo = hi {
		for n := 0; hi < len(all) && n < g.Batch; hi++ {
			n += len(all[hi].Words)
		}
		g.Reset()
		b := m.encode(g, all[lo:hi], nil)
		m.tagger.predict(b)
		b.summarize()
		m.parser.predict(b)
		m.findPredicates(b)
		m.roles.predict(b)
		m.findMentions(b)
		m.resolve(b, owners[lo:hi], hi < len(all) && owners[hi] == owners[hi-1])
		b.release()
	}
	given = nil
	for _, sentences := range documents {
		agreeOnTypes(sentences)
		matchNames(sentences)
	}
}

func words(document []*parse.Sentence) (n int) {
	for _, s := range document {
		n += len(s.Words)
	}
	return n
}

// probe returns the scores of every head on a sample, so that two devices can
// be compared. No score depends on a choice, which a close call could turn.
func (m *Model) probe(g *nn.Graph) (scores []nn.Matrix) {
	var sample []*parse.Sentence
	for _, text := range []string{"Police arrested the driver after his truck hit a bridge in Lisbon .", "Nobody was hurt , they said ."} {
		sample = append(sample, parse.NewSentence(strings.Fields(text)))
	}
	b, pairs := m.encode(g, sample, nil), new(nn.Pairs)
	for n, s := range sample {
		addArcs(pairs, b.first[n], len(s.Words))
	}
	scores = append(scores, g.Fetch(m.tagger.out.Apply(g, b.words)))
	for _, h := range []pairHead{m.parser.arcs, m.parser.labels, m.roles.pairHead, m.spans, m.coref} {
		scores = append(scores, g.Fetch(h.apply(g, b.words, b.words, pairs)))
	}
	for _, c := range []*chooser{&m.senses, &m.frames} {
		q := question{row: b.first[0] + 1, picked: true}
		for id := range min(len(c.senses), 50) {
			q.candidates = append(q.candidates, id)
		}
		scores = append(scores, g.Fetch(c.score(b, []question{q})))
	}
	g.Wait()
	return scores
}
