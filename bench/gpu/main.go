// Command gpu records the encoder's and the event model's calls on some news,
// and times them on the GPU. It writes the traces, for peer.py to time the same
// work in PyTorch. The script "run" calls both.
package main

import (
	"bufio"
	"context"
	"flag"
	"io"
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
	most := flag.Int("documents", 100, "how many documents to read")
	rounds := flag.Int("rounds", 21, "how many replays to take the median of")
	flag.Parse()
	gpu := must(cuda.Open())
	stream := must(gpu.NewStream())
	docs := documents(flag.Args(), *most)
	traces := []*trace{recordEncoder(docs), recordEventModel(docs)}
	for _, t := range traces {
		t.Seconds = medianReplay(t, stream, *rounds).Seconds()
	}
	if err := write(os.Stdout, traces); err != nil {
		log.Fatal(err)
	}
}

// medianReplay returns the median time of some replays of a trace.
func medianReplay(t *trace, d nn.Device, rounds int) time.Duration {
	// The first replay is not timed, since it copies the weights and makes the graphs.
	t.replay(d)
	times := make([]time.Duration, rounds)
	for i := range times {
		start := time.Now()
		t.replay(d)
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[len(times)/2]
}

// write encodes the traces as peer.py reads them, with each struct as an array.
func write(w io.Writer, traces []*trace) error {
	out := bufio.NewWriter(w)
	e := msgpack.NewEncoder(out)
	e.UseArrayEncodedStructs(true)
	if err := e.Encode(traces); err != nil {
		return err
	}
	return out.Flush()
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// documents reads at most so many documents from the named files and folders.
func documents(names []string, most int) (docs []*schemas.Document) {
	source := must(ingest.Open(names, ingest.Options{Stdin: os.Stdin}))
	for r := range source.Records(context.Background()) {
		if d := must(r.Document, r.Err); d != nil {
			docs = append(docs, d)
		}
		if len(docs) == most {
			break
		}
	}
	return docs
}

// recordEncoder returns the trace of the encoder on every sentence of the documents.
func recordEncoder(docs []*schemas.Document) *trace {
	model := must(bundled.Open(annotator.Kind, "", annotator.Open))
	var sentences []*parse.Sentence
	for _, d := range docs {
		for _, tokens := range text.Sentences(d.Text) {
			sentences = append(sentences, parse.NewSentence(text.Words(d.Text, tokens)))
		}
	}
	r := newRecorder("encoder", "words")
	g := nn.On(r, device.FullBatch)
	for len(sentences) > 0 {
		var taken, words int
		for taken < len(sentences) && words < g.Batch {
			words += len(sentences[taken].Words)
			taken++
		}
		g.Reset()
		vectors := model.Encode(g, sentences[:taken])
		// The vectors stay on the device for the heads, so only enough to check are read.
		checked := nn.Rows([]int{0, vectors.Rows / 2, vectors.Rows - 1})
		g.Read(nn.Pool(g, vectors, checked))
		r.Items += words
		sentences = sentences[taken:]
	}
	return r.trace
}

// recordEventModel returns the trace of the event model's predictions for each document that has events.
func recordEventModel(docs []*schemas.Document) *trace {
	model := must(bundled.Open(knowsemlm.Kind, "", knowsemlm.Open))
	knowledge := must(mine.Load(""))
	preprocessor := must(preprocess.Open(""))
	var requests []*knowsemlm.Request
	for _, annotated := range must(preprocessor.AnnotateAll(docs)) {
		d := must(abstract.Events(annotated))
		if len(d.Events) == 0 {
			continue
		}
		advice := must(knowledge.Consult(d))
		first := max(0, len(d.Sentences)-knowsemlm.MostSentences)
		story := model.Read(d, first, len(d.Sentences), advice.Effects, advice.Causes)
		requests = append(requests, &knowsemlm.Request{Story: story, Top: 10, Gaps: true, Barred: lexicon.Stale(d)})
	}
	r := newRecorder("event model", "documents")
	model.Predict(nn.On(r, device.FullBatch), requests...)
	r.Items = len(requests)
	return r.trace
}
