package layers

import (
	"unicode"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

// rawText returns a document as ensue itself cuts it into sentences and words.
func rawText(d parse.Document) parse.Document {
	var out parse.Document
	for _, tokens := range text.Sentences(d.Text) {
		out.Sentences = append(out.Sentences, parse.NewSentence(text.Words(d.Text, tokens)))
	}
	return out
}

type arc struct {
	word, head parse.Span
	relation   string
}

// rawSyntax matches words by their places among a document's characters, as
// CoNLL 2018 did. An arc is right only if both its words were cut rightly.
func rawSyntax(gold, read []parse.Document) (int, []Measure) {
	list := func(d parse.Document) (sentences, words []parse.Span, arcs []arc) {
		at := 0
		for _, s := range d.Sentences {
			first := len(words)
			for _, w := range s.Words {
				start := at
				for _, r := range w.Text {
					if unicode.IsGraphic(r) && !unicode.IsSpace(r) {
						at++
					}
				}
				words = append(words, parse.Span{Start: start, End: at})
			}
			sentences = append(sentences, parse.Span{Start: words[first].Start, End: at})
			for i, w := range s.Words {
				a := arc{word: words[first+i], relation: w.Relation()}
				if w.Head >= 0 {
					a.head = words[first+w.Head]
				}
				arcs = append(arcs, a)
			}
		}
		return sentences, words, arcs
	}
	var sentences, words, arcs match
	for i := range gold {
		a, b, c := list(gold[i])
		x, y, z := list(read[i])
		compare(&sentences, a, x)
		compare(&words, b, y)
		compare(&arcs, c, z)
	}
	return int(arcs.recall.trials), []Measure{{"las", arcs.f1()}, {"word_f1", words.f1()}, {"sentence_f1", sentences.f1()}}
}
