package main

import (
	"slices"

	"ensue/internal/nn"
)

// A trace has the calls that a network made on its device. It can make them
// again on another, and peer.py makes them in PyTorch. That reads the
// fields of every struct by their order.
type trace struct {
	Name string
	// Items counts the words or documents that it reads.
	Items   int
	Unit    string
	Steps   []step
	Weights map[string]matrix
	// Seconds is the time of one replay on the GPU.
	Seconds float64

	values int
}

type step struct {
	Op string
	// Values are numbered from one, and zero is no value.
	In   []int
	Out  []int
	Args args
	// Want is what the processor returned to the host.
	Want []float32

	run func(d nn.Device, in []nn.Value) []nn.Value
}

type args map[string]any

type matrix struct {
	Rows, Cols int
	Data       []float32
}

func (t *trace) replay(d nn.Device) {
	values := make([]nn.Value, t.values+1)
	var in []nn.Value
	for _, s := range t.Steps {
		in = in[:0]
		for _, id := range s.In {
			in = append(in, values[id])
		}
		for i, v := range s.run(d, in) {
			values[s.Out[i]] = v
		}
	}
}

// A recorder is the processor, and adds each call to a trace. It has only the
// layers that peer.py has. A value's Buffer is its number.
type recorder struct {
	nn.Device
	*trace
	// marks has the place of each open scope in a replay.
	marks []nn.Mark
}

func newRecorder(name, unit string) *recorder {
	return &recorder{Device: nn.NewGraph(nn.CPU{}).Device(), trace: &trace{Name: name, Unit: unit, Weights: map[string]matrix{}}}
}

func (r *recorder) record(op string, a args, run func(nn.Device, []nn.Value) []nn.Value, in ...nn.Value) []nn.Value {
	s, out := step{Op: op, Args: a, In: []int{}, Out: []int{}, run: run}, run(r.Device, in)
	for _, v := range in {
		id, known := v.Buffer.(int)
		if !known && v.Rows > 0 {
			panic("the input of " + op + " is from a layer that is not recorded")
		}
		s.In = append(s.In, id)
	}
	for i := range out {
		r.values++
		out[i].Buffer, s.Out = r.values, append(s.Out, r.values)
	}
	r.Steps = append(r.Steps, s)
	return out
}

// layer records a call that gives one value.
func (r *recorder) layer(op string, a args, f func(nn.Device, []nn.Value) nn.Value, in ...nn.Value) nn.Value {
	return r.record(op, a, func(d nn.Device, x []nn.Value) []nn.Value { return []nn.Value{f(d, x)} }, in...)[0]
}

// effect records a call that gives none.
func (r *recorder) effect(op string, a args, f func(nn.Device, []nn.Value), in ...nn.Value) {
	r.record(op, a, func(d nn.Device, x []nn.Value) []nn.Value { f(d, x); return nil }, in...)
}

func (r *recorder) want(numbers []float32) { r.Steps[len(r.Steps)-1].Want = slices.Clone(numbers) }

func (r *recorder) weight(p *nn.Param, form func(*nn.Param) nn.Matrix) string {
	if _, ok := r.Weights[p.Name]; !ok {
		m := form(p)
		r.Weights[p.Name] = matrix{m.Rows, m.Cols, m.Data}
	}
	return p.Name
}

func (r *recorder) table(p *nn.Param) string { return r.weight(p, (*nn.Param).Entries) }

func (r *recorder) linear(l nn.Linear) args {
	return args{"weight": r.weight(l.W, (*nn.Param).Outputs), "bias": r.table(l.B)}
}

func (r *recorder) Input(m nn.Matrix) nn.Value {
	return r.layer("input", args{"rows": m.Rows, "data": m.Data}, func(d nn.Device, _ []nn.Value) nn.Value { return d.Input(m) })
}

func (r *recorder) Embed(table *nn.Param, bags *nn.Bags) nn.Value {
	return r.layer("embed", args{"table": r.table(table), "bags": bags}, func(d nn.Device, _ []nn.Value) nn.Value { return d.Embed(table, bags) })
}

func (r *recorder) Pool(x nn.Value, bags *nn.Bags) nn.Value {
	return r.layer("pool", args{"bags": bags}, func(d nn.Device, x []nn.Value) nn.Value { return d.Pool(x[0], bags) }, x)
}

func (r *recorder) Linear(l nn.Linear, x nn.Value) nn.Value {
	return r.layer("linear", r.linear(l), func(d nn.Device, x []nn.Value) nn.Value { return d.Linear(l, x[0]) }, x)
}

