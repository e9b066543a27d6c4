package query

import (
	"context"

	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/model/similar"
	"ensue/stages"
)

// Indexes returns the index of the events of each of some lanes of a pipeline, once ready has brought its view up to
// date. It leaves out a lane that has never had events, so that a search makes nothing for it.
func Indexes(
	ctx context.Context, ready func(context.Context, *engine.View) error, lanes ...*engine.Pipeline,
) ([]*similar.Index, error) {
	var indexes []*similar.Index
	for _, lane := range lanes {
		used, err := lane.HasHeld(ctx, lane.Config().Lane(config.EventsTopic))
		if err != nil {
			return nil, err
		}
		if !used {
			continue
		}
		view, err := lane.View(config.SimilarKind)
		if err != nil {
			return nil, err
		}
		if err := ready(ctx, view); err != nil {
			return nil, err
		}
		indexes = append(indexes, view.Stage.(*stages.Similar).Index)
	}
	return indexes, nil
}
