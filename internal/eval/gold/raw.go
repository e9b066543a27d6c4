package gold

import (
	"unicode/utf8"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

// A raw document is plain text whose labels are given by offsets that count characters, not bytes.
type raw struct {
	parse.Document
	// offsets has the span of characters of each word of each sentence.
	offsets [][]parse.Span
}

// newRaw cuts a text into sentences and words, as ensue does any text.
func newRaw(id, content string, layers parse.Layer) raw {
	return cutRaw(id, content, layers, text.Sentences(content))
}

// splitRaw reads one sentence that has spaces between its tokens.
func splitRaw(content string) raw {
	return cutRaw("", content, 0, [][]text.Token{text.Fields(content, 0, len(content))})
}

func cutRaw(id, content string, layers parse.Layer, sentences [][]text.Token) raw {
	r := raw{Document: parse.Document{ID: id, Layers: layers}}
	// The start of the latest token, in bytes and in characters.
	bytes, characters := 0, 0
	for _, tokens := range sentences {
		var offsets []parse.Span
		for _, t := range tokens {
			characters += utf8.RuneCountInString(content[bytes:t.Start])
			bytes = t.Start
			length := utf8.RuneCountInString(content[t.Start:t.End])
			offsets = append(offsets, parse.Span{Start: characters, End: characters + length})
		}
		r.Sentences = append(r.Sentences, parse.NewSentence(text.Words(content, tokens)))
		r.offsets = append(r.offsets, offsets)
	}
	return r
}

// find returns the words that overlap some characters, in the first sentence that has any such words.
// If no word overlaps the characters, the sentence is nil and the span is empty.
func (r raw) find(start, end int) (*parse.Sentence, parse.Span) {
	for i, offsets := range r.offsets {
		var words parse.Span
		for j, word := range offsets {
			if word.End <= start || word.Start >= end {
				continue
			}
			if words.End == 0 {
				words.Start = j
			}
			words.End = j + 1
		}
		if words.End > 0 {
			return r.Sentences[i], words
		}
	}
	return nil, parse.Span{}
}
