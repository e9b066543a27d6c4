// Package preprocess reads the text of a document: its tokens, syntax, names,
// semantic roles, frames, coreference and connectives.
package preprocess

import (
	"cmp"
	"regexp"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundled"
	"ensue/internal/nn/device"
	"ensue/schemas"
)

// An Annotator is safe for concurrent use. On the processor each call runs on
// one core, and on a GPU the calls that overlap are batched together.
type Annotator struct {
	model *annotator.Model
	queue *annotator.Queue
}

// Open loads the annotator in a file, or the bundled one if path is empty, to run on the processor.
func Open(path string) (*Annotator, error) { return OpenOn(device.CPU, path) }

// OpenOn is like Open, but runs on "cpu", "cuda", or "auto", which is a GPU if one works.
func OpenOn(where, path string) (*Annotator, error) {
	m, err := bundled.Open(annotator.Kind, path, annotator.Open)
	if err != nil {
		return nil, err
	}
	queue, err := device.NewQueue(where, m.Network())
	if err != nil {
		return nil, err
	}
	return &Annotator{m, queue}, nil
}

// Name is the model's name, as its records give it.
func (a *Annotator) Name() string { return a.model.Name }

// NotEnglish is the Skipped of a document in another language.
const NotEnglish = "not English"

// Annotate reads a document's text, unless it is not English. The title only helps to tell that.
func (a *Annotator) Annotate(d *schemas.Document) (*schemas.Annotation, error) {
	return only(a.AnnotateAll([]*schemas.Document{d}))
}

// AnnotateAll gives each document the result of Annotate, but is faster on short
// ones. It fails at once if any of them is refused.
func (a *Annotator) AnnotateAll(docs []*schemas.Document) ([]*schemas.Annotation, error) {
	screened := make([]*schemas.Document, len(docs))
	for i, d := range docs {
		screened[i] = new(*d)
		if !d.Deleted && d.Skipped == "" && !a.model.English(d.Title+"\n"+strings.TrimPrefix(d.Text, d.Title)) {
			screened[i].Skipped = NotEnglish
		}
	}
	return a.annotate(text.Sentences, screened...)
}

// AnnotateTokens reads a text that has a sentence a line, split at spaces.
func (a *Annotator) AnnotateTokens(d *schemas.Document) (*schemas.Annotation, error) {
	return only(a.annotate(splitLines, d))
}

var line = regexp.MustCompile(`[^\r\n]+`)

func splitLines(s string) [][]text.Token {
	var sentences [][]text.Token
	for _, l := range line.FindAllStringIndex(s, -1) {
		if tokens := text.Fields(s, l[0], l[1]); len(tokens) > 0 {
			sentences = append(sentences, text.Shorten(s, tokens)...)
		}
	}
	return sentences
}

func (a *Annotator) annotate(split func(string) [][]text.Token, docs ...*schemas.Document) ([]*schemas.Annotation, error) {
	readings, sentences := make([]*reading, len(docs)), make([][]*parse.Sentence, len(docs))
	for i, d := range docs {
		err := d.Validate()
		if err != nil {
			return nil, err
		}
		var tokens [][]text.Token
		if !d.Deleted && d.Skipped == "" {
			tokens = split(d.Text)
		}
		if readings[i], err = newReading(d.Text, tokens); err != nil {
			return nil, err
		}
		sentences[i] = readings[i].sentences
	}
	a.queue.Do(sentences...)

	all := make([]*schemas.Annotation, len(docs))
	for i, d := range docs {
		out := readings[i].annotation()
		out.Document, all[i] = *d, out
		out.Version, out.Hash, out.Annotator, out.Generation = schemas.Version, cmp.Or(d.Hash, d.Sum()), a.model.Name, a.model.Generation
	}
	return all, nil
}

func only(all []*schemas.Annotation, err error) (*schemas.Annotation, error) {
	if err != nil {
		return nil, err
	}
	return all[0], nil
}
