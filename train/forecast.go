package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ensue/infer/forecast"
	"ensue/internal/lang/kinds"
	"ensue/internal/model/rates"
	"ensue/internal/nn"
)

// ForecastOptions say how to train a rate model. An empty or zero option is the default.
type ForecastOptions struct {
	Options
	// News is the threaded stream to learn from.
	News []*forecast.Observation
	// Kinds has the kinds to forecast. The default is the bundled kinds, and then any others in the news.
	Kinds []string
	// Without names the terms that the model does not read.
	Without []string
	// Rows is about how many scopes are drawn from the news, each on one day.
	Rows int
	// Plain draws them only from the news as it is. Otherwise many come from thinned, crowded and shortened copies
	// of it, which fit the model to streams that are unlike this one.
	Plain bool
	// Init, if set, is a model whose weights training starts from. The new model keeps its kinds, terms and priors.
	Init   *forecast.Forecaster
	Epochs float64
}

const (
	// ForecastEpochs is the default number of passes over the rows.
	ForecastEpochs = 3
	// rowsPerDocument and mostRows give the default number of rows.
	rowsPerDocument = 4
	mostRows        = 400_000
	// shardRows is the number of scopes in one shard of a step.
	shardRows = 128
)

// spanImportance weighs the spans of the horizon. The later spans have most of the reports, and matter least.
var spanImportance = []float32{1, 1, 1, 0.5, 0.25, 0.25, 0.15, 0.15}

// Check reports options that cannot be used.
func (o ForecastOptions) Check() error {
	for _, name := range o.Without {
		if !slices.Contains(forecast.Optional(), name) {
			return fmt.Errorf("%q cannot be left out; choose among %s", name, strings.Join(forecast.Optional(), ", "))
		}
	}
	switch {
	case o.Init != nil && len(o.Without) > 0:
		return errors.New("a model keeps the terms of the one that it starts from; drop --init or --without")
	case o.Rows < 0:
		return errors.New("the number of rows cannot be negative; give 0 for the default")
	}
	return nil
}

// Forecast trains a rate model, and returns the bundle.
func Forecast(ctx context.Context, o ForecastOptions) ([]byte, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	o.Rate = cmp.Or(o.Rate, 4e-3)
	news := inDayOrder(o.News)
	if !slices.ContainsFunc(news, func(n *forecast.Observation) bool { return len(n.Mentions) > 0 }) {
		return nil, errors.New("the news has no dated incident to learn from; give documents that have dates")
	}
	meta := o.newMeta(news)
	random := o.random()
	lessons := new(forecast.Lessons)
	rows := cmp.Or(o.Rows, min(rowsPerDocument*len(news), mostRows))
	for course := range courses(meta, news, rows, o.Plain, random) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		meta.Study(course, random, lessons)
	}
	for level, precedents := range lessons.Precedents {
		meta.Recurrence[level] = forecast.TuneRecurrence(precedents)
	}

	network, err := rates.New(meta.Sizes)
	if err != nil {
		return nil, err
	}
	network.Params.Init(o.Seed)
	if o.Init != nil {
		network.Params.Inherit(o.Init.Tensors)
		meta.Priors = o.Init.Meta.Priors
	}
	order := turns(len(lessons.Examples), len(lessons.Examples), cmp.Or(o.Epochs, ForecastEpochs), random)
	losses := func(g *nn.Graph, step, shard int) []nn.Value {
		var examples []*rates.Example
		for _, i := range order[(step*nn.Shards+shard)*shardRows:][:shardRows] {
			examples = append(examples, lessons.Examples[i])
		}
		return []nn.Value{network.Loss(g, examples, spanImportance)}
	}
	if err := fit(ctx, o.Options, &network.Params, len(order)/(shardRows*nn.Shards), losses); err != nil {
		return nil, err
	}
	return o.encode(forecast.Kind, nil, meta, network.Tensors())
}

// inDayOrder returns a copy of some news in the order of its days, with no retractions.
func inDayOrder(news stream) stream {
	news = slices.DeleteFunc(slices.Clone(news), func(n *forecast.Observation) bool { return n.Gone })
	slices.SortStableFunc(news, func(a, b *forecast.Observation) int { return cmp.Compare(a.Day, b.Day) })
	return news
}

func (o ForecastOptions) newMeta(news []*forecast.Observation) *forecast.Meta {
	if o.Init != nil {
		meta := *o.Init.Meta
		return &meta
	}
	names := o.Kinds
	if names == nil {
		for _, k := range kinds.Bundled() {
			names = append(names, k.Name)
		}
	}
	// A world bounds the kinds, and lists them in the order in which they come.
	w := forecast.NewWorld(names)
	var sample forecast.Text
	for _, n := range news {
		w.AddKinds(n)
		if len(n.Text.Vector) > 0 {
			sample = n.Text
		}
	}
	return forecast.NewMeta(w.Kinds, sample, o.Without...)
}
