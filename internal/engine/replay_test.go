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

func (h harness) replay(ctx context.Context, o ReplayOptions) (sent int64, err error) {
	h.with(func(p *Pipeline) { sent, err = p.Replay(ctx, o) })
	return sent, err
}

func TestAReplayCountsOnceAndAlertsNoOne(t *testing.T) {
	onEachLog(t, func(h harness) {
		h.Sinks = []config.Sink{{Name: "file", JSONL: filepath.Join(h.TempDir(), "out")}}
		_, err := h.run(h.Context(), RunOptions{Source: From(stories(0, 30))})
		h.check(err)
		before := h.stats()
		for _, o := range []ReplayOptions{{Source: From(stories(0, 30))}, {Topic: config.DocumentsTopic}} {
			if sent, err := h.replay(h.Context(), o); sent != 30 || err != nil || h.stats() != before {
				h.Errorf("%d were sent (%v), and %+v became %+v", sent, err, before, h.stats())
			}
		}
		_, err = h.replay(h.Context(), ReplayOptions{Source: From(stories(20, 50)), Stages: []string{"join"}})
		h.check(err)
		_, err = h.run(h.Context(), RunOptions{})
		h.check(err)
		alerts, _ := os.ReadFile(h.Sinks[0].JSONL)
		if n := strings.Count(string(alerts), "\n"); n != 30 || h.stats().Documents != 50 || len(h.tail("predictions.backfill")) != 60 || len(h.tail(config.DocumentsTopic)) != 30 {
			h.Errorf("the sink has %d lines and the knowledge is %+v, want 30 and 50 documents", n, h.stats())
		}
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
			o.Topic, o.Stages = config.DocumentsTopic, []string{"echo"}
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
			o.Stages, o.Rate = []string{"echo"}, 1
			first, stopped := h.replay(ctx, o)
			o.Rate = 0
			second, err := h.replay(h.Context(), o)
			if n := len(h.tail("predictions.backfill")); !errors.Is(stopped, context.Canceled) || err != nil || first == 0 || first+second != 60 || n != 60*(round+1) {
				h.Errorf("round %d sent %d (%v) and then %d (%v), and there are %d predictions", round, first, stopped, second, err, n)
			}
		}
	})
}

func TestLiveNewsPassesAReplay(t *testing.T) {
	onEachLog(t, func(h harness) {
		stuck, release, ended := make(chan struct{}, 100), make(chan struct{}), make(chan error)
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
			if mended.Store(works); len(open) != 1 || open[0].ID != "2" || open[0].Reason != "panic: not yet" {
				h.Fatalf("the letters are %+v", open)
			}
			h.with(func(p *Pipeline) {
				h.check(p.OpenLetters(h.Context(), open, func(l Letter) error { return p.Retry(h.Context(), l) }))
			})
			if notes, err := h.run(h.Context(), RunOptions{}); works != (err == nil) || works != slices.Equal(notes, []string{"cause2 effect2 2"}) {
				h.Errorf("the retry gave %q and %v", notes, err)
			}
		}
		if len(letters()) != 0 || len(h.tail(config.PairsTopic)) != 5 || len(h.tail(config.DocumentsTopic)) != 5 {
			h.Errorf("%d letters are left, or another reader saw the retries", len(letters()))
		}
	})
}
