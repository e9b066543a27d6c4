package train

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"ensue/infer/forecast"
	"ensue/internal/story"
	"ensue/schemas"
)

// Observations threads some documents in the order of their dates, as a pipeline would, and returns what a rate model
// learns from. It leaves out those that have no day. Progress may be nil.
func Observations(
	ctx context.Context, docs []*schemas.Events, o story.Options, progress func(done, total int),
) (news []*forecast.Observation, err error) {
	const batchSize = 256
	docs = slices.DeleteFunc(slices.Clone(docs), func(d *schemas.Events) bool {
		_, dated := forecast.ParseDay(d.Published)
		return !dated
	})
	slices.SortStableFunc(docs, func(a, b *schemas.Events) int {
		return cmp.Or(cmp.Compare(a.Published, b.Published), cmp.Compare(a.ID, b.ID))
	})
	dir, err := os.MkdirTemp("", "ensue-train")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	stories, err := story.Open(dir, o, time.Now)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, stories.Close()) }()
	if err := stories.Begin(); err != nil {
		return nil, err
	}
	for batch := range slices.Chunk(docs, batchSize) {
		threaded, err := stories.Thread(batch)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, d := range threaded {
			if observation := forecast.Observe(d); observation != nil {
				news = append(news, observation)
			}
		}
		if progress != nil {
			progress(len(news), len(docs))
		}
	}
	return news, nil
}
