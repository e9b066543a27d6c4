package train

import (
	"cmp"
	"context"
	"math/rand/v2"

	"ensue/internal/eval/gold"
	"ensue/internal/model/likeness"
	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
	"ensue/internal/story/grouping"
)

const (
	likenessHidden = 48
	likenessRate   = 0.01
	// likenessDecay is strong, since a few large stories supply many of the comparisons.
	likenessDecay = 0.3
	// likenessShard is how many comparisons of each level a shard has.
	likenessShard = 256
	// likenessRounds is how many times the streams are threaded.
	likenessRounds = 3
)

// ThreadsOptions are the options of Threads.
type ThreadsOptions struct {
	Options
	Epochs float64
}

// Threads trains the model of likeness on some streams of labelled documents with their events.
//
// The model's own mistakes shape the stories that it meets later, so it must learn on such stories. The streams are
// first threaded by their labels, and then by each model in turn. Each model learns from all the comparisons so far.
func Threads(ctx context.Context, streams [][]gold.Threaded, o ThreadsOptions) ([]byte, error) {
	o.Rate = cmp.Or(o.Rate, likenessRate)
	random := o.random()
	courses, err := coursesOf(streams)
	if err != nil {
		return nil, err
	}
	var m *likeness.Model
	var lessons [likeness.Levels][]comparison
	for range likenessRounds {
		for _, c := range courses {
			for _, run := range c.runs(random) {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				t := &teacher{model: m, random: random, lessons: &lessons}
				if err := t.thread(run); err != nil {
					return nil, err
				}
			}
		}
		m, err = fitLikeness(ctx, lessons, o, random)
		if err != nil {
			return nil, err
		}
	}
	return o.encode(likeness.Kind, nil, m.Sizes, m.Params.Export())
}

// fitLikeness returns a new model that is fitted to the comparisons of each level.
func fitLikeness(
	ctx context.Context, lessons [likeness.Levels][]comparison, o ThreadsOptions, random *rand.Rand,
) (*likeness.Model, error) {
	m := likeness.New(likeness.Sizes{Measures: grouping.Measures, Hidden: likenessHidden})
	m.Params.Init(o.Seed)
	for _, p := range m.Params.All {
		p.Decay = likenessDecay
	}
	for _, list := range lessons {
		random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	}
	steps := int(o.Epochs * float64(len(lessons[likeness.Story])) / float64(nn.Shards*likenessShard))
	err := fit(ctx, o.Options, &m.Params, steps, func(g *nn.Graph, step, shard int) (losses []nn.Value) {
		for level, list := range lessons {
			if len(list) == 0 {
				continue
			}
			rows := make([]float32, 0, likenessShard*grouping.Measures)
			targets := kernel.New(likenessShard, 2)
			for i := range likenessShard {
				c := &list[((step*nn.Shards+shard)*likenessShard+i)%len(list)]
				rows = append(rows, c.measures...)
				copy(targets.Row(i), []float32{c.weight * (1 - c.together), c.weight * c.together})
			}
			scores := m.Scores(g, likeness.Level(level), rows)
			losses = append(losses, nn.Match(g, scores, targets, 1/float32(nn.Shards*likenessShard)))
		}
		return losses
	})
	return m, err
}
