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

	topics "ensue/internal/log"
	"ensue/schemas"
)

// timed returns the seconds and the peak megabytes of a command.
func timed(b *testing.B, s site, args ...string) (seconds, megabytes float64) {
	begun := time.Now()
	p := start(b, s.command(args...))
	if p.status() != 0 {
		b.Fatal(p.stderr())
	}
	return time.Since(begun).Seconds(), float64(p.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e3
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func BenchmarkRunOverPredict(b *testing.B) {
	news := file(b, articles(b, 600))
	var ratios []float64
	for range 3 {
		predict, _ := timed(b, site{}, "predict", news, "--json")
		run, _ := timed(b, site{}.folder(b), "run", news, "--json")
		ratios = append(ratios, predict/run)
		b.ReportMetric(600/run, "articles/s")
	}
	b.ReportMetric(median(ratios), "run/predict")
}

func BenchmarkMemory(b *testing.B) {
	docs := articles(b, 4000)
	_, few := timed(b, site{}.folder(b), "run", file(b, docs[:400]), "--json")
	_, many := timed(b, site{}.folder(b), "run", file(b, docs), "--json")
	b.ReportMetric(few, "MB-400")
	b.ReportMetric(many, "MB-4000")
	b.ReportMetric(many/few, "ratio")
}

// BenchmarkTwoProcesses times workers that have joined their group, from the first article to the last commit.
func BenchmarkTwoProcesses(b *testing.B) {
	docs := articles(b, 1206)
	var seconds [2]float64
	for n := range seconds {
		s := oneBroker(b)
		s.run(b, "run", "--stage=source")
		var workers []*process
		for core := range n + 1 {
			workers = append(workers, start(b, s.folder(b).with(fmt.Sprint("CORES=", core)).command("run", "--follow", "--stage=preprocess")))
		}
		time.Sleep(8 * time.Second)
		log, begun := s.open(b), time.Now()
		for batch := range slices.Chunk(docs, 67) {
			publish(b, log, batch...)
		}
		eventually(b, "the annotations", func() bool {
			ranges, err := log.Ranges(b.Context(), "annotations")
			total := 0
			for _, r := range ranges {
				total += int(r.End)
			}
			return err == nil && total >= len(docs)
		})
		seconds[n] = time.Since(begun).Seconds()
		for _, w := range workers {
			w.end(syscall.SIGTERM)
		}
		check(b, log.Close())
	}
	b.ReportMetric(seconds[0]/seconds[1], "two/one")
}

// BenchmarkStages gives the processor time, the memory and the output of each stage alone on Kafka, for 400-word articles.
func BenchmarkStages(b *testing.B) {
	const n = 500
	s := oneBroker(b).with("CORES=0")
	s.run(b, "run", "--stage=source", file(b, fourHundredWords(b, n)))
	for _, stage := range []string{"preprocess", "abstract", "mine", "thread", "infer"} {
		p := start(b, s.command("run", "--json", "--stage", stage))
		if p.status() != 0 {
			b.Fatal(p.stderr())
		}
		b.ReportMetric((p.ProcessState.UserTime()+p.ProcessState.SystemTime()).Seconds()*1e3/n, stage+"-ms")
		b.ReportMetric(float64(p.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1e3, stage+"-MB")
	}
	b.Log(objects[schemas.Lag](b, s, "lag")[0].Status, "under the prefix", s.get("ENSUE_PREFIX"))
}

func fourHundredWords(b *testing.B, n int) (docs []*schemas.Document) {
	for _, d := range articles(b, 10*n) {
		if words := strings.SplitAfter(d.Text, " "); len(words) >= 400 && len(docs) < n {
			d.Text = strings.Join(words[:400], "")
			docs = append(docs, d)
		}
	}
	if len(docs) < n {
		b.Skip("ENSUE_TEST_ARTICLES has too few long articles")
	}
	return docs
}

func publish(b *testing.B, log topics.Log, docs ...*schemas.Document) {
	messages := make([]topics.Message, len(docs))
	for i, d := range docs {
		value, _ := schemas.Marshal(d)
		messages[i] = topics.Message{Key: []byte(d.ID), Value: value}
	}
	if err := log.Append(b.Context(), "documents", messages); err != nil {
		b.Error(err)
	}
}

// BenchmarkLatency finds what one process can take, and then publishes at even intervals, at half that rate.
func BenchmarkLatency(b *testing.B) {
	s, docs := oneBroker(b), fourHundredWords(b, 1320)
	s.run(b, "run", "--stage=source")
	start(b, s.command("run", "--follow", "--stage=preprocess,abstract,mine,thread,infer", "--json"))
	log := s.open(b)
	defer log.Close()
	var arrived sync.Map
	ctx, stop := context.WithCancel(b.Context())
	defer stop()
	ranges, err := log.Ranges(ctx, "predictions")
	check(b, err)
	for p := range ranges {
		go func() {
			for offset := int64(0); ctx.Err() == nil; {
				var messages []topics.Message
				messages, offset, _ = log.Fetch(ctx, "predictions", p, offset)
				for _, m := range messages {
					arrived.LoadOrStore(string(m.Key), time.Now())
				}
			}
		}()
	}
	// send returns the milliseconds that each article took, in order of size.
	send := func(docs []*schemas.Document, interval time.Duration) (took []float64) {
		begun := time.Now()
		due := func(i int) time.Time { return begun.Add(time.Duration(i) * interval) }
		for i, d := range docs {
			time.Sleep(time.Until(due(i)))
			go publish(b, log, d)
		}
		for i, d := range docs {
			var at any
			eventually(b, "a prediction", func() (ok bool) { at, ok = arrived.Load(d.ID); return ok })
			took = append(took, at.(time.Time).Sub(due(i)).Seconds()*1e3)
		}
		return slices.Sorted(slices.Values(took))
	}
	send(docs[:20], 0)
	interval := time.Duration(2 * slices.Max(send(docs[20:320], 0)) / 300 * 1e6)
	b.ReportMetric(1/interval.Seconds(), "articles/s")
	for i, name := range []string{"calm", "replay"} {
		if i == 1 {
			replay := start(b, s.folder(b).command("replay", file(b, articles(b, 6000))))
			defer func() {
				if !replay.running() {
					b.Error("the replay ended too soon: ", replay.stderr())
				}
			}()
			time.Sleep(5 * time.Second)
		}
		took := send(docs[320+500*i:][:500], interval)
		b.ReportMetric(took[250], name+"-p50-ms")
		b.ReportMetric(took[494], name+"-p99-ms")
	}
}
