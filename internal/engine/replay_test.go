package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ensue/internal/config"
	"ensue/schemas"
)

const replayedPredictions = config.PredictionsTopic + config.BackfillSuffix

func (h harness) replay(ctx context.Context, o ReplayOptions) (sent int64, err error) {
	h.with(func(p *Pipeline) { sent, err = p.Replay(ctx, o) })
	return sent, err
}

func TestAReplayCountsOnceAndAlertsNoOne(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.Sinks = []config.Sink{{Name: "file", JSONL: filepath.Join(h.TempDir(), "out")}}
		h.mustRun(RunOptions{Source: From(stories(0, 30))})
		before := h.stats()
		for _, o := range []ReplayOptions{{Source: From(stories(0, 30))}, {Topic: config.DocumentsTopic}} {
			if sent, err := h.replay(h.Context(), o); sent != 30 || err != nil || h.stats() != before {
				h.Errorf("%d were sent (%v), and %+v became %+v", sent, err, before, h.stats())
			}
		}
		_, err := h.replay(h.Context(), ReplayOptions{Source: From(stories(20, 50)), Stages: []string{"join"}})
		h.check(err)
		h.mustRun(RunOptions{})
		alerts, err := os.ReadFile(h.Sinks[0].JSONL)
		h.check(err)
		if n := strings.Count(string(alerts), "\n"); n != 30 {
			h.Errorf("the sink has %d lines, want 30", n)
		}
		if stats := h.stats(); stats.Documents != 50 {
			h.Errorf("the knowledge is %+v, want 50 documents", stats)
		}
		h.wantRecords(replayedPredictions, 60)
		h.wantRecords(config.DocumentsTopic, 30)
	})
}

func TestAReplayStartsAtAnOffsetOrATime(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.Kafka.Partitions = 1
		h.send(stories(0, 10))
		time.Sleep(4 * time.Millisecond)
		since := time.Now().Add(-2 * time.Millisecond)
		h.send(stories(10, 14))
		for want, o := range map[int64]ReplayOptions{4: {Since: since}, 11: {Offset: 3, Rate: 1000}, 0: {Offset: 99}} {
			o.Topic = config.DocumentsTopic
			o.Stages = []string{"echo"}
			if sent, err := h.replay(h.Context(), o); sent != want || err != nil {
				h.Errorf("%+v sent %d (%v), want %d", o, sent, err, want)
			}
		}
	})
}

func TestAStoppedReplayGoesOn(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.send(stories(0, 60))
		for round, o := range []ReplayOptions{{Source: From(stories(0, 60))}, {Topic: config.DocumentsTopic}} {
			ctx, stop := context.WithCancel(h.Context())
			hooks.Store(h.Data, func(*schemas.Document) { stop() })
			o.Stages = []string{"echo"}
			o.Rate = 1
			first, err := h.replay(ctx, o)
			if first == 0 || !errors.Is(err, context.Canceled) {
				h.Errorf("round %d sent %d and ended with %v, want it to be stopped partway", round, first, err)
			}
			o.Rate = 0
			second, err := h.replay(h.Context(), o)
			h.check(err)
			if first+second != 60 {
				h.Errorf("round %d sent %d and then %d, want 60 in all", round, first, second)
			}
			h.wantRecords(replayedPredictions, 60*(round+1))
		}
	})
}

func TestLiveNewsPassesAReplay(t *testing.T) {
	onEachLog(t, func(h harness) {
		stuck := make(chan struct{}, 100)
		release := make(chan struct{})
		ended := make(chan error)
		hooks.Store(h.Data, func(d *schemas.Document) {
			if d.Replay != nil {
				stuck <- struct{}{}
				<-release
			}
		})
		go func() {
			_, err := h.replay(h.Context(), ReplayOptions{Source: From(stories(0, 50)), Stages: []string{"echo"}})
			ended <- err
		}()
		<-stuck
		notes, err := h.run(h.Context(), RunOptions{Stages: []string{"echo"}, Source: From(stories(50, 52))})
		close(release)
		if err := errors.Join(err, <-ended); err != nil || len(notes) != 2 {
			h.Errorf("got %q and %v", notes, err)
		}
	})
}

func TestADeadLetterIsRetriedByItsStageAlone(t *testing.T) {
	onEachLog(t, func(h harness) {
		var mended atomic.Bool
		hooks.Store(h.Data, func(d *schemas.Document) {
			if d.ID == "2" && !mended.Load() {
				panic("not yet")
			}
		})
		letters := func() (all []Letter) {
			h.with(func(p *Pipeline) {
				var err error
				all, err = p.Letters(h.Context(), func(Letter) bool { return true })
				h.check(err)
			})
			return all
		}
		_, _ = h.run(h.Context(), RunOptions{Source: From(stories(0, 5))})
		for _, works := range []bool{false, true} {
			open := letters()
			if len(open) != 1 || open[0].ID != "2" || open[0].Reason != "panic: not yet" {
				h.Fatalf("the letters are %+v", open)
			}
			mended.Store(works)
			h.with(func(p *Pipeline) {
				h.check(p.OpenLetters(h.Context(), open, func(l Letter) error { return p.Retry(h.Context(), l) }))
			})
			notes, err := h.run(h.Context(), RunOptions{})
			succeeded := err == nil
			predicted := slices.Equal(notes, []string{"cause2 effect2 2"})
			if succeeded != works || predicted != works {
				h.Errorf("the retry gave %q and %v", notes, err)
			}
		}
		if left := letters(); len(left) != 0 {
			h.Errorf("%d letters are left", len(left))
		}
		// No other reader has seen the retries.
		h.wantRecords(config.PairsTopic, 5)
		h.wantRecords(config.DocumentsTopic, 5)
	})
}
