package cli

import (
	"strings"
	"testing"

	"ensue/schemas"
)

func TestATrialShowsItsIntervalIfItHasOne(t *testing.T) {
	const want = "-0.12 to +5.97 points"
	for _, gain := range []*schemas.Interval{{Low: -0.0012, High: 0.0597}, nil} {
		trial := &schemas.Trial{Gain: gain}
		for _, text := range []string{describeTrial(trial), modelTable([]modelEntry{{Trial: trial}})} {
			if strings.Contains(text, want) != (gain != nil) || gain == nil && strings.Contains(text, "points") {
				t.Errorf("the gain %v is shown as %q", gain, text)
			}
		}
	}
}
