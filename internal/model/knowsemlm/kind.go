package knowsemlm

import (
	"ensue/internal/model"
	"ensue/internal/model/bundle"
	"ensue/internal/model/counting"
	"ensue/internal/nn/device"
)

func init() {
	model.Register(model.Kind{
		Name:         Kind,
		Order:        10,
		Open:         func(b *bundle.Bundle) (model.Model, error) { return Open(b) },
		ReadBaseline: readBaseline,
	})
}

// Info implements model.Model.
func (m *Model) Info() model.Info {
	return model.Info{
		Name:     m.Name,
		Probe:    m.Network().Probe,
		Phrases:  m.Phrases,
		Baseline: &model.Baseline{Counts: m.Counts, Lemmas: m.Lemmas()},
	}
}

// Start implements model.Model.
func (m *Model) Start(where string) (model.Runner, error) {
	queue, err := device.NewQueue(where, m.Network())
	if err != nil {
		return nil, err
	}
	return &adapter{model: m, queue: queue}, nil
}

// readBaseline decodes only the parts of Meta that the baseline needs.
func readBaseline(b *bundle.Bundle) (*model.Baseline, error) {
	var meta struct {
		Units  []Unit         `msgpack:"units"`
		Counts counting.Table `msgpack:"counts"`
	}
	if err := b.Open(Kind, &meta); err != nil {
		return nil, err
	}
	lemmas := map[string]bool{}
	for _, u := range meta.Units {
		if u.Lemma != "" {
			lemmas[u.Lemma] = true
		}
	}
	return &model.Baseline{Counts: meta.Counts, Lemmas: len(lemmas)}, meta.Counts.Check()
}
