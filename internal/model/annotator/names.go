package annotator

import (
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
	"ensue/internal/nn"
)

// nameTags has, for each type of name, the tag of a name's first word and the tag of its later words.
var nameTags = [...][2]string{{"B-PER", "I-PER"}, {"B-LOC", "I-LOC"}, {"B-ORG", "I-ORG"}, {"B-MISC", "I-MISC"}}

// These index the two tags of a type.
const (
	firstWordTag = iota
	laterWordTag
)

// A vote has the chances that a word starts a name, that it continues a name, and that it is in a name of each type.
type vote struct {
	starts, continues float32
	types             [len(nameTags)]float32
}

// vote sums up a word's scores for the name tags, which it overwrites.
func (t *tagger) vote(scores []float32) vote {
	nn.Softmax(scores, scores)
	chanceOf := func(tag string) float32 {
		if id, ok := t.ids[parse.Name][tag]; ok {
			return scores[id]
		}
		return 0
	}
	var v vote
	for kind, tags := range nameTags {
		starts := chanceOf(tags[firstWordTag])
		continues := chanceOf(tags[laterWordTag])
		v.starts += starts
		v.continues += continues
		v.types[kind] = starts + continues
	}
	return v
}

// findNames first finds where each name starts and ends. All its words then vote on its type.
func findNames(s *parse.Sentence, votes []vote) {
	for start := 0; start < len(votes); {
		end := start + 1
		if named(s, votes, start) {
			for end < len(votes) && extends(s, votes, end) {
				end++
			}
			tagName(s, votes, parse.Span{Start: start, End: end})
		}
		start = end
	}
}

// named reports whether word i is likelier than not to be in a name. A web or mail address never is.
func named(s *parse.Sentence, votes []vote, i int) bool {
	word := s.Words[i].Text
	web := strings.Contains(word, "://")
	mail := strings.Index(word, "@") > 0 && strings.Contains(word, ".")
	return votes[i].starts+votes[i].continues > 0.5 && !web && !mail
}

var firmSuffixes = text.Set("inc inc. ltd ltd. llc plc corp. co. gmbh s.a. n.v.")

// extends reports whether word i continues the name before it.
func extends(s *parse.Sentence, votes []vote, i int) bool {
	suffix := s.Words[i].Text
	if suffix == "," && i+1 < len(s.Words) {
		suffix = s.Words[i+1].Text
	}
	if firmSuffixes[strings.ToLower(suffix)] {
		return true
	}
	if !named(s, votes, i) {
		return false
	}
	return isJoiner(&s.Words[i-1]) || votes[i].continues > 0.5*votes[i].starts
}

// isJoiner reports whether a word can be inside a name but cannot end it, as "of" and "&" cannot.
func isJoiner(w *parse.Word) bool {
	class := w.Tags[parse.UPOS]
	return class == "ADP" || class == "CCONJ" || class == "PUNCT"
}

// tagName tags a span, less any joiners at its end, with the type that its words vote for.
func tagName(s *parse.Sentence, votes []vote, span parse.Span) {
	for span.End > span.Start && isJoiner(&s.Words[span.End-1]) {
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
	tags := nameTags[kind]
	// With no proper noun it must be a sure thing, or a word such as "Dutch".
	doubtful := types[kind] < 0.9*float32(span.End-span.Start)
	if !proper && doubtful && tags[firstWordTag] != "B-MISC" {
		return
	}
	tag := tags[firstWordTag]
	for i := span.Start; i < span.End; i++ {
		s.Words[i].Tags[parse.Name] = tag
		tag = tags[laterWordTag]
	}
}
