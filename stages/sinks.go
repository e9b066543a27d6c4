package stages

import (
	"context"
	"errors"
	"slices"

	"ensue/internal/config"
	"ensue/internal/sink"
	"ensue/schemas"
)

func init() {
	Register(Kind[config.Sink, *schemas.Prediction, *None]{
		Name: config.FileSinkKind,
		Doc:  "Appends predictions to a file.",
		Open: func(_ *Env, o config.Sink) (Stage[*schemas.Prediction, *None], error) {
			file, err := sink.OpenFile(o)
			return sinkStage{outlet: file, filter: o.When}, err
		},
	})
	Register(Kind[config.Sink, *schemas.Prediction, *None]{
		Name: config.WebhookSinkKind,
		Doc:  "Posts predictions to an address.",
		// A new webhook must not be sent the alerts of the past.
		SkipsPast: true,
		Open: func(env *Env, o config.Sink) (Stage[*schemas.Prediction, *None], error) {
			return sinkStage{outlet: sink.NewWebhook(env.Stopping(), o), filter: o.When}, nil
		},
	})
}

type sinkStage struct {
	outlet sink.Outlet
	filter config.Filter
}

func (s sinkStage) Process(ctx context.Context, in []*schemas.Prediction) ([]*None, error) {
	in = slices.DeleteFunc(in, func(p *schemas.Prediction) bool { return !sink.Narrow(p, s.filter) })
	if len(in) == 0 {
		return nil, nil
	}
	err := s.outlet.Send(ctx, in)
	if errors.As(err, new(sink.Interrupted)) {
		return nil, Unfinished(err)
	}
	return nil, err
}
