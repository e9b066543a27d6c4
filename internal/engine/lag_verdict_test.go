package engine

import (
	"math"
	"slices"
	"testing"
	"time"

	"ensue/internal/config"
	"ensue/internal/log"
	"ensue/schemas"
)

// A flow gives how many messages a running stage has got and has finished by each second of a test's clock.
type flow struct {
	arrived, finished func(second float64) int64
}

// steady counts at a rate from one second on, up to a total.
func steady(from, rate float64, total int64) func(float64) int64 {
	return func(second float64) int64 { return min(int64(max(second-from, 0)*rate), total) }
}

// inLumps adds a lump at the end of each period, up to a total.
func inLumps(period float64, lump, total int64) func(float64) int64 {
	return func(second float64) int64 { return min(int64(second/period)*lump, total) }
}

func burst(at float64, n int64) func(float64) int64 { return steady(at, 1e9, n) }

func (f flow) look(second float64) look {
	end := f.arrived(second)
	committed := min(f.finished(second), end)
	age := 0.0
	for committed < end && age < second && f.arrived(second-age) > committed {
		age += 0.01
	}
	return look{
		progress: progress{
			ranges:    []log.Range{{End: end}},
			committed: []int64{committed},
			active:    true,
			at:        time.Unix(0, 0).Add(time.Duration(second * float64(time.Second))),
		},
		ages: []float64{age},
	}
}

// watchFlows looks at a chain of stages, and gives check the lag of the last stage, which takes its records in date
// order if there are others.
func watchFlows(from, to, every float64, check func(second float64, lag schemas.Lag), flows ...flow) {
	w := new(LagWatcher)
	for i := range flows {
		stage := &config.Stage{From: string(rune('a' + i)), To: string(rune('b' + i))}
		w.stages = append(w.stages, &watchedStage{Stage: stage, inDateOrder: i > 0 && i == len(flows)-1})
	}
	for second := from; second <= to; second += every {
		var looks []look
		for _, f := range flows {
			looks = append(looks, f.look(second))
		}
		lags := w.record(looks)
		check(second, lags[len(lags)-1])
	}
}

func near(got, want, share float64) bool { return math.Abs(got-want) <= want*share }

func TestABurstThatDrainsIsCatchingUpAtItsTrueRate(t *testing.T) {
	posted := flow{arrived: burst(100.7, 300), finished: steady(100.7, 10, 300)}
	// One watcher has seen the quiet before the burst, and the other starts just after it.
	for _, from := range []float64{0, 100.8} {
		for _, every := range []float64{0.5, 2, 15} {
			watchFlows(from, 140, every, func(second float64, lag schemas.Lag) {
				if lag.Messages == 0 {
					if lag.Status != caughtUp {
						t.Errorf("at %v an empty backlog is %s", second, lag.Status)
					}
					return
				}
				// A rate needs two looks, and a few messages.
				trueRate := second == from || lag.Messages > 295 || near(lag.Rate, 10, 0.15)
				if lag.Status != catchingUp || lag.Arriving != 0 || !trueRate {
					t.Errorf("from %v, every %v, at %v: got %+v", from, every, second, lag.Backlog)
				}
			}, posted)
		}
	}
}

func TestVerdictsOverTime(t *testing.T) {
	const many = math.MaxInt32
	trickle := steady(0, 1, many)
	slowsDown := func(second float64) int64 { return steady(0, 50, 3000)(second) + steady(60, 5, many)(second) }
	for name, test := range map[string]struct {
		flow
		// The verdict, and the rate unless it is zero, hold from the second since on.
		since float64
		want  string
		rate  float64
	}{
		"a quiet topic":         {flow{burst(-1, 50), burst(-1, 50)}, 0, caughtUp, 0},
		"a trickle":             {flow{trickle, steady(0.3, 1, many)}, 0, caughtUp, 0},
		"a strong flow":         {flow{steady(0, 1000, many), steady(0.3, 1000, many)}, 8, caughtUp, 1000},
		"too much":              {flow{steady(0, 20, many), steady(0, 5, many)}, 6, fallingBehind, 5},
		"too much, in lumps":    {flow{inLumps(7, 100, many), steady(7, 5, many)}, 16, fallingBehind, 5},
		"a flow that has ended": {flow{steady(0, 100, 2000), steady(0, 5, many)}, 22, catchingUp, 5},
		"a burst on a trickle": {
			flow{func(s float64) int64 { return trickle(s) + burst(41, 900)(s) }, func(s float64) int64 {
				return trickle(s) + steady(41, 4, many)(s)
			}}, 42, catchingUp, 5,
		},
		"a stage that slows down":  {flow{burst(0, 9000), slowsDown}, 72, catchingUp, 5},
		"slow batches":             {flow{burst(0, 900), inLumps(18, 9, many)}, 2, catchingUp, 0},
		"the rate of slow batches": {flow{burst(0, 900), inLumps(18, 9, many)}, 36, catchingUp, 0.5},
		"very slow batches":        {flow{burst(0, 900), inLumps(50, 8, many)}, 50, catchingUp, 0},
		"a stall":                  {flow{burst(0, 900), steady(0, 10, 200)}, 50, stalled, 0},
	} {
		watchFlows(0, 180, 2, func(second float64, lag schemas.Lag) {
			trueRate := test.rate == 0 || near(lag.Rate, test.rate, 0.2)
			if second >= test.since && (lag.Status != test.want || !trueRate) {
				t.Errorf("%s, at %v: got %+v, want %s at %v a second", name, second, lag.Backlog, test.want, test.rate)
			}
		}, test.flow)
	}
}

func TestAStageThatWaitsForDateOrderStallsOnlyWithItsFeeders(t *testing.T) {
	for total, want := range map[int64][]string{1000: {catchingUp}, 200: {catchingUp, stalled}} {
		fed := steady(0, 10, total)
		var verdicts []string
		watchFlows(2, 120, 2, func(_ float64, lag schemas.Lag) { verdicts = append(verdicts, lag.Status) },
			flow{burst(0, 1000), fed}, flow{fed, fed}, flow{fed, burst(0, 0)})
		if got := slices.Compact(verdicts); !slices.Equal(got, want) {
			t.Errorf("with a feeder that finishes %d of 1000, the verdicts are %q, want %q", total, got, want)
		}
	}
}
