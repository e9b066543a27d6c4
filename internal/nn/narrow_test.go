package nn

import (
	"math"
	"testing"
)

func TestNarrowingLosesNothingIfUnitsRepeat(t *testing.T) {
	ps := new(Params)
	e := ps.Encoder(EncoderConfig{Pieces: testRows, Positions: testRows, Width: 32, Inner: 64, Heads: 2, Layers: 2}, testRows)
	ps.Init(1)
	for _, b := range e.blocks {
		for i := range b.up.W.Rows {
			copy(b.up.W.Row(i)[40:], b.up.W.Row(i)[:24])
		}
	}
	pieces, lengths := sequence(testRows), []int{100, 200}
	want := e.Apply(NewGraph(CPU{}), pieces, pieces, lengths)
	e.Narrow(CPU{}, 40, pieces, pieces, lengths)
	if up := e.blocks[1].up.W; up.Cols != 40 {
		t.Fatalf("%d units are left", up.Cols)
	}
	for i, got := range e.Apply(NewGraph(CPU{}), pieces, pieces, lengths).Data {
		if !(math.Abs(float64(got-want.Data[i])) < 0.01) {
			t.Fatalf("element %d is %v, and was %v", i, got, want.Data[i])
		}
	}
}
