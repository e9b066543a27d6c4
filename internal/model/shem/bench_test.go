package shem

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"ensue/internal/nn"
)

const (
	benchFrames  = 500
	benchWindows = 64
)

// BenchmarkStep times a training step on 64 windows. bench/step.py sets the paper's size beside PyTorch.
func BenchmarkStep(b *testing.B) {
	sizes := []struct {
		name          string
		config        Config
		words, sample int
	}{
		{
			name:   "small",
			config: Config{Word: 128, Frame: 128, State: 128, Depth: 1, Compressions: 1},
			words:  12000,
			sample: 500,
		},
		{
			name:   "paper",
			config: Config{Word: 300, Frame: 500, State: 512, Depth: 2, Compressions: 1, Plain: true},
			words:  40000,
		},
	}
	for _, size := range sizes {
		b.Run(size.name, func(b *testing.B) {
			m := benchModel(b, size.config, size.words)
			learner := NewLearner(m, 1, nil, 0.9, size.sample)
			adam := nn.NewAdam(&m.Params, 1)
			losses := func(g *nn.Graph, _ int) []nn.Value {
				return learner.Losses(g, randomShard(g.Rand(), len(m.Words)))
			}
			step := func() {
				if _, err := adam.Step(1e-3, losses); err != nil {
					b.Fatal(err)
				}
			}
			// The first step allocates the graphs' memory, and is not timed.
			step()
			for b.Loop() {
				step()
			}
		})
	}
}

// benchModel returns a model whose table of words has so many rows. Its words follow Zipf's law.
func benchModel(b *testing.B, c Config, rows int) *Model {
	b.Helper()
	meta := Meta{Config: c, Scenarios: make([]Scenario, 1)}
	for i := range rows - firstWord {
		meta.Words = append(meta.Words, Word{Text: fmt.Sprint(i), Count: rows / (i + 1)})
	}
	for i := range int32(benchFrames) {
		meta.Frames = append(meta.Frames, Frame{Parents: []int32{i / 2}})
	}
	m, err := New(meta)
	if err != nil {
		b.Fatal(err)
	}
	return m
}

// randomShard returns the examples of one shard of a step, for a vocabulary of so many words.
func randomShard(r *rand.Rand, words int) []Example {
	zipf := rand.NewZipf(r, 1.1, 1, uint64(words-1))
	examples := make([]Example, benchWindows/nn.Shards)
	for i := range examples {
		events := make([]Event, WindowEvents)
		for n := range events {
			for slot := range Slots {
				events[n].words[slot] = firstWord + int32(zipf.Uint64())
			}
			events[n].frame = 1 + r.Int32N(benchFrames-1)
		}
		examples[i].Events = events
	}
	return examples
}
