package stages

import (
	"context"
	"errors"
	"time"

	"ensue/internal/config"
	"ensue/internal/model/similar"
	"ensue/internal/store"
)

func init() {
	Register(Kind[struct{}, *None, *None]{
		Name: config.SimilarKind,
		Doc:  "Keeps the index by which similar events are found.",
		Open: openSimilar,
	})
}

// Similar is the view that keeps an index up with the topic events.
type Similar struct {
	NoInput[*None]
	*similar.Index
	env *Env
	// retention is how long after its arrival a document stays in the index. Zero is for ever.
	retention time.Duration
}

func openSimilar(env *Env, _ struct{}) (Stage[*None, *None], error) {
	topic := env.Config().Lane(config.EventsTopic)
	index, err := store.FirstFree(env.Folder("similar", topic), func(dir string) (*similar.Index, error) {
		return similar.OpenIndex(dir, env.Now)
	})
	if err != nil {
		return nil, err
	}
	place, err := index.Place()
	if err != nil {
		return nil, errors.Join(err, index.Close())
	}
	Follow(env, topic, place, index.Apply)
	s := &Similar{Index: index, env: env, retention: env.Config().Topic(topic).Retention}
	if s.retention > 0 {
		env.SetTimer(expiryTimer, env.Now())
	}
	return s, nil
}

// Wake drops the documents that are past the retention of the events.
func (s *Similar) Wake(context.Context, string) ([]*None, error) {
	s.env.SetTimer(expiryTimer, s.env.Now().Add(time.Minute))
	if err := s.Expire(s.env.Now().Add(-s.retention)); err != nil {
		return nil, Unfinished(err)
	}
	return nil, nil
}
