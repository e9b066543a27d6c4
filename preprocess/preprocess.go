// Package preprocess reads the text of a document: its tokens, syntax, names,
// semantic roles, frames, coreference and connectives.
package preprocess

import (
	"cmp"
	"fmt"
	"regexp"

	"ensue/internal/model/annotator"
	"ensue/internal/model/bundled"
	"ensue/internal/nn"
	"ensue/internal/parse"
	"ensue/internal/text"
	"ensue/schemas"
)

// maxTokens keeps the annotation of any document within the logs' size limit.
// A megabyte of prose has about 200,000.
const maxTokens = 300_000

// An Annotator is safe for concurrent use. Each call runs on one core.
type Annotator struct {
	model  *annotator.Model
	graphs nn.Graphs
}

// Open loads the annotator in a file, or the bundled one if path is empty.
func Open(path string) (*Annotator, error) {
	m, err := bundled.Open(annotator.Kind, path, annotator.Open)
	if err != nil {
		return nil, err
	}
	return &Annotator{model: m}, nil
}

// Name is the model's name, as its records give it.
func (a *Annotator) Name() string { return a.model.Name }

// Annotate reads a document's text. The title is not read.
func (a *Annotator) Annotate(d *schemas.Document) (*schemas.Annotation, error) {
	return a.annotate(d, text.Sentences)
}

// AnnotateTokens reads a text that has a sentence a line, split at spaces.
func (a *Annotator) AnnotateTokens(d *schemas.Document) (*schemas.Annotation, error) {
	return a.annotate(d, splitLines)
}

var (
	line = regexp.MustCompile(`[^\r\n]+`)
	word = regexp.MustCompile(`\S+`)
)

func splitLines(s string) [][]text.Token {
	var sentences [][]text.Token
	for _, l := range line.FindAllStringIndex(s, -1) {
		var tokens []text.Token
		for _, w := range word.FindAllStringIndex(s[l[0]:l[1]], -1) {
			tokens = append(tokens, text.Token{Start: l[0] + w[0], End: l[0] + w[1]})
		}
		if len(tokens) > 0 {
			sentences = append(sentences, text.Shorten(s, tokens)...)
		}
	}
	return sentences
}

func (a *Annotator) annotate(d *schemas.Document, split func(string) [][]text.Token) (*schemas.Annotation, error) {
	if err := d.Validate(); err != nil {
		return nil, err
	}
	r := reading{text: d.Text}
	if !d.Deleted {
		r.tokens = split(d.Text)
	}
	count := 0
	for _, tokens := range r.tokens {
		if count += len(tokens); count > maxTokens {
			return nil, fmt.Errorf("the text has more than %d tokens; split it into several documents", maxTokens)
		}
		s := &parse.Sentence{Words: make([]parse.Word, len(tokens))}
		for i, t := range tokens {
			s.Words[i].Text = d.Text[t.Start:t.End]
		}
		r.sentences = append(r.sentences, s)
	}
	a.graphs.With(func(g *nn.Graph) { a.model.Annotate(g, r.sentences) })

	out := r.annotation()
	out.Document = *d
	out.Version, out.Hash, out.Annotator, out.Generation = schemas.Version, cmp.Or(d.Hash, d.Sum()), a.model.Name, a.model.Generation
	return out, nil
}
