package preprocess

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"ensue/schemas"
)

// The speed, and the bytes for each token, should be the same at every length.
func BenchmarkAnnotate(b *testing.B) {
	a := open(b)
	story, err := os.ReadFile("../examples/made-up-ferry.txt")
	if err != nil {
		b.Fatal(err)
	}
	for _, size := range []int{4 << 10, 64 << 10, schemas.MaxText} {
		b.Run(fmt.Sprintf("%dKiB", size>>10), func(b *testing.B) {
			d := document(strings.Repeat(string(story), size/len(story)))
			tokens := 0
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			for b.Loop() {
				out, err := a.Annotate(d)
				if err != nil {
					b.Fatal(err)
				}
				for _, s := range out.Sentences {
					tokens += len(s.Tokens)
				}
			}
			runtime.ReadMemStats(&after)
			b.ReportMetric(float64(tokens)/b.Elapsed().Seconds(), "tokens/s")
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(tokens), "B/token")
		})
	}
}
