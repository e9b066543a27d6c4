package story

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"ensue/schemas"
)

// benchArticles returns the records in the file that ENSUE_BENCH_EVENTS names, which "ensue events --json" has
// written, in date order. With no such file it makes some up.
func benchArticles(b *testing.B) (articles []*schemas.Events) {
	name := os.Getenv("ENSUE_BENCH_EVENTS")
	if name == "" {
		return madeUpArticles(Defaults.Stories + 5000)
	}
	file := must(os.Open(name))
	defer file.Close()
	for decoder := json.NewDecoder(bufio.NewReader(file)); decoder.More(); {
		d := new(schemas.Events)
		if err := decoder.Decode(d); err != nil {
			b.Fatal(err)
		}
		articles = append(articles, d)
	}
	slices.SortStableFunc(articles, func(a, b *schemas.Events) int { return cmp.Compare(a.Published, b.Published) })
	return articles
}

func madeUpArticles(n int) (articles []*schemas.Events) {
	words := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.05, 20, 200_000)
	for i := range n {
		var events []string
		for range 30 {
			event := fmt.Sprintf("ORG:Firm%d|deed%d|thing%d", words.Uint64(), words.Uint64(), words.Uint64())
			events = append(events, event)
		}
		published := arrived.Add(time.Duration(i-n) * time.Minute).Format(time.RFC3339)
		d := document(fmt.Sprint(i), published, events...)
		d.Annotator = "reader"
		articles = append(articles, d)
	}
	return articles
}

// BenchmarkSerialStep times the last 2,000 articles of a stream, by when the index is full. "Store" is what only one
// goroutine can do: it threads the articles and sees them on the topic. "Codec" is the decoding and encoding
// around that, which the process spreads over its cores. "Stamp" is what the stage abstract does.
//
// Run it with -cpu 1 -benchtime 1x.
func BenchmarkSerialStep(b *testing.B) {
	const timed, batchSize = 2000, 64
	articles := benchArticles(b)
	var stamp, codec, serial time.Duration
	spend := func(total *time.Duration, work func()) {
		start := time.Now()
		work()
		*total += time.Since(start)
	}
	var wire [][]byte
	for _, d := range articles {
		spend(&stamp, func() { must(0, Stamp(d)) })
		wire = append(wire, must(schemas.Marshal(d)))
	}
	for b.Loop() {
		s := must(Open(b.TempDir(), Defaults, time.Now))
		pass := func(values [][]byte) {
			var in, out, seen []*schemas.Events
			spend(&codec, func() { in = decodeAll(values) })
			spend(&serial, func() { out = must(s.Thread(in)) })
			spend(&codec, func() { seen = decodeAll(encodeAll(out)) })
			// The partitions of the topic are not read in the order in which they were written.
			slices.Reverse(seen)
			spend(&serial, func() { must(0, s.Restore(seen, nil)) })
		}
		for values := range slices.Chunk(wire[:len(wire)-timed], batchSize) {
			pass(values)
		}
		codec, serial = 0, 0
		for values := range slices.Chunk(wire[len(wire)-timed:], batchSize) {
			pass(values)
		}
		b.ReportMetric(float64(s.index.Len()), "stories")
		must(0, s.Close())
	}
	b.ReportMetric(float64(len(wire))/stamp.Seconds(), "stamp-articles/s")
	b.ReportMetric(timed/serial.Seconds(), "store-articles/s")
	b.ReportMetric(timed/(serial+codec).Seconds(), "with-codec-articles/s")
}

func decodeAll(values [][]byte) (records []*schemas.Events) {
	for _, value := range values {
		d := new(schemas.Events)
		must(0, schemas.Unmarshal(value, d))
		records = append(records, d)
	}
	return records
}

func encodeAll(records []*schemas.Events) (values [][]byte) {
	for _, d := range records {
		values = append(values, must(schemas.Marshal(d)))
	}
	return values
}
