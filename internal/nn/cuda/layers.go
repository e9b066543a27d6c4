package cuda

import (
	"fmt"

	"ensue/internal/nn"
)

// The exported methods in this file implement nn.Device.

// value returns a matrix on the device as the output of a layer.
func value(m matrix) nn.Value {
	return nn.Value{Matrix: nn.Matrix{Rows: int(m.rows), Cols: int(m.cols)}, Buffer: &m}
}

// of returns a value's matrix, or a matrix with no rows for the zero value.
func of(v nn.Value) matrix {
	if v.Buffer == nil {
		return matrix{}
	}
	return *v.Buffer.(*matrix)
}

func (s *Stream) Input(src nn.Matrix) nn.Value {
	m := matrix{rows: int32(src.Rows), cols: int32(src.Cols)}
	at, host := s.up.take(m.bytes())
	m.data = at
	m.encode(host, src)
	return value(m)
}

func (s *Stream) Fetch(x nn.Value) nn.Matrix {
	out, host := reserve[float32](&s.down, x.Rows*x.Cols)
	fetch.launch(s, len(host), fetchArgs{out: out, x: of(x)})
	return nn.Matrix{Rows: x.Rows, Cols: x.Cols, Stride: x.Cols, Data: host}
}

func (s *Stream) Embed(table *nn.Param, bags *nn.Bags) nn.Value {
	return s.Pool(value(s.table(table)), bags)
}

func (s *Stream) Pool(x nn.Value, bags *nn.Bags) nn.Value {
	y := s.values.matrix(bags.Len(), x.Cols)
	pool.launch(s, y.threads(), poolArgs{y: y, x: of(x), bags: s.sendBags(bags)})
	return value(y)
}

func (s *Stream) Linear(l nn.Linear, x nn.Value) nn.Value {
	// Our kernels add a bias as they read, but cuBLAS does not. Adding nothing to x writes the bias in.
	if of(x).bias != 0 {
		x = s.Add(x, nn.Value{})
	}
	y := s.values.matrix(x.Rows, l.B.Cols)
	s.multiply(y, of(x), s.outputs(l.W))
	y.bias = s.vector(l.B).data
	return value(y)
}

func (s *Stream) Norm(n nn.Norm, a, b nn.Value) nn.Value {
	y := s.values.matrix(a.Rows, a.Cols)
	args := standardizeArgs{y: y, a: of(a), b: of(b), gain: s.vector(n.Gain), bias: s.vector(n.Bias)}
	standardize.launch(s, a.Rows*normLanes, args)
	return value(y)
}

func (s *Stream) GELU(x nn.Value) nn.Value {
	y := s.values.matrix(x.Rows, x.Cols)
	gelu.launch(s, y.threads(), geluArgs{y: y, x: of(x)})
	return value(y)
}

func (s *Stream) Tanh(x nn.Value) nn.Value {
	y := s.values.matrix(x.Rows, x.Cols)
	squash.launch(s, y.threads(), squashArgs{y: y, x: of(x)})
	return value(y)
}

func (s *Stream) Soften(x nn.Value) nn.Value {
	y := s.values.matrix(x.Rows, x.Cols)
	d := s.Normalize(x).Buffer.(distribution)
	soften.launch(s, x.Rows*y.stride(), softenArgs{y: y, d: d})
	return value(y)
}

func (s *Stream) Add(a, b nn.Value) nn.Value {
	y := s.values.matrix(a.Rows, a.Cols)
	add.launch(s, y.threads(), addArgs{y: y, a: of(a), b: of(b)})
	return value(y)
}

func (s *Stream) Overwrite(dst, src nn.Value) {
	y := dst.Buffer.(*matrix)
	y.bias = 0
	add.launch(s, y.threads(), addArgs{y: *y, a: of(src)})
}

func (s *Stream) Join(xs []nn.Value) nn.Value {
	width := 0
	for _, x := range xs {
		width += x.Cols
	}
	y := s.values.matrix(xs[0].Rows, width)
	first := 0
	for i, x := range xs {
		cols := x.Cols
		if i == len(xs)-1 {
			// The last part also clears the padding.
			cols = y.stride() - first
		}
		paste.launch(s, x.Rows*cols, pasteArgs{y: y, x: of(x), first: int32(first), cols: int32(cols)})
		first += cols
	}
	return value(y)
}

func (s *Stream) Attention(qkv nn.Value, lengths []int, heads int) nn.Value {
	y := s.values.matrix(qkv.Rows, qkv.Cols/3)
	attend := attentionKernel(int(y.cols) / heads)
	var tiles []tile
	first := int32(0)
	for _, n := range lengths {
		end := first + int32(n)
		for query := first; query < end; query += warp {
			tiles = append(tiles, tile{query: query, first: first, end: end})
		}
		first = end
	}
	args := attendArgs{y: y, qkv: of(qkv), tiles: send(s, tiles), heads: int32(heads)}
	attend.launch(s, len(tiles)*heads*warp, args)
	return value(y)
}

