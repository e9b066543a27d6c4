// Package cuda is an nn.Device on an NVIDIA GPU. It loads the driver and cuBLAS
// at run time, so it needs no cgo, and a machine without them loses nothing.
package cuda

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
)

// The least that can run the embedded PTX.
const (
	leastDriver     = 12000
	leastCapability = 8
)

// ErrNoDriver is the error on most machines.
var ErrNoDriver = errors.New("no NVIDIA driver")

// A Card is a GPU that the driver reports.
type Card struct {
	Name   string
	Memory uint64
	// Major and Minor are its compute capability.
	Major, Minor int32
	// Driver is the newest CUDA that the driver supports, as in 13.0.
	Driver string

	id int32
}

func (c Card) String() string {
	return fmt.Sprintf("%s, %.0f GiB, compute capability %d.%d, driver for CUDA %s", c.Name, float64(c.Memory)/(1<<30), c.Major, c.Minor, c.Driver)
}

// A GPU holds the kernels and the weights. It is safe for concurrent use, and
// lasts as long as the process.
type GPU struct {
	Card
	// Others are the machine's other cards.
	Others []Card

	cu        driver
	blas      blas
	version   int32
	context   handle
	functions []handle

	// exclusive keeps the capture of a graph apart from calls that may wait for
	// the whole device, which the driver does not allow beside it.
	exclusive sync.Mutex
	// uploading guards additions to weights, which maps a weightKey to a matrix.
	uploading sync.Mutex
	weights   sync.Map
}

// cards lists the GPUs. It fails if there is none.
func (g *GPU) cards() (cards []Card, err error) {
	if err := bind(&g.cu, g.cu.failure, "libcuda.so.1"); err != nil {
		return nil, fmt.Errorf("%w (%w)", ErrNoDriver, err)
	}
	err = try(func() {
		var count int32
		g.cu.Init(0)
		g.cu.DriverGetVersion(&g.version)
		g.cu.DeviceGetCount(&count)
		for i := range count {
			c, name := Card{Driver: fmt.Sprintf("%d.%d", g.version/1000, g.version%1000/10)}, make([]byte, 256)
			g.cu.DeviceGet(&c.id, i)
			g.cu.DeviceGetName(&name[0], int32(len(name)-1), c.id)
			g.cu.DeviceTotalMem(&c.Memory, c.id)
			g.cu.DeviceGetAttribute(&c.Major, capabilityMajor, c.id)
			g.cu.DeviceGetAttribute(&c.Minor, capabilityMinor, c.id)
			c.Name = goString(&name[0])
			cards = append(cards, c)
		}
	})
	if err == nil && len(cards) == 0 {
		err = errors.New("it lists none")
	}
	if err != nil {
		return nil, fmt.Errorf("the NVIDIA driver finds no GPU (%w); check nvidia-smi and CUDA_VISIBLE_DEVICES", err)
	}
	return cards, nil
}

// Open starts the first GPU that is new enough.
func Open() (*GPU, error) {
	g := new(GPU)
	cards, err := g.cards()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(cards, func(c Card) bool { return c.Major >= leastCapability })
	switch {
	case i < 0:
		return nil, fmt.Errorf("the GPU is too old (%v); ensue needs compute capability %d.0", cards[0], leastCapability)
	case g.version < leastDriver:
		return nil, fmt.Errorf("the NVIDIA driver is for CUDA %s; upgrade it to one for %d.0 or later", cards[i].Driver, leastDriver/1000)
	}
	g.Card = cards[i]
	g.Others = slices.Delete(cards, i, i+1)
	// A driver runs the cuBLAS of its own CUDA and of earlier ones.
	var names []string
	for major := min(g.version/1000, 13); major >= leastDriver/1000; major-- {
		name := fmt.Sprint("libcublas.so.", major)
		names = append(names, name, "/usr/local/cuda/lib64/"+name)
	}
	if err := bind(&g.blas, g.blas.failure, names...); err != nil {
		return nil, fmt.Errorf("no cuBLAS (%w); install it, or add its folder to LD_LIBRARY_PATH", err)
	}
	if err := try(g.start); err != nil {
		return nil, fmt.Errorf("start the %s: %w", g.Name, err)
	}
	return g, nil
}

func (g *GPU) start() {
	// The host has its own work to do, so a waiting thread must sleep and not spin.
	g.cu.PrimaryCtxSetFlags(g.id, blockingSync)
	g.cu.PrimaryCtxRetain(&g.context, g.id)
	g.current(func() {
		var module handle
		g.cu.ModuleLoadData(&module, ptx)
		g.functions = make([]handle, len(kernels))
		for i, k := range kernels {
			g.cu.ModuleGetFunction(&g.functions[i], module, k.name)
		}
	})
}

// current runs f with the GPU's context, which the driver keeps for each thread.
func (g *GPU) current(f func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	g.cu.CtxSetCurrent(g.context)
	f()
}

// alone is like current, for a capture or for what must not run beside one.
func (g *GPU) alone(f func()) {
	g.exclusive.Lock()
	defer g.exclusive.Unlock()
	g.current(f)
}

func (g *GPU) alloc(bytes int) (at address) {
	g.alone(func() { g.cu.MemAlloc(&at, uint64(max(bytes, 1))) })
	return at
}
