package engine

import (
	"context"
	"fmt"
	"slices"

	"ensue/internal/config"
	"ensue/stages"
)

// A reader does not store what it reads to catch up. So a run keeps
// up the stored views of what its stages write, and a reader finds little to do.

// eachView gives use each view that a stage of the run has named.
func (r *run) eachView(use func(*View) error) error {
	for _, local := range r.runners {
		viewed, ok := local.instance.Stage.(stages.Viewed)
		if !ok || r.NoViews {
			continue
		}
		v, err := r.View(viewed.View())
		if err == nil {
			err = use(v)
		}
		if err != nil {
			return fmt.Errorf("keep the view %s: %w", viewed.View(), err)
		}
	}
	return nil
}

// keepViews has the views of the run's stages follow their topics.
func (r *run) keepViews() error {
	return r.eachView(func(v *View) error {
		v.Keep()
		return nil
	})
}

// finishViews brings the stored views up to all that a finite run has written.
func (r *run) finishViews(ctx context.Context) error {
	if err := r.eachView(func(v *View) error { return v.finish(ctx) }); err != nil {
		return err
	}
	mined := slices.ContainsFunc(r.runners, func(local *runner) bool { return local.To == config.PairsTopic })
	r.extras.mu.Lock()
	defer r.extras.mu.Unlock()
	if !mined || r.followsKnowledge || r.extras.followsKnowledge {
		return nil
	}
	_, err := r.Knowledge(ctx)
	return err
}
