package stages

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"ensue/abstract"
	"ensue/internal/api"
	"ensue/internal/ingest"
	topics "ensue/internal/log"
	"ensue/internal/story/board"
	"ensue/mine"
	"ensue/schemas"
)

// A service is a pipeline as its API sees it. It opens only what it is asked for, so a worker that is just scraped pays nothing.
type service struct {
	*Pipeline
	// life ends when the pipeline closes, which waits for the tasks.
	life  context.Context
	end   context.CancelFunc
	tasks sync.WaitGroup
	// opening guards the stages and the knowledge base that a request opens.
	opening sync.Mutex
	lag     lagHistory
}

func newService(p *Pipeline) *service {
	s := &service{Pipeline: p}
	s.life, s.end = context.WithCancel(context.Background())
	return s
}

func (s *service) close() {
	s.end()
	s.tasks.Wait()
}

// warmUp starts what the console needs, so that its first page is quick and has a past.
func (s *service) warmUp() {
	s.watchLag()
	if _, err := s.view(false); err != nil {
		slog.Error("cannot open the stories", "error", err)
	}
}

// borrow gives f the run, which does not close under it.
func (s *service) borrow(f func(*run) error) error {
	r := s.running.Load()
	if r == nil {
		return api.ErrNotRunning
	}
	r.lent.RLock()
	defer r.lent.RUnlock()
	if r.stop.Err() != nil {
		return api.ErrNotRunning
	}
	return f(r)
}

// process runs a record through the pipeline's stage of some kind, and writes nothing.
func process[In, Out schemas.Record](ctx context.Context, s *service, kind string, in In) (out Out, err error) {
	err = s.borrow(func(r *run) error {
		stage, err := s.stage(r, kind)
		if err != nil {
			return err
		}
		results, err := stage.(Stage[In, Out]).Process(ctx, []In{in})
		if err == nil {
			out = results[0]
		}
		return err
	})
	return out, err
}

func (s *service) stage(r *run, kind string) (stage any, err error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	if r.opened[kind] == nil {
		config := cmp.Or(r.config.stageOf(kind), &StageConfig{Options: kinds[kind].options()})
		env := r.env(r.stop, config, func(t task) { s.tasks.Go(func() { _ = t(r.stop) }) })
		env.knowledge = func() (*mine.Knowledge, error) { return s.knowledgeOf(r) }
		if stage, _, err = kinds[kind].open(env, config.Options); err != nil {
			return nil, err
		}
		r.opened[kind] = stage
	}
	return r.opened[kind], nil
}

// knowledgeOf opens and follows the knowledge base if the run's own stages do not.
func (s *service) knowledgeOf(r *run) (*mine.Knowledge, error) {
	if r.followed == nil && r.asked == nil {
		if _, err := r.Knowledge(r.stop); err != nil {
			return nil, err
		}
		r.asked = r.knowledge
		s.tasks.Go(func() {
			if err := r.asked.follow(r.stop); err != nil {
				slog.Error("the knowledge base no longer follows its topic", "error", err)
			}
		})
	}
	return r.knowledge.Knowledge, nil
}

func (s *service) Read(ctx context.Context, d *schemas.Document) (*schemas.Events, error) {
	d.Hash = d.Sum()
	a, err := process[*schemas.Document, *schemas.Annotation](ctx, s, "preprocess", d)
	if err != nil {
		return nil, err
	}
	return abstract.Events(a)
}

func (s *service) Predict(ctx context.Context, d *schemas.Events) (*schemas.Prediction, error) {
	return process[*schemas.Events, *schemas.Prediction](ctx, s, "infer", d)
}

func (s *service) Send(ctx context.Context, records []schemas.Record) error {
	return s.borrow(func(r *run) error {
		if r.config.backfill {
			return fmt.Errorf("this process works on replays: %w", api.ErrNotRunning)
		}
		for batch := range slices.Chunk(records, sendBatch) {
			if err := r.send(ctx, posted, batch); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *service) Rules() (k *mine.Knowledge, evidence api.Evidence, err error) {
	err = s.borrow(func(r *run) error {
		s.opening.Lock()
		defer s.opening.Unlock()
		if k, err = s.knowledgeOf(r); err == nil {
			evidence = r.knowledge.store.Evidence
		}
		return err
	})
	return k, evidence, err
}

func (s *service) view(backfill bool) (*boardView, error) {
	p := s.Pipeline
	if backfill {
		p = p.Backfill()
	}
	s.boards.mu.Lock()
	defer s.boards.mu.Unlock()
	v, err := p.openBoard()
	if err != nil || v.followed {
		return v, err
	}
	v.followed = true
	s.tasks.Go(func() {
		// The topics of replays may not exist yet.
		if err := cmp.Or(p.createTopics(s.life), v.follow(s.life)); err != nil && s.life.Err() == nil {
			v.failure.Store(&err)
			slog.Error("the stories no longer follow their topics", "error", err)
		}
	})
	return v, nil
}

func (s *service) Board(ctx context.Context, backfill bool) (b *board.Board, current bool, err error) {
	v, err := s.view(backfill)
	if err != nil {
		return nil, false, err
	}
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	select {
	case <-v.current:
		current = true
	case <-ctx.Done():
	}
	if failure := v.failure.Load(); failure != nil {
		err = *failure
	}
	return v.Board, current, err
}

// kept returns the board of live news if this process keeps it, and else nil.
func (s *service) kept() *boardView {
	s.boards.mu.Lock()
	defer s.boards.mu.Unlock()
	return s.boards.views[false]
}

func (s *service) Tail(ctx context.Context, topic string, last int, f func(schemas.Record) error) error {
	return s.Pipeline.Tail(ctx, topic, TailOptions{FromStart: last == 0, Last: last}, f)
}

func (s *service) Follow(ctx context.Context, at []int64, f func(*schemas.Prediction, []int64) error) error {
	c := &cursor{log: s.log, topic: predictionsTopic}
	if err := c.skip(ctx); err != nil {
		return err
	}
	for partition, offset := range at {
		if partition >= len(c.at) || offset > c.at[partition] {
			return api.ErrForeignPlace
		}
	}
	if at != nil {
		c.at = append(at, make([]int64, len(c.at)-len(at))...)
	}
	passed := slices.Clone(c.at)
	c.apply = each(c.topic, func(p *schemas.Prediction, m topics.Message) error {
		passed = append(passed, make([]int64, len(c.at)-len(passed))...)
		passed[c.partition] = m.Offset + 1
		return f(p, passed)
	})
	if err := f(nil, passed); err != nil {
		return err
	}
	return c.follow(ctx)
}

func (s *service) Stages() (stages []api.Stage) {
	ordered, _ := s.config.inOrder()
	for _, c := range ordered {
		stages = append(stages, api.Stage{Name: c.Name, Kind: cmp.Or(c.Kind, sinkName), From: c.From, To: c.To})
	}
	return stages
}

func (s *service) Feeds() ([]ingest.Status, error) { return ingest.Statuses(s.config.FeedsFolder()) }

func (s *service) Letters(ctx context.Context) (out []api.Letter, err error) {
	letters, err := s.Pipeline.Letters(ctx, func(Letter) bool { return true })
	for _, l := range letters {
		out = append(out, api.Letter{Ref: l.Ref, ID: l.ID, Stage: l.Stage, Reason: l.Reason, Time: l.Time})
	}
	return out, err
}
