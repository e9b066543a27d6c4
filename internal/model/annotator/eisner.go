package annotator

// bestTree returns the heads of the best projective tree with one root, by Eisner's algorithm.
// The scores are in the order in which addArcs adds their pairs.
func bestTree(n int, scores []float32) []int {
	c := chart{n: n, arcs: scores, whole: make([]cell, n*n), open: make([]cell, n*n)}
	for width := 1; width < n; width++ {
		for left := range n - width {
			c.fill(left, left+width)
		}
	}
	root := bestSplit(0, n-1, func(k int) float32 {
		return c.whole[c.at(k, 0)].score + c.whole[c.at(k, n-1)].score + c.arc(-1, k)
	}).split
	heads := make([]int, n)
	heads[root] = -1
	c.trace(heads, int(root), 0)
	c.trace(heads, int(root), n-1)
	return heads
}

// A chart holds the best partial trees of a sentence of n words.
// Each covers the words from a head to an end, which may be on either side of the head.
type chart struct {
	n    int
	arcs []float32
	// In a whole tree, the end has no more dependents on its far side.
	// In an open tree, the end depends on the head and may get more dependents.
	whole, open []cell
}

// A cell has the score of a partial tree, and the word at which its two parts meet.
type cell struct {
	score float32
	split int32
}

// at returns the index of a cell.
func (c *chart) at(head, end int) int { return head*c.n + end }

// arc returns the score of a word's having a head, which is -1 for the root.
func (c *chart) arc(head, word int) float32 { return c.arcs[word*(c.n+1)+head+1] }

// fill finds the four partial trees between two words. Every narrower tree must be known.
func (c *chart) fill(left, right int) {
	whole, open := c.whole, c.open
	// An open tree is an arc over two whole trees that face each other.
	facing := bestSplit(left, right-1, func(k int) float32 {
		return whole[c.at(left, k)].score + whole[c.at(right, k+1)].score
	})
	open[c.at(left, right)] = cell{facing.score + c.arc(left, right), facing.split}
	open[c.at(right, left)] = cell{facing.score + c.arc(right, left), facing.split}
	// A whole tree is an open tree up to the head's outermost dependent, and then that dependent's whole tree.
	whole[c.at(left, right)] = bestSplit(left+1, right, func(k int) float32 {
		return open[c.at(left, k)].score + whole[c.at(k, right)].score
	})
	whole[c.at(right, left)] = bestSplit(left, right-1, func(k int) float32 {
		return open[c.at(right, k)].score + whole[c.at(k, left)].score
	})
}

// bestSplit returns the word with the highest score, from first to last inclusive.
func bestSplit(first, last int, score func(k int) float32) cell {
	best := cell{score(first), int32(first)}
	for k := first + 1; k <= last; k++ {
		if s := score(k); s > best.score {
			best = cell{s, int32(k)}
		}
	}
	return best
}

// trace writes the heads of the words in the whole tree from a head to an end.
func (c *chart) trace(heads []int, head, end int) {
	if head == end {
		return
	}
	child := int(c.whole[c.at(head, end)].split)
	heads[child] = head
	split := int(c.open[c.at(head, child)].split)
	c.trace(heads, min(head, child), split)
	c.trace(heads, max(head, child), split+1)
	c.trace(heads, child, end)
}
