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
	return device.Network[[]*parse.Sentence]{
		Probe: device.Probe{Name: m.Name, Limit: device.ModelLimit, Scores: m.probe},
		Run:   m.Annotate,
		Cost:  countWords,
	}
}

func countWords(document []*parse.Sentence) int {
	n := 0
	for _, s := range document {
		n += len(s.Words)
	}
	return n
}

// Annotate fills in every layer of some documents. No sentence may be empty or
// longer than text.MaxSentence. On the processor, a document's result does not
// depend on the others. If the device fails, the call can be made again.
func (m *Model) Annotate(g *nn.Graph, documents ...[]*parse.Sentence) {
	all := slices.Concat(documents...)
	// A device fails by panicking. A second call would overwrite most layers, but would add to these two.
	given := copyGivenLayers(all)
	finished := false
	defer func() {
		if !finished {
			restoreGivenLayers(all, given)
		}
	}()

	resolvers := m.resolversOf(documents, len(all))
	for start := 0; start < len(all); {
		end := start + batchLength(all[start:], g.Batch)
		goesOn := end < len(all) && resolvers[end] == resolvers[end-1]
		m.annotateBatch(g, all[start:end], resolvers[start:end], goesOn)
		start = end
	}
	finished = true

	for _, sentences := range documents {
		agreeOnTypes(sentences)
		matchNames(sentences)
	}
}

// batchLength returns how many sentences it takes to reach a number of words.
func batchLength(sentences []*parse.Sentence, words int) int {
	for n, s := range sentences {
		words -= len(s.Words)
		if words <= 0 {
			return n + 1
		}
	}
	return len(sentences)
}

// annotateBatch runs every head. Resolvers and goesOn are as resolve takes them.
func (m *Model) annotateBatch(g *nn.Graph, sentences []*parse.Sentence, resolvers []*resolver, goesOn bool) {
	g.Reset()
	b := m.encode(g, sentences, nil)
	m.tagger.predict(b)
	b.summarize()
	m.parser.predict(b)
	m.findPredicates(b)
	m.roles.predict(b)
	for _, s := range sentences {
		m.mendNames(s)
		mendConnectives(s)
	}
	m.findMentions(b)
	m.resolve(b, resolvers, goesOn)
	b.release()
}

// givenLayers holds the predicates and mentions that a sentence came with.
type givenLayers struct {
	predicates []parse.Predicate
	mentions   []parse.Mention
}

func copyGivenLayers(sentences []*parse.Sentence) []givenLayers {
	given := make([]givenLayers, len(sentences))
	for i, s := range sentences {
		given[i] = givenLayers{predicates: slices.Clone(s.Predicates), mentions: slices.Clone(s.Mentions)}
	}
	return given
}

func restoreGivenLayers(sentences []*parse.Sentence, given []givenLayers) {
	for i, s := range sentences {
		s.Predicates = given[i].predicates
		s.Mentions = given[i].mentions
	}
}

var probeTexts = []string{
	"Police arrested the driver after his truck hit a bridge in Lisbon .",
	"Nobody was hurt , they said .",
}

// probe returns the scores of every head on a sample, so that two devices can
// be compared. No score depends on a choice, which a close call could turn.
func (m *Model) probe(g *nn.Graph) []nn.Matrix {
	const mostSenses = 50
	var sample []*parse.Sentence
	for _, text := range probeTexts {
		sample = append(sample, parse.NewSentence(strings.Fields(text)))
	}
	b := m.encode(g, sample, nil)
	pairs := new(nn.Pairs)
	for n, s := range sample {
		addArcs(pairs, b.first[n], len(s.Words))
	}
	scores := []nn.Matrix{g.Fetch(m.tagger.out.Apply(g, b.words))}
	for _, h := range []pairHead{m.parser.arcs, m.parser.labels, m.roles.pairHead, m.spans, m.coref} {
		scores = append(scores, g.Fetch(h.apply(g, b.words, b.words, pairs)))
	}
	arrested := b.first[0] + 1
	for _, c := range []*chooser{&m.senses, &m.frames} {
		q := question{row: arrested, picked: true}
		for id := range min(len(c.senses), mostSenses) {
			q.candidates = append(q.candidates, id)
		}
		scores = append(scores, g.Fetch(c.score(b, []question{q})))
	}
	g.Wait()
	return scores
}
