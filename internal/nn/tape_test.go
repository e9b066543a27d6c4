package nn

import (
	"testing"

	"ensue/internal/nn/kernel"
)

func TestAStepIsBuiltAgainIfTwoNodesHaveOneHash(t *testing.T) {
	var ps Params
	// The first two nodes collide at these widths, which a search found.
	tables := []*Param{ps.Table("a", 1, 15964, 1), ps.Table("b", 1, 5283, 1)}
	ps.Init(1)
	g := NewAdam(&ps, 1).graphs[0]
	calls := 0
	_, err := g.differentiate(func() []Value {
		calls++
		a := Embed(g, tables[0], Rows([]int{0}))
		b := Embed(g, tables[1], Rows([]int{0}))
		return []Value{Distance(g, a, kernel.New(1, a.Cols), 0.5), Distance(g, b, kernel.New(1, b.Cols), 0.5)}
	})
	if err != nil || calls != 2 {
		t.Fatalf("got %v after %d calls", err, calls)
	}
	for _, p := range tables {
		if got := g.grads[p].Data[0]; got != p.Data[0] {
			t.Errorf("%s has the gradient %v, want %v", p.Name, got, p.Data[0])
		}
	}
}
