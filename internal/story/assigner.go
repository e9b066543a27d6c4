package story

import (
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"ensue/internal/model/likeness"
	"ensue/internal/story/grouping"
	"ensue/schemas"
)

// Options are the settings of threading.
type Options = grouping.Options

// Defaults are the settings of the default pipeline.
var Defaults = grouping.Defaults

// newIndex returns an empty index that decides by a model, or by the bundled model if that is nil.
func newIndex(o Options, m *likeness.Model) (index *grouping.Index, err error) {
	if m == nil {
		m, err = likeness.Bundled()
	}
	if err != nil {
		return nil, err
	}
	judge, err := grouping.JudgeBy(m)
	if err != nil {
		return nil, err
	}
	return grouping.NewIndex(o, judge)
}

// An Assigner gives documents their stories and situations, and stores nothing. It is for one goroutine.
type Assigner struct {
	index     *grouping.Index
	describer *grouping.Describer
	// placed has the placement of each recent document.
	placed *simplelru.LRU[string, grouping.Placement]
}

// NewAssigner returns an assigner that has seen no document. A nil model is the bundled model.
func NewAssigner(o Options, m *likeness.Model) (*Assigner, error) {
	const documentsPerStory = 4
	index, err := newIndex(o, m)
	if err != nil {
		return nil, err
	}
	describer, err := grouping.BundledDescriber()
	if err != nil {
		return nil, err
	}
	placed, err := simplelru.NewLRU[string, grouping.Placement](documentsPerStory*o.Stories, nil)
	return &Assigner{index: index, describer: describer, placed: placed}, err
}

// Assign returns where a valid document belongs, and adds it there. A document that comes again keeps its place.
func (a *Assigner) Assign(d *schemas.Events) grouping.Placement {
	known, isKnown := a.placed.Get(d.ID)
	if isKnown && (d.Story == "" || d.Story == known.Story) {
		return grouping.Placement{Story: known.Story, Situation: known.Situation}
	}
	if Gone(d) {
		return grouping.Placement{Story: d.Story}
	}
	p := a.index.InStream(a.describer.Describe(d), toTheDay(ownDate(d, time.Now)))
	at := a.index.Choose(d.ID, p, d.Story)
	a.index.Add(at, p, grouping.NoJournal)
	a.placed.Add(d.ID, at)
	return at
}
