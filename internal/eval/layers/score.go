// Package layers measures an annotator against gold corpora, beside a baseline.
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

// A Layer holds the figures of one layer, for the model and for the baseline.
type Layer struct {
	Name, Data      string
	Items           int
	Model, Baseline []Measure
}

// A reader fills in the layers of the sentences of one document.
type reader func([]*parse.Sentence)

// A scorer compares what was read with the gold documents, sentence by sentence.
type scorer func(gold, read []parse.Document) (items int, measures []Measure)

// Annotator scores every layer on a split, dev or test. All but one are given
// gold tokens and sentences. It calls progress, if set, after each layer.
func Annotator(queue *annotator.Queue, dir *gold.Dir, split string, progress func(done, all int)) ([]Layer, error) {
	model := func(s []*parse.Sentence) { queue.Do(s) }
	baseline := newLookup(dir).read
	gum, ewt, propBank := dir.GUM(split), dir.EWT(split), dir.PropBank(split)
	news := slices.DeleteFunc(slices.Clone(gum), func(d parse.Document) bool { return !strings.Contains(d.ID, "_news_") })
	tasks := []struct {
		name, data string
		docs       []parse.Document
		input      func(parse.Document) parse.Document
		score      scorer
	}{
		{"syntax", "EWT", ewt, words, syntax},
		{"syntax of raw text", "EWT", ewt, rawText, rawSyntax},
		{"syntax of news", "GUM news", news, words, syntax},
		{"roles", "PropBank EWT", propBank, words, roles},
		{"rolesets", "PropBank EWT", propBank, targets, senses(func(p parse.Predicate) string { return p.Roleset })},
		{"frames", "FrameNet", dir.FrameNet(split), targets, senses(func(p parse.Predicate) string { return p.Frame })},
		{"names", "Universal NER EWT", dir.UNER(split), words, names},
		{"coreference", "OntoGUM", gum, words, coreference},
		{"connectives", "GUM", gum, words, connectives},
	}
	if dir.Err != nil {
		return nil, dir.Err
	}
	var layers []Layer
	for i, t := range tasks {
		l := Layer{Name: t.name, Data: t.data + " " + split}
		l.Items, l.Model = t.score(t.docs, readAll(model, t.input, t.docs))
		_, l.Baseline = t.score(t.docs, readAll(baseline, t.input, t.docs))
		layers = append(layers, l)
		if progress != nil {
			progress(i+1, len(tasks))
		}
	}
	return layers, nil
}

// words returns a document's words and sentences, with no layers.
func words(d parse.Document) parse.Document {
	var out parse.Document
	for _, s := range d.Sentences {
		out.Sentences = append(out.Sentences, s.Bare())
	}
	return out
}

// targets also marks which words are predicates.
func targets(d parse.Document) parse.Document {
	out := words(d)
	for i, s := range d.Sentences {
		for _, p := range s.Predicates {
			out.Sentences[i].Predicates = append(out.Sentences[i].Predicates, parse.Predicate{Word: p.Word})
		}
	}
	return out
}

func readAll(read reader, input func(parse.Document) parse.Document, docs []parse.Document) []parse.Document {
	out := make([]parse.Document, len(docs))
	kernel.Parallel(runtime.GOMAXPROCS(0), len(docs), func(i int) {
		out[i] = input(docs[i])
		read(out[i].Sentences)
	})
	return out
}

// each calls f with every gold sentence and what was read of it.
func each(gold, read []parse.Document, f func(want, got *parse.Sentence)) {
	for i := range gold {
		for j, want := range gold[i].Sentences {
			f(want, read[i].Sentences[j])
		}
	}
}

// A share is a count of hits among trials.
type share struct{ hits, trials float64 }

func (s *share) add(hit bool) {
	s.trials++
	if hit {
		s.hits++
	}
}

func (s share) value() float64 {
	if s.trials == 0 {
		return 0
	}
	return s.hits / s.trials
}

// A match holds the precision and recall of a set against the gold one.
type match struct{ precision, recall share }

func compare[T comparable](m *match, want, got []T) {
	for _, side := range []struct {
		of, in []T
		share  *share
	}{{got, want, &m.precision}, {want, got, &m.recall}} {
		in := map[T]bool{}
		for _, x := range side.in {
			in[x] = true
		}
		for _, x := range side.of {
			side.share.add(in[x])
		}
	}
}

func (m match) f1() float64 {
	p, r := m.precision.value(), m.recall.value()
	return share{2 * p * r, p + r}.value()
}
