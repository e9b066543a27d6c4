package gold

import (
	"unicode/utf8"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

// A raw document is plain text that is labelled by character offsets.
type raw struct {
	parse.Document
	// offsets holds the characters of each word of each sentence.
	offsets [][]parse.Span
}

func newRaw(id, content string, layers parse.Layer) raw {
	return cutRaw(id, content, layers, text.Sentences(content))
}

// splitRaw reads one sentence that has spaces between its tokens.
func splitRaw(content string) raw {
	return cutRaw("", content, 0, [][]text.Token{text.Fields(content, 0, len(content))})
}

func cutRaw(id, content string, layers parse.Layer, sentences [][]text.Token) raw {
	r := raw{Document: parse.Document{ID: id, Layers: layers}}
	at, runes := 0, 0
	for _, tokens := range sentences {
		var offsets []parse.Span
		for _, t := range tokens {
			runes += utf8.RuneCountInString(content[at:t.Start])
			at = t.Start
			offsets = append(offsets, parse.Span{Start: runes, End: runes + utf8.RuneCountInString(content[t.Start:t.End])})
		}
		r.Sentences, r.offsets = append(r.Sentences, parse.NewSentence(text.Words(content, tokens))), append(r.offsets, offsets)
	}
	return r
}

// find returns the words that overlap some characters, in the first sentence that has any.
func (r raw) find(start, end int) (*parse.Sentence, parse.Span) {
	for i, offsets := range r.offsets {
		var span parse.Span
		for j, o := range offsets {
			if o.End > start && o.Start < end {
				if span.End == 0 {
					span.Start = j
				}
				span.End = j + 1
			}
		}
		if span.End > 0 {
			return r.Sentences[i], span
		}
	}
	return nil, parse.Span{}
}
