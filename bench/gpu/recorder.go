package main

import (
	"slices"

	"ensue/internal/nn"
)

// A recorder is a device that computes on the processor, and adds each call to a trace.
// It records only the layers that peer.py has. The Buffer of each value is the value's number.
type recorder struct {
	nn.Device
	*trace
	// marks has the place of each open scope, on whichever device is running the steps.
	marks []nn.Mark
}

func newRecorder(name, unit string) *recorder {
	return &recorder{
		Device: nn.NewGraph(nn.CPU{}).Device(),
		trace:  &trace{Name: name, Unit: unit, Weights: map[string]matrix{}},
	}
}

// record runs a call on the processor, numbers its outputs, and adds it to the trace.
func (r *recorder) record(op string, a args, run call, in ...nn.Value) []nn.Value {
	s := step{Op: op, Args: a, In: []int{}, Out: []int{}, run: run}
	out := run(r.Device, in)
	for _, v := range in {
		id, known := v.Buffer.(int)
		if !known && v.Rows > 0 {
			panic("the input of " + op + " is from a layer that is not recorded")
		}
		s.In = append(s.In, id)
	}
	for i := range out {
		r.values++
		out[i].Buffer = r.values
		s.Out = append(s.Out, r.values)
	}
	r.Steps = append(r.Steps, s)
	return out
}

// layer records a call that gives one value.
func (r *recorder) layer(op string, a args, f func(nn.Device, []nn.Value) nn.Value, in ...nn.Value) nn.Value {
	run := func(d nn.Device, in []nn.Value) []nn.Value { return []nn.Value{f(d, in)} }
	return r.record(op, a, run, in...)[0]
}

// effect records a call that gives no value.
func (r *recorder) effect(op string, a args, f func(nn.Device, []nn.Value), in ...nn.Value) {
	run := func(d nn.Device, in []nn.Value) []nn.Value {
		f(d, in)
		return nil
	}
	r.record(op, a, run, in...)
}

// want notes the numbers that the latest step returned to the host.
func (r *recorder) want(numbers []float32) { r.Steps[len(r.Steps)-1].Want = slices.Clone(numbers) }

// weight adds a parameter to the trace in the given form, unless it is there already, and returns its name.
func (r *recorder) weight(p *nn.Param, form func(*nn.Param) nn.Matrix) string {
	if _, ok := r.Weights[p.Name]; !ok {
		m := form(p)
		r.Weights[p.Name] = matrix{Rows: m.Rows, Cols: m.Cols, Data: m.Data}
	}
	return p.Name
}

// table is weight for a parameter that is read as it lies.
func (r *recorder) table(p *nn.Param) string { return r.weight(p, (*nn.Param).Entries) }

// linear returns the arguments that name a layer's parameters.
func (r *recorder) linear(l nn.Linear) args {
	return args{"weight": r.weight(l.W, (*nn.Param).Outputs), "bias": r.table(l.B)}
}

// The rest of the methods implement nn.Device.

func (r *recorder) Input(m nn.Matrix) nn.Value {
	run := func(d nn.Device, _ []nn.Value) nn.Value { return d.Input(m) }
	return r.layer("input", args{"rows": m.Rows, "data": m.Data}, run)
}

func (r *recorder) Embed(table *nn.Param, bags *nn.Bags) nn.Value {
	run := func(d nn.Device, _ []nn.Value) nn.Value { return d.Embed(table, bags) }
	return r.layer("embed", args{"table": r.table(table), "bags": bags}, run)
}

func (r *recorder) Pool(x nn.Value, bags *nn.Bags) nn.Value {
	run := func(d nn.Device, in []nn.Value) nn.Value { return d.Pool(in[0], bags) }
	return r.layer("pool", args{"bags": bags}, run, x)
}

func (r *recorder) Linear(l nn.Linear, x nn.Value) nn.Value {
	run := func(d nn.Device, in []nn.Value) nn.Value { return d.Linear(l, in[0]) }
	return r.layer("linear", r.linear(l), run, x)
}

func (r *recorder) Norm(n nn.Norm, a, b nn.Value) nn.Value {
	run := func(d nn.Device, in []nn.Value) nn.Value { return d.Norm(n, in[0], in[1]) }
	return r.layer("norm", args{"gain": r.table(n.Gain), "bias": r.table(n.Bias)}, run, a, b)
}

func (r *recorder) GELU(x nn.Value) nn.Value {
	run := func(d nn.Device, in []nn.Value) nn.Value { return d.GELU(in[0]) }
	return r.layer("gelu", nil, run, x)
}

