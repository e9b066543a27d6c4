package shem

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"ensue/internal/nn"
)

// BenchmarkStep times a training step on 64 windows. bench/step.py sets the paper's size beside PyTorch.
func BenchmarkStep(b *testing.B) {
	for _, size := range []struct {
		name          string
		config        Config
		words, sample int
	}{
		{"small", Config{Word: 128, Frame: 128, State: 128, Depth: 1, Compressions: 1}, 12000, 500},
		{"paper", Config{Word: 300, Frame: 500, State: 512, Depth: 2, Compressions: 1, Plain: true}, 40000, 0},
	} {
		b.Run(size.name, func(b *testing.B) {
			const frames = 500
			meta := Meta{Config: size.config, Scenarios: make([]Scenario, 1)}
			for i := range size.words - firstWord {
				meta.Words = append(meta.Words, Word{Text: fmt.Sprint(i), Count: size.words / (i + 1)})
			}
			for i := range int32(frames) {
				meta.Frames = append(meta.Frames, Frame{Parents: []int32{i / 2}})
			}
			m, err := New(meta)
			if err != nil {
				b.Fatal(err)
			}
			learner, adam := NewLearner(m, 1, nil, 0.9, size.sample), nn.NewAdam(&m.Params, 1)
			step := func() {
				_, err := adam.Step(1e-3, func(g *nn.Graph, _ int) []nn.Value {
					examples, words := make([]Example, 64/nn.Shards), rand.NewZipf(g.Rand(), 1.1, 1, uint64(len(meta.Words)-1))
					for i := range examples {
						examples[i].Events = make([]Event, WindowEvents)
						for at := range WindowEvents * Slots {
							e := &examples[i].Events[at/Slots]
							e.words[at%Slots], e.frame = firstWord+int32(words.Uint64()), 1+g.Rand().Int32N(frames-1)
						}
					}
					return learner.Losses(g, examples)
				})
				if err != nil {
					b.Fatal(err)
				}
			}
			step()
			for b.Loop() {
				step()
			}
		})
	}
}
