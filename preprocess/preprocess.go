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

// Open loads the annotator in a file, or the bundled annotator if path is empty, to run on the processor.
func Open(path string) (*Annotator, error) { return OpenOn(device.CPU, path) }

// OpenOn is like Open, but runs on "cpu", "cuda", or "auto", which takes a GPU if any works.
func OpenOn(where, path string) (*Annotator, error) {
	m, err := bundled.Open(annotator.Kind, path, annotator.Open)
	if err != nil {
		return nil, err
	}
	queue, err := device.NewQueue(where, m.Network())
	if err != nil {
		return nil, err
	}
	return &Annotator{model: m, queue: queue}, nil
}

// Model returns the annotator's network, for a head that sits on its encoder.
func (a *Annotator) Model() *annotator.Model { return a.model }

// Name is the model's name, as its records give it.
func (a *Annotator) Name() string { return a.model.Name }

// NotEnglish is the reason in Document.Skipped for a document in another language.
const NotEnglish = "not English"

// Annotate reads a document's text, unless it is not English. The title only helps to tell that.
func (a *Annotator) Annotate(d *schemas.Document) (*schemas.Annotation, error) {
	return only(a.AnnotateAll([]*schemas.Document{d}))
}

// AnnotateAll gives each document the result of Annotate, but is faster on short documents.
// It fails at once if any of them is refused.
func (a *Annotator) AnnotateAll(docs []*schemas.Document) ([]*schemas.Annotation, error) {
	screened := make([]*schemas.Document, len(docs))
	for i, d := range docs {
		screened[i] = new(*d)
		if wanted(d) && !a.isEnglish(d) {
			screened[i].Skipped = NotEnglish
		}
	}
	return a.annotate(a.splitProse, screened...)
}

// splitProse cuts a text into sentences, and mends the words that the ends of its lines broke.
func (a *Annotator) splitProse(content string) [][]text.Token {
	sentences := text.Sentences(content)
	for n, tokens := range sentences {
		sentences[n] = text.Mend(content, tokens, a.model.Knows)
	}
	return sentences
}

// wanted reports whether a document's text is to be read.
func wanted(d *schemas.Document) bool { return !d.Deleted && d.Skipped == "" }

// isEnglish judges the title and the text together. A title that opens the text counts once.
func (a *Annotator) isEnglish(d *schemas.Document) bool {
	return a.model.English(d.Title + "\n" + strings.TrimPrefix(d.Text, d.Title))
}

// AnnotateTokens reads a text that has a sentence a line, split at spaces.
func (a *Annotator) AnnotateTokens(d *schemas.Document) (*schemas.Annotation, error) {
	return only(a.annotate(splitLines, d))
}

// A splitter cuts a text into sentences of tokens.
type splitter func(content string) [][]text.Token

var line = regexp.MustCompile(`[^\r\n]+`)

func splitLines(content string) [][]text.Token {
	var sentences [][]text.Token
	for _, at := range line.FindAllStringIndex(content, -1) {
		start, end := at[0], at[1]
		if tokens := text.Fields(content, start, end); len(tokens) > 0 {
			sentences = append(sentences, text.Shorten(content, tokens)...)
		}
	}
	return sentences
}

func (a *Annotator) annotate(split splitter, docs ...*schemas.Document) ([]*schemas.Annotation, error) {
	texts := make([]*parsedText, len(docs))
	sentences := make([][]*parse.Sentence, len(docs))
	for i, d := range docs {
		if err := d.Validate(); err != nil {
			return nil, err
		}
		var tokens [][]text.Token
		if wanted(d) {
			tokens = split(d.Text)
		}
		parsed, err := newParsedText(d.Text, tokens)
		if err != nil {
			return nil, err
		}
		texts[i] = parsed
		sentences[i] = parsed.sentences
	}
	a.queue.Do(sentences...)

	annotations := make([]*schemas.Annotation, len(docs))
	for i, d := range docs {
		out := texts[i].annotation()
		out.Document = *d
		out.Version = schemas.Version
		out.Hash = cmp.Or(d.Hash, d.Sum())
		out.Annotator = a.model.Name
		out.Generation = a.model.Generation
		out.Vectors = a.model.Keeps
		annotations[i] = out
	}
	return annotations, nil
}

// only returns the single result of a batch of one document.
func only(all []*schemas.Annotation, err error) (*schemas.Annotation, error) {
	if err != nil {
		return nil, err
	}
	return all[0], nil
}
