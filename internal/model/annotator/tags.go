package annotator

import (
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/nn"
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
	scores := b.g.Read(t.out.Apply(b.g, b.words))
	var votes []vote
	for n, s := range b.sentences {
		votes = votes[:0]
		of := func(word int, tag parse.Tag) []float32 {
			return scores.Row(b.first[n] + word)[t.start[tag]:][:len(t.labels[tag])]
		}
		for i := range s.Words {
			w := &s.Words[i]
			for _, tag := range [...]parse.Tag{parse.UPOS, parse.XPOS, parse.Edit, parse.IsPredicate, parse.Polarity} {
				w.Tags[tag] = t.labels[tag][argmax(of(i, tag))]
			}
			w.Tags[parse.Kind] = t.unlessNone(parse.Kind, of(i, parse.Kind), 0.6)
			// An opening "So" is often filler, and the sentence that would tell is out of sight.
			enough := float32(0.5)
			if i == 0 && strings.EqualFold(w.Text, "so") {
				enough = 0.1
			}
			w.Tags[parse.Connective] = t.unlessNone(parse.Connective, of(i, parse.Connective), enough)
			w.Lemma = t.lemma(w, of(i, parse.Edit))
			w.Tags[parse.Name], votes = parse.None, append(votes, t.vote(of(i, parse.Name)))
		}
		findNames(s, votes)
	}
}

// unlessNone first decides whether there is a label, since that chance is
// spread over them. There is none if that has the given chance or more.
func (t *tagger) unlessNone(tag parse.Tag, scores []float32, enough float32) string {
	nn.Softmax(scores, scores)
	none := t.ids[tag][parse.None]
	if scores[none] >= enough {
		return parse.None
	}
	scores[none] = 0
	return t.labels[tag][argmax(scores)]
}
