package cuda

import (
	"unsafe"

	"ensue/internal/nn"
)

// An arena hands out device memory in order, and keeps it for reuse. If it is
// pinned, each byte has a twin in the host's memory that can be copied without
// holding up the host or other streams.
type arena struct {
	*GPU
	pinned bool
	slabs  []slab
	// next is the first free byte, and synced is the first byte that may differ from its twin.
	next, synced nn.Mark
}

type slab struct {
	at   address
	size int
	// host has the slab's twins, if the arena is pinned.
	host []byte
	// end is how much of the slab is in use, or was when the arena moved on to the next.
	end int
}

const (
	// alignment is what cuBLAS needs for its fastest kernels.
	alignment = 256
	leastSlab = 2 << 20
)

// take returns room for some bytes on the device, and their twins if the arena is pinned.
func (a *arena) take(bytes int) (at address, host []byte) {
	padded := (bytes + alignment - 1) &^ (alignment - 1)
	for a.next.Slab < len(a.slabs) && a.next.Used+padded > a.slabs[a.next.Slab].size {
		a.slabs[a.next.Slab].end = a.next.Used
		a.next = nn.Mark{Slab: a.next.Slab + 1}
	}
	if a.next.Slab == len(a.slabs) {
		a.grow(padded)
	}
	s := &a.slabs[a.next.Slab]
	at = s.at + address(a.next.Used)
	if a.pinned {
		host = s.host[a.next.Used:][:bytes]
	}
	a.next.Used += padded
	s.end = a.next.Used
	return at, host
}

// grow adds a slab of at least half the size so far, since allocation stalls every stream.
func (a *arena) grow(bytes int) {
	total := 0
	for _, s := range a.slabs {
		total += s.size
	}
	s := slab{size: max(bytes, total/2, leastSlab)}
	s.at = a.alloc(s.size)
	// The slab is listed first, so that release frees it even if its twins cannot be allocated.
	a.slabs = append(a.slabs, s)
	if a.pinned {
		var host *byte
		a.alone(func() { a.cu.MemAllocHost(&host, uint64(s.size)) })
		a.slabs[len(a.slabs)-1].host = unsafe.Slice(host, s.size)
	}
}

// sync calls f with each stretch that was taken since the last call.
func (a *arena) sync(f func(at address, host *byte, bytes uint64)) {
	from := a.synced.Used
	for i := a.synced.Slab; i <= a.next.Slab && i < len(a.slabs); i++ {
		if s := a.slabs[i]; s.end > from {
			f(s.at+address(from), &s.host[from], uint64(s.end-from))
		}
		from = 0
	}
	a.synced = a.next
}

func (a *arena) reset() {
	a.next = nn.Mark{}
	a.synced = nn.Mark{}
	for i := range a.slabs {
		a.slabs[i].end = 0
	}
}

// release frees the memory. The context must be current.
func (a *arena) release() {
	for _, s := range a.slabs {
		a.cu.MemFree(s.at)
		if s.host != nil {
			a.cu.MemFreeHost(&s.host[0])
		}
	}
	a.slabs = nil
}

// reserve returns room for n items, and their twins if the arena is pinned.
func reserve[T any](a *arena, n int) (span[T], []T) {
	if n == 0 {
		return span[T]{}, nil
	}
	var item T
	at, host := a.take(n * int(unsafe.Sizeof(item)))
	room := span[T]{data: at, size: int64(n)}
	if host == nil {
		return room, nil
	}
	return room, unsafe.Slice((*T)(unsafe.Pointer(&host[0])), n)
}

// matrix returns room for a matrix, which may hold anything.
func (a *arena) matrix(rows, cols int) matrix {
	m := matrix{rows: int32(rows), cols: int32(cols)}
	m.data, _ = a.take(m.bytes())
	return m
}
