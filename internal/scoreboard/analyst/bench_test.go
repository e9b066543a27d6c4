package analyst

import (
	"fmt"
	"testing"

	"ensue/internal/scoreboard/newstest"
	"ensue/schemas"
)

// BenchmarkBriefOfAWire writes the brief of a country that has 400 documents a day, each with three incidents.
func BenchmarkBriefOfAWire(b *testing.B) {
	const days, perDay = 14, 400
	var docs []*schemas.Events
	for i := range days * perDay {
		d := newstest.Doc(fmt.Sprint("d", i), fmt.Sprint("s", i/4), i/perDay, "protest", "arrest", "talks")
		d.Thread.Joined = int64(i + 1)
		docs = append(docs, d)
	}
	boards := boardsOf(b, docs)
	for b.Loop() {
		must(analyst.Brief(boards, Order{About: "Norway"}))
	}
}
