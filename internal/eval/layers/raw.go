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

// rawSyntax matches words by their places among a document's characters, as
// CoNLL 2018 did. An arc is right only if both its words were cut rightly.
func rawSyntax(gold, read []parse.Document) (int, []Measure) {
	var sentences, words, arcs match
	for i := range gold {
		want := layOut(gold[i])
		got := layOut(read[i])
		compare(&sentences, want.sentences, got.sentences)
		compare(&words, want.words, got.words)
		compare(&arcs, want.arcs, got.arcs)
	}
	return arcs.goldItems(), []Measure{{"las", arcs.f1()}, {"word_f1", words.f1()}, {"sentence_f1", sentences.f1()}}
}

// A layout places the parts of a document among its visible characters, which
// are the same however the document is cut into sentences and words.
type layout struct {
	sentences, words []parse.Span
	arcs             []arc
}

// An arc joins a word to its head. A root has the empty span for its head.
type arc struct {
	word, head parse.Span
	relation   string
}

func layOut(d parse.Document) (l layout) {
	end := 0
	for _, s := range d.Sentences {
		sentenceStart := end
		words := make([]parse.Span, len(s.Words))
		for i, w := range s.Words {
			words[i] = parse.Span{Start: end, End: end + visibleLength(w.Text)}
			end = words[i].End
		}
		l.sentences = append(l.sentences, parse.Span{Start: sentenceStart, End: end})
		l.words = append(l.words, words...)
		for i, w := range s.Words {
			a := arc{word: words[i], relation: w.Relation()}
			if w.Head >= 0 {
				a.head = words[w.Head]
			}
			l.arcs = append(l.arcs, a)
		}
	}
	return l
}

func visibleLength(word string) (n int) {
	for _, r := range word {
		if unicode.IsGraphic(r) && !unicode.IsSpace(r) {
			n++
		}
	}
	return n
}
