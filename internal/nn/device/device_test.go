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
	// batches has the costs of the items of each batch that succeeded.
	batches [][]int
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
	// An item that costs nothing is bad, and makes the network panic.
	cost int
	// place is the device that did the item.
	place string
}

const batchTime = 10 * time.Millisecond

func (c *card) newLane() (lane, error) {
	c.Lock()
	defer c.Unlock()
	c.open++
	c.mostOpen = max(c.mostOpen, c.open)
	return fakeLane{Device: nn.NewGraph(nn.CPU{}).Device(), card: c}, nil
}

func onCard(g *nn.Graph) bool {
	_, ok := g.Device().(fakeLane)
	return ok
}

// run is a network that notes where each item was done. On the card, a batch takes batchTime.
func (c *card) run(g *nn.Graph, items ...*item) {
	if !onCard(g) {
		mark(items, CPU)
		return
	}
	time.Sleep(batchTime)
	c.Lock()
	defer c.Unlock()
	if c.fail != nil {
		c.fail(g)
	}
	c.batches = append(c.batches, mark(items, CUDA))
}

// mark gives each item its place, and returns their costs.
func mark(items []*item, place string) (costs []int) {
	for _, it := range items {
		if it.cost == 0 {
			panic("a bad item")
		}
		it.place = place
		costs = append(costs, it.cost)
	}
	return costs
}

func (c *card) queue(cores int) *Queue[*item] {
	network := Network[*item]{Run: c.run, Cost: func(it *item) int { return it.cost }}
	return &Queue[*item]{gpu: newPool(cores, c.newLane), network: network}
}

// send gives the queue an item of each cost, each from a goroutine of its own and a gap
// after the item before. It returns where each item was done, or "" if it panicked.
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
	cases := map[string]struct {
		cores int
		gap   time.Duration
		costs []int
		want  [][]int
		took  time.Duration
	}{
		"alone, it waits a little": {
			cores: 1, costs: []int{5},
			want: [][]int{{5}}, took: mostWait + batchTime,
		},
		"a full batch does not wait": {
			cores: 1, costs: []int{96, 4000},
			want: [][]int{{96, 4000}}, took: batchTime,
		},
		"a batch stays within its size": {
			cores: 1, costs: []int{3000, 1000, 500},
			want: [][]int{{3000, 1000}, {500}}, took: 2 * batchTime,
		},
		"a large item has its own batch": {
			cores: 1, costs: []int{9000},
			want: [][]int{{9000}}, took: batchTime,
		},
		"it grows while the lane is taken": {
			cores: 1, gap: 2 * mostWait, costs: []int{1, 2, 3, 4},
			want: [][]int{{1}, {2, 3, 4}}, took: mostWait + 2*batchTime,
		},
		"lanes overlap": {
			cores: 2, gap: 2 * mostWait, costs: []int{1, 2},
			want: [][]int{{1}, {2}}, took: 3*mostWait + batchTime,
		},
	}
	for name, c := range cases {
		synctest.Test(t, func(t *testing.T) {
			var gpu card
			start := time.Now()
			places := send(gpu.queue(c.cores), c.gap, c.costs...)
			if took := time.Since(start); took != c.took {
				t.Errorf("%s: it took %v, want %v", name, took, c.took)
			}
			if !all(places, CUDA) {
				t.Errorf("%s: %v did the work", name, places)
			}
			if !slices.EqualFunc(gpu.batches, c.want, slices.Equal) {
				t.Errorf("%s: the batches are %v, want %v", name, gpu.batches, c.want)
			}
			if gpu.mostOpen > c.cores {
				t.Errorf("%s: %d lanes were open for %d cores", name, gpu.mostOpen, c.cores)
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
		places := send(q, 0, slices.Repeat([]int{FullBatch}, 8)...)
		if !all(places, CUDA) || q.gpu.rows() != 512 || gpu.open > 4 {
			t.Errorf("%v did batches of %d on %d lanes", places, q.gpu.rows(), gpu.open)
		}

		room = 0
		places = send(q, 0, 1, 2)
		if !all(places, CPU) || gpu.open != 0 || q.gpu.fallbacks.Load() != 2 {
			t.Errorf("with no memory, %v did the work and %d lanes are open", places, gpu.open)
		}

		room = FullBatch
		enoughToRegrow := slices.Repeat([]int{1}, int(smallest+1)*regrowAfter)
		places = send(q, 2*batchTime, enoughToRegrow...)
		if !all(places, CUDA) || q.gpu.rows() != FullBatch {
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
		together := send(q, 0, 1, 0, 1)
		afterwards := send(q, 0, 1)
		places := slices.Concat(together, afterwards)
		if !slices.Equal(places, []string{CPU, "", CPU, CUDA}) {
			t.Errorf("%q did the work", places)
		}
	})
}

func TestAProbeCatchesEachKindOfDifference(t *testing.T) {
	cases := map[string]struct {
		// onGPU is what the GPU gives where the processor gives 3 and 4. If it is nil, the GPU panics.
		onGPU  []float32
		passes bool
	}{
		"rounding": {onGPU: []float32{3, 4.001}, passes: true},
		"a number": {onGPU: []float32{3, 4.1}},
		"NaN":      {onGPU: []float32{3, float32(math.NaN())}},
		"shape":    {onGPU: []float32{3}},
		"a panic":  {},
	}
	for name, c := range cases {
		scores := func(g *nn.Graph) []nn.Matrix {
			if !onCard(g) {
				return []nn.Matrix{row([]float32{3, 4})}
			}
			if c.onGPU == nil {
				panic(errors.New("no such layer"))
			}
			return []nn.Matrix{row(c.onGPU)}
		}
		gpu := newPool(1, new(card).newLane)
		err := gpu.verify(Probe{Name: name, Limit: layerLimit, Scores: scores})
		if passed := err == nil; passed != c.passes {
			t.Errorf("%q gave %v", name, err)
		}
	}
}

// A GPU's exponential could swap two totals that are close, and a sound GPU would then be refused.
func TestTheProbeOfTopHasNoCloseCalls(t *testing.T) {
	scores := layerProbe("top", probeTop).Scores(nn.NewGraph(nn.CPU{}))
	for ranking := range slices.Chunk(scores, 2) {
		groups, totals := ranking[0].Data, ranking[1].Data
		for i := 1; i < len(totals); i++ {
			// Totals of zero are exact on every device, so their tie is broken alike.
			exactTie := totals[i-1] == 0 && groups[i-1] < groups[i]
			if !exactTie && totals[i] >= 0.9999*totals[i-1] {
				t.Errorf("groups %v have totals %v", groups, totals)
			}
		}
	}
}