func (r *recorder) Norm(n nn.Norm, a, b nn.Value) nn.Value {
	return r.layer("norm", args{"gain": r.table(n.Gain), "bias": r.table(n.Bias)}, func(d nn.Device, x []nn.Value) nn.Value { return d.Norm(n, x[0], x[1]) }, a, b)
}

func (r *recorder) GELU(x nn.Value) nn.Value {
	return r.layer("gelu", nil, func(d nn.Device, x []nn.Value) nn.Value { return d.GELU(x[0]) }, x)
}

func (r *recorder) Add(a, b nn.Value) nn.Value {
	return r.layer("add", nil, func(d nn.Device, x []nn.Value) nn.Value { return d.Add(x[0], x[1]) }, a, b)
}

func (r *recorder) Join(xs []nn.Value) nn.Value { return r.layer("join", nil, nn.Device.Join, xs...) }

func (r *recorder) Attention(qkv nn.Value, lengths []int, heads int) nn.Value {
	return r.layer("attention", args{"lengths": lengths, "heads": heads}, func(d nn.Device, x []nn.Value) nn.Value { return d.Attention(x[0], lengths, heads) }, qkv)
}

func (r *recorder) Recur(loop nn.Linear, in nn.Value, lengths []int, start nn.State) nn.State {
	a := r.linear(loop)
	// cuDNN keeps no memory but the last, so PyTorch is given the one to start from.
	a["lengths"], a["memory"] = lengths, slices.Clone(start.Memory.Data)
	y := r.record("recur", a, func(d nn.Device, x []nn.Value) []nn.Value {
		s := d.Recur(loop, x[0], lengths, nn.State{Output: x[1], Memory: x[2]})
		return []nn.Value{s.Output, s.Memory}
	}, in, start.Output, start.Memory)
	return nn.State{Output: y[0], Memory: y[1]}
}

func (r *recorder) Scores(t nn.Tied, x, amounts nn.Value, boosts []nn.Boost) nn.Value {
	a := r.linear(nn.Linear{W: t.Table, B: t.Bias})
	a["boosts"] = boosts
	return r.layer("scores", a, func(d nn.Device, x []nn.Value) nn.Value { return d.Scores(t, x[0], x[1], boosts) }, x, amounts)
}

func (r *recorder) Dots(t nn.Tied, x nn.Value, cells []nn.Cell) nn.Value {
	return r.layer("dots", args{"table": r.table(t.Table), "cells": cells}, func(d nn.Device, x []nn.Value) nn.Value { return d.Dots(t, x[0], cells) }, x)
}

func (r *recorder) Normalize(scores nn.Value) nn.Distribution {
	return nn.Distribution{Value: r.layer("normalize", nil, func(d nn.Device, x []nn.Value) nn.Value { return d.Normalize(x[0]).Value }, scores)}
}

func (r *recorder) Overwrite(dst, src nn.Value) {
	r.effect("overwrite", nil, func(d nn.Device, x []nn.Value) { d.Overwrite(x[0], x[1]) }, dst, src)
}

func (r *recorder) Fetch(x nn.Value) (m nn.Matrix) {
	r.effect("fetch", nil, func(d nn.Device, x []nn.Value) { m = d.Fetch(x[0]) }, x)
	r.want(m.Data)
	return m
}

func (r *recorder) Chances(of nn.Distribution, cells []nn.Cell) (out []float32) {
	r.effect("chances", args{"cells": cells}, func(d nn.Device, x []nn.Value) { out = d.Chances(nn.Distribution{Value: x[0]}, cells) }, of.Value)
	r.want(out)
	return out
}

func (r *recorder) Top(of nn.Distribution, p nn.Poll) (places []nn.Place) {
	r.effect("top", args{"poll": p}, func(d nn.Device, x []nn.Value) { places = d.Top(nn.Distribution{Value: x[0]}, p) }, of.Value)
	var totals []float32
	for _, place := range places {
		totals = append(totals, place.Total)
	}
	r.want(totals)
	return places
}

func (r *recorder) Wait()  { r.effect("wait", nil, func(d nn.Device, _ []nn.Value) { d.Wait() }) }
func (r *recorder) Reset() { r.effect("reset", nil, func(d nn.Device, _ []nn.Value) { d.Reset() }) }

func (r *recorder) Mark() nn.Mark {
	r.effect("mark", nil, func(d nn.Device, _ []nn.Value) { r.marks = append(r.marks, d.Mark()) })
	return nn.Mark{}
}

func (r *recorder) Free(nn.Mark) {
	r.effect("free", nil, func(d nn.Device, _ []nn.Value) {
		d.Free(r.marks[len(r.marks)-1])
		r.marks = r.marks[:len(r.marks)-1]
	})
}
