package nn

import (
	"math"
	"testing"
)

func TestNarrowingLosesNothingIfUnitsRepeat(t *testing.T) {
	ps := new(Params)
	config := EncoderConfig{Pieces: testRows, Positions: testRows, Width: 32, Inner: 64, Heads: 2, Layers: 2}
	e := ps.Encoder(config, testRows)
	ps.Init(1)
	// The units after the distinct units are copies of the first few.
	const distinct = 40
	for _, b := range e.blocks {
		for i := range b.up.W.Rows {
			row := b.up.W.Row(i)
			copy(row[distinct:], row[:distinct])
		}
	}
	pieces := sequence(testRows)
	lengths := []int{100, 200}
	want := e.Apply(NewGraph(CPU{}), pieces, pieces, lengths)
	e.Narrow(CPU{}, distinct, pieces, pieces, lengths)
	if up := e.blocks[1].up.W; up.Cols != distinct {
		t.Fatalf("%d units are left", up.Cols)
	}
	for i, got := range e.Apply(NewGraph(CPU{}), pieces, pieces, lengths).Data {
		if !(math.Abs(float64(got-want.Data[i])) < 0.01) {
			t.Fatalf("element %d is %v, and was %v", i, got, want.Data[i])
		}
	}
}
