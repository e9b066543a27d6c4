package engine

import (
	"context"
	"slices"
	"time"

	"ensue/internal/config"
	"ensue/internal/sys"
	"ensue/schemas"
)

const (
	// watchTime is how long a running stage is watched for its first rates, and watchStep is the time between looks.
	watchTime = 3 * time.Second
	watchStep = 500 * time.Millisecond
	// A watcher remembers the looks of the last memory, and never fewer than fewestLooks.
	memory      = 5 * time.Minute
	fewestLooks = 8
)

// A LagWatcher measures how far each stage is behind, in any process. It finds
// rates by comparing each look with earlier looks. It is for one goroutine.
type LagWatcher struct {
	pipeline *Pipeline
	// stages has the live stages and then the stages of replays, each in the order of the flow.
	stages []*watchedStage
	looked bool
}

// A watchedStage is a stage with what a watcher has seen of it.
type watchedStage struct {
	*config.Stage
	backfill, inDateOrder bool
	whole                 series
	partitions            []series
}

// A look is a stage's progress, with the age in seconds of the oldest unfinished message of each partition.
type look struct {
	progress
	ages []float64
}

// WatchLag returns a watcher that has not looked yet.
func (p *Pipeline) WatchLag() *LagWatcher {
	w := &LagWatcher{pipeline: p}
	replays := p.live.ForBackfill()
	for _, s := range slices.Concat(p.live.InOrder(), replays.InOrder()) {
		if s.From != "" {
			w.stages = append(w.stages, &watchedStage{
				Stage:       s,
				backfill:    s.Name != config.LiveName(s.Name),
				inDateOrder: config.KindOf(s.Kind).InDateOrder,
			})
		}
	}
	return w
}

// Measure is like Look, but its first call watches a running stage for a few seconds, so that it has rates.
// If a stage finishes nothing of an old backlog, it watches on until it can tell a slow batch from a stall.
func (w *LagWatcher) Measure(ctx context.Context) ([]schemas.Lag, error) {
	first := !w.looked
	for {
		lags, err := w.Look(ctx)
		if err != nil || !first || !slices.ContainsFunc(w.stages, (*watchedStage).needsWatching) {
			return lags, err
		}
		if err := sys.Sleep(ctx, watchStep); err != nil {
			return nil, err
		}
	}
}

func (s *watchedStage) needsWatching() bool {
	now := s.whole.last()
	watched := s.whole.span()
	unproven := now.age >= stallTime.Seconds() && s.whole.silence() == watched
	return now.active && (watched < watchTime || unproven && watched < stallTime)
}

// Look returns the lag of each stage in the order of the flow, and then the lag of any busy stages of replays.
func (w *LagWatcher) Look(ctx context.Context) ([]schemas.Lag, error) {
	looks := make([]look, len(w.stages))
	for i, s := range w.stages {
		at, err := w.pipeline.progress(ctx, s.Stage)
		if err != nil {
			return nil, err
		}
		ages, err := w.ages(ctx, s.From, at)
		if err != nil {
			return nil, err
		}
		looks[i] = look{at, ages}
	}
	return w.record(looks), nil
}

// ages returns how many seconds ago the oldest unfinished message of each partition arrived.
func (w *LagWatcher) ages(ctx context.Context, topic string, at progress) ([]float64, error) {
	ages := make([]float64, len(at.ranges))
	for partition, held := range at.ranges {
		if at.next(partition) >= held.End {
			continue
		}
		messages, _, err := w.pipeline.fetch(ctx, topic, partition, at.next(partition))
		if err != nil {
			return nil, err
		}
		if len(messages) > 0 {
			ages[partition] = max(time.Since(messages[0].Time).Round(time.Millisecond).Seconds(), 0)
		}
	}
	return ages, nil
}

// record takes in one look at each stage, and returns the lags. It knows the time only from the looks.
func (w *LagWatcher) record(looks []look) (lags []schemas.Lag) {
	w.looked = true
	// filling has the topics to which a stage is still bringing a backlog.
	filling := map[string]bool{}
	for i, s := range w.stages {
		now := looks[i]
		lag := s.record(now, s.inDateOrder && filling[s.From])
		working := now.active && lag.Status != stalled
		if working && (lag.Messages > 0 || filling[s.From]) {
			filling[s.To] = true
		}
		idle := !now.active && (!now.begun() || lag.Messages == 0)
		if !s.backfill || !idle {
			lags = append(lags, lag)
		}
	}
	return lags
}

// record takes in one look. Held says that the stage has reason to leave its backlog alone.
func (s *watchedStage) record(now look, held bool) schemas.Lag {
	lag := schemas.Lag{Stage: s.Name, Topic: s.From, Backfill: s.backfill, Partitions: []schemas.PartitionLag{}}
	empty := sample{at: now.at, active: now.active, begun: now.begun(), held: held}
	whole := empty
	for partition, offsets := range now.ranges {
		part := empty
		part.next = now.next(partition)
		part.end = offsets.End
		part.age = now.ages[partition]
		// The topic of a replay is rightly cut past a stage that the replay left out.
		if !s.backfill {
			part.lost = now.lost(partition)
		}
		if partition == len(s.partitions) {
			s.partitions = append(s.partitions, nil)
		}
		s.partitions[partition] = s.partitions[partition].with(part)
		lag.Partitions = append(lag.Partitions, schemas.PartitionLag{
			Partition: partition,
			Committed: now.committed[partition],
			End:       offsets.End,
			Backlog:   s.partitions[partition].judge(),
		})
		whole.next += min(part.next, part.end)
		whole.end += part.end
		whole.lost += part.lost
		whole.age = max(whole.age, part.age)
	}
	s.whole = s.whole.with(whole)
	lag.Backlog = s.whole.judge()
	lag.Held = held && now.active && lag.Messages > 0
	return lag
}
