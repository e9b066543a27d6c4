package forecast

import (
	"errors"
	"fmt"
	"slices"

	"ensue/internal/model/rates"
)

// Meta is all of a rate model but the weights of its network.
type Meta struct {
	Kinds []string `msgpack:"kinds"`
	// Space is a hash of the name of the space of the sentence vectors that the model reads. It leaves out others.
	Space uint32 `msgpack:"space"`
	// Sources names the sources of evidence that the network reads, in order.
	Sources []string    `msgpack:"sources"`
	Sizes   rates.Sizes `msgpack:"sizes"`
	// Frequency has, for each of Levels, how often each kind followed in the news that the model learnt from.
	Frequency [len(Levels)][]Curve `msgpack:"frequency"`
	// Recurrence has the settings of the baseline for each of Levels.
	Recurrence [len(Levels)]Recurrence `msgpack:"recurrence"`
	// Priors may be nil.
	Priors *Priors `msgpack:"priors"`
}

// NewMeta returns the start of a model of some kinds. The sample gives the form of the texts, and the model reads
// every source of evidence whose term or name is not left out.
func NewMeta(kinds []string, sample Text, without ...string) *Meta {
	m := &Meta{Kinds: kinds, Space: sample.Space}
	for _, s := range sources {
		if !slices.Contains(without, string(s.term)) && !slices.Contains(without, s.name) {
			m.Sources = append(m.Sources, s.name)
		}
	}
	m.Sizes = m.sizes(max(len(sample.Vector), 1))
	return m
}

// Optional returns the names that NewMeta can leave out.
func Optional() (names []string) {
	for _, s := range sources[1:] {
		names = append(names, s.name)
		if s.term != HistoryTerm {
			names = append(names, string(s.term))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// sizes returns the sizes of the network, which it finds by reading an empty world.
func (m *Meta) sizes(vector int) rates.Sizes {
	v := newReading(m, NewWorld([]string{"any"}), 0).view(Scope{Level: Story})
	row := v.row([]int32{0}, nil)
	return rates.Sizes{
		Kinds:    len(m.Kinds),
		Spans:    spans,
		Context:  len(row.Context),
		Vector:   vector,
		Tokens:   wordTokens + int(tokenSlots)*len(m.Kinds),
		Features: len(row.Features),
	}
}

// check reports a model that this build cannot run.
func (m *Meta) check() error {
	const cure = `train it again with "ensue train forecast"`
	for _, name := range m.Sources {
		if !slices.ContainsFunc(sources, func(s source) bool { return s.name == name }) {
			return fmt.Errorf("it reads the evidence %q, which this ensue lacks; %s", name, cure)
		}
	}
	if !m.Priors.valid(len(m.Kinds)) || m.sizes(m.Sizes.Vector) != m.Sizes {
		return errors.New("its sizes are not those that this ensue reads; " + cure)
	}
	for _, r := range m.Recurrence {
		if !slices.Contains(halfLives[:], r.HalfLife) || r.PriorDays <= 0 {
			return errors.New("its baseline is out of range; " + cure)
		}
	}
	return nil
}

// frequency returns the bundled frequency of one of the model's kinds, or a guess for any other.
func (m *Meta) frequency(level int, kind int32) (c Curve) {
	if known := m.Frequency[level]; int(kind) < len(known) {
		return known[kind]
	}
	const dailyRate = 0.0005
	for span, days := range Horizons {
		c[span] = dailyRate * float32(days)
	}
	return c
}

// index returns the place of a level in Levels. Any other level is taken for the first.
func (l Level) index() int { return max(0, slices.Index(Levels[:], l)) }
