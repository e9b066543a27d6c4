package annotator

import (
	"strings"

	"ensue/internal/lang/parse"
	"ensue/internal/lang/text"
)

// The senses of a causal connective.
const (
	reason = "reason"
	result = "result"
)

// connectiveLimit returns the chance of being no connective at which a word gets no sense as one.
// The limits were set on the development split of GUM.
func connectiveLimit(word string, opens bool) float32 {
	switch {
	case strings.EqualFold(word, "so") && opens:
		// An opening "So" is often filler, and the sentence that would tell is out of sight.
		return 0.1
	case strings.EqualFold(word, "so"):
		return 0.9
	case strings.EqualFold(word, "as"), strings.EqualFold(word, "by"):
		// These more often give a time or a manner than a reason.
		return 0.1
	}
	return 0.5
}

var (
	becauses      = text.Set("because cause cuz")
	resultAdverbs = text.Set("so thus therefore thereby hence consequently")
)

// mendConnectives corrects the tagger, which judges each word alone, by a word's neighbours and by the tree.
func mendConnectives(s *parse.Sentence) {
	for i := range s.Words {
		sense := &s.Words[i].Tags[parse.Connective]
		if *sense != reason && *sense != result {
			continue
		}
		word := strings.ToLower(s.Words[i].Text)
		switch {
		case becauses[word]:
			*sense = reason
		case word == "as" && *sense == reason && compares(s, i):
			*sense = parse.None
		case resultAdverbs[word] && *sense == result && i > 0 && strings.EqualFold(s.Words[i-1].Text, "and"):
			// The "and" of "and so" joins the result to its cause.
			s.Words[i-1].Tags[parse.Connective] = result
		}
	}
}

// compares reports whether the "as" at word i is that of "as soon as" or of "as it has".
func compares(s *parse.Sentence, i int) bool {
	if i >= 2 && (s.Words[i-2].Lemma == "as" || s.Words[i-2].Lemma == "so") {
		return true
	}
	clause := s.Words[i].Head
	return clause >= 0 && s.Words[clause].Tags[parse.UPOS] == "AUX"
}
