package shem

import (
	"ensue/internal/model"
	"ensue/internal/model/bundle"
	"ensue/internal/nn/device"
)

func init() {
	model.Register(model.Kind{
		Name:  Kind,
		Order: 20,
		Open:  func(b *bundle.Bundle) (model.Model, error) { return Open(b) },
	})
}

// Info implements model.Model.
func (m *Model) Info() model.Info {
	return model.Info{Name: m.Name, Probe: m.Network().Probe, Phrases: m.Phrases}
}

// Start implements model.Model. The runner is a model.Adviser.
func (m *Model) Start(where string) (model.Runner, error) {
	queue, err := device.NewQueue(where, m.Network())
	if err != nil {
		return nil, err
	}
	return &adapter{model: m, queue: queue}, nil
}
