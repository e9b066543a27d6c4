// Package layers measures an annotator against gold corpora, beside a baseline.
//
// The annotator and the baseline are given the same input and scored in the same way. Each reads its own
// copy of the words, with the gold labels taken off, so neither can see the answers or change them.
package layers

import (
	"runtime"
	"slices"
	"strings"

	"ensue/internal/eval/gold"
	"ensue/internal/lang/parse"
	"ensue/internal/model/annotator"
	"ensue/internal/nn/kernel"
)

// A Measure is one figure, from 0 to 1 unless its name says otherwise.
type Measure struct {
	Name  string
	Value float64
}

// A Layer holds the figures of one layer of annotation, for the model and for the baseline.
type Layer struct {
	// Name names the layer, and Data names the corpus and its split.
	Name, Data string
	// Items counts the gold items that were scored.
	Items           int
	Model, Baseline []Measure
}

// A reader fills in the layers of the sentences of one document.
type reader func([]*parse.Sentence)

// A scorer compares what was read with the gold documents. The two lists have the same documents in the same order.
type scorer func(gold, read []parse.Document) (items int, measures []Measure)

// A task scores one layer on one corpus.
type task struct {
	name, data string
	docs       []parse.Document
	// input returns what a reader is given of a gold document.
	input func(parse.Document) parse.Document
	score scorer
}

// Annotator scores every layer on a split, dev or test. Every task but the syntax of raw text is given
// gold tokens and sentences. If progress is set, it is called after each layer.
func Annotator(queue *annotator.Queue, dir *gold.Dir, split string, progress func(done, all int)) ([]Layer, error) {
	model := func(s []*parse.Sentence) { queue.Do(s) }
	baseline := newLookup(dir).read
	tasks := readTasks(dir, split)
	if dir.Err != nil {
		return nil, dir.Err
	}
	var layers []Layer
	for i, t := range tasks {
		l := Layer{Name: t.name, Data: t.data + " " + split}
		l.Items, l.Model = t.run(model)
		_, l.Baseline = t.run(baseline)
		layers = append(layers, l)
		if progress != nil {
			progress(i+1, len(tasks))
		}
	}
	return layers, nil
}

func readTasks(dir *gold.Dir, split string) []task {
	gum := dir.GUM(split)
	ewt := dir.EWT(split)
	propBank := dir.PropBank(split)
	news := slices.DeleteFunc(slices.Clone(gum), func(d parse.Document) bool {
		return !strings.Contains(d.ID, "_news_")
	})
	rolesets := senses(func(p parse.Predicate) string { return p.Roleset })
	frames := senses(func(p parse.Predicate) string { return p.Frame })
	return []task{
		{name: "syntax", data: "EWT", docs: ewt, input: words, score: syntax},
		{name: "syntax of raw text", data: "EWT", docs: ewt, input: rawText, score: rawSyntax},
		{name: "syntax of news", data: "GUM news", docs: news, input: words, score: syntax},
		{name: "roles", data: "PropBank EWT", docs: propBank, input: words, score: roles},
		{name: "rolesets", data: "PropBank EWT", docs: propBank, input: targets, score: rolesets},
		{name: "frames", data: "FrameNet", docs: dir.FrameNet(split), input: targets, score: frames},
		{name: "names", data: "Universal NER EWT", docs: dir.UNER(split), input: words, score: names},
		{name: "coreference", data: "OntoGUM", docs: gum, input: words, score: coreference},
		{name: "connectives", data: "GUM", docs: gum, input: words, score: connectives},
	}
}

// run has a reader read the task's documents, and scores the result.
func (t task) run(read reader) (items int, measures []Measure) {
	out := make([]parse.Document, len(t.docs))
	kernel.Parallel(runtime.GOMAXPROCS(0), len(t.docs), func(i int) {
		out[i] = t.input(t.docs[i])
		read(out[i].Sentences)
	})
	return t.score(t.docs, out)
}

// words returns a document's words and sentences, with no layers.
func words(d parse.Document) parse.Document {
	var out parse.Document
	for _, s := range d.Sentences {
		out.Sentences = append(out.Sentences, s.Bare())
	}
	return out
}

// targets is like words, but also says which words are predicates.
func targets(d parse.Document) parse.Document {
	out := words(d)
	for i, s := range d.Sentences {
		for _, p := range s.Predicates {
			out.Sentences[i].Predicates = append(out.Sentences[i].Predicates, parse.Predicate{Word: p.Word})
		}
	}
	return out
}
