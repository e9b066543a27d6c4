// Command gpu records the encoder's and the event model's calls on some news,
// and times them on the GPU. It writes the traces, for peer.py to time the same
// work in PyTorch. The script "run" calls both.
package main

import (
	"bufio"
	"cmp"
	"context"
	"flag"
	"log"
	"os"
	"slices"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"ensue/abstract"
	"ensue/internal/ingest"
	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundled"
	"ensue/internal/model/knowsemlm"
	"ensue/internal/nn"
	"ensue/internal/nn/cuda"
	"ensue/internal/nn/device"
	"ensue/mine"
	"ensue/preprocess"
	"ensue/schemas"
)

func main() {
	most, rounds := flag.Int("documents", 100, "how many documents to read"), flag.Int("rounds", 21, "how many replays to take the median of")
	flag.Parse()
	stream := must(must(cuda.Open()).NewStream())
	docs := documents(flag.Args(), *most)
	traces := []*trace{encoder(docs), eventModel(docs)}
	for _, t := range traces {
		// The first replay copies the weights, and makes the graphs.
		t.replay(stream)
		times := make([]time.Duration, *rounds)
		for i := range times {
			start := time.Now()
			t.replay(stream)
			times[i] = time.Since(start)
		}
		slices.Sort(times)
		t.Seconds = times[len(times)/2].Seconds()
	}
	out := bufio.NewWriter(os.Stdout)
	e := msgpack.NewEncoder(out)
	e.UseArrayEncodedStructs(true)
	if err := cmp.Or(e.Encode(traces), out.Flush()); err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func documents(names []string, most int) (docs []*schemas.Document) {
	for r := range must(ingest.Open(names, ingest.Options{Stdin: os.Stdin})).Records(context.Background()) {
		if d := must(r.Document, r.Err); d != nil {
			docs = append(docs, d)
		}
		if len(docs) == most {
			break
		}
	}
	return docs
}

func encoder(docs []*schemas.Document) *trace {
	m, r := must(bundled.Open(annotator.Kind, "", annotator.Open)), newRecorder("encoder", "words")
	g := nn.On(r, device.FullBatch)
	var all []*parse.Sentence
	for _, d := range docs {
		for _, tokens := range text.Sentences(d.Text) {
			all = append(all, parse.NewSentence(text.Words(d.Text, tokens)))
		}
	}
	for lo, hi := 0, 0; lo < len(all); lo = hi {
		for end := r.Items + g.Batch; hi < len(all) && r.Items < end; hi++ {
			r.Items += len(all[hi].Words)
		}
		g.Reset()
		// The vectors stay on the device for the heads, so only enough to check are read.
		words := m.Encode(g, all[lo:hi])
		g.Read(nn.Pool(g, words, nn.Rows([]int{0, words.Rows / 2, words.Rows - 1})))
	}
	return r.trace
}

func eventModel(docs []*schemas.Document) *trace {
	m, r := must(bundled.Open(knowsemlm.Kind, "", knowsemlm.Open)), newRecorder("event model", "documents")
	k := must(mine.Load(""))
	var requests []*knowsemlm.Request
	for _, a := range must(must(preprocess.Open("")).AnnotateAll(docs)) {
		if d := must(abstract.Events(a)); len(d.Events) > 0 {
			advice := must(k.Consult(d))
			story := m.Read(d, max(0, len(d.Sentences)-knowsemlm.MostSentences), len(d.Sentences), advice.Effects, advice.Causes)
			requests = append(requests, &knowsemlm.Request{Story: story, Top: 10, Gaps: true, Barred: lexicon.Stale(d)})
		}
	}
	m.Predict(nn.On(r, device.FullBatch), requests...)
	r.Items = len(requests)
	return r.trace
}
