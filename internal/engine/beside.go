package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"ensue/internal/config"
	"ensue/mine"
	"ensue/schemas"
	"ensue/stages"
)

// This file has what a server may ask of a run that goes on in another goroutine.

// ErrNotRunning is the error of a request that needs a run when there is none.
var ErrNotRunning = errors.New("the stages are starting or stopping; try again")

// extras is what requests have needed that the run's own stages did not. It is
// opened only when it is asked for, so a worker that is just scraped pays nothing.
type extras struct {
	mu sync.Mutex
	// instances has the stages that were opened for requests, by kind.
	instances        map[string]*stages.Instance
	followsKnowledge bool
	tasks            sync.WaitGroup
}

func (x *extras) close() error {
	x.tasks.Wait()
	var errs []error
	for _, instance := range x.instances {
		errs = append(errs, instance.Close())
	}
	return errors.Join(errs...)
}

// startExtra runs a task until the run stops. Its failure does not end the run.
func (r *run) startExtra(t task) {
	r.extras.tasks.Go(func() {
		if err := t(r.stop); err != nil {
			slog.Error("what the API uses no longer follows its topic", "error", err)
		}
	})
}

// borrow gives use the run, which does not close under it.
func (p *Pipeline) borrow(use func(*run) error) error {
	r := p.running.Load()
	if r == nil {
		return ErrNotRunning
	}
	r.lent.RLock()
	defer r.lent.RUnlock()
	if r.stop.Err() != nil {
		return ErrNotRunning
	}
	return use(r)
}

// RunsLive reports whether this process runs a stage of some kind on live news.
func (p *Pipeline) RunsLive(kind string) bool {
	r := p.running.Load()
	if r == nil || r.config.IsBackfill() {
		return false
	}
	return slices.ContainsFunc(r.runners, func(local *runner) bool { return local.Kind == kind })
}

// Ask runs a record through the pipeline's stage of some kind, and writes nothing.
// The kind must keep no state, and must give one record for each record.
func Ask[Out schemas.Record](ctx context.Context, p *Pipeline, kind string, in schemas.Record) (out Out, err error) {
	err = p.borrow(func(r *run) error {
		instance, err := r.instanceOf(kind)
		if err != nil {
			return err
		}
		return instance.Process(ctx, []schemas.Record{in}, func(result stages.Result) error {
			out = result.Records[0].(Out)
			return nil
		})
	})
	return out, err
}

// instanceOf returns a stage of a kind: the run's own if it has one, and otherwise one that is opened for requests.
func (r *run) instanceOf(kind string) (*stages.Instance, error) {
	for _, local := range slices.Backward(r.runners) {
		if local.Kind == kind {
			return local.instance, nil
		}
	}
	x := &r.extras
	x.mu.Lock()
	defer x.mu.Unlock()
	if instance := x.instances[kind]; instance != nil {
		return instance, nil
	}
	s := r.config.StageOf(kind)
	if s == nil {
		s = &config.Stage{Name: kind, Kind: kind, Options: config.KindOf(kind).Options()}
	}
	h := &host{pipeline: r.Pipeline, stage: s, stop: r.stop, start: r.startExtra, knowledge: r.extraKnowledge}
	instance, err := stages.OpenInstance(h, kind, s.Options)
	if err != nil {
		return nil, err
	}
	if x.instances == nil {
		x.instances = map[string]*stages.Instance{}
	}
	x.instances[kind] = instance
	return instance, nil
}

// extraKnowledge returns the knowledge base, and follows it if nothing does yet. The caller holds the extras' lock.
func (r *run) extraKnowledge() (*mine.Knowledge, error) {
	if !r.followsKnowledge && !r.extras.followsKnowledge {
		if _, err := r.Knowledge(r.stop); err != nil {
			return nil, err
		}
		r.extras.followsKnowledge = true
		r.startExtra(r.knowledge.cursor.follow)
	}
	return r.knowledge.Knowledge, nil
}

// RunningKnowledge returns the knowledge base of the run, and the store that has the sentences behind its rules.
func (p *Pipeline) RunningKnowledge() (k *mine.Knowledge, evidence *mine.Store, err error) {
	err = p.borrow(func(r *run) (err error) {
		r.extras.mu.Lock()
		defer r.extras.mu.Unlock()
		k, err = r.extraKnowledge()
		if err == nil {
			evidence = r.knowledge.store
		}
		return err
	})
	return k, evidence, err
}

// Send adds some records to the run's input, and returns once they are durable.
func (p *Pipeline) Send(ctx context.Context, records []schemas.Record) error {
	return p.borrow(func(r *run) error {
		if r.config.IsBackfill() {
			return fmt.Errorf("this process works on replays: %w", ErrNotRunning)
		}
		return r.sendPosted(ctx, records)
	})
}

// Unready returns the reason why this process cannot do its work, or "" if it can.
func (p *Pipeline) Unready(ctx context.Context) (reason string) {
	r := p.running.Load()
	if r == nil {
		return "the stages are starting or stopping"
	}
	for _, local := range r.runners {
		if local.From != "" && !local.joined.Load() {
			return local.Name + " has not joined its group"
		}
	}
	ctx, cancel := context.WithTimeout(ctx, ProbeTime)
	defer cancel()
	if _, err := p.log.Ranges(ctx, config.PairsTopic); err != nil {
		return "the log does not answer"
	}
	return ""
}
