package stages

import (
	"context"
	"errors"
	"sync"
	"time"

	"ensue/internal/api"
	"ensue/internal/sys"
	"ensue/schemas"
)

// Lag is sampled so often, and so many samples make an hour.
const lagEvery, lagSamples = 2 * time.Second, 1800

type lagHistory struct {
	once sync.Once
	// sampled is closed after the first sample.
	sampled chan struct{}

	mu      sync.Mutex
	latest  []schemas.Lag
	err     error
	samples []api.Sample
}

func (s *service) watchLag() {
	h := &s.lag
	h.once.Do(func() {
		h.sampled = make(chan struct{})
		s.tasks.Go(func() {
			w, first := s.watcher(), sync.OnceFunc(func() { close(h.sampled) })
			for ; s.life.Err() == nil; _ = sys.Sleep(s.life, lagEvery) {
				ctx, cancel := context.WithTimeout(s.life, probeTime)
				lags, err := w.look(ctx)
				cancel()
				h.add(lags, err)
				first()
			}
		})
	})
}

func (h *lagHistory) add(lags []schemas.Lag, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.latest, h.err = lags, err; errors.Is(err, context.DeadlineExceeded) {
		h.err = errors.New("the log does not answer")
	}
	if err != nil {
		return
	}
	sample := api.Sample{Time: time.Now().Unix(), Messages: map[string]int64{}}
	for _, l := range lags {
		sample.Messages[l.Stage] = l.Messages
	}
	h.samples = append(h.samples[max(0, len(h.samples)+1-lagSamples):], sample)
}

func (s *service) Lag(ctx context.Context) ([]schemas.Lag, []api.Sample, error) {
	s.watchLag()
	select {
	case <-s.lag.sampled:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	s.lag.mu.Lock()
	defer s.lag.mu.Unlock()
	return s.lag.latest, s.lag.samples, s.lag.err
}
