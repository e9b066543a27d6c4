// Package cuda is an nn.Device on an NVIDIA GPU. It loads the driver and cuBLAS
// at run time, so it needs no cgo, and a machine without them loses nothing.
//
// A GPU holds what all goroutines share: the kernels and the weights. Each
// goroutine runs its layers on a Stream of its own, which does only the forward pass.
//
// Values are stored as 16-bit floats, called halves, and sums are done in float32.
// A row is padded with zeros to whole packs of eight halves, and every kernel keeps
// the padding zero. A product's bias is not added until a kernel reads the product.
package cuda

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
)

// These are the oldest driver and the lowest compute capability that can run the embedded PTX.
// The driver gives its version of CUDA as 1000 times the major number, plus 10 times the minor.
const (
	leastDriver     = 12000
	leastCapability = 8
)

// newestBLAS is the latest major version of cuBLAS that is looked for.
const newestBLAS = 13

// ErrNoDriver means that the NVIDIA driver's library cannot be loaded, as on most machines.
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
	const format = "%s, %.0f GiB, compute capability %d.%d, driver for CUDA %s"
	gibibytes := float64(c.Memory) / (1 << 30)
	return fmt.Sprintf(format, c.Name, gibibytes, c.Major, c.Minor, c.Driver)
}

// A GPU holds the kernels and the weights. It is safe for concurrent use, and
// lasts as long as the process.
type GPU struct {
	Card
	// Others are the machine's other cards.
	Others []Card

	cu      driver
	blas    blas
	version int32
	context handle
	// functions has the handle of each entry of kernels.
	functions []handle

	// exclusive keeps the capture of a graph apart from calls that may wait for
	// the whole device, which the driver does not allow during a capture.
	exclusive sync.Mutex
	// uploading guards additions to weights, which maps a weightKey to a matrix.
	uploading sync.Mutex
	weights   sync.Map
}

// cards loads the driver and lists the GPUs. It fails if there is none.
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
			cards = append(cards, g.describe(i))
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

// describe asks the driver about one of its GPUs.
func (g *GPU) describe(ordinal int32) Card {
	c := Card{Driver: fmt.Sprintf("%d.%d", g.version/1000, g.version%1000/10)}
	name := make([]byte, 256)
	g.cu.DeviceGet(&c.id, ordinal)
	g.cu.DeviceGetName(&name[0], int32(len(name)-1), c.id)
	g.cu.DeviceTotalMem(&c.Memory, c.id)
	g.cu.DeviceGetAttribute(&c.Major, capabilityMajor, c.id)
	g.cu.DeviceGetAttribute(&c.Minor, capabilityMinor, c.id)
	c.Name = goString(&name[0])
	return c
}

// Open starts the first GPU that is new enough.
func Open() (*GPU, error) {
	g := new(GPU)
	cards, err := g.cards()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(cards, func(c Card) bool { return c.Major >= leastCapability })
	if i < 0 {
		const message = "the GPU is too old (%v); ensue needs compute capability %d.0"
		return nil, fmt.Errorf(message, cards[0], leastCapability)
	}
	if g.version < leastDriver {
		const message = "the NVIDIA driver is for CUDA %s; upgrade it to one for %d.0 or later"
		return nil, fmt.Errorf(message, cards[i].Driver, leastDriver/1000)
	}
	g.Card = cards[i]
	g.Others = slices.Delete(cards, i, i+1)
	if err := bind(&g.blas, g.blas.failure, blasLibraries(g.version)...); err != nil {
		return nil, fmt.Errorf("no cuBLAS (%w); install it, or add its folder to LD_LIBRARY_PATH", err)
	}
	if err := try(g.start); err != nil {
		return nil, fmt.Errorf("start the %s: %w", g.Name, err)
	}
	return g, nil
}

// blasLibraries lists where to look for cuBLAS, newest first.
// A driver can run the cuBLAS of its own version of CUDA, and of earlier versions.
func blasLibraries(driverVersion int32) []string {
	var names []string
	for major := min(driverVersion/1000, newestBLAS); major >= leastDriver/1000; major-- {
		name := fmt.Sprint("libcublas.so.", major)
		names = append(names, name, "/usr/local/cuda/lib64/"+name)
	}
	return names
}

// start makes the GPU's context, and loads the kernels.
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

// alone is like current, but one goroutine at a time. It is for a capture, and for calls that must not overlap
// a capture.
func (g *GPU) alone(f func()) {
	g.exclusive.Lock()
	defer g.exclusive.Unlock()
	g.current(f)
}

func (g *GPU) alloc(bytes int) (at address) {
	g.alone(func() { g.cu.MemAlloc(&at, uint64(max(bytes, 1))) })
	return at
}
