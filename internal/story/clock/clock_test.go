package clock

import (
	"testing"
	"time"
)

var start = time.Date(2019, 1, 1, 0, 0, 0, 0, time.UTC)

func TestTheFirstDateSetsTheClock(t *testing.T) {
	var c Clock
	if !c.Now().IsZero() {
		t.Errorf("with no dates it shows %v", c.Now())
	}
	c.Observe(start)
	if !c.Now().Equal(start) {
		t.Errorf("it shows %v", c.Now())
	}
}

func TestItKeepsUpWithADenseStreamAndASparseOne(t *testing.T) {
	for _, gap := range []time.Duration{time.Minute, 30 * 24 * time.Hour} {
		var c Clock
		for n := range 100 {
			date := start.Add(time.Duration(n) * gap)
			c.Observe(date)
			if lag := date.Sub(c.Now()); lag < 0 || lag > 2*gap {
				t.Fatalf("with a document every %v, it is %v behind document %d", gap, lag, n)
			}
		}
	}
}

func TestAStrayDateDoesNotMoveIt(t *testing.T) {
	for _, year := range []int{1970, 2026, 2062} {
		for strayAt := 1; strayAt < 2*window; strayAt++ {
			var c Clock
			var shown time.Time
			for n := range 3 * window {
				if n == strayAt {
					c.Observe(time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC))
				}
				date := start.AddDate(0, 0, n)
				c.Observe(date)
				if c.Now().After(date) || c.Now().Before(shown) {
					t.Fatalf("with %d at %d, it goes from %v to %v on %v", year, strayAt, shown, c.Now(), date)
				}
				shown = c.Now()
			}
		}
	}
}

func TestItFollowsTheStreamAcrossASilence(t *testing.T) {
	var c Clock
	later := start.AddDate(1, 0, 0)
	for _, date := range []time.Time{start, later} {
		for range window {
			c.Observe(date)
		}
	}
	if !c.Now().Equal(later) {
		t.Errorf("it shows %v", c.Now())
	}
}
