//go:build linux

package systemtest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"ensue/internal/log"
	"ensue/schemas"
)

// seconds returns how long an ensue command takes from start to exit.
func seconds(b *testing.B, s site, args ...string) float64 {
	begun := time.Now()
	finish(b, s.command(args...))
	return time.Since(begun).Seconds()
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// percentile returns the smallest value that at least the given percentage of the values do not exceed.
func percentile(values []float64, percent int) float64 {
	rank := (len(values)*percent + 99) / 100
	return slices.Sorted(slices.Values(values))[rank-1]
}

// publish appends documents to their topic. It does not stop the benchmark on an error, so any goroutine may call it.
func publish(b *testing.B, l log.Log, docs ...*schemas.Document) {
	messages := make([]log.Message, len(docs))
	for i, d := range docs {
		value, err := schemas.Marshal(d)
		if err != nil {
			b.Error(err)
			return
		}
		messages[i] = log.Message{Key: []byte(d.ID), Value: value}
	}
	if err := l.Append(b.Context(), "documents", messages); err != nil {
		b.Error(err)
	}
}

// BenchmarkRunOverPredict compares the throughput of the pipeline on the embedded log with the throughput of predict.
func BenchmarkRunOverPredict(b *testing.B) {
	needSystem(b)
	const count = 600
	news := newsFile(b, articles(b, count))
	var ratios []float64
	for range 3 {
		predict := seconds(b, site{}, "predict", news, "--json")
		run := seconds(b, embeddedSite(b), "run", news, "--json")
		ratios = append(ratios, predict/run)
		b.ReportMetric(count/run, "articles/s")
	}
	b.ReportMetric(median(ratios), "run/predict")
}

// BenchmarkMemory shows how the peak memory of a run grows with ten times the input.
func BenchmarkMemory(b *testing.B) {
	needSystem(b)
	peak := func(docs []*schemas.Document) float64 {
		return finish(b, embeddedSite(b).command("run", newsFile(b, docs), "--json")).peakMegabytes()
	}
	docs := articles(b, 4000)
	few := peak(docs[:400])
	many := peak(docs)
	b.ReportMetric(few, "MB-400")
	b.ReportMetric(many, "MB-4000")
	b.ReportMetric(many/few, "ratio")
}

// BenchmarkTwoProcesses compares the throughput of two workers on a core each with the throughput of one worker.
func BenchmarkTwoProcesses(b *testing.B) {
	needSystem(b, "taskset")
	docs := articles(b, 1206)
	one := preprocessSeconds(b, docs, 1)
	two := preprocessSeconds(b, docs, 2)
	b.ReportMetric(one/two, "two/one")
}

// preprocessSeconds times workers that have already joined their group, from the first article to the last annotation.
func preprocessSeconds(b *testing.B, docs []*schemas.Document, cores int) float64 {
	const timeToJoin, batchSize = 8 * time.Second, 67
	s := sharedBrokerSite(b)
	s.createTopics(b)
	for core := range cores {
		pinned := s.withNewFolder(b).with(fmt.Sprint("CORES=", core))
		w := start(b, pinned.command("run", "--follow", "--stage=preprocess"))
		defer w.end(syscall.SIGTERM)
	}
	time.Sleep(timeToJoin)
	l := s.openLog(b)
	defer l.Close()

	begun := time.Now()
	for batch := range slices.Chunk(docs, batchSize) {
		publish(b, l, batch...)
	}
	eventually(b, "the annotations", func() bool {
		ranges, err := l.Ranges(b.Context(), "annotations")
		if err != nil {
			return false
		}
		total := 0
		for _, held := range ranges {
			total += int(held.End)
		}
		return total >= len(docs)
	})
	return time.Since(begun).Seconds()
}

// BenchmarkStages runs each stage alone on Kafka, and reports its processor time for a 400-word article and its peak
// memory. It logs the prefix of the topics, where the output of each stage can be measured afterwards.
func BenchmarkStages(b *testing.B) {
	needSystem(b, "taskset")
	const count = 500
	s := sharedBrokerSite(b).with("CORES=0")
	s.run(b, "run", "--stage=source", newsFile(b, fourHundredWordArticles(b, count)))
	for _, stage := range stageNames {
		p := finish(b, s.command("run", "--json", "--stage", stage))
		busy := p.ProcessState.UserTime() + p.ProcessState.SystemTime()
		b.ReportMetric(busy.Seconds()*1e3/count, stage+"-ms")
		b.ReportMetric(p.peakMegabytes(), stage+"-MB")
	}
	b.Log(objects[schemas.Lag](b, s, "lag")[0].Status, "under the prefix", s.get("ENSUE_PREFIX"))
}

// BenchmarkLatency finds the rate that one process can take, and then publishes at even intervals at half that rate:
// first with nothing else running, and then during a replay.
func BenchmarkLatency(b *testing.B) {
	needSystem(b)
	const warmUp, burst, sample = 20, 300, 500
	s := sharedBrokerSite(b)
	docs := fourHundredWordArticles(b, warmUp+burst+2*sample)
	take := func(n int) []*schemas.Document {
		taken := docs[:n]
		docs = docs[n:]
		return taken
	}
	s.createTopics(b)
	start(b, s.command("run", "--follow", "--stage="+strings.Join(stageNames, ","), "--json"))
	l := s.openLog(b)
	defer l.Close()
	ctx, stop := context.WithCancel(b.Context())
	defer stop()
	meter := newLatencyMeter(ctx, b, l)

	meter.send(take(warmUp), 0)
	millisecondsEach := slices.Max(meter.send(take(burst), 0)) / burst
	interval := time.Duration(2 * millisecondsEach * float64(time.Millisecond))
	b.ReportMetric(1/interval.Seconds(), "articles/s")
	report := func(name string) {
		took := meter.send(take(sample), interval)
		b.ReportMetric(median(took), name+"-p50-ms")
		b.ReportMetric(percentile(took, 99), name+"-p99-ms")
	}
	report("calm")

	replay := start(b, s.withNewFolder(b).command("replay", newsFile(b, articles(b, 6000))))
	time.Sleep(5 * time.Second)
	report("replay")
	if !replay.running() {
		b.Error("the replay ended too soon: ", replay.stderr())
	}
}

// A latencyMeter times articles from their publication to their first prediction.
type latencyMeter struct {
	b   *testing.B
	log log.Log
	// arrived maps the ID of an article to the time at which its first prediction was read.
	arrived sync.Map
}

// newLatencyMeter returns a meter that reads predictions until ctx ends.
func newLatencyMeter(ctx context.Context, b *testing.B, l log.Log) *latencyMeter {
	m := &latencyMeter{b: b, log: l}
	ranges, err := l.Ranges(ctx, "predictions")
	check(b, err)
	for partition := range ranges {
		go m.watch(ctx, partition)
	}
	return m
}

func (m *latencyMeter) watch(ctx context.Context, partition int) {
	var offset int64
	for ctx.Err() == nil {
		messages, next, err := m.log.Fetch(ctx, "predictions", partition, offset)
		if err != nil {
			continue
		}
		for _, message := range messages {
			m.arrived.LoadOrStore(string(message.Key), time.Now())
		}
		offset = next
	}
}

// send publishes articles at even intervals, and returns the milliseconds that each took. It counts from the moment
// at which an article was due, so that a delay in publishing does not hide latency.
func (m *latencyMeter) send(docs []*schemas.Document, interval time.Duration) []float64 {
	begun := time.Now()
	due := func(i int) time.Time { return begun.Add(time.Duration(i) * interval) }
	for i, d := range docs {
		time.Sleep(time.Until(due(i)))
		go publish(m.b, m.log, d)
	}
	took := make([]float64, len(docs))
	for i, d := range docs {
		took[i] = m.awaitPrediction(d.ID).Sub(due(i)).Seconds() * 1e3
	}
	return took
}

// awaitPrediction waits for an article's first prediction, and returns the time at which it arrived.
func (m *latencyMeter) awaitPrediction(id string) time.Time {
	eventually(m.b, "a prediction", func() bool {
		_, ok := m.arrived.Load(id)
		return ok
	})
	at, _ := m.arrived.Load(id)
	return at.(time.Time)
}
