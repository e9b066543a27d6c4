package annotator

import (
	"strings"

	"ensue/internal/nn"
	"ensue/internal/parse"
)

// A tagger gives each word every parse.Tag, and its lemma.
type tagger struct {
	out    nn.Linear
	labels [parse.Tags][]string
	ids    [parse.Tags]map[string]int
	// start is the first output of each tag.
	start [parse.Tags]int
	lemmatiser
}

func newTagger(ps *nn.Params, width int, v *Vocabulary) tagger {
	t := tagger{labels: v.Tags, lemmatiser: newLemmatiser(v)}
	outputs := 0
	for tag, labels := range v.Tags {
		t.ids[tag], t.start[tag] = index(labels), outputs
		outputs += len(labels)
	}
	t.out = ps.Linear("tags", width, outputs)
	return t
}

var tagWeights = [parse.Tags]float32{
	parse.UPOS: 0.5, parse.XPOS: 0.5, parse.Edit: 0.5, parse.Name: 1,
	parse.Kind: 0.7, parse.IsPredicate: 1, parse.Connective: 2, parse.Polarity: 0.3,
}

func (t *tagger) learn(b *batch) {
	scores := t.out.Apply(b.g, b.words)
	for tag, weight := range tagWeights {
		var choices []nn.Choice
		for n, s := range b.sentences {
			for i := range s.Words {
				c := nn.Choice{Start: (b.first[n]+i)*scores.Cols + t.start[tag], N: len(t.labels[tag])}
				for label := range strings.SplitSeq(s.Words[i].Tags[tag], "|") {
					if id, ok := t.ids[tag][label]; ok {
						c.Right = append(c.Right, id)
					}
				}
				if len(c.Right) > 0 {
					choices = append(choices, c)
				}
			}
		}
		if len(choices) > 0 {
			b.learn(scores, choices, weight)
		}
	}
}

func (t *tagger) predict(b *batch) {
	scores := t.out.Apply(b.g, b.words)
	for n, s := range b.sentences {
		for i := range s.Words {
			w := &s.Words[i]
			of := func(tag parse.Tag) []float32 { return scores.Row(b.first[n] + i)[t.start[tag]:][:len(t.labels[tag])] }
			for tag := range parse.Tags {
				w.Tags[tag] = t.labels[tag][argmax(of(tag))]
			}
			w.Tags[parse.Kind] = t.kind(of(parse.Kind))
			w.Lemma = t.lemma(w, of(parse.Edit))
		}
	}
}

// kind first decides whether there is a mention, since its chance is spread over the kinds.
func (t *tagger) kind(scores []float32) string {
	nn.Softmax(scores, scores)
	if none := t.ids[parse.Kind][parse.None]; scores[none] < 0.6 {
		scores[none] = 0
	}
	return t.labels[parse.Kind][argmax(scores)]
}
