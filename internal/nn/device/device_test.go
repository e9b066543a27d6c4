package device

import (
	"errors"
	"math"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"ensue/internal/nn"
	"ensue/internal/nn/cuda"
)

// A card lends lanes that compute on the processor, and notes what they do.
type card struct {
	sync.Mutex
	open, mostOpen int
	batches        [][]int
	// fail may panic in place of a batch.
	fail func(g *nn.Graph)
}

type fakeLane struct {
	nn.Device
	*card
}

func (l fakeLane) Close() {
	l.Lock()
	defer l.Unlock()
	l.open--
}

type item struct {
	cost  int
	place string
}

const batchTime = 10 * time.Millisecond

func (c *card) queue(cores int) *Queue[*item] {
	gpu := newPool(cores, func() (lane, error) {
		c.Lock()
		defer c.Unlock()
		c.open++
		c.mostOpen = max(c.mostOpen, c.open)
		return fakeLane{nn.NewGraph(nn.CPU{}).Device(), c}, nil
	})
	run := func(g *nn.Graph, items ...*item) {
		place := CPU
		if _, ok := g.Device().(fakeLane); ok {
			place = CUDA
			time.Sleep(batchTime)
			c.Lock()
			defer c.Unlock()
			if c.fail != nil {
				c.fail(g)
			}
			c.batches = append(c.batches, nil)
		}
		for _, it := range items {
			if it.cost == 0 {
				panic("a bad item")
			}
			if it.place = place; place == CUDA {
				c.batches[len(c.batches)-1] = append(c.batches[len(c.batches)-1], it.cost)
			}
		}
	}
	return &Queue[*item]{gpu: gpu, network: Network[*item]{Run: run, Cost: func(it *item) int { return it.cost }}}
}

// send gives each item to the queue from a goroutine of its own, some time
// after the last. It returns where each was done, or "" if it panicked.
func send(q *Queue[*item], gap time.Duration, costs ...int) []string {
	places := make([]string, len(costs))
	var wg sync.WaitGroup
	for i, cost := range costs {
		wg.Go(func() {
			defer func() { _ = recover() }()
			it := &item{cost: cost}
			q.Do(it)
			places[i] = it.place
		})
		time.Sleep(gap)
		synctest.Wait()
	}
	wg.Wait()
	return places
}

func all(places []string, want string) bool {
	return !slices.ContainsFunc(places, func(p string) bool { return p != want })
}

func TestBatching(t *testing.T) {
	for name, c := range map[string]struct {
		cores int
		gap   time.Duration
		costs []int
		want  [][]int
		took  time.Duration
	}{
		"alone, it waits a little":         {1, 0, []int{5}, [][]int{{5}}, mostWait + batchTime},
		"a full batch does not wait":       {1, 0, []int{96, 4000}, [][]int{{96, 4000}}, batchTime},
		"a batch stays within its size":    {1, 0, []int{3000, 1000, 500}, [][]int{{3000, 1000}, {500}}, 2 * batchTime},
		"a large item has its own":         {1, 0, []int{9000}, [][]int{{9000}}, batchTime},
		"it grows while the lane is taken": {1, 2 * mostWait, []int{1, 2, 3, 4}, [][]int{{1}, {2, 3, 4}}, mostWait + 2*batchTime},
		"lanes overlap":                    {2, 2 * mostWait, []int{1, 2}, [][]int{{1}, {2}}, 3*mostWait + batchTime},
	} {
		synctest.Test(t, func(t *testing.T) {
			var gpu card
			start := time.Now()
			places := send(gpu.queue(c.cores), c.gap, c.costs...)
			if took := time.Since(start); !all(places, CUDA) || !slices.EqualFunc(gpu.batches, c.want, slices.Equal) || took != c.took || gpu.mostOpen > c.cores {
				t.Errorf("%s: %v did %v in %v on %d lanes", name, places, gpu.batches, took, gpu.mostOpen)
			}
		})
	}
}

func TestBatchesShrinkToTheMemoryAndGrowBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		room := 600
		gpu := card{fail: func(g *nn.Graph) {
			if g.Batch > room {
				panic(&cuda.Error{OutOfMemory: true})
			}
		}}
		q := gpu.queue(8)
		if places := send(q, 0, slices.Repeat([]int{FullBatch}, 8)...); !all(places, CUDA) || q.gpu.rows() != 512 || gpu.open > 4 {
			t.Errorf("%v did batches of %d on %d lanes", places, q.gpu.rows(), gpu.open)
		}
		room = 0
		if places := send(q, 0, 1, 2); !all(places, CPU) || gpu.open != 0 || q.gpu.fallbacks.Load() != 2 {
			t.Errorf("with no memory, %v did the work and %d lanes are open", places, gpu.open)
		}
		room = FullBatch
		if places := send(q, 2*batchTime, slices.Repeat([]int{1}, int(smallest+1)*regrowAfter)...); !all(places, CUDA) || q.gpu.rows() != FullBatch {
			t.Errorf("batches grew back to %d", q.gpu.rows())
		}
	})
}

func TestAFaultMovesAllWorkToTheProcessor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		faults := 0
		gpu := card{fail: func(*nn.Graph) {
			faults++
			panic(&cuda.Error{Reason: "it fell off the bus"})
		}}
		places := send(gpu.queue(2), mostWait, slices.Repeat([]int{3000}, 30)...)
		if !all(places, CPU) || faults != 2 || gpu.open != 0 {
			t.Errorf("after %d faults, %v did the work and %d lanes are open", faults, places, gpu.open)
		}
	})
}

func TestABadItemFailsOnlyItsCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := new(card).queue(1)
		if places := append(send(q, 0, 1, 0, 1), send(q, 0, 1)...); !slices.Equal(places, []string{CPU, "", CPU, CUDA}) {
			t.Errorf("%q did the work", places)
		}
	})
}

func TestAProbeCatchesEachKindOfDifference(t *testing.T) {
	nan := float32(math.NaN())
	for name, scores := range map[string][]float32{"": {3, 4.001}, "a number": {3, 4.1}, "NaN": {3, nan}, "shape": {3}, "a panic": nil} {
		err := new(card).queue(1).gpu.verify(Probe{name, layerLimit, func(g *nn.Graph) []nn.Matrix {
			if _, ok := g.Device().(fakeLane); !ok {
				return []nn.Matrix{row([]float32{3, 4})}
			} else if scores == nil {
				panic(errors.New("no such layer"))
			}
			return []nn.Matrix{row(scores)}
		}})
		if (err == nil) != (name == "") {
			t.Errorf("%q gave %v", name, err)
		}
	}
}

// If it had, a GPU's exponential could turn one, and a sound GPU would be refused.
func TestTheProbeOfTopHasNoCloseCalls(t *testing.T) {
	probes := Layers()
	scores := probes[slices.IndexFunc(probes, func(p Probe) bool { return p.Name == "top" })].Scores(nn.NewGraph(nn.CPU{}))
	for ranking := range slices.Chunk(scores, 2) {
		groups, totals := ranking[0].Data, ranking[1].Data
		for i := 1; i < len(totals); i++ {
			if tie := totals[i-1] == 0 && groups[i-1] < groups[i]; !tie && totals[i] >= 0.9999*totals[i-1] {
				t.Errorf("groups %v have totals %v", groups, totals)
			}
		}
	}
}
