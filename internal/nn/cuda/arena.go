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
	// next is the first free byte, and synced the first whose twins may differ.
	next, synced nn.Mark
}

type slab struct {
	at   address
	size int
	host []byte
	// end is how much of it was in use when the arena moved on.
	end int
}

// alignment is what cuBLAS needs for its fastest kernels.
const alignment = 256

func (a *arena) take(bytes int) (at address, host []byte) {
	padded := (bytes + alignment - 1) &^ (alignment - 1)
	for ; a.next.Slab < len(a.slabs) && a.next.Used+padded > a.slabs[a.next.Slab].size; a.next = (nn.Mark{Slab: a.next.Slab + 1}) {
		a.slabs[a.next.Slab].end = a.next.Used
	}
	if a.next.Slab == len(a.slabs) {
		a.grow(padded)
	}
	s := &a.slabs[a.next.Slab]
	if at = s.at + address(a.next.Used); a.pinned {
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
	s := slab{size: max(bytes, total/2, 2<<20)}
	s.at = a.alloc(s.size)
	a.slabs = append(a.slabs, s)
	if a.pinned {
		var host *byte
		a.alone(func() { a.cu.MemAllocHost(&host, uint64(s.size)) })
		a.slabs[len(a.slabs)-1].host = unsafe.Slice(host, s.size)
	}
}

// sync calls f with each stretch that was taken since the last call.
func (a *arena) sync(f func(at address, host *byte, bytes uint64)) {
	for i, from := a.synced.Slab, a.synced.Used; i <= a.next.Slab && i < len(a.slabs); i, from = i+1, 0 {
		if s := a.slabs[i]; s.end > from {
			f(s.at+address(from), &s.host[from], uint64(s.end-from))
		}
	}
	a.synced = a.next
}

func (a *arena) reset() {
	a.next, a.synced = nn.Mark{}, nn.Mark{}
	for i := range a.slabs {
		a.slabs[i].end = 0
	}
}

// release frees the memory. The context must be current.
func (a *arena) release() {
	for _, s := range a.slabs {
		if a.cu.MemFree(s.at); s.host != nil {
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
	if host == nil {
		return span[T]{at, int64(n)}, nil
	}
	return span[T]{at, int64(n)}, unsafe.Slice((*T)(unsafe.Pointer(&host[0])), n)
}
