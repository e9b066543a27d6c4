package phrase

import (
	"slices"
	"strings"

	"ensue/internal/lang/text"
)

// bareNouns take no article.
var bareNouns = text.Set("people death prison custody")

func definite(noun string) string {
	if bareNouns[noun] {
		return noun
	}
	return "the " + noun
}

func indefiniteArticle(noun string) string {
	if strings.IndexAny(noun, "aeiou") == 0 && !strings.HasPrefix(noun, "uni") {
		return "an"
	}
	return "a"
}

// be returns the present tense of "be" that agrees with a subject.
func be(subject filler, negated bool) string {
	verb := "is"
	if subject.plural {
		verb = "are"
	}
	if negated {
		return verb + " not"
	}
	return verb
}

// present returns a verb, which may have a particle, in the present tense.
func present(verb string, subject filler, negated bool) string {
	first, particle, _ := strings.Cut(verb, " ")
	switch {
	case first == "be":
		return be(subject, negated) + " " + particle
	case negated && subject.plural:
		return "do not " + verb
	case negated:
		return "does not " + verb
	case subject.plural:
		return verb
	case first == "have":
		return "has " + particle
	}
	return withS(first) + " " + particle
}

var irregularPlurals = map[string]string{
	"person": "people",
	"people": "people",
	"police": "police",
	"man":    "men",
	"woman":  "women",
	"child":  "children",
	"life":   "lives",
}

func pluralOf(noun string) string {
	if plural, ok := irregularPlurals[noun]; ok {
		return plural
	}
	return withS(noun)
}

var sibilants = []string{"s", "x", "z", "ch", "sh"}

// withS returns the regular plural of a noun, or the third person of a verb.
func withS(word string) string {
	n := len(word)
	afterConsonant := n > 1 && !strings.Contains("aeiou", word[n-2:n-1])
	endsIn := func(ending string) bool { return strings.HasSuffix(word, ending) }
	switch {
	case afterConsonant && endsIn("y"):
		return word[:n-1] + "ies"
	case afterConsonant && endsIn("o"), slices.ContainsFunc(sibilants, endsIn):
		return word + "es"
	}
	return word + "s"
}
