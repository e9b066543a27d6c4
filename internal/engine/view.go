package engine

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"

	"ensue/internal/config"
	"ensue/mine"
)

// A View is a stage that reads no topic as a group's member, and only keeps a store up with topics so that
// it can be asked questions. It is opened on demand, whether or not a run goes on, and closed with its pipeline.
type View struct {
	// Stage is the value that the kind's Open returned.
	Stage any

	runner *runner
	// life ends when the view is closed, which waits for its tasks.
	life  context.Context
	end   context.CancelFunc
	tasks sync.WaitGroup

	// mu is held through a CatchUp, and guards pause.
	mu sync.Mutex
	// pause is nil until Keep has been called. It stops the following of the topics, and waits for that to end.
	pause func()
	// current is closed by markCurrent when a kept view has first caught up.
	current     chan struct{}
	markCurrent func()
	// failure is why a kept view has stopped.
	failure atomic.Pointer[error]
}

type viewKey struct {
	kind     string
	backfill bool
}

// View returns the pipeline's view of a kind, with the kind's default options. It opens the view if need be.
func (p *Pipeline) View(kind string) (*View, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := viewKey{kind, p.config.IsBackfill()}
	if v := p.views[key]; v != nil {
		return v, nil
	}
	v := &View{current: make(chan struct{})}
	v.markCurrent = sync.OnceFunc(func() { close(v.current) })
	v.life, v.end = context.WithCancel(context.Background())
	r, err := p.newRunner(&host{
		pipeline:  p,
		stage:     &config.Stage{Name: kind, Kind: kind, Options: config.KindOf(kind).Options()},
		stop:      v.life,
		start:     v.start,
		knowledge: func() (*mine.Knowledge, error) { return nil, errors.New("a view has no knowledge base") },
	})
	if err != nil {
		v.end()
		return nil, err
	}
	v.runner, v.Stage = r, r.instance.Stage
	p.views[key] = v
	return v, nil
}

// OpenedView returns the pipeline's view of a kind if it has been opened, and otherwise nil.
func (p *Pipeline) OpenedView(kind string) *View {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.views[viewKey{kind, p.config.IsBackfill()}]
}

// CatchUp brings the view up to what its topics now hold. It does nothing to a view that is being kept.
func (v *View) CatchUp(ctx context.Context) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch {
	case v.pause != nil:
		return nil
	case v.runner.readOnly() && !v.runner.inRounds():
		// A timer may drop records, and a reader shows all that there are.
		return v.runner.catchUp(ctx)
	}
	return v.runner.runOnce(ctx)
}

// Keep has the view follow its topics until the pipeline is closed. The channel is closed when it has first caught up.
func (v *View) Keep() (current <-chan struct{}) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.pause == nil {
		v.resume()
	}
	return v.current
}

// resume starts the following of the topics. The caller holds v.mu.
func (v *View) resume() {
	// A runner that has stopped holds all its slots.
	v.runner.slots = make(chan struct{}, cap(v.runner.slots))
	following, stop := context.WithCancel(v.life)
	stopped := make(chan struct{})
	v.pause = func() {
		stop()
		<-stopped
	}
	v.tasks.Go(func() {
		defer close(stopped)
		v.perform(following, v.follow)
	})
}

// finish brings a kept view up to what its topics now hold, and then lets it follow them again.
func (v *View) finish(ctx context.Context) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.pause()
	// A cursor that has failed has moved past messages that the view lacks.
	if err := v.Err(); err != nil {
		return err
	}
	if err := v.runner.runOnce(ctx); err != nil {
		return err
	}
	v.resume()
	return nil
}

func (v *View) follow(ctx context.Context) error {
	// The topics of replays may not exist yet.
	err := v.runner.createTopics(ctx)
	if err == nil {
		err = v.runner.runOnce(ctx)
	}
	v.markCurrent()
	if err != nil {
		return err
	}
	return v.runner.run(ctx, context.WithoutCancel(ctx))
}

func (v *View) start(t task) { v.tasks.Go(func() { v.perform(v.life, t) }) }

// perform runs a task of the view, and records its failure.
func (v *View) perform(ctx context.Context, t task) {
	if err := unlessEnded(ctx, t(ctx)); err != nil {
		v.failure.Store(&err)
		slog.Error("a view no longer follows its topics", "view", v.runner.Name, "error", err)
	}
}

// Err returns the error that has stopped a kept view, or nil.
func (v *View) Err() error {
	if failure := v.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

func (v *View) close() error {
	v.end()
	v.tasks.Wait()
	return v.runner.instance.Close()
}