// attentionKernel returns the smallest kernel that holds a head of the given size.
func attentionKernel(size int) kernel[attendArgs] {
	if size%packSize != 0 || size > 64 {
		panic(fmt.Errorf("the GPU needs attention heads of 8, 16 and so on up to 64 numbers, and these have %d", size))
	}
	if size > 32 {
		return attend64
	}
	return attend32
}

func (s *Stream) Recall(queries, memory nn.Value, ranges []nn.Range) nn.Value {
	for _, r := range ranges {
		if r.End-r.First > nn.MostRecalled {
			panic(fmt.Errorf("a query may recall %d rows, and one has %d", nn.MostRecalled, r.End-r.First))
		}
	}
	y := s.values.matrix(queries.Rows, queries.Cols)
	args := recallArgs{y: y, queries: of(queries), memory: of(memory), ranges: send(s, ranges)}
	recall.launch(s, queries.Rows*warp, args)
	return value(y)
}

func (s *Stream) Relate(scorer nn.PairScorer, x, y nn.Value, pairs *nn.Pairs) nn.Value {
	width := scorer.Features.Cols
	if width%packSize != 0 {
		panic(fmt.Errorf("the GPU needs a pair's width to be a multiple of 8, and it is %d", width))
	}
	scores := s.values.matrix(pairs.Len(), scorer.Out.B.Cols)
	defer s.Free(s.Mark())
	// The number of pairs is the square of a sentence's length, so they are done in parts that stay in the cache.
	const pairsAtOnce = 1 << 16
	z := s.values.matrix(min(pairsAtOnce, pairs.Len()), width)
	args := relateArgs{
		x:        of(x),
		y:        of(y),
		table:    s.table(scorer.Features),
		left:     send(s, pairs.Left),
		right:    send(s, pairs.Right),
		features: lists[int32]{items: send(s, pairs.Features), ends: send(s, pairs.Ends)},
	}
	for first := 0; first < pairs.Len(); first += pairsAtOnce {
		n := min(pairsAtOnce, pairs.Len()-first)
		args.z = z.slice(0, n)
		args.first = int32(first)
		relate.launch(s, args.z.threads(), args)
		s.multiply(scores.slice(first, n), args.z, s.outputs(scorer.Out.W))
	}
	scores.bias = s.vector(scorer.Out.B).data
	return value(scores)
}

func (s *Stream) Scores(t nn.Tied, x, amounts nn.Value, boosts []nn.Boost) nn.Value {
	y := s.Linear(nn.Linear{W: t.Table, B: t.Bias}, x)
	sent := send(s, boosts)
	// Boosts of different amounts may raise the same score, so each amount has a launch of its own.
	for amount := range int32(amounts.Cols) {
		boost.launch(s, len(boosts), boostArgs{y: of(y), amounts: of(amounts), boosts: sent, amount: amount})
	}
	return y
}

func (s *Stream) Dots(t nn.Tied, x nn.Value, cells []nn.Cell) nn.Value {
	y := s.values.matrix(len(cells), 1)
	dots.launch(s, len(cells), dotsArgs{y: y, x: of(x), table: s.table(t.Table), cells: send(s, cells)})
	return value(y)
}

func (s *Stream) Normalize(scores nn.Value) nn.Distribution {
	peaks, _ := reserve[peak](&s.values, scores.Rows)
	d := distribution{scores: of(scores), peaks: peaks}
	normalize.launch(s, scores.Rows*warp, normalizeArgs{d: d})
	return nn.Distribution{Value: nn.Value{Matrix: scores.Matrix, Buffer: d}}
}

func (s *Stream) Chances(d nn.Distribution, cells []nn.Cell) []float32 {
	out, host := reserve[float32](&s.down, len(cells))
	chances.launch(s, len(cells), chancesArgs{out: out, d: d.Buffer.(distribution), cells: send(s, cells)})
	return host
}

func (s *Stream) Top(d nn.Distribution, p nn.Poll) []nn.Place {
	defer s.Free(s.Mark())
	n := p.Rows.Len()
	columns, _ := reserve[float32](&s.values, n*d.Cols)
	totals, _ := reserve[float32](&s.values, n*p.Groups.Len())
	out, host := reserve[nn.Place](&s.down, n*p.Places)
	blend.launch(s, n*d.Cols, blendArgs{columns: columns, d: d.Buffer.(distribution), rows: s.sendBags(&p.Rows)})
	top.launch(s, n*block, topArgs{
		out:     out,
		totals:  totals,
		columns: columns,
		groups:  s.sendBags(p.Groups),
		extra:   s.sendBags(&p.Extra),
		cols:    int32(d.Cols),
		places:  int32(p.Places),
	})
	return host
}
