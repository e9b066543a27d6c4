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

const arcFeatures = 2*buckets + 1

func newParser(ps *nn.Params, width int, deprels []string) parser {
	return parser{
		arcs:    newPairHead(ps, "arcs", width, 160, arcFeatures, 1),
		labels:  newPairHead(ps, "deprels", width, 128, arcFeatures, len(deprels)),
		deprels: deprels, ids: index(deprels),
	}
}

func addArc(pairs *nn.Pairs, first, word, head int) {
	feature := offset(head - word)
	if head < 0 {
		feature = arcFeatures - 1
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
	var all, right nn.Pairs
	var heads, labels []nn.Choice
	for n, s := range b.sentences {
		if b.layers[n]&parse.Syntax == 0 {
			continue
		}
		for i, w := range s.Words {
			heads = append(heads, nn.Choice{Start: all.Len() + i*(len(s.Words)+1), N: len(s.Words) + 1, Right: []int{w.Head + 1}})
			if id, ok := p.ids[w.Deprel]; ok {
				labels = append(labels, nn.Choice{Start: right.Len() * len(p.deprels), N: len(p.deprels), Right: []int{id}})
				addArc(&right, b.first[n], i, w.Head)
			}
		}
		addArcs(&all, b.first[n], len(s.Words))
	}
	if len(labels) > 0 {
		b.learn(p.arcs.apply(b.g, b.words, b.words, &all), heads, 1.2)
		b.learn(p.labels.apply(b.g, b.words, b.words, &right), labels, 1)
	}
}

func (p *parser) predict(b *batch) {
	all, chosen := b.pairs(), b.pairs()
	for n, s := range b.sentences {
		addArcs(all, b.first[n], len(s.Words))
	}
	arcs := b.g.Read(p.arcs.apply(b.g, b.words, b.words, all)).Data
	for n, s := range b.sentences {
		for i, head := range bestTree(len(s.Words), arcs) {
			s.Words[i].Head = head
			addArc(chosen, b.first[n], i, head)
		}
		arcs = arcs[len(s.Words)*(len(s.Words)+1):]
	}
	scores, row := b.g.Read(p.labels.apply(b.g, b.words, b.words, chosen)), 0
	for _, s := range b.sentences {
		for i := range s.Words {
			scores.Row(row)[p.ids["root"]] = float32(2*bit(s.Words[i].Head < 0)-1) * 1e9
			s.Words[i].Deprel = p.deprels[argmax(scores.Row(row))]
			row++
		}
	}
}

// bestTree returns the heads of the best projective tree with one root, by
// Eisner's algorithm. The score of head h for word w is at w*(n+1) + h + 1.
func bestTree(n int, scores []float32) []int {
	// A cell at h*n+e is for the words from a head h to an end e, on either
	// side. In a whole one, e has no more dependents on the far side. In an
	// open one, e depends on h and may get more.
	type cell struct {
		score float32
		split int32
	}
	whole, open := make([]cell, n*n), make([]cell, n*n)
	best := func(lo, hi int, score func(k int) float32) cell {
		c := cell{score(lo), int32(lo)}
		for k := lo + 1; k <= hi; k++ {
			if s := score(k); s > c.score {
				c = cell{s, int32(k)}
			}
		}
		return c
	}
	for width := 1; width < n; width++ {
		for i, j := 0, width; j < n; i, j = i+1, j+1 {
			c := best(i, j-1, func(k int) float32 { return whole[i*n+k].score + whole[j*n+k+1].score })
			open[i*n+j] = cell{c.score + scores[j*(n+1)+i+1], c.split}
			open[j*n+i] = cell{c.score + scores[i*(n+1)+j+1], c.split}
			whole[i*n+j] = best(i+1, j, func(k int) float32 { return open[i*n+k].score + whole[k*n+j].score })
			whole[j*n+i] = best(i, j-1, func(k int) float32 { return open[j*n+k].score + whole[k*n+i].score })
		}
	}
	heads := make([]int, n)
	var walk func(h, e int)
	walk = func(h, e int) {
		if h == e {
			return
		}
		child := int(whole[h*n+e].split)
		heads[child] = h
		k := int(open[h*n+child].split)
		walk(min(h, child), k)
		walk(max(h, child), k+1)
		walk(child, e)
	}
	root := int(best(0, n-1, func(k int) float32 { return whole[k*n].score + whole[k*n+n-1].score + scores[k*(n+1)] }).split)
	heads[root] = -1
	walk(root, 0)
	walk(root, n-1)
	return heads
}
