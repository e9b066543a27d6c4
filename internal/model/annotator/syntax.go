package annotator

import (
	"ensue/internal/lang/parse"
	"ensue/internal/nn"
)

// A parser finds each word's head, and then labels the arc.
type parser struct {
	arcs, labels pairHead
	deprels      []string
	ids          map[string]int
}

// An arc has one feature: the offset of its head, or that it comes from the root.
const (
	rootArc     = offsets
	arcFeatures = rootArc + 1
)

func newParser(ps *nn.Params, width int, deprels []string) parser {
	const arcWidth, labelWidth = 160, 128
	return parser{
		arcs:    newPairHead(ps, "arcs", width, arcWidth, arcFeatures, 1),
		labels:  newPairHead(ps, "deprels", width, labelWidth, arcFeatures, len(deprels)),
		deprels: deprels,
		ids:     index(deprels),
	}
}

// addArc adds the pair of a word and its head, in the sentence whose first word is in the row first.
func addArc(pairs *nn.Pairs, first, word, head int) {
	feature := offset(head - word)
	if head < 0 {
		feature = rootArc
	}
	pairs.Add(first+word, first+head, feature)
}

// addArcs adds, for each of n words, the root and then every word as its head.
func addArcs(pairs *nn.Pairs, first, n int) {
	for word := range n {
		for head := -1; head < n; head++ {
			addArc(pairs, first, word, head)
		}
	}
}

func (p *parser) learn(b *batch) {
	const arcWeight, labelWeight = 1.2, 1
	var all, gold nn.Pairs
	var heads, labels []nn.Choice
	for n, s := range b.sentences {
		if b.layers[n]&parse.Syntax == 0 {
			continue
		}
		candidates := len(s.Words) + 1
		for i, w := range s.Words {
			heads = append(heads, nn.Choice{Start: all.Len() + i*candidates, N: candidates, Right: []int{w.Head + 1}})
			if id, ok := p.ids[w.Deprel]; ok {
				label := nn.Choice{Start: gold.Len() * len(p.deprels), N: len(p.deprels), Right: []int{id}}
				labels = append(labels, label)
				addArc(&gold, b.first[n], i, w.Head)
			}
		}
		addArcs(&all, b.first[n], len(s.Words))
	}
	if len(labels) > 0 {
		b.learn(p.arcs.apply(b.g, b.words, b.words, &all), heads, arcWeight)
		b.learn(p.labels.apply(b.g, b.words, b.words, &gold), labels, labelWeight)
	}
}

func (p *parser) predict(b *batch) {
	arcs := p.predictHeads(b)
	p.predictLabels(b, arcs)
}

// predictHeads gives each word its head, and returns the arc of each word.
func (p *parser) predictHeads(b *batch) *nn.Pairs {
	all := b.pairs()
	chosen := b.pairs()
	for n, s := range b.sentences {
		addArcs(all, b.first[n], len(s.Words))
	}
	scores := b.g.Read(p.arcs.apply(b.g, b.words, b.words, all)).Data
	for n, s := range b.sentences {
		for i, head := range bestTree(len(s.Words), scores) {
			s.Words[i].Head = head
			addArc(chosen, b.first[n], i, head)
		}
		scores = scores[len(s.Words)*(len(s.Words)+1):]
	}
	return chosen
}

// predictLabels gives each word its relation. The root, and no other word, gets "root".
func (p *parser) predictLabels(b *batch, arcs *nn.Pairs) {
	const certain = 1e9
	root := p.ids["root"]
	scores := b.g.Read(p.labels.apply(b.g, b.words, b.words, arcs))
	row := 0
	for _, s := range b.sentences {
		for i := range s.Words {
			labels := scores.Row(row)
			row++
			labels[root] = -certain
			if s.Words[i].Head < 0 {
				labels[root] = certain
			}
			s.Words[i].Deprel = p.deprels[argmax(labels)]
		}
	}
}
