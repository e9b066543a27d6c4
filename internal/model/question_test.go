package model

import (
	"slices"
	"testing"
)

func TestTheOpinionsOfSeveralAdvisersCombine(t *testing.T) {
	var q Question
	q.AddOpinion(Next, Opinion{
		Proposed: []string{"sink"},
		Rate:     func(_ string, rate float64) float64 { return rate + 1 },
	})
	q.AddOpinion(Next, Opinion{
		Proposed: []string{"rescue"},
		Rate:     func(_ string, rate float64) float64 { return rate * 10 },
	})
	both := q.Opinions[Next]
	if !slices.Equal(both.Proposed, []string{"rescue", "sink"}) {
		t.Errorf("the proposals are %v", both.Proposed)
	}
	if got := both.Rate("sink", 2); got != 21 {
		t.Errorf("the rate is %v, want 21", got)
	}
}
