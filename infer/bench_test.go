package infer_test

import (
	"os"
	"strings"
	"testing"

	"ensue/infer"
)

func BenchmarkPredict(b *testing.B) {
	d := events("ferry", strings.Repeat(string(must(os.ReadFile("../examples/made-up-ferry.txt"))), 2))
	p, k := predictor(), base()
	for b.Loop() {
		must(p.Predict(d, k, infer.Options{}))
	}
}
