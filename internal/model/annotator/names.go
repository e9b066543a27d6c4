package annotator

import (
	"slices"
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/nn"
)

var nameTags = [...][2]string{{"B-PER", "I-PER"}, {"B-LOC", "I-LOC"}, {"B-ORG", "I-ORG"}, {"B-MISC", "I-MISC"}}

// A vote is the chance that a word starts a name or goes on with one, and that of each type.
type vote struct {
	starts, continues float32
	types             [len(nameTags)]float32
}

func (t *tagger) vote(chances []float32) (v vote) {
	nn.Softmax(chances, chances)
	for kind, tags := range nameTags {
		for place, sum := range []*float32{&v.starts, &v.continues} {
			if id, ok := t.ids[parse.Name][tags[place]]; ok {
				*sum, v.types[kind] = *sum+chances[id], v.types[kind]+chances[id]
			}
		}
	}
	return v
}

// findNames first finds where each name starts and ends. All its words then vote on its type.
func findNames(s *parse.Sentence, votes []vote) {
	for start := 0; start < len(votes); start++ {
		if !named(s, votes, start) {
			continue
		}
		end := start + 1
		for end < len(votes) && extends(s, votes, end) {
			end++
		}
		label(s, votes, parse.Span{Start: start, End: end})
		start = end - 1
	}
}

func named(s *parse.Sentence, votes []vote, i int) bool {
	word := s.Words[i].Text
	address := strings.Contains(word, "://") || strings.Index(word, "@") > 0 && strings.Contains(word, ".")
	return votes[i].starts+votes[i].continues > 0.5 && !address
}

var firms = text.Set("inc inc. ltd ltd. llc plc")

// extends reports whether word i goes on with the name before it.
func extends(s *parse.Sentence, votes []vote, i int) bool {
	switch word := s.Words[i].Text; {
	case firms[strings.ToLower(word)], word == "," && i+1 < len(s.Words) && firms[strings.ToLower(s.Words[i+1].Text)]:
		return true
	case !named(s, votes, i):
		return false
	}
	return joiner(&s.Words[i-1]) || votes[i].continues > 0.5*votes[i].starts
}

func joiner(w *parse.Word) bool {
	return slices.Contains([]string{"ADP", "CCONJ", "PUNCT"}, w.Tags[parse.UPOS])
}

func label(s *parse.Sentence, votes []vote, span parse.Span) {
	for span.End > span.Start && joiner(&s.Words[span.End-1]) {
		span.End--
	}
	var types [len(nameTags)]float32
	proper := false
	for i := span.Start; i < span.End; i++ {
		proper = proper || s.Words[i].Tags[parse.UPOS] == "PROPN"
		for kind, chance := range votes[i].types {
			types[kind] += chance
		}
	}
	kind := argmax(types[:])
	// With no proper noun it must be a sure thing, or a word such as "Dutch".
	if !proper && nameTags[kind][0] != "B-MISC" && types[kind] < 0.9*float32(span.End-span.Start) {
		return
	}
	for i := span.Start; i < span.End; i++ {
		s.Words[i].Tags[parse.Name] = nameTags[kind][bit(i > span.Start)]
	}
}
