package stages

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ensue/mine"
)

// open readies all that a run needs, and starts nothing.
func (r *run) open(ctx context.Context, o RunOptions) error {
	ordered, _ := r.config.inOrder()
	if err := r.checkNames(o.Stages, ordered); err != nil {
		return err
	}
	if err := r.createTopics(ctx); err != nil {
		return err
	}
	chosen := func(name string) bool {
		return len(o.Stages) == 0 || slices.Contains(o.Stages, strings.TrimSuffix(name, backfillSuffix))
	}
	remote, predicts, settings := slices.Contains(o.Stages, sinkName), false, sha256.New()
	for _, s := range ordered {
		var err error
		switch local := chosen(s.Name); {
		case s.sink != nil && (local || remote):
			err = r.openOutlet(ctx, s)
		case s.sink == nil:
			options, _ := json.Marshal(s.Options)
			if fmt.Fprintln(settings, s.Kind, s.From, s.To, string(options)); local {
				err = r.openStage(ctx, s, settings)
			}
		}
		if err != nil {
			return fmt.Errorf("start %s: %w", s.Name, err)
		} else if chosen(s.Name) || remote {
			r.awaited, predicts = append(r.awaited, s), predicts || s.To == r.config.lane(predictionsTopic)
		}
	}
	if r.followed = r.knowledge; r.knowledge != nil {
		fmt.Fprintln(settings, r.knowledge.Name())
	}
	r.settings = fmt.Sprintf("%.4x", settings.Sum([]byte(nil)))
	r.tasks = append(r.tasks, func(ctx context.Context) error { r.expire(ctx); return nil })
	if r.config.Train.scheduled() && chosen(trainName) {
		if r.trainer = (&trainer{run: r}); o.Follow {
			r.tasks = append(r.tasks, r.trainer.follow)
		}
	}
	if !predicts {
		o.Sink = nil
	}
	return r.openEnds(ctx, o)
}

func (r *run) checkNames(chosen []string, ordered []*StageConfig) error {
	names := []string{sourceName, sinkName, trainName}
	for _, s := range ordered {
		names = append(names, strings.TrimSuffix(s.Name, backfillSuffix))
	}
	for _, name := range chosen {
		if !slices.Contains(names, name) {
			return fmt.Errorf("the pipeline has no stage %q; %s", name, oneOf(names))
		} else if name == trainName && !r.config.Train.scheduled() {
			return errors.New(`the stage train has no schedule; set every or documents under train in the pipeline file, or run "ensue train" once`)
		}
	}
	return nil
}

// openStage also writes the name of the stage's model to settings.
func (r *run) openStage(ctx context.Context, s *StageConfig, settings io.Writer) error {
	stage, process, err := kinds[s.Kind].open(r.env(ctx, s, func(t task) { r.tasks = append(r.tasks, t) }), s.Options)
	if err != nil {
		return err
	}
	r.opened[s.Kind] = stage
	if c, ok := stage.(io.Closer); ok {
		r.closers = append(r.closers, c)
	}
	if n, ok := stage.(interface{ Name() string }); ok {
		fmt.Fprintln(settings, n.Name())
		r.models[s.Name] = n.Name
	}
	workers := runtime.GOMAXPROCS(0)
	if w, ok := stage.(interface{ workers() int }); ok {
		workers = w.workers()
	}
	if state, ok := stage.(stateful); ok {
		r.addRunner(s, process, 1).changes = state.changes()
	} else {
		r.addRunner(s, process, cmp.Or(s.Workers, workers))
	}
	return nil
}

// env returns that of a stage. It gives start whatever must run beside the stage.
func (r *run) env(ctx context.Context, s *StageConfig, start func(task)) *Env {
	return &Env{
		device: r.config.Device, pipeline: r.Pipeline, stage: s,
		knowledge: func() (*mine.Knowledge, error) { return r.Knowledge(ctx) },
		promoted: func(swap func([]string) error) error {
			paths, err := r.InUse(ctx)
			if err != nil {
				return err
			}
			start(func(ctx context.Context) error { return r.followModels(ctx, paths, swap) })
			return swap(paths)
		},
	}
}

func (r *run) addRunner(s *StageConfig, process processor, workers int) *runner {
	local := &runner{StageConfig: s, pipeline: r.Pipeline, process: process, slots: make(chan struct{}, workers), dead: &r.dead}
	// Its counters then start at zero.
	local.count(&job{})
	r.runners = append(r.runners, local)
	return local
}

func (r *run) openOutlet(ctx context.Context, s *StageConfig) error {
	process, err := s.sink.open(ctx)
	// A new webhook must not be sent the alerts of the past.
	if local := r.addRunner(s, process, 1); err == nil && s.sink.Webhook != "" {
		local.start, err = rangesOf(ctx, r.log, s.From)
	}
	return err
}

// openEnds opens the ledger of the input, and finds where the predictions to hand on will start.
func (r *run) openEnds(ctx context.Context, o RunOptions) (err error) {
	if o.Sink == nil && o.Source == nil && r.replay == nil {
		return nil
	}
	s := &sink{awaited: map[sent]int{}}
	s.cursor, r.sink = cursor{log: r.log, topic: r.config.lane(predictionsTopic), apply: s.take}, s
	// What is already on the topic is not handed on.
	defer func() { s.deliver, s.all = o.Sink, o.Follow || o.Source == nil || r.replay != nil }()
	dir := filepath.Join(r.config.Data, "ledger")
	if r.replay != nil {
		dir, r.tasks = r.replay.dir, append(r.tasks, func(ctx context.Context) error { r.report(ctx); return nil })
	} else if o.Source == nil {
		return s.skip(ctx)
	}
	if r.ledger, err = openLedger(dir, r.log); err != nil {
		return err
	}
	if s.ledger, r.closers = r.ledger, append(r.closers, r.ledger.db); r.replay != nil {
		return nil
	}
	if s.at, err = s.ledger.place(ctx, r.log); err != nil {
		return err
	}
	return s.catchUp(ctx)
}
