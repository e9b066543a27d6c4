package train

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"ensue/internal/eval/gold"
	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/model/annotator"
	"ensue/internal/model/coder"
	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
	"ensue/schemas"
)

// coderExamples returns the labelled sentences, as an annotator reads them.
func coderExamples(ctx context.Context, reader *annotator.Model, o CoderOptions) ([]coder.Example, error) {
	passages, err := gold.CodedNews(o.Labels, o.Corpus)
	if err != nil {
		return nil, err
	}
	var examples []coder.Example
	for _, p := range passages {
		for _, tokens := range text.Sentences(p.Text) {
			e, err := codedExample(p, tokens)
			if err != nil {
				return nil, err
			}
			examples = append(examples, e)
		}
	}
	if o.Factuality != "" {
		judged, err := gold.Factuality(o.Factuality)
		if err != nil {
			return nil, err
		}
		for _, s := range judged {
			if e := judgedExample(s); len(e.Labels) > 0 {
				examples = append(examples, e)
			}
		}
	}
	const batch = 8
	batches := slices.Collect(slices.Chunk(examples, batch))
	var graphs nn.Graphs
	kernel.Parallel(runtime.GOMAXPROCS(0), len(batches), func(n int) {
		if ctx.Err() != nil {
			return
		}
		var documents [][]*parse.Sentence
		for _, e := range batches[n] {
			documents = append(documents, []*parse.Sentence{e.Sentence})
		}
		graphs.With(func(g *nn.Graph) { reader.Annotate(g, documents...) })
	})
	return examples, ctx.Err()
}

// codedExample returns one sentence of a passage, with the labels of the events that are in it.
func codedExample(p gold.Coded, tokens []text.Token) (coder.Example, error) {
	wordAt := func(offset *int) int {
		return slices.IndexFunc(tokens, func(t text.Token) bool {
			return offset != nil && t.Start <= *offset && *offset < t.End
		})
	}
	e := coder.Example{Sentence: parse.NewSentence(text.Words(p.Text, tokens)), Coded: true}
	for _, event := range p.Events {
		if !slices.Contains([]string{schemas.Asserted, schemas.Negated, schemas.Possible}, event.Modality) {
			return e, fmt.Errorf("a label of %q has the modality %q; write asserted, negated or possible",
				p.Text, event.Modality)
		}
		if word := wordAt(&event.Word); word >= 0 {
			e.Labels = append(e.Labels, coder.Label{
				Word:       word,
				Modalities: []string{event.Modality},
				Kind:       event.Kind,
				Parts:      [coder.Parts]int{wordAt(event.Actor), wordAt(event.Target), wordAt(event.Place)},
			})
		}
	}
	return e, nil
}

// judgedExample returns a sentence of UDS-IH2, with a label for each predicate on which the judges agreed.
// They did not tell what is negated from what is only possible.
func judgedExample(s gold.Judged) coder.Example {
	const sure = 1.5
	e := coder.Example{Sentence: parse.NewSentence(s.Tokens)}
	for _, p := range s.Predicates {
		l := coder.Label{Word: p.Token - 1}
		switch {
		case p.Score >= sure:
			l.Modalities = []string{schemas.Asserted}
		case p.Score <= -sure:
			l.Modalities = []string{schemas.Negated, schemas.Possible}
		default:
			continue
		}
		e.Labels = append(e.Labels, l)
	}
	return e
}
