package preprocess

import (
	"os"
	"strings"
	"testing"

	"ensue/schemas"
)

func BenchmarkAnnotate(b *testing.B) {
	a, err := Open("")
	if err != nil {
		b.Fatal(err)
	}
	story, err := os.ReadFile("../examples/made-up-ferry.txt")
	if err != nil {
		b.Fatal(err)
	}
	d, tokens := &schemas.Document{Header: schemas.Header{ID: "ferry"}, Text: strings.Repeat(string(story), 3)}, 0
	for b.Loop() {
		out, err := a.Annotate(d)
		if err != nil {
			b.Fatal(err)
		}
		for _, s := range out.Sentences {
			tokens += len(s.Tokens)
		}
	}
	b.ReportMetric(float64(tokens)/b.Elapsed().Seconds(), "tokens/s")
}
