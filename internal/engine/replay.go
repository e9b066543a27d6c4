package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"ensue/internal/config"
	"ensue/internal/sys"
)

// ReplayOptions say what to send through the pipeline again. They have either a Source or a Topic.
type ReplayOptions struct {
	// Stages names the stages to go through. With no names, it is all that follow the input.
	Stages []string
	// Source gives a corpus.
	Source Source
	// Endless says that the source reads a pipe, as in RunOptions.
	Endless bool
	// Name stands for Source or Since, and tells which stopped replay to resume.
	Name string
	// Topic is read up to its present end, from Offset of each partition, or from Since if that is later.
	Topic  string
	Offset int64
	Since  time.Time
	// Rate is the most records a second. Zero is no limit.
	Rate float64
	// Restart forgets how far a stopped replay had come.
	Restart bool
	// Progress, if set, is told how many records have had their turn, how many
	// messages still wait for a stage, and how many records there are, if that is known.
	Progress func(passed, waiting, total int64)
}

// A replay is what a run needs in order to be a replay.
type replay struct {
	ReplayOptions
	// dir has the replay's ledger, and is removed when the replay has finished.
	dir     string
	limiter *rate.Limiter
	// total counts the records of the input, passed those that have had their turn, and sent those that were written.
	total, passed, sent atomic.Int64
}

// Replay runs stages on the backfill topics until its records have gone through. If it is
// stopped, the same call goes on from there. It returns how many records it has sent.
func (p *Pipeline) Replay(ctx context.Context, o ReplayOptions) (sent int64, err error) {
	o.Stages, err = p.route(o)
	if err != nil {
		return 0, err
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d", o.Stages, o.Name, o.Topic, o.Offset))
	y := &replay{
		ReplayOptions: o,
		dir:           filepath.Join(p.config.Data, replaysDir, fmt.Sprintf("%.6x", key)),
		limiter:       rate.NewLimiter(rate.Inf, sendBatch),
	}
	if o.Rate > 0 {
		// A burst is a tenth of a second's worth.
		y.limiter = rate.NewLimiter(rate.Limit(o.Rate), int(min(max(o.Rate/10, 1), sendBatch)))
	}
	if o.Restart {
		if err := os.RemoveAll(y.dir); err != nil {
			return 0, err
		}
	}
	if sys.Exists(y.dir) {
		slog.Info("going on with a replay that was stopped; --restart begins it anew")
	}

	err = p.run(ctx, RunOptions{Stages: o.Stages, Source: o.Source, Endless: o.Endless, Backfill: true}, y)
	if err != nil && !errors.Is(err, ErrDeadLetters) {
		return y.sent.Load(), err
	}
	return y.sent.Load(), errors.Join(err, os.RemoveAll(y.dir))
}

// route returns the names of a replay's stages in order, if its records can reach them all.
func (p *Pipeline) route(o ReplayOptions) ([]string, error) {
	if (o.Topic == "") == (o.Source == nil) {
		return nil, errors.New("a replay reads either a corpus or a topic")
	}
	start := config.DocumentsTopic
	if o.Source == nil {
		start = config.LiveName(o.Topic)
	}
	fed := map[string]bool{start: true}
	read := map[string]bool{}
	var route, all []string
	for _, s := range p.Backfill().config.InOrder() {
		name := config.LiveName(s.Name)
		from := config.LiveName(s.From)
		all = append(all, name)
		read[from] = true
		chosen := slices.Contains(o.Stages, name)
		if chosen && !fed[from] {
			return nil, fmt.Errorf("%s reads the topic %s, and nothing in this replay writes it; "+
				"add the stages before it, or replay that topic", name, from)
		}
		if chosen || len(o.Stages) == 0 && fed[from] {
			route = append(route, name)
			fed[config.LiveName(s.To)] = true
		}
	}
	for _, name := range o.Stages {
		if !slices.Contains(all, name) {
			return nil, fmt.Errorf("a replay has no stage %q; %s", name, config.OneOf(all))
		}
	}
	if route == nil {
		return nil, fmt.Errorf("no stage reads the topic %q; %s", start, config.OneOf(slices.Collect(maps.Keys(read))))
	}
	return route, nil
}

// reportProgress tells of a replay's progress until ctx ends.
func (r *run) reportProgress(ctx context.Context) error {
	y := r.replay
	for y.Progress != nil && sys.Sleep(ctx, 500*time.Millisecond) == nil {
		if waiting, err := r.waiting(ctx); err == nil {
			y.Progress(y.passed.Load(), waiting, y.total.Load())
		}
	}
	return nil
}
