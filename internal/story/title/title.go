// Package title names stories and situations.
//
// A title is a label that stands for the whole of a story, as an editor would write it above a running file. [Sum]
// boils each document down to a [Summary]. A candidate label, such as "Russian strikes on Ukraine", is made of a
// topic and of names that the summaries share, so it is known which documents it fits. The best label is the one that
// says most while it fits most. A headline competes too, if its story is about one incident.
//
// A title must not flicker, and yet must be a function of the story's documents, in whatever order they came. So
// [Story] replays the growth of the story in filed order, and at each checkpoint keeps the title that it has unless
// another is clearly better. A long story is judged by the even sample that [Pick] takes.
package title

import "slices"

// mostSampled is the most documents that decide a title.
const mostSampled = 96

// checkpoints are the sizes of a sample at which its title is reviewed.
var checkpoints = []int{
	1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18, 20, 24, 28, 32, 40, 48, 64, 80, mostSampled,
}

// Pick returns the positions, in ascending order, of the documents that decide the title of n documents.
func Pick(n int) []int {
	count, stride := spread(n)
	positions := make([]int, count)
	for i := range positions {
		positions[i] = i * stride
	}
	return positions
}

// Due reports whether Pick(n) differs from Pick(n-1).
func Due(n int) bool {
	count, stride := spread(n)
	oldCount, oldStride := spread(n - 1)
	return count != oldCount || stride != oldStride
}

// spread returns how many of n documents are sampled, and how far apart they are.
func spread(n int) (count, stride int) {
	stride = 1
	for n/stride > mostSampled {
		stride *= 2
	}
	for _, size := range checkpoints {
		if size <= n/stride {
			count = size
		}
	}
	return count, stride
}

// Story returns the title of a story. It takes the summaries of the story's original documents in filed order, or
// an even sample of them.
func Story(docs []Summary) string { return replay(docs, storyTaste) }

// Situation returns the title of a situation, as Story does for a story. It prefers a broader label.
func Situation(docs []Summary) string { return replay(docs, situationTaste) }

// A taste weighs how much a label says against how many documents it fits.
type taste struct {
	// worthless is the share of the documents at which a label that fits no more is worth nothing.
	worthless float64
	// headline scales the worth of a headline.
	headline float64
}

var (
	storyTaste     = taste{worthless: 0.38, headline: 1}
	situationTaste = taste{worthless: 0.48, headline: 0.3}
)

// loyalty returns how many times better than the present title another must be to replace it.
func (s *sample) loyalty(present label) float64 {
	// A title that has only a topic or only a name is a makeshift.
	makeshift := present.says < 1.3
	outgrown := s.share(present.fits) < 0.66
	if makeshift || outgrown {
		return 1.1
	}
	return 1.6
}

// replay returns the title that some documents are left with when they have been read in order.
func replay(docs []Summary, t taste) string {
	if len(docs) > mostSampled {
		var picked []Summary
		for _, position := range Pick(len(docs)) {
			picked = append(picked, docs[position])
		}
		docs = picked
	}
	s := newSample(docs)
	var present label
	for n := 1; n <= len(docs); n++ {
		if n < len(docs) && !slices.Contains(checkpoints, n) {
			continue
		}
		s.read(n)
		best := s.best(t)
		if s.worth(best, t) >= s.loyalty(present)*s.worth(present, t) {
			present = best
		}
	}
	return present.text
}
