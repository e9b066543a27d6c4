package layers

// A share is a count of hits among trials.
type share struct{ hits, trials float64 }

func (s *share) add(hit bool) {
	s.trials++
	if hit {
		s.hits++
	}
}

// value returns the share as a fraction, which is zero if there were no trials.
func (s share) value() float64 {
	if s.trials == 0 {
		return 0
	}
	return s.hits / s.trials
}

// A match holds the precision and the recall of a reader's items against the gold items.
type match struct{ precision, recall share }

// compare adds some gold items, and the reader's items for the same text, to a match.
func compare[T comparable](m *match, want, got []T) {
	countIn(&m.precision, got, want)
	countIn(&m.recall, want, got)
}

// countIn adds a trial for each item, which is a hit if the item is among the others.
func countIn[T comparable](s *share, items, others []T) {
	among := map[T]bool{}
	for _, x := range others {
		among[x] = true
	}
	for _, x := range items {
		s.add(among[x])
	}
}

// goldItems returns how many gold items have been compared.
func (m match) goldItems() int { return int(m.recall.trials) }

func (m match) f1() float64 {
	p := m.precision.value()
	r := m.recall.value()
	if p+r == 0 {
		return 0
	}
	return 2 * p * r / (p + r)
}
