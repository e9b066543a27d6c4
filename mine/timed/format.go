package timed

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
)

// A table is stored as a run of varints and strings. Every query of forecasts reads two tables, and a codec that
// goes by reflection takes ten times as long.

// MarshalBinary returns the stored form of the table, which is the same for equal tables.
func (t *Table) MarshalBinary() ([]byte, error) {
	var w writer
	for _, link := range Links {
		w.number(int32(len(t.tallies[link])))
		for _, cause := range slices.Sorted(maps.Keys(t.tallies[link])) {
			y := t.tallies[link][cause]
			w.text(cause)
			w.number(y.cases, y.matched, int32(len(y.sequels)))
			for i := range y.sequels {
				w.sequel(&y.sequels[i])
			}
		}
	}
	return w, nil
}

type writer []byte

func (w *writer) number(numbers ...int32) {
	for _, n := range numbers {
		*w = binary.AppendVarint(*w, int64(n))
	}
}

func (w *writer) text(s string) {
	w.number(int32(len(s)))
	*w = append(*w, s...)
}

func (w *writer) sequel(q *sequel) {
	w.text(q.kind)
	w.number(q.delays[:]...)
	w.number(int32(math.Float32bits(q.expected)), int32(len(q.examples)))
	for _, c := range q.examples {
		w.text(c.About)
		w.text(c.Country)
		w.number(c.Day, c.Delay)
	}
}

// UnmarshalBinary replaces the table by one that MarshalBinary has stored.
func (t *Table) UnmarshalBinary(data []byte) error {
	*t = Table{}
	r := reader{Buffer: bytes.NewBuffer(data)}
	for _, link := range Links {
		for range r.length() {
			y := t.open(link, r.text())
			y.cases = r.number()
			y.matched = r.number()
			y.sequels = make([]sequel, r.length())
			for i := range y.sequels {
				r.sequel(&y.sequels[i])
			}
		}
	}
	if r.failed || r.Len() > 0 {
		return errors.New("the timed rules are damaged")
	}
	return nil
}

// A reader reads bytes that may be damaged. Once it has failed, it reads only zeros.
type reader struct {
	*bytes.Buffer
	failed bool
}

func (r *reader) number() int32 {
	n, err := binary.ReadVarint(r.Buffer)
	if err != nil {
		r.failed = true
		r.Reset()
		return 0
	}
	return int32(n)
}

// length reads a number of things that each take a byte at least.
func (r *reader) length() int {
	n := int(r.number())
	if n < 0 || n > r.Len() {
		r.failed = true
		r.Reset()
		return 0
	}
	return n
}

func (r *reader) text() string { return string(r.Next(r.length())) }

func (r *reader) sequel(q *sequel) {
	q.kind = r.text()
	for bin := range q.delays {
		q.delays[bin] = r.number()
	}
	q.expected = math.Float32frombits(uint32(r.number()))
	for range r.length() {
		var c Case
		c.About = r.text()
		c.Country = r.text()
		c.Day = r.number()
		c.Delay = r.number()
		q.examples = append(q.examples, c)
	}
}
