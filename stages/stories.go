package stages

import (
	"context"
	"errors"
	"slices"
	"time"

	"ensue/internal/config"
	"ensue/internal/store"
	"ensue/internal/story/board"
	"ensue/schemas"
)

func init() {
	Register(Kind[struct{}, *None, *None]{
		Name: config.StoriesKind,
		Doc:  "Keeps the stories.",
		Open: openStories,
	})
}

// Stories is the stage that keeps the stories up with the threads and the
// predictions. It is in no consumer group: each process that shows stories opens a copy of its own.
type Stories struct {
	NoInput[*None]
	*board.Board
	env *Env
	// retention is how long after its arrival a document stays on the board. Zero is for ever.
	retention time.Duration
}

const expiryTimer = "expire"

func openStories(env *Env, _ struct{}) (Stage[*None, *None], error) {
	c := env.Config()
	predictions := c.Lane(config.PredictionsTopic)
	b, err := store.FirstFree(env.Folder("stories", predictions), func(dir string) (*board.Board, error) {
		return board.Open(dir, env.Now)
	})
	if err != nil {
		return nil, err
	}
	s := &Stories{Board: b, env: env, retention: c.Topic(predictions).Retention}
	if err := errors.Join(s.followPredictions(predictions), s.followThreads(), s.followOtherLane()); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	if s.retention > 0 {
		env.SetTimer(expiryTimer, env.Now())
	}
	return s, nil
}

func (s *Stories) followPredictions(topic string) error {
	place, err := s.Mark(topic)
	Follow(s.env, topic, place, func(predictions []*schemas.Prediction, place []byte) error {
		return s.Apply(nil, predictions, topic, place)
	})
	return err
}

func (s *Stories) followThreads() error {
	thread := s.env.Config().StageOf(ThreadKind)
	if thread == nil {
		return nil
	}
	place, err := s.Mark(thread.To)
	Follow(s.env, thread.To, place, func(documents []*schemas.Events, place []byte) error {
		return s.Apply(documents, nil, thread.To, place)
	})
	return err
}

// followOtherLane reads the headers of the pairs, which live news and replays both write.
func (s *Stories) followOtherLane() error {
	place, err := s.Mark(config.PairsTopic)
	Follow(s.env, config.PairsTopic, place, func(records []*schemas.Header, place []byte) error {
		ownLane := func(h *schemas.Header) bool { return (len(h.Replay) > 0) == s.env.Config().IsBackfill() }
		return s.ApplyOtherLane(slices.DeleteFunc(records, ownLane), config.PairsTopic, place)
	})
	return err
}

// Wake drops the documents that are past the retention of the predictions.
func (s *Stories) Wake(context.Context, string) ([]*None, error) {
	if err := s.Expire(s.env.Now().Add(-s.retention)); err != nil {
		return nil, Unfinished(err)
	}
	s.env.SetTimer(expiryTimer, s.env.Now().Add(time.Minute))
	return nil, nil
}