func (r *recorder) Add(a, b nn.Value) nn.Value {
	run := func(d nn.Device, in []nn.Value) nn.Value { return d.Add(in[0], in[1]) }
	return r.layer("add", nil, run, a, b)
}

func (r *recorder) Join(xs []nn.Value) nn.Value { return r.layer("join", nil, nn.Device.Join, xs...) }

func (r *recorder) Attention(qkv nn.Value, lengths []int, heads int) nn.Value {
	run := func(d nn.Device, in []nn.Value) nn.Value { return d.Attention(in[0], lengths, heads) }
	return r.layer("attention", args{"lengths": lengths, "heads": heads}, run, qkv)
}

func (r *recorder) Recur(loop nn.Linear, x nn.Value, lengths []int, start nn.State) nn.State {
	a := r.linear(loop)
	a["lengths"] = lengths
	// cuDNN keeps only the memory after the last step, so PyTorch is given the memory to start from.
	a["memory"] = slices.Clone(start.Memory.Data)
	run := func(d nn.Device, in []nn.Value) []nn.Value {
		s := d.Recur(loop, in[0], lengths, nn.State{Output: in[1], Memory: in[2]})
		return []nn.Value{s.Output, s.Memory}
	}
	out := r.record("recur", a, run, x, start.Output, start.Memory)
	return nn.State{Output: out[0], Memory: out[1]}
}

func (r *recorder) Scores(t nn.Tied, x, amounts nn.Value, boosts []nn.Boost) nn.Value {
	a := r.linear(nn.Linear{W: t.Table, B: t.Bias})
	a["boosts"] = boosts
	run := func(d nn.Device, in []nn.Value) nn.Value { return d.Scores(t, in[0], in[1], boosts) }
	return r.layer("scores", a, run, x, amounts)
}

func (r *recorder) Dots(t nn.Tied, x nn.Value, cells []nn.Cell) nn.Value {
	run := func(d nn.Device, in []nn.Value) nn.Value { return d.Dots(t, in[0], cells) }
	return r.layer("dots", args{"table": r.table(t.Table), "cells": cells}, run, x)
}

func (r *recorder) Normalize(scores nn.Value) nn.Distribution {
	run := func(d nn.Device, in []nn.Value) nn.Value { return d.Normalize(in[0]).Value }
	return nn.Distribution{Value: r.layer("normalize", nil, run, scores)}
}

func (r *recorder) Overwrite(dst, src nn.Value) {
	run := func(d nn.Device, in []nn.Value) { d.Overwrite(in[0], in[1]) }
	r.effect("overwrite", nil, run, dst, src)
}

func (r *recorder) Fetch(x nn.Value) nn.Matrix {
	var m nn.Matrix
	run := func(d nn.Device, in []nn.Value) { m = d.Fetch(in[0]) }
	r.effect("fetch", nil, run, x)
	r.want(m.Data)
	return m
}

func (r *recorder) Chances(of nn.Distribution, cells []nn.Cell) []float32 {
	var chances []float32
	run := func(d nn.Device, in []nn.Value) { chances = d.Chances(nn.Distribution{Value: in[0]}, cells) }
	r.effect("chances", args{"cells": cells}, run, of.Value)
	r.want(chances)
	return chances
}

func (r *recorder) Top(of nn.Distribution, p nn.Poll) []nn.Place {
	var places []nn.Place
	run := func(d nn.Device, in []nn.Value) { places = d.Top(nn.Distribution{Value: in[0]}, p) }
	r.effect("top", args{"poll": p}, run, of.Value)
	var totals []float32
	for _, place := range places {
		totals = append(totals, place.Total)
	}
	r.want(totals)
	return places
}

func (r *recorder) Wait() {
	r.effect("wait", nil, func(d nn.Device, _ []nn.Value) { d.Wait() })
}

func (r *recorder) Reset() {
	r.effect("reset", nil, func(d nn.Device, _ []nn.Value) { d.Reset() })
}

// Mark returns nothing of use. Each device has marks of its own, so the steps keep them in r.marks.
func (r *recorder) Mark() nn.Mark {
	r.effect("mark", nil, func(d nn.Device, _ []nn.Value) { r.marks = append(r.marks, d.Mark()) })
	return nn.Mark{}
}

// Free closes the innermost scope.
func (r *recorder) Free(nn.Mark) {
	r.effect("free", nil, func(d nn.Device, _ []nn.Value) {
		last := len(r.marks) - 1
		d.Free(r.marks[last])
		r.marks = r.marks[:last]
	})
}
