package infer_test

import (
	"strings"
	"testing"

	"ensue/infer"
)

func BenchmarkPredict(b *testing.B) {
	d := events("ferry", strings.Repeat(example("ferry"), 2))
	p := predictor()
	k := base()
	for b.Loop() {
		must(p.Predict(d, k, infer.Options{}))
	}
}
