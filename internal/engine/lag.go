package engine

import (
	"context"
	"math"
	"slices"
	"time"

	"ensue/internal/config"
	"ensue/internal/sys"
	"ensue/schemas"
)

// These are the verdicts on a stage.
const (
	caughtUp      = "caught up"
	catchingUp    = "catching up"
	fallingBehind = "falling behind"
	stalled       = "stalled"
	stopped       = "stopped"
	notStarted    = "not started"
)

// Verdicts lists the values of a Backlog's Status.
var Verdicts = []string{caughtUp, catchingUp, fallingBehind, stalled, stopped, notStarted}

const (
	// watchTime is how long a running stage is watched for its first rates.
	watchTime = 3 * time.Second
	// rateWindow is how far back the rates reach at most.
	rateWindow = time.Minute
	// prompt is the age up to which a message is just being worked on.
	prompt = 2 * time.Second
)

// A LagWatcher measures how far each stage is behind, in any process. It finds
// rates by comparing each look with earlier looks. It is for one goroutine.
type LagWatcher struct {
	pipeline *Pipeline
	// stages has the live stages, and from the index firstBackfill on the stages of replays.
	stages        []*config.Stage
	firstBackfill int
	// history has the progress of every stage at each recent look, oldest first.
	history [][]progress
}

// WatchLag returns a watcher that has not looked yet.
func (p *Pipeline) WatchLag() *LagWatcher {
	live := slices.DeleteFunc(p.config.InOrder(), func(s *config.Stage) bool { return s.From == "" })
	replays := p.Backfill().config.InOrder()
	return &LagWatcher{pipeline: p, stages: slices.Concat(live, replays), firstBackfill: len(live)}
}

// Measure is like Look, but its first call watches a running stage for a few seconds, so that it has rates.
func (w *LagWatcher) Measure(ctx context.Context) ([]schemas.Lag, error) {
	first := w.history == nil
	lags, err := w.Look(ctx)
	if err != nil || !first || !slices.ContainsFunc(w.history[0], func(p progress) bool { return p.active }) {
		return lags, err
	}
	if err := sys.Sleep(ctx, watchTime); err != nil {
		return nil, err
	}
	return w.Look(ctx)
}

// Look returns the lag of each stage in the order of the flow, and then the lag of any busy stages of replays.
func (w *LagWatcher) Look(ctx context.Context) (lags []schemas.Lag, err error) {
	now := make([]progress, len(w.stages))
	for i, s := range w.stages {
		now[i], err = w.pipeline.progress(ctx, s)
		if err != nil {
			return nil, err
		}
	}
	if len(now) == 0 {
		return nil, nil
	}
	w.history = append(w.history, now)
	for len(w.history) > 2 && time.Since(w.history[0][0].at) > rateWindow {
		w.history = w.history[1:]
	}
	for i, s := range w.stages {
		backfill := i >= w.firstBackfill
		idle := !now[i].active && (!now[i].begun() || now[i].behind() == 0)
		if backfill && idle {
			continue
		}
		lag, err := w.compare(ctx, s, w.history[0][i], now[i])
		if err != nil {
			return nil, err
		}
		lag.Backfill = backfill
		lags = append(lags, lag)
	}
	return lags, nil
}

// compare returns a stage's lag now, with its rates since an earlier look.
func (w *LagWatcher) compare(ctx context.Context, s *config.Stage, before, now progress) (schemas.Lag, error) {
	lag := schemas.Lag{Stage: s.Name, Topic: s.From, Partitions: []schemas.PartitionLag{}}
	watched := max(now.at.Sub(before.at).Seconds(), 1e-3)
	for partition, held := range now.ranges {
		b := schemas.Backlog{Messages: max(0, held.End-now.next(partition))}
		if b.Messages > 0 {
			age, err := w.age(ctx, s.From, partition, now.next(partition))
			if err != nil {
				return lag, err
			}
			b.Seconds = age
		}
		if partition < len(before.ranges) {
			b.Rate = float64(max(0, now.next(partition)-before.next(partition))) / watched
			b.Arriving = float64(max(0, held.End-before.ranges[partition].End)) / watched
		}
		lag.Messages += b.Messages
		lag.Seconds = max(lag.Seconds, b.Seconds)
		lag.Rate += b.Rate
		lag.Arriving += b.Arriving
		lag.Partitions = append(lag.Partitions, schemas.PartitionLag{
			Partition: partition,
			Committed: now.committed[partition],
			End:       held.End,
			Backlog:   now.judge(b),
		})
	}
	lag.Backlog = now.judge(lag.Backlog)
	return lag, nil
}

// age returns how many seconds ago the message at an offset arrived.
func (w *LagWatcher) age(ctx context.Context, topic string, partition int, offset int64) (float64, error) {
	messages, _, err := w.pipeline.fetch(ctx, topic, partition, offset)
	if err != nil || len(messages) == 0 {
		return 0, err
	}
	return max(time.Since(messages[0].Time).Round(time.Millisecond).Seconds(), 0), nil
}

// judge returns a backlog with its verdict.
func (p progress) judge(b schemas.Backlog) schemas.Backlog {
	switch {
	case !p.begun():
		b.Status = notStarted
	case b.Messages == 0 || p.active && b.Seconds < prompt.Seconds():
		b.Status = caughtUp
		b.CatchUp = new(0.0)
	case !p.active:
		b.Status = stopped
	case b.Rate == 0:
		b.Status = stalled
	case b.Rate > b.Arriving:
		b.Status = catchingUp
		b.CatchUp = new(math.Ceil(float64(b.Messages) / (b.Rate - b.Arriving)))
	default:
		b.Status = fallingBehind
	}
	b.Rate = math.Round(b.Rate*100) / 100
	b.Arriving = math.Round(b.Arriving*100) / 100
	return b
}
