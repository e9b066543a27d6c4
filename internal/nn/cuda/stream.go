package cuda

import (
	"unsafe"

	"ensue/internal/nn"
)

// A Stream is an nn.Device. Its layers only queue their work. Wait then makes
// one copy up, launches it all, and makes one copy down. Streams run side by
// side, so the copies and decoding of one stream overlap the arithmetic of another.
//
// Its methods panic with an *Error if the GPU fails, and it must then be closed.
type Stream struct {
	*GPU
	// stream is the driver's stream, and products is the cuBLAS handle that is tied to it.
	stream, products handle
	// What is taken from values lasts until Free, and what is taken from kept lasts until Close.
	values, kept arena
	// Wait copies up to the device before the queue runs, and copies down to the host afterwards.
	up, down arena
	queue    []func()
	loops    map[loopKey]*loop
}

var _ nn.Device = (*Stream)(nil)

// NewStream returns a stream, whose memory grows with its batches.
func (g *GPU) NewStream() (*Stream, error) {
	s := &Stream{
		GPU:    g,
		values: arena{GPU: g},
		kept:   arena{GPU: g},
		up:     arena{GPU: g, pinned: true},
		down:   arena{GPU: g, pinned: true},
		loops:  map[loopKey]*loop{},
	}
	// These are the sizes of workspace that NVIDIA advises. Without a workspace
	// of its own, cuBLAS would allocate a workspace in each graph.
	size := 4 << 20
	if g.Major >= 9 {
		size = 32 << 20
	}
	err := try(func() {
		// The first slab has the workspace, and a little room for the loops.
		slabSize := size + 1<<20
		s.kept.slabs = []slab{{size: slabSize, at: g.alloc(slabSize)}}
		workspace, _ := s.kept.take(size)
		g.alone(func() {
			g.cu.StreamCreate(&s.stream, nonBlocking)
			g.blas.Create(&s.products)
			g.blas.SetMathMode(s.products, reduceInFloats)
			// Setting the stream resets the workspace, so it comes first.
			g.blas.SetStream(s.products, s.stream)
			g.blas.SetWorkspace(s.products, uintptr(workspace), uint64(size))
		})
	})
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close frees the stream's memory. After a fault nothing can be freed, and that is not reported.
func (s *Stream) Close() {
	_ = try(func() {
		s.alone(func() {
			if s.stream != 0 {
				s.cu.StreamSynchronize(s.stream)
				defer s.cu.StreamDestroy(s.stream)
			}
			for _, l := range s.loops {
				s.cu.GraphExecDestroy(l.graph)
			}
			if s.products != 0 {
				s.blas.Destroy(s.products)
			}
			for _, a := range []*arena{&s.values, &s.kept, &s.up, &s.down} {
				a.release()
			}
		})
	})
}

// Wait implements nn.Device.
func (s *Stream) Wait() {
	s.current(func() {
		s.up.sync(func(at address, host *byte, bytes uint64) { s.cu.MemcpyHtoDAsync(at, host, bytes, s.stream) })
		s.launchQueue()
		s.down.sync(func(at address, host *byte, bytes uint64) { s.cu.MemcpyDtoHAsync(host, at, bytes, s.stream) })
		s.cu.StreamSynchronize(s.stream)
	})
	s.queue = s.queue[:0]
}

// launchQueue hands the queued work to the driver. The context must be current.
func (s *Stream) launchQueue() {
	for _, launch := range s.queue {
		launch()
	}
}

// Mark implements nn.Device.
func (s *Stream) Mark() nn.Mark { return s.values.next }

// Free implements nn.Device. Work runs in order, so what is queued is not harmed.
func (s *Stream) Free(m nn.Mark) { s.values.next = m }

// Reset implements nn.Device.
func (s *Stream) Reset() {
	s.values.reset()
	s.up.reset()
	s.down.reset()
	s.queue = s.queue[:0]
}

// launch queues a kernel, with at least so many threads.
func (k kernel[A]) launch(s *Stream, threads int, args A) {
	if threads == 0 {
		return
	}
	size := kernels[k].threads
	s.queue = append(s.queue, func() {
		at := unsafe.Pointer(&args)
		blocks := (threads + size - 1) / size
		s.cu.LaunchKernel(s.functions[k], uint32(blocks), 1, 1, uint32(size), 1, 1, 0, s.stream, &at, nil)
	})
}

// multiply queues y = x·wᵀ on the tensor cores. cuBLAS stores matrices by columns,
// so it is asked for the transpose. The padding takes part, which is harmless as it is zero.
func (s *Stream) multiply(y, x, w matrix) {
	if y.rows == 0 {
		return
	}
	out := int32(y.stride())
	in := int32(x.stride())
	s.queue = append(s.queue, func() {
		one, zero := float32(1), float32(0)
		s.blas.GemmEx(s.products, transposed, asIs, out, y.rows, in,
			&one, uintptr(w.data), halves, in,
			uintptr(x.data), halves, in,
			&zero, uintptr(y.data), halves, out,
			sumInFloats, defaultAlgorithm)
	})
}

// send copies items for the next Wait to upload, and returns where they will be on the device.
func send[T any](s *Stream, items []T) span[T] {
	at, host := reserve[T](&s.up, len(items))
	copy(host, items)
	return at
}

func (s *Stream) sendBags(b *nn.Bags) lists[nn.Term] {
	return lists[nn.Term]{items: send(s, b.Terms), ends: send(s, b.Ends)}
}
