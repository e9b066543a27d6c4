package annotator

import (
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/model/dictionary"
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

func newTagger(ps *nn.Params, width int, v *Vocabulary, d *dictionary.Dictionary) tagger {
	t := tagger{labels: v.Tags, lemmatiser: newLemmatiser(v, d)}
	outputs := 0
	for tag, labels := range v.Tags {
		t.ids[tag] = index(labels)
		t.start[tag] = outputs
		outputs += len(labels)
	}
	t.out = ps.Linear("tags", width, outputs)
	return t
}

// tagWeights has the weight of each tag's loss.
var tagWeights = [parse.Tags]float32{
	parse.UPOS:        0.5,
	parse.XPOS:        0.5,
	parse.Edit:        0.5,
	parse.Name:        1,
	parse.Kind:        0.7,
	parse.IsPredicate: 1,
	parse.Connective:  2,
	parse.Polarity:    0.3,
}

func (t *tagger) learn(b *batch) {
	scores := t.out.Apply(b.g, b.words)
	for tag := range parse.Tags {
		var choices []nn.Choice
		for n, s := range b.sentences {
			for i := range s.Words {
				right := t.rightLabels(tag, s.Words[i].Tags[tag])
				if len(right) == 0 {
					continue
				}
				start := (b.first[n]+i)*scores.Cols + t.start[tag]
				choices = append(choices, nn.Choice{Start: start, N: len(t.labels[tag]), Right: right})
			}
		}
		if len(choices) > 0 {
			b.learn(scores, choices, tagWeights[tag])
		}
	}
}

// rightLabels returns the ids of the labels that a gold tag, such as "A|B", allows.
func (t *tagger) rightLabels(tag parse.Tag, gold string) []int {
	var right []int
	for label := range strings.SplitSeq(gold, "|") {
		if id, ok := t.ids[tag][label]; ok {
			right = append(right, id)
		}
	}
	return right
}

func (t *tagger) predict(b *batch) {
	scores := b.g.Read(t.out.Apply(b.g, b.words))
	var votes []vote
	for n, s := range b.sentences {
		votes = votes[:0]
		for i := range s.Words {
			row := scores.Row(b.first[n] + i)
			t.tagWord(&s.Words[i], row, i == 0)
			votes = append(votes, t.vote(t.scoresOf(row, parse.Name)))
		}
		findNames(s, votes)
	}
}

// scoresOf returns the part of a word's row that scores the labels of one tag.
func (t *tagger) scoresOf(row []float32, tag parse.Tag) []float32 {
	return row[t.start[tag]:][:len(t.labels[tag])]
}

// A word gets no kind if the chance that it has none reaches this limit.
const noKind = 0.6

// tagWord sets a word's lemma and tags from its row of scores. It clears the Name tag, which findNames then sets.
func (t *tagger) tagWord(w *parse.Word, row []float32, opens bool) {
	for _, tag := range [...]parse.Tag{parse.UPOS, parse.XPOS, parse.Edit, parse.IsPredicate, parse.Polarity} {
		w.Tags[tag] = t.labels[tag][argmax(t.scoresOf(row, tag))]
	}
	w.Tags[parse.Kind] = t.unlessNone(row, parse.Kind, noKind)
	w.Tags[parse.Connective] = t.unlessNone(row, parse.Connective, connectiveLimit(w.Text, opens))
	w.Tags[parse.Name] = parse.None
	w.Lemma = t.lemma(w, t.scoresOf(row, parse.Edit))
}

// unlessNone returns parse.None if its chance reaches a limit, and otherwise the likeliest other label. Taking the
// likeliest of all would favour None, since the chance of having a label is spread over many labels.
func (t *tagger) unlessNone(row []float32, tag parse.Tag, limit float32) string {
	chances := t.scoresOf(row, tag)
	nn.Softmax(chances, chances)
	none := t.ids[tag][parse.None]
	if chances[none] >= limit {
		return parse.None
	}
	chances[none] = 0
	return t.labels[tag][argmax(chances)]
}
