package stages

import (
	"context"
	"math"
	"slices"
	"time"

	topics "ensue/internal/log"
	"ensue/internal/sys"
	"ensue/schemas"
)

// The verdicts on a stage.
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

// A progress is a stage's place in each partition of its topic.
type progress struct {
	ranges    []topics.Range
	committed []int64
	active    bool
	at        time.Time
}

func (p *Pipeline) progress(ctx context.Context, s *StageConfig) (out progress, err error) {
	err = retry(ctx, "read the offsets of "+s.Name, func() error {
		if out.committed, out.active, err = p.log.Group(ctx, s.Name, s.From); err == nil {
			out.ranges, err = p.log.Ranges(ctx, s.From)
		}
		return err
	})
	for out.at = time.Now(); len(out.committed) < len(out.ranges); {
		out.committed = append(out.committed, topics.NotCommitted)
	}
	return out, err
}

// next is the offset that the stage has yet to finish in a partition.
func (p progress) next(partition int) int64 {
	if partition >= len(p.committed) {
		return p.ranges[partition].First
	}
	return max(p.committed[partition], p.ranges[partition].First)
}

func (p progress) behind() (n int64) {
	for i, r := range p.ranges {
		n += max(0, r.End-p.next(i))
	}
	return n
}

func (p progress) begun() bool {
	return p.active || slices.ContainsFunc(p.committed, func(offset int64) bool { return offset != topics.NotCommitted })
}

const (
	// watchTime is how long a running stage is watched for its rates, and keepTime how far back they reach at most.
	watchTime, keepTime = 3 * time.Second, time.Minute
	// prompt is the age up to which a message is just being worked on.
	prompt = 2 * time.Second
)

// Lag returns that of each stage, in the order of the flow, and then that of the stages of replays that have any.
// If a stage is running, it takes a few seconds.
func (p *Pipeline) Lag(ctx context.Context) ([]schemas.Lag, error) { return p.Watcher()(ctx) }

// Watcher returns a function like Lag whose later calls do not wait, and give the rates of the last minute.
func (p *Pipeline) Watcher() func(context.Context) ([]schemas.Lag, error) {
	w := p.watcher()
	return func(ctx context.Context) ([]schemas.Lag, error) {
		if w.history == nil {
			lags, err := w.look(ctx)
			if err != nil || !slices.ContainsFunc(w.history[0], func(p progress) bool { return p.active }) {
				return lags, err
			} else if err := sys.Sleep(ctx, watchTime); err != nil {
				return nil, err
			}
		}
		return w.look(ctx)
	}
}

type watcher struct {
	*Pipeline
	// The stages from backfill on are those of replays.
	stages   []*StageConfig
	backfill int
	history  [][]progress
}

func (p *Pipeline) watcher() *watcher {
	replays := p.config.forBackfill()
	live, _ := p.config.inOrder()
	others, _ := replays.inOrder()
	return &watcher{Pipeline: p, stages: append(live, others...), backfill: len(live)}
}

func (w *watcher) look(ctx context.Context) (lags []schemas.Lag, err error) {
	now := make([]progress, len(w.stages))
	for i, s := range w.stages {
		if now[i], err = w.progress(ctx, s); err != nil {
			return nil, err
		}
	}
	for w.history = append(w.history, now); len(w.history) > 2 && time.Since(w.history[0][0].at) > keepTime; {
		w.history = w.history[1:]
	}
	for i, s := range w.stages {
		if i >= w.backfill && !now[i].active && (!now[i].begun() || now[i].behind() == 0) {
			continue
		}
		lag, err := w.measure(ctx, s, w.history[0][i], now[i])
		if lag.Backfill = i >= w.backfill; err != nil {
			return nil, err
		}
		lags = append(lags, lag)
	}
	return lags, nil
}

func (w *watcher) measure(ctx context.Context, s *StageConfig, before, now progress) (schemas.Lag, error) {
	lag, watched := schemas.Lag{Stage: s.Name, Topic: s.From, Partitions: []schemas.PartitionLag{}}, max(now.at.Sub(before.at).Seconds(), 1e-3)
	for i, r := range now.ranges {
		b := schemas.Backlog{Messages: max(0, r.End-now.next(i))}
		if b.Messages > 0 {
			messages, _, err := fetch(ctx, w.log, s.From, i, now.next(i))
			if err != nil {
				return lag, err
			} else if len(messages) > 0 {
				b.Seconds = max(time.Since(messages[0].Time).Round(time.Millisecond).Seconds(), 0)
			}
		}
		if i < len(before.ranges) {
			b.Rate, b.Arriving = float64(max(0, now.next(i)-before.next(i)))/watched, float64(max(0, r.End-before.ranges[i].End))/watched
		}
		lag.Messages, lag.Seconds, lag.Rate, lag.Arriving = lag.Messages+b.Messages, max(lag.Seconds, b.Seconds), lag.Rate+b.Rate, lag.Arriving+b.Arriving
		lag.Partitions = append(lag.Partitions, schemas.PartitionLag{Partition: i, Committed: now.committed[i], End: r.End, Backlog: now.judge(b)})
	}
	lag.Backlog = now.judge(lag.Backlog)
	return lag, nil
}

// judge returns a backlog with its verdict.
func (p progress) judge(b schemas.Backlog) schemas.Backlog {
	switch {
	case !p.begun():
		b.Status = notStarted
	case b.Messages == 0 || p.active && b.Seconds < prompt.Seconds():
		b.Status, b.CatchUp = caughtUp, new(0.0)
	case !p.active:
		b.Status = stopped
	case b.Rate == 0:
		b.Status = stalled
	case b.Rate > b.Arriving:
		b.Status, b.CatchUp = catchingUp, new(math.Ceil(float64(b.Messages)/(b.Rate-b.Arriving)))
	default:
		b.Status = fallingBehind
	}
	b.Rate, b.Arriving = math.Round(b.Rate*100)/100, math.Round(b.Arriving*100)/100
	return b
}
