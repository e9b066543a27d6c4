package search

import (
	"slices"
	"strings"

	"ensue/internal/lang/kinds"
	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/text"
)

// KindAmong returns the one of some kinds that a user's words name, as "Earthquakes" names earthquake. If there is
// none, it returns the part of a message that offers the nearest, which may be empty.
func KindAmong(names []string, typed string) (kind, advice string) {
	spellings := append([]string{typed}, lexicon.Stems(strings.Join(text.Terms(typed), "_"))...)
	spelt := func(name string) bool { return slices.Contains(spellings, name) }
	for _, spelling := range spellings {
		if slices.Contains(names, spelling) {
			return spelling, ""
		}
	}
	near := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		cued := func(k kinds.Kind) bool { return k.Name == name && slices.ContainsFunc(k.Words, spelt) }
		return !misspells(strings.ToLower(typed), name) && !slices.ContainsFunc(kinds.Bundled(), cued)
	})
	return "", suggest(near)
}
