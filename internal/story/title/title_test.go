package title_test

import (
	"slices"
	"testing"

	"ensue/internal/story/title"
)

func TestPickIsBoundedAndChangesOnlyWhenDue(t *testing.T) {
	changes := 0
	for n := 1; n <= 5000; n++ {
		picked := title.Pick(n)
		if len(picked) == 0 || len(picked) > 96 || picked[len(picked)-1] >= n {
			t.Fatalf("Pick(%d) = %v", n, picked)
		}
		changed := !slices.Equal(picked, title.Pick(n-1))
		if changed != title.Due(n) {
			t.Fatalf("Due(%d) = %t, but the sample has changed: %t", n, title.Due(n), changed)
		}
		if changed {
			changes++
		}
	}
	if changes > 50 {
		t.Errorf("the sample changes %d times in 5,000 documents, want at most 50", changes)
	}
}
