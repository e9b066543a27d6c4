package api

import (
	"context"
	"errors"
	"sync"
	"time"

	"ensue/internal/engine"
	"ensue/internal/sys"
	"ensue/schemas"
)

// Lag is sampled so often, and so many samples make an hour.
const lagEvery, lagSamples = 2 * time.Second, 1800

// A lagHistory is the lag of the last hour, as this process has seen it.
type lagHistory struct {
	start sync.Once
	// sampled is closed after the first sample.
	sampled chan struct{}

	mu      sync.Mutex
	latest  []schemas.Lag
	err     error
	samples []Sample
}

// watchLag starts to sample the lag, unless that has been done.
func (s *Server) watchLag() {
	h := &s.lags
	h.start.Do(func() {
		h.sampled = make(chan struct{})
		s.tasks.Go(func() { h.sample(s.life, s.pipeline.WatchLag()) })
	})
}

func (h *lagHistory) sample(life context.Context, watcher *engine.LagWatcher) {
	announce := sync.OnceFunc(func() { close(h.sampled) })
	for life.Err() == nil {
		ctx, cancel := context.WithTimeout(life, engine.ProbeTime)
		h.add(watcher.Look(ctx))
		cancel()
		announce()
		_ = sys.Sleep(life, lagEvery)
	}
}

func (h *lagHistory) add(lags []schemas.Lag, err error) {
	if errors.Is(err, context.DeadlineExceeded) {
		err = engine.ErrLogDown
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.latest, h.err = lags, err
	if err != nil {
		return
	}
	sample := Sample{Time: time.Now().Unix(), Messages: map[string]int64{}}
	for _, l := range lags {
		sample.Messages[l.Stage] = l.Messages
	}
	h.samples = append(h.samples[max(0, len(h.samples)+1-lagSamples):], sample)
}

// recentLag returns the latest lag of each stage, and the samples of the last hour.
func (s *Server) recentLag(ctx context.Context) ([]schemas.Lag, []Sample, error) {
	s.watchLag()
	h := &s.lags
	select {
	case <-h.sampled:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.latest, h.samples, h.err
}
