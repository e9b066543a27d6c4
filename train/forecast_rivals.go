package train

import (
	"cmp"
	"context"
	"errors"

	"ensue/infer/forecast"
	"ensue/internal/model/rates"
	"ensue/internal/nn"
)

// RivalsOptions say how to fit the rate model to rank actors. A zero option is the default.
type RivalsOptions struct {
	Options
	// News is the stream to learn from, in the order of its days.
	News []*forecast.Observation
	// Without names the terms that the model does not read.
	Without []string
	// Contests is about how many times an incident is set against its rivals.
	Contests int
	Epochs   float64
	// Drawing, if set, is called as the days of the news are read.
	Drawing func(day, days int)
}

// RivalsContests is the default of RivalsOptions.Contests.
const RivalsContests = 60_000

// Rivals trains the rate model on who did what to whom, and returns the bundle. It has the network and the evidence
// that Forecast trains, but learns only which pair is the likelier, so its odds are good for nothing but ranking.
func Rivals(ctx context.Context, o RivalsOptions) ([]byte, error) {
	const shardContests = 32
	o.Rate = cmp.Or(o.Rate, 4e-3)
	// The kinds are those of the news alone.
	shape := ForecastOptions{Kinds: []string{}, Without: o.Without}
	if err := shape.Check(); err != nil {
		return nil, err
	}
	meta := shape.newMeta(o.News)
	random := o.random()
	contests, err := meta.Contests(o.News, o.chances(ctx, cmp.Or(o.Contests, RivalsContests)), random)
	if err != nil {
		return nil, err
	}
	if len(contests) == 0 {
		return nil, errors.New("no actor comes twice in the facts to learn from; give more of them")
	}
	for level := range meta.Recurrence {
		meta.Recurrence[level] = forecast.TuneRecurrence(nil)
	}
	network, err := rates.New(meta.Sizes)
	if err != nil {
		return nil, err
	}
	network.Params.Init(o.Seed)
	// A small set is read over and over, so that the run has some steps.
	const leastSteps = 100
	epochs := max(cmp.Or(o.Epochs, 2), leastSteps*shardContests*nn.Shards/float64(len(contests)))
	order := turns(len(contests), len(contests), epochs, random)
	losses := func(g *nn.Graph, step, shard int) []nn.Value {
		var batch []*rates.Contest
		for _, i := range order[(step*nn.Shards+shard)*shardContests:][:shardContests] {
			batch = append(batch, contests[i])
		}
		return []nn.Value{network.ContestLoss(g, batch)}
	}
	if err := fit(ctx, o.Options, &network.Params, len(order)/(shardContests*nn.Shards), losses); err != nil {
		return nil, err
	}
	return o.encode(forecast.Kind, nil, meta, network.Tensors())
}

// chances returns the share of each day's contests to draw. It grows with the day, since the later days have the
// most history, as the days to come will.
func (o RivalsOptions) chances(ctx context.Context, contests int) func(forecast.Day) (float64, error) {
	var total float64
	for _, n := range o.News {
		// Each incident fills two blanks.
		total += 2 * float64(len(n.Mentions)) * float64(n.Day-o.News[0].Day)
	}
	return func(day forecast.Day) (float64, error) {
		first := o.News[0].Day
		if o.Drawing != nil {
			o.Drawing(int(day-first), int(o.News[len(o.News)-1].Day-first))
		}
		return float64(contests) * float64(day-first) / total, ctx.Err()
	}
}
