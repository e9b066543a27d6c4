package search

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"ensue/internal/lang/kinds"
	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/text"
)

func (d *draft) readKind(typed string) error {
	kind, err := d.kind(typed)
	d.query.Kinds = append(d.query.Kinds, kind)
	return err
}

// kind returns the kind that some words name, as "Earthquakes" names earthquake.
func (d *draft) kind(typed string) (string, error) {
	// The events that a user supplies may have kinds that are declared nowhere.
	if reported, err := d.board.HasKind(typed); reported || err != nil {
		return typed, err
	}
	spellings := lexicon.Stems(strings.Join(text.Terms(typed), "_"))
	spelt := func(name string) bool { return slices.Contains(spellings, name) }
	named := func(k kinds.Kind) bool { return spelt(k.Name) }
	if i := slices.IndexFunc(kinds.Bundled(), named); i >= 0 {
		return kinds.Bundled()[i].Name, nil
	}
	names, err := d.names()
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(names.Kinds, named); i >= 0 {
		return names.Kinds[i].Name, nil
	}
	var near []string
	for _, k := range names.Kinds {
		if slices.ContainsFunc(k.Words, spelt) || misspells(spellings[0], k.Name) {
			near = append(near, k.Name)
		}
	}
	return "", refusef(`there is no kind %.40q; %s"ensue kinds" lists them`, typed, suggest(near))
}

// misspells reports whether a word is likely to be a name with a slip or two, or with its end left off.
func misspells(word, name string) bool {
	const shortest, lettersPerSlip = 4, 3
	if len(word) < shortest || len(word) > 2*len(name) {
		return false
	}
	slips := min(2, len(word)/lettersPerSlip)
	return strings.HasPrefix(name, word) || levenshtein.ComputeDistance(word, name) <= slips
}

// suggest returns the part of a message that offers a few names, or "" if there are none.
func suggest(near []string) string {
	const most = 4
	if len(near) == 0 {
		return ""
	}
	return "try " + strings.Join(near[:min(len(near), most)], " or ") + "; "
}
