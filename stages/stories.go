package stages

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	topics "ensue/internal/log"
	"ensue/internal/store"
	"ensue/internal/story/board"
	"ensue/schemas"
)

// A boardView keeps a board up with the threads and the predictions of one lane.
type boardView struct {
	*board.Board
	cursors   []*cursor
	retention time.Duration
	// followed is set once a service keeps it up. Current is closed when that has first caught up, and failure is why it stopped.
	followed bool
	current  chan struct{}
	failure  atomic.Pointer[error]
}

// boards holds the views that have been opened, by whether they are of replays.
type boards struct {
	mu    sync.Mutex
	views map[bool]*boardView
}

func (b *boards) close() (err error) {
	for _, v := range b.views {
		err = errors.Join(err, v.Close())
	}
	return err
}

// openBoard must be called with the lock of the boards.
func (p *Pipeline) openBoard() (*boardView, error) {
	if v := p.boards.views[p.config.backfill]; v != nil {
		return v, nil
	}
	predictions := p.config.lane(predictionsTopic)
	b, err := store.FirstFree(p.viewDir("stories", predictions), func(dir string) (*board.Board, error) {
		return board.Open(dir, time.Now)
	})
	if err != nil {
		return nil, err
	}
	v := &boardView{Board: b, retention: p.config.settings(predictions).Retention, current: make(chan struct{})}
	v.add(p.log, predictions, func(c *cursor, messages []topics.Message) error {
		list, err := decodeAll[schemas.Prediction](c.topic, messages, nil)
		if err != nil {
			return err
		}
		return b.Apply(nil, list, c.topic, c.mark())
	})
	if s := p.config.stageOf(threadKind); s != nil {
		v.add(p.log, s.To, func(c *cursor, messages []topics.Message) error {
			list, err := decodeAll(c.topic, messages, (*schemas.Events).Validate)
			if err != nil {
				return err
			}
			return b.Apply(list, nil, c.topic, c.mark())
		})
	}
	for _, c := range v.cursors {
		if err := c.resume(b.Mark(c.topic)); err != nil {
			return nil, errors.Join(err, b.Close())
		}
	}
	if p.boards.views == nil {
		p.boards.views = map[bool]*boardView{}
	}
	p.boards.views[p.config.backfill] = v
	return v, nil
}

func (c *Config) stageOf(kind string) *StageConfig {
	if i := slices.IndexFunc(c.Stages, func(s StageConfig) bool { return s.Kind == kind }); i >= 0 {
		return &c.Stages[i]
	}
	return nil
}

func (v *boardView) add(log topics.Log, topic string, apply func(*cursor, []topics.Message) error) {
	c := &cursor{log: log, topic: topic}
	c.apply = func(messages []topics.Message) error { return apply(c, messages) }
	v.cursors = append(v.cursors, c)
}

func (v *boardView) read(ctx context.Context, how func(*cursor, context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, c := range v.cursors {
		group.Go(func() error { return how(c, ctx) })
	}
	if err := group.Wait(); err != nil || v.retention == 0 {
		return err
	}
	return v.Expire(time.Now().Add(-v.retention))
}

// follow goes on until ctx ends.
func (v *boardView) follow(ctx context.Context) error {
	err := v.read(ctx, (*cursor).catchUp)
	for close(v.current); err == nil && ctx.Err() == nil; {
		turn, cancel := context.WithTimeout(ctx, time.Minute)
		err = v.read(turn, (*cursor).follow)
		cancel()
	}
	return err
}

// board returns it with all that the topics now hold.
func (p *Pipeline) board(ctx context.Context) (*board.Board, error) {
	if p.config.stageOf(threadKind) == nil {
		return nil, errors.New(`the pipeline has no stage of the kind thread, so it has no stories; see "ensue lint --default"`)
	}
	p.boards.mu.Lock()
	defer p.boards.mu.Unlock()
	v, err := p.openBoard()
	if err != nil {
		return nil, err
	} else if v.followed {
		return v.Board, nil
	}
	return v.Board, v.read(ctx, (*cursor).catchUp)
}

// A StoryQuery chooses stories. One must fit each field that is set.
type StoryQuery struct {
	// Words must each start a word of its titles, or of any of the next three.
	Words string
	// These are whole words of a name, of an event that it asserts or is expected to, and of a scenario.
	Entity, Predicate, Scenario string
	// Least is the fewest documents that it may have.
	Least int
	// Before lists only those with a lower Joined, and Top is the most to list. Zero is no limit.
	Before int64
	Top    int
}

// Stories returns those that fit a query, the last to have grown first.
func (p *Pipeline) Stories(ctx context.Context, q StoryQuery) ([]schemas.Story, error) {
	b, err := p.board(ctx)
	if err != nil {
		return nil, err
	}
	return b.Stories(board.Query(q))
}

// Dossier returns that of a story, or nil if there is none with the id.
func (p *Pipeline) Dossier(ctx context.Context, story string) (*schemas.Dossier, error) {
	b, err := p.board(ctx)
	if err != nil {
		return nil, err
	}
	return b.Dossier(story)
}

// Scores returns that of each model, over the stories that are kept.
func (p *Pipeline) Scores(ctx context.Context) ([]schemas.Score, error) {
	b, err := p.board(ctx)
	if err != nil {
		return nil, err
	}
	return b.Scores()
}
